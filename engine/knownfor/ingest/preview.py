"""What an import would make of the start of each file. Nothing is stored."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from knownfor.data.tables import COLUMNS
from knownfor.ingest.batch import Batch
from knownfor.ingest.questions import Question
from knownfor.ingest.reading import Reading
from knownfor.ingest.sources.walk import Source

_ROWS = 5
_INTERNAL = {"numbered", "record", "platform", "as_of", "edit_of", "other_ids", "mentions"}


@dataclass(frozen=True)
class Preview:
    source: str
    format: str = ""
    table: str = ""
    rows: list[dict[str, str | None]] = field(default_factory=list)
    """The first rows, under the table's own names for its columns."""
    question: Question | None = None
    header: tuple[str, ...] = ()
    """For a spreadsheet of no known layout, which can be mapped: with its first `cells`, and its `columns` by role."""
    cells: Sequence[Sequence[str]] = ()
    columns: dict[str, str] = field(default_factory=dict)
    layout: str = ""
    """The name under which its roles are listed, such as posts or reposts."""
    assumed: tuple[str, ...] = ()
    """The roles that columns have for their values, and not for their names."""
    remembered: bool = False
    """An earlier import was given a mapping for its header."""
    notes: tuple[str, ...] = ()
    """What the receipt will say about how it was read."""


def preview(reading: Reading, sources: Iterable[Source], most: int) -> list[Preview]:
    """Of the first `most` files or sheets, those that ask a question first."""
    shown = []
    with closing(reading.batches(sources)) as batches:
        for batch in batches:
            if not batch.context:
                shown.append(_of_batch(batch))
            if len(shown) + len(reading.questions) >= most:
                break
    return [*map(asking, reading.questions), *shown]


def asking(question: Question) -> Preview:
    """The preview of a file that cannot be read until this question is answered."""
    return Preview(
        question.source,
        table=question.table if question.subject == "columns" else "",
        question=question,
        header=question.header,
        cells=question.rows,
        columns=question.columns,
        layout=question.table if question.subject == "columns" else "",
    )


def _of_batch(batch: Batch) -> Preview:
    origin = batch.origin
    cells = batch.cells.slice(0, _ROWS)
    filled = {name for name in cells.column_names if cells[name].null_count < len(cells)} - _INTERNAL
    names = [name for name in COLUMNS[batch.table] if name in filled]
    rows = cells.select(names).to_pylist()
    return Preview(
        origin.source,
        origin.format,
        batch.table,
        rows,
        header=origin.header,
        cells=origin.rows,
        columns=origin.columns,
        layout=origin.layout,
        assumed=origin.assumed,
        remembered=origin.remembered,
        notes=tuple(origin.notes),
    )
