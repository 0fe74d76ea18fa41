"""Rows under a header, whatever file they came from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from knownfor.ingest.batch import Origin

HEAD_ROWS = 50
SHOWN_ROWS = 5
"""How many rows of a sheet are shown with a question about it."""
SAMPLED_ROWS = 200
"""How many rows are looked at to tell what a column holds."""
SAMPLED_CHARACTERS = 1000
ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    head: Sequence[Sequence[str]]
    """The first rows. The header is one of them, unless there is none."""
    read: Callable[[int, int, Sequence[int]], Iterator[pa.Table]]
    """Takes the first row's place in `head`, the number of columns and the places of those wanted. Gives `cells_of`."""
    titled: bool = True
    """There may be rows above the header."""
    whole_rows: Callable[[int], Sequence[Sequence[str]]] | None = None
    """Where `head` holds lines, and a row may take several: gives the first rows from a place in `head` on."""

    def sample(self, first: int) -> list[Sequence[str]]:
        """The first rows that are not empty, from this place in `head` on."""
        rows = self.whole_rows(first) if self.whole_rows else self.head[first:]
        return [row for row in rows if any(row)][:SAMPLED_ROWS]


def cells_of(
    columns: Mapping[int, pa.Array], lines: Sequence[int] | np.ndarray, problems: Sequence[str | None] | None = None
) -> pa.Table:
    """Columns of text named by their place, the `line` where each row starts, and its `problem` if it is unreadable."""
    problem = pa.nulls(len(lines), pa.string()) if problems is None else pa.array(problems, pa.string())
    named = {str(at): cells for at, cells in columns.items()}
    return pa.table({**named, "line": pa.array(lines, pa.int64()), "problem": problem})


def cells_of_rows(width: int, wanted: Sequence[int], rows: Iterable[tuple[int, list[str] | None]]) -> pa.Table:
    """From (line, cells) pairs. Spreadsheets drop or pad trailing empty cells, so only extra values matter.

    The cells are None where a stray quote has made a row unreadable.
    """
    lines = []
    kept = []
    problems = []
    for line, cells in rows:
        problem = None
        if cells is None:
            cells = []
            problem = 'a quote is not closed; close it, or double it ("") inside a quoted value'
        elif len(cells) > width and "".join(cells[width:]).strip():
            problem = "more values than the header has columns; put text that holds the separator in quotes"
        lines.append(line)
        kept.append(cells)
        problems.append(problem)
    columns = {at: pa.array([cells[at] if at < len(cells) else "" for cells in kept], pa.string()) for at in wanted}
    return cells_of(columns, lines, problems)
