"""Finds the rows in JSON of no known format: in pandas' orientations, inside an envelope, or with nested objects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias

from knownfor.ingest.mapping.names import has_role, known_names

Numbered: TypeAlias = tuple[int, object]
"""A record with its line or, where one record holds a whole table, a row with its number."""
_Object: TypeAlias = dict[str, Any]

_DEEPEST = 5
_MOST_NESTED_COLUMNS = 2000
_RECORDS_LOOKED_AT = 20
_LEAST_SPACES = 4
_AUTHOR = ("author", "author_id", "author_address")


@dataclass
class Flattener:
    """Gives each field of a nested object a key of its own, such as author.id."""

    branches: set[str] = field(default_factory=set)
    nested_keys: set[str] = field(default_factory=set)

    def rows(self, rows: list[Any]) -> list[Any]:
        """Rows that are None stay so."""
        values = chain.from_iterable(map(dict.values, filter(None, rows)))
        if dict not in set(map(type, values)):
            return rows
        return [row and self._add(row, "", {}, 1) for row in rows]

    def columns(self, rows: list[_Object | None]) -> list[str]:
        """The keys of flattened rows, without those that only ever hold an object."""
        objects = list(filter(None, rows))
        keys = dict.fromkeys(chain.from_iterable(objects))
        return [key for key in keys if key not in self.branches or _ever_holds_a_value(objects, key)]

    def _add(self, fields: _Object, prefix: str, flat: _Object, depth: int) -> _Object:
        for key, value in fields.items():
            path = f"{prefix}{key}"
            if prefix and path not in self.nested_keys:
                if len(self.nested_keys) >= _MOST_NESTED_COLUMNS or str(key).isdecimal():
                    continue  # An object whose keys are data would give columns without end.
                self.nested_keys.add(path)
            if type(value) is dict:
                value = _without_mongo_wrapping(value)
            flat[path] = value
            if type(value) is dict:
                self.branches.add(path)
                if depth < _DEEPEST:
                    self._add(value, f"{path}.", flat, depth + 1)
        return flat


def _ever_holds_a_value(rows: list[_Object], key: str) -> bool:
    return any(isinstance(row.get(key), str | int) and row[key] for row in rows)


def _without_mongo_wrapping(value: Any) -> Any:
    """MongoDB exports a date as {"$date": ...}, and a long id as {"$numberLong": ...}."""
    while type(value) is dict and len(value) == 1 and str(next(iter(value))).startswith("$"):
        [value] = value.values()
    return value


def as_rows(records: Iterator[Numbered]) -> Iterator[Numbered]:
    """The records themselves, or the rows that they hold."""
    first = list(islice(records, _RECORDS_LOOKED_AT))
    objects = [record for _, record in first if isinstance(record, dict)]
    if len(first) == len(objects) == 1 and (rows := _whole_table(objects[0])):
        return enumerate(rows, start=1)
    path = next(filter(None, map(_path_to_rows, objects)), None)
    if not path:
        return chain(first, records)
    unpacked = ((line, row) for line, record in chain(first, records) for row in _rows_at(record, path))
    return enumerate((row for _, row in unpacked), start=1) if len(first) == 1 else unpacked


def _whole_table(record: _Object) -> list[object] | None:
    """The rows of pandas' orientations "split", "columns" and "index", and of an object of lists."""
    if isinstance(record.get("columns"), list) and isinstance(record.get("data"), list):
        names = list(map(str, record["columns"]))
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in record["data"]]
    parts = list(record.values())
    if all(isinstance(part, list) for part in parts):
        is_columns = len(set(map(len, parts))) == 1 and any(part and not isinstance(part[0], dict) for part in parts)
        return [dict(zip(record, row, strict=True)) for row in zip(*parts, strict=True)] if is_columns else None
    if not all(isinstance(part, dict) and part for part in parts):
        return None
    inner = parts[0].keys()
    if all(part.keys() == inner for part in parts) and _are_columns(record, inner):
        return [{name: column[label] for name, column in record.items()} for label in inner]
    are_labels = not known_names(record) and all(part.keys() & inner for part in parts)
    return parts if are_labels and (len(parts) > 1 or known_names(inner)) else None


def _are_columns(outer: Iterable[str], inner: Iterable[str]) -> bool:
    """Whether the outer keys name columns, and the inner ones rows."""

    def likeness_to_names(keys: list[str]) -> tuple[int, bool, int]:
        return known_names(keys), not all(key[:1].isdecimal() for key in keys), -len(keys)

    return likeness_to_names(list(outer)) >= likeness_to_names(list(inner))


def _path_to_rows(record: _Object) -> tuple[str, ...] | None:
    """The keys that lead to a list of rows, unless the record is a row itself."""
    own = _keys([record])
    has_author = has_role(own, *_AUTHOR)
    has_text = has_role(own, "text")
    if has_author and has_text:
        return None
    is_envelope = not has_author and not has_text and not has_role(own, "curator_id", "follower_id", "list_name")
    ranked = []
    for path, rows in _lists_of_objects(record, ()):
        keys = _keys(rows[:_RECORDS_LOOKED_AT])
        are_accounts = has_role(keys, *_AUTHOR)
        are_posts = has_role(keys, "text") and (are_accounts or not has_text)
        are_members = are_accounts and has_role(own, "list_name")
        if are_posts or are_members or (is_envelope and not _has_running_text(record)):
            ranked.append((are_posts, has_role(keys, "target"), len(rows), path))
    return max(ranked)[-1] if ranked else None


def _has_running_text(record: _Object) -> bool:
    return any(isinstance(value, str) and value.count(" ") >= _LEAST_SPACES for value in record.values())


def _keys(records: list[_Object]) -> list[str]:
    """Those that hold single values."""
    flattener = Flattener()
    rows = flattener.rows(records)
    return [key for key in flattener.columns(rows) if not any(isinstance(row.get(key), list) for row in rows)]


def _lists_of_objects(record: _Object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[_Object]]]:
    for key, value in record.items():
        if isinstance(value, list) and (objects := [item for item in value if isinstance(item, dict)]):
            yield (*path, key), objects
        elif isinstance(value, dict) and len(path) < _DEEPEST:
            yield from _lists_of_objects(value, (*path, key))


def _rows_at(record: object, path: tuple[str, ...]) -> list[object]:
    """Rows inherit from a record that says whose they are, as an account with its posts does."""
    rows = record
    for key in path:
        rows = rows.get(key) if isinstance(rows, dict) else None
    if not isinstance(rows, list) or not isinstance(record, dict):
        return [record]
    own = {key: value for key, value in record.items() if key != path[0]}
    keys = _keys([own])
    objects = [row for row in rows if isinstance(row, dict)]
    if has_role(keys, "list_name"):
        inherited = own
    elif has_role(keys, *_AUTHOR) and not has_role(_keys(objects[:1]), *_AUTHOR):
        inherited = {"user": own}
    else:
        return rows
    return [inherited | row if isinstance(row, dict) else row for row in rows]
