"""What every reader yields: rows of one table as text, and where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_EXACT_FLOATS = 1e15  # Spreadsheets keep fifteen digits.


@dataclass(eq=False)
class Origin:
    """A file, a sheet or a frame."""

    source: str
    format: str = ""
    platform: str | None = None
    literal: bool = False
    """It is one of the users' own tables, whose ids are taken as they are."""
    notes: list[str] = field(default_factory=list)
    table: str = ""
    """For a spreadsheet: the table that it mainly fills."""
    header: tuple[str, ...] = ()
    rows: Sequence[Sequence[str]] = ()
    columns: dict[str, str] = field(default_factory=dict)
    """For a spreadsheet of no known layout: its header and first rows, and the column for each role."""
    layout: str = ""
    """The name under which its roles are listed, such as posts or reposts."""
    assumed: tuple[str, ...] = ()
    """The roles that were given to columns for their values, and not for their names."""
    remembered: bool = False
    """An earlier import was given a mapping for its header."""
    has_content: bool = False
    """Some post in it has a text, or all are reposts."""
    column_notes: list[str] = field(default_factory=list)
    """Those of the `notes` that say which columns were read. A later stretch of the file may replace them."""

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def note_columns(self, notes: list[str]) -> None:
        self.notes = [note for note in self.notes if note not in self.column_notes] + notes
        self.column_notes = notes


@dataclass(frozen=True)
class Batch:
    origin: Origin
    table: str
    cells: pa.Table
    """Some of the table's `COLUMNS` as trimmed text, the `line` of each row, and its `problem` if it is unusable."""
    context: bool = False
    """The rows came along with others, as a post's author or a repost's original does. A receipt counts them apart."""
    answered: frozenset[str] = frozenset()
    """Columns that the analyst filled, where an @ marks a handle even in one of their own tables."""


def trimmed(cells: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Without surrounding space, and null where nothing is left."""
    cells = cells.cast(pa.string())
    # Most columns of ids hold no space at all. As signed bytes, all that is not ASCII also counts as one.
    if any(letters.view(np.int8).min(initial=127) <= ord(" ") for letters in _text_buffers(cells)):
        cells = pc.utf8_trim_whitespace(cells)
    has_empty_cells = pc.min(pc.binary_length(cells)).as_py() == 0
    return nulled(cells, pc.equal(cells, "")) if has_empty_cells else cells


def may_contain(cells: pa.Array | pa.ChunkedArray, letter: str) -> bool:
    """Whether a letter occurs in a column's storage at all, which takes far less time than asking each cell."""
    return any((letters == ord(letter)).any() for letters in _text_buffers(cells))


def _text_buffers(cells: pa.Array | pa.ChunkedArray) -> list[np.ndarray]:
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return [np.frombuffer(chunk.buffers()[2] or b"", np.uint8) for chunk in chunks]


def nulled(cells: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells, with null in the rows `where`."""
    return pc.if_else(where, None, cells) if any_true(where) else cells


def any_true(conditions: pa.ChunkedArray) -> bool:
    return bool(pc.any(conditions).as_py())


def cell_text(value: object) -> str:
    """A typed cell as text. A float too long to be exact keeps its exponent, which shows that it is no id."""
    if value is None:
        return ""
    if isinstance(value, float):
        if abs(value) >= _EXACT_FLOATS:
            return f"{value:.14E}"
        return str(int(value)) if value.is_integer() else repr(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def text_array(values: Sequence[object]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError):  # Numbers, or half of a surrogate pair, as in a post that was cut off.
        return pa.array([cell_text(value).encode(errors="replace") for value in values], pa.string())
