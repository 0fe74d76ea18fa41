"""JSON objects of no known format, as the rows of a table. They need not have the same keys."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

import pyarrow as pa

from knownfor.ingest.batch import Origin, cell_text, text_array
from knownfor.ingest.mapping.matching import plain
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.readers.sheet import ROWS_AT_ONCE, SHOWN_ROWS, Sheet, cells_of

_SHOWN_CHARACTERS = 200


def read_json_table(origin: Origin, records: Iterator[tuple[int, object]]) -> Iterator[Sheet]:
    """A sheet for each stretch of rows, as a key may first appear far down."""
    spellings: dict[str, dict[str, None]] = {}  # Keys such as userId and user_id are one column.
    while stretch := list(islice(records, ROWS_AT_ONCE)):
        lines = [line for line, _ in stretch]
        rows = [record if isinstance(record, dict) else None for _, record in stretch]
        for key in dict.fromkeys(chain.from_iterable(filter(None, rows))):
            spellings.setdefault(plain(key), {})[key] = None
        if not spellings:
            raise UnrecognisedError(f"{origin.source} holds no JSON objects. Save it with a whole one on each line.")
        keys = [list(names) for names in spellings.values()]
        shown = [
            [cell_text(row.get(names[0]))[:_SHOWN_CHARACTERS] for names in keys] for row in rows[:SHOWN_ROWS] if row
        ]
        header = [names[0] for names in keys]
        yield Sheet(origin, [header, *shown], partial(_read, keys, lines, rows), titled=False)


def _read(
    keys: list[list[str]], lines: list[int], rows: list[dict | None], first: int, width: int, wanted: Sequence[int]
) -> Iterator[pa.Table]:
    problems = [None if row is not None else "not a complete JSON object" for row in rows]
    objects = [row or {} for row in rows]
    columns = {}
    for at in wanted:
        name, *other_spellings = keys[at]
        values = [row.get(name) for row in objects]
        for key in other_spellings:
            values = [row.get(key, value) for row, value in zip(objects, values, strict=True)]
        if {list, dict} & set(map(type, values)):
            for row, value in enumerate(values):
                if isinstance(value, list | dict):
                    problems[row] = f"{name} holds a list or an object where one value is expected"
        columns[at] = text_array(values)
    yield cells_of(columns, lines, problems)
