"""Erasing an account from a saved run. It reads the files themselves, so it also reaches a run that nothing lists."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import is_integer_dtype, is_string_dtype

from knownfor.core.columns import Column, Columns, Kind, name_with_role, names_holding
from knownfor.core.files import replacing, write_text
from knownfor.core.packed_table import write_parquet
from knownfor.core.run_files import RECORD_FILE, DamagedRunError, read_record, reading_table, record_text
from knownfor.text.topics import ERASED
from knownfor.workspace.erasing.mentions import is_unmistakable
from knownfor.workspace.erasing.subject import Subject
from knownfor.workspace.runs import check_format, open_run

NOTE = "An account was erased from this run after it was fitted, so ranks may have gaps."
_EDITED = "-edited"
_SAME_POINT_DEGREES = 1e-4

Json = Any
"""A stored record is edited as it is, so that it keeps its format."""


class Found(NamedTuple):
    """What an erasure finds in one run."""

    holds_account: bool
    damaged_files: int


def folders(workspace: Path) -> list[Path]:
    """A newer Knownfor's run is refused, as this one cannot know where it names accounts."""
    runs = sorted(path for path in workspace.glob("runs/[!.]*") if path.is_dir())
    for run in runs:
        check_format(run)
    return runs


def scrub(run: Path, subject: Subject, columns: Columns, write: bool) -> Found:
    """Searches the run for the account and, with `write`, takes the account out of it.

    A damaged file cannot be searched, so it is emptied. The run then still shows as damaged.
    """
    tables, damaged = _edited_tables(run, subject, columns)
    record = read_record(run) if open_run(run) else None
    if record is None and (run / RECORD_FILE).exists():
        damaged.append(run / RECORD_FILE)
    damaged = [path for path in damaged if path.read_bytes()]
    cleaned = record and _record_without(record, subject, columns)
    found = Found(bool(tables) or cleaned != record, len(damaged))
    if not write or not (found.holds_account or damaged):
        return found

    # The record goes first, so that a run with rows missing can never pass for current.
    if record:
        _write_record(run, cleaned, columns)
    for path in damaged:
        write_text(path, "")
    for name in columns.tables_by_post:
        (run / f"{name}.parquet").unlink(missing_ok=True)
        tables.pop(run / f"{name}.parquet", None)
    for path, table in tables.items():
        with replacing(path) as scratch:
            write_parquet(table, scratch)
    return found


def _edited_tables(run: Path, subject: Subject, columns: Columns) -> tuple[dict[Path, pd.DataFrame], list[Path]]:
    """The tables that hold the account, each without it, and the tables that cannot be read."""
    edited = {}
    damaged = []
    for path in run.glob("*.parquet"):
        try:
            with reading_table(path):
                stored = pd.read_parquet(path)
        except DamagedRunError:
            damaged.append(path)
            continue
        table = _table_without(stored, subject, columns)
        if table is not None:
            edited[path] = table
    return edited, damaged


def _table_without(table: pd.DataFrame, subject: Subject, columns: Columns) -> pd.DataFrame | None:
    """None if the table does not hold the account."""
    declared = columns.of_table(table)
    is_own = _rows_with_its_id(table, declared, subject) | _rows_centred_on_its_home(table, declared, subject)
    is_edited = pd.Series(False, table.index)
    for name, values in table.items():
        changes = _changes(values, declared.get(name), subject)
        if changes:
            is_changed = values.isin(list(changes))
            table[name] = values.astype("str").mask(is_changed, values.map(changes))
            is_edited |= is_changed
    if not (is_own | is_edited).any():
        return None
    for name, column in declared.items():
        if column.written_by and is_edited.any():
            table.loc[is_edited, name] = column.written_by(table[is_edited])
    return table[~is_own]


def _rows_with_its_id(table: pd.DataFrame, declared: Mapping[str, Column], subject: Subject) -> pd.Series:
    is_own = pd.Series(False, table.index)
    for name, values in table.items():
        column = declared.get(name)
        if column and column.kind is not Kind.ACCOUNT_ID:
            continue
        if column or _holds_text(values):
            is_own |= values.astype("str").isin(subject.ids)
        elif is_integer_dtype(values):
            # An undeclared number that equals a short id is far more likely to be a count.
            is_own |= values.astype("str").isin(list(filter(is_unmistakable, subject.ids)))
    return is_own


def _rows_centred_on_its_home(table: pd.DataFrame, declared: Mapping[str, Column], subject: Subject) -> pd.Series:
    """A group of one account, such as a region, has that account's own coordinates."""
    size = name_with_role(declared, "group size")
    coordinates = names_holding(declared, Kind.LATITUDE)[:1] + names_holding(declared, Kind.LONGITUDE)[:1]
    if size is None or len(coordinates) < len(subject.point) or None in subject.point:
        return pd.Series(False, table.index)
    is_at_home = ((table[coordinates] - list(subject.point)).abs() < _SAME_POINT_DEGREES).all(axis=1)
    return is_at_home & (table[size] == 1)


def _changes(values: pd.Series, column: Column | None, subject: Subject) -> dict[str, str | None]:
    """What each of the column's texts that name the account becomes. None empties the cell."""
    if not _holds_text(values) or (column and column.written_by):
        return {}
    if column and column.kind is Kind.HANDLE:
        distinct = pd.Series(values.dropna().unique(), dtype="str")
        is_own = distinct.str.lower().isin(subject.labels)
        return dict.fromkeys(distinct[is_own])
    clean = _cleaner(column, subject)
    if clean is None:
        return {}
    cleaned = {text: clean(text) for text in values.dropna().unique() if isinstance(text, str)}
    return {text: new for text, new in cleaned.items() if new != text}


def _cleaner(column: Column | None, subject: Subject) -> Callable[[str], str] | None:
    """What takes the account out of one text of such a column. None if it cannot hold an account."""

    def erased_if_own(text: str) -> str:
        is_own = not subject.labels.isdisjoint([text.lower(), f"@{text.lower()}"])
        return ERASED if is_own else text

    if column is None:
        return lambda text: subject.mentions.removed_from_title(erased_if_own(text))
    if column.kind in (Kind.TOPIC, Kind.FREE_TEXT):
        return subject.mentions.removed_from_title
    return None


def _holds_text(values: pd.Series) -> bool:
    return bool(is_string_dtype(values.dtype) or isinstance(values.dtype, pd.CategoricalDtype))


def _write_record(run: Path, record: Json, columns: Columns) -> None:
    record["fingerprint"] = record["fingerprint"].removesuffix(_EDITED) + _EDITED
    record.pop("reads", None)
    record["notes"] = list(dict.fromkeys([*record["notes"], NOTE]))
    record["tables"] = [name for name in record.get("tables", []) if name not in columns.tables_by_post]
    write_text(run / RECORD_FILE, record_text(record))


def _record_without(record: Json, subject: Subject, columns: Columns) -> Json:
    cleaned = dict(record)
    cleaned["request"] = _request_without(record["request"], subject, columns)
    for sentences in record.keys() & {"notes", "headline"}:
        cleaned[sentences] = each_text(record[sentences], subject.mentions.removed_from_title)
    return cleaned


def _request_without(request: Json, subject: Subject, columns: Columns) -> Json:
    options = {}
    for name, value in request["options"].items():
        column = columns.of_option(name, value)
        # An option that names an account is searched like one that is not declared.
        names_account = column is not None and column.kind in (Kind.ACCOUNT_ID, Kind.HANDLE)
        clean = _cleaner(None if names_account else column, subject)
        options[name] = each_text(value, clean or str)

    settings = request["settings"]
    if "fits" in settings:
        fits = [fit | {"request": _request_without(fit["request"], subject, columns)} for fit in settings["fits"]]
        settings = settings | {"fits": fits}
    else:
        settings = each_text(settings, subject.mentions.removed)
    return request | {"options": options, "settings": settings}


def each_text(value: Json, change: Callable[[str], str]) -> Json:
    """The value with every text in it changed, at any depth."""
    if isinstance(value, dict):
        return {name: each_text(own, change) for name, own in value.items()}
    if isinstance(value, list):
        return [each_text(own, change) for own in value]
    return change(value) if isinstance(value, str) else value
