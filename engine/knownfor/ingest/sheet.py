"""What every reader yields: a recognised header, and its rows as batches of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pyarrow as pa

from knownfor.ingest.tables import Header

_EXACT_FLOATS = 1e15  # Spreadsheets keep fifteen digits.


@dataclass(frozen=True)
class Sheet:
    source: str
    header: Header
    batches: Iterator[pa.Table]
    """Each has the header's columns as text, the `line` where a row starts, and its `problem` if it is unreadable."""
    notes: list[str] = field(default_factory=list)


def make_batch(columns: Mapping[str, Any], lines: Any, problems: Sequence[str | None] | None = None) -> pa.Table:
    problem = pa.nulls(len(lines), pa.string()) if problems is None else pa.array(problems, pa.string())
    return pa.table({**columns, "line": pa.array(lines, pa.int64()), "problem": problem})


def batch_of_rows(header: Header, rows: Iterable[tuple[int, list[str]]]) -> pa.Table:
    """A batch from (line, cells) pairs. Spreadsheets drop or pad trailing empty cells, so only extra values matter."""
    width = len(header.cells)
    lines, kept, problems = [], [], []
    for line, cells in rows:
        problem = None
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width and "".join(cells[width:]).strip():
            problem = "more values than the header has columns; put text that holds the separator in quotes"
        lines.append(line)
        kept.append(cells)
        problems.append(problem)
    columns = {name: pa.array([cells[at] for cells in kept], pa.string()) for name, at in header.positions.items()}
    return make_batch(columns, lines, problems)


def cell_text(value: object) -> str:
    """A typed cell as text. A float too long to be exact keeps its exponent, which shows that it is no id."""
    if value is None:
        return ""
    if isinstance(value, float):
        if abs(value) >= _EXACT_FLOATS:
            return f"{value:.14E}"
        return str(int(value)) if value.is_integer() else repr(value)
    return value.isoformat() if isinstance(value, date) else str(value)
