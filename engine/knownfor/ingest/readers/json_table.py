"""JSON objects of no known format, as the rows of a table. They need not have the same keys."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.gc_pause import gc_paused
from knownfor.ingest.batch import Origin, cell_text, text_array
from knownfor.ingest.mapping.names import has_role, plain
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.readers.json_shapes import Flattener, Numbered, as_rows
from knownfor.ingest.readers.sheet import HEAD_ROWS, ROWS_AT_ONCE, SAMPLED_CHARACTERS, Sheet, cells_of, cells_of_rows


def read_json_table(origin: Origin, records: Iterator[Numbered]) -> Iterator[Sheet]:
    """A sheet for each stretch of rows, as a key may first appear far down."""
    records = as_rows(records)
    first = list(islice(records, HEAD_ROWS))
    records = chain(first, records)
    if first and all(isinstance(record, list) for _, record in first):
        yield Sheet(origin, [_cells(record) for _, record in first], partial(_read_arrays, records))
        return
    flattener = Flattener()
    spellings: dict[str, dict[str, None]] = {}  # Keys such as userId and user_id are one column.
    while stretch := _next_stretch(records):
        lines = [line for line, _ in stretch]
        rows = flattener.rows([record if isinstance(record, dict) else None for _, record in stretch])
        for key in flattener.columns(rows):
            spellings.setdefault(plain(key) or key, {})[key] = None
        if not spellings:
            raise UnrecognisedError(f"{origin.source} holds no JSON objects. Save it with a whole one on each line.")
        keys = [list(names) for names in spellings.values()]
        header = [names[0] for names in keys]
        shown = [_cells([row.get(name) for name in header]) for row in rows[:HEAD_ROWS] if row]
        shown = [[cell[:SAMPLED_CHARACTERS] for cell in row] for row in shown]
        yield Sheet(origin, [header, *shown], partial(_read, keys, lines, rows), titled=False)


def _next_stretch(records: Iterator[Numbered]) -> list[Numbered]:
    with gc_paused():  # The collector would walk the growing list again and again.
        return list(islice(records, ROWS_AT_ONCE))


def _cells(record: object) -> list[str]:
    """Half an emoji becomes a question mark."""
    values = record if isinstance(record, list) else []
    return [cell_text(value).encode(errors="replace").decode() for value in values]


def _read_arrays(records: Iterator[Numbered], first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
    """Rows that are arrays, as in a spreadsheet."""
    rows = islice(records, first, None)
    while stretch := _next_stretch(rows):
        cells = cells_of_rows(width, wanted, ((line, _cells(record)) for line, record in stretch))
        is_broken = pa.array([not isinstance(record, list) for _, record in stretch])
        problems = pc.if_else(is_broken, "not a complete JSON array", cells["problem"])
        yield cells.drop_columns("problem").append_column("problem", problems)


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
        if {list, dict} & set(map(type, values)) and not has_role([name], "hashtags"):
            for row, value in enumerate(values):
                if isinstance(value, list | dict):
                    problems[row] = f"{name} holds a list or an object where one value is expected"
        columns[at] = text_array(values)
    yield cells_of(columns, lines, problems)
