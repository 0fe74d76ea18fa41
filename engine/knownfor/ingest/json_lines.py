"""JSON Lines: one object a row. Rows need not have the same keys."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

import pyarrow as pa

from knownfor.ingest.sheet import Sheet, cell_text, make_batch
from knownfor.ingest.tables import UnrecognisedError, column_named, recognise


def read_json_lines(source: str, stream: TextIO) -> Iterator[Sheet]:
    numbered = [(line, _record(text)) for line, text in enumerate(stream, start=1) if text.strip()]
    keys = dict.fromkeys(key for _, record in numbered for key in record or ())
    if not keys:
        raise UnrecognisedError(f"{source} is not JSON Lines. Save it with one whole JSON object on each line.")
    spellings: dict[str, list[str]] = {}
    for key in keys:
        spellings.setdefault(column_named(key) or key, []).append(key)
    header = recognise(source, list(spellings))

    problems = [None if record is not None else "not a complete JSON object" for _, record in numbered]
    columns = {}
    for name in header.positions:
        cells = [""] * len(numbered)
        for key in spellings[name]:
            for at, (_, record) in enumerate(numbered):
                value = record.get(key) if record else None
                if isinstance(value, list | dict):
                    problems[at] = f"{name} holds a list or an object where one value is expected"
                elif value is not None:
                    cells[at] = cell_text(value)
        # JSON can spell half of a surrogate pair, as cut-off posts do; UTF-8 cannot.
        columns[name] = pa.array([cell.encode(errors="replace") for cell in cells], pa.string())
    yield Sheet(source, header, iter([make_batch(columns, [line for line, _ in numbered], problems)]))


def _record(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
