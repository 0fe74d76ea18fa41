"""Erasing one account from everything that a workspace holds.

The database goes last, and by one rename. So after a crash the account is still found, and erasing it again finishes.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from knownfor.core.columns import Columns
from knownfor.core.errors import MissingDataError, WorkspaceError
from knownfor.core.files import SCRATCH
from knownfor.core.progress import Progress
from knownfor.core.wording import counted
from knownfor.workspace import privacy
from knownfor.workspace.erasing import responses, results, rows
from knownfor.workspace.erasing.subject import identify, no_such_account
from knownfor.workspace.storage import database

_SAVED_RUN = "saved run"


@dataclass(frozen=True)
class Erasure:
    """Who is erased, and how much goes with them. `str` gives it as a phrase."""

    account_id: str
    handle: str | None
    counts: dict[str, int]
    damaged_files: int = 0
    """Of saved runs. They cannot be searched for the account, and are emptied."""

    def __str__(self) -> str:
        label = f"@{self.handle.removeprefix('@')}" if self.handle else self.account_id
        name = label if label.lower() == self.account_id.lower() else f"{label} ({self.account_id})"
        parts = [counted(count, noun) for noun, count in self.counts.items() if count and noun != _SAVED_RUN]
        if self.counts[_SAVED_RUN]:
            parts.append(f"its rows in {counted(self.counts[_SAVED_RUN], _SAVED_RUN)}")
        if self.damaged_files:
            parts.append(f"{counted(self.damaged_files, 'damaged file')} of saved runs, which could hold it")
        return f"{name}, with {', '.join(parts)}" if parts else name


def plan_erasure(folder: Path, name: str, columns: Columns, progress: Progress) -> Erasure:
    """Finds the account with this id or handle, and counts what would go with it. Nothing is changed."""
    if not database.stamp(folder):
        raise MissingDataError(f"The workspace at {folder} is empty, so there is nobody to erase.")
    progress(0, "Finding the account")
    with database.reading(folder) as db:
        subject = identify(db, folder, name, columns)
        counts = rows.count(db, subject)
    found = [results.scrub(run, subject, columns, write=False) for run in results.folders(folder)]
    counts[_SAVED_RUN] = sum(own.holds_account for own in found)
    if in_responses := responses.eraser(folder, subject).count():
        counts["saved response"] = in_responses
    if not subject.is_stored and not any(counts.values()):
        raise no_such_account(name)
    return Erasure(subject.account_id, subject.handle, counts, sum(own.damaged_files for own in found))


def erase(folder: Path, account_id: str, columns: Columns, progress: Progress, stop_fits: Callable[[], None]) -> None:
    try:
        stop_fits()
        with database.scratch(bounded=True) as db, database.rewriting(db, folder):
            # Marked before and after, so that a fit which overlaps any part of this is discarded.
            privacy.mark_erasure(folder)
            subject = identify(db, folder, account_id, columns)
            responses.eraser(folder, subject).erase()
            progress(0.3, "Erasing it from the saved runs")
            for run in results.folders(folder):
                results.scrub(run, subject, columns, write=True)
            _delete_leftovers(folder)
            progress(0.6, "Rewriting the data without it")
            rows.copy_without(db, subject)
            privacy.mark_erasure(folder)
    except OSError as error:
        raise WorkspaceError(
            f"The erasure stopped at {error.filename}: {error.strerror}. Mend that, and erase the account again."
        ) from error


def _delete_leftovers(folder: Path) -> None:
    """Caches, jobs, and whatever a crash left half written."""
    for pattern in ("cache", "jobs", f"{SCRATCH}*", "runs/.*", "runs/[!.]*/.*"):
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
