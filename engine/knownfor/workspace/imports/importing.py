"""An import from start to end: reading the files outside the workspace, and then storing their rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from knownfor.core.progress import Progress, silent
from knownfor.data.receipt import Receipt
from knownfor.ingest.mapping.spreadsheets import Mappings
from knownfor.ingest.questions import Answers
from knownfor.ingest.reading import Reading
from knownfor.ingest.sources.walk import Source
from knownfor.ingest.staging.stage import stage
from knownfor.ingest.staging.times import DateOrder
from knownfor.workspace import summary
from knownfor.workspace.imports.mappings import remembered
from knownfor.workspace.imports.store import store
from knownfor.workspace.storage import database


def reading_for(folder: Path, answers: Answers, encoding: str | None = None, first_only: bool = False) -> Reading:
    """A reading that knows the column mappings which this workspace remembers."""
    return Reading(answers, encoding, Mappings(remembered(folder)), first_only)


def import_sources(
    folder: Path,
    sources: Iterable[Source],
    reading: Reading,
    dates: DateOrder | None = None,
    progress: Progress = silent,
) -> Receipt:
    """Stores all of the sources' rows, or none. The workspace is held only while they are stored."""
    with database.scratch(bounded=True) as db:
        staged = stage(db, reading, sources, dates, progress)
        progress(0.75, "Storing the rows")
        return store(db, folder, staged)


def import_once(folder: Path, files: Sequence[Path]) -> None:
    """Imports the files unless the workspace has any import already."""
    with database.reading(folder) as db:
        is_empty = not summary.past_imports(db)
    if is_empty:
        import_sources(folder, files, reading_for(folder, Answers({}, {})))
