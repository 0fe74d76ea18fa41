"""JSON objects of no known format, as the rows of a table. They need not have the same keys."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from knownfor.ingest.batch import Origin, cell_text, text_array
from knownfor.ingest.mapping.matching import plain
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.readers.sheet import ROWS_AT_ONCE, Sheet, cells_of


def read_json_table(origin: Origin, records: Iterator[tuple[int, Any]]) -> Iterator[Sheet]:
    """A sheet for each stretch of rows, as a key may first appear far down."""
    spellings: dict[str, dict[str, None]] = {}
    while some := list(islice(records, ROWS_AT_ONCE)):
        lines = [line for line, _ in some]
        rows = [record if isinstance(record, dict) else None for _, record in some]
        for key in dict.fromkeys(chain.from_iterable(filter(None, rows))):
            spellings.setdefault(plain(key), {})[key] = None
        if not spellings:
            raise UnrecognisedError(f"{origin.source} holds no JSON objects. Save it with a whole one on each line.")
        keys = [list(names) for names in spellings.values()]
        shown = [[cell_text(row.get(names[0]))[:200] for names in keys] for row in rows[:5] if row]
        yield Sheet(origin, [[names[0] for names in keys], *shown], partial(_read, keys, lines, rows), titled=False)


def _read(
    keys: list[list[str]], lines: list[int], rows: list[dict | None], first: int, width: int, wanted: Sequence[int]
) -> Iterator[pa.Table]:
    problems = [None if row is not None else "not a complete JSON object" for row in rows]
    objects = [row or {} for row in rows]
    columns = {}
    for at in wanted:
        values = [row.get(keys[at][0]) for row in objects]
        for key in keys[at][1:]:
            values = [row.get(key, value) for row, value in zip(objects, values, strict=True)]
        if {list, dict} & set(map(type, values)):
            for row, value in enumerate(values):
                if isinstance(value, list | dict):
                    problems[row] = f"{keys[at][0]} holds a list or an object where one value is expected"
        columns[at] = text_array(values)
    yield cells_of(columns, lines, problems)
