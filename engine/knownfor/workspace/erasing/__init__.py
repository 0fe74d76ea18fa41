"""Erasing one account from everything that a workspace holds.

The database goes last, and by one rename. So after a crash the account is still found, and erasing it again finishes.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from knownfor.core.errors import InputError, MissingDataError, WorkspaceError
from knownfor.core.files import SCRATCH
from knownfor.core.progress import Progress
from knownfor.core.wording import counted
from knownfor.workspace import privacy
from knownfor.workspace.erasing import results, rows
from knownfor.workspace.erasing.subject import identify
from knownfor.workspace.storage import database


@dataclass(frozen=True)
class Erasure:
    """Who is erased, and how much goes with them. `str` gives it as a phrase."""

    account_id: str
    handle: str | None
    counts: dict[str, int]

    def __str__(self) -> str:
        label = f"@{self.handle.removeprefix('@')}" if self.handle else self.account_id
        name = label if label.lower() == self.account_id.lower() else f"{label} ({self.account_id})"
        parts = [counted(count, noun) for noun, count in self.counts.items() if count and noun != "saved run"]
        runs = self.counts["saved run"]
        parts += [f"its rows in {counted(runs, 'saved run')}"] * bool(runs)
        return f"{name}, with {', '.join(parts)}" if parts else name


def erase(
    folder: Path, name: str, preview: bool, progress: Progress, stop_fits: Callable[[], None], reasons: results.Reasons
) -> Erasure:
    if not database.stamp(folder):
        raise MissingDataError(f"The workspace at {folder} is empty, so there is nobody to erase.")
    progress(0, "Finding the account")
    with database.reading(folder) as db:
        subject = identify(db, folder, name)
        counts = rows.count(db, subject)
    counts["saved run"] = sum(results.scrub(run, subject, reasons, write=False) for run in results.folders(folder))
    if not subject.is_stored and not any(counts.values()):
        raise InputError(f"No account has the id or handle {name}. `knownfor search` finds accounts.")
    if preview:
        return Erasure(subject.account_id, subject.handle, counts)

    try:
        stop_fits()
        with database.scratch(bounded=True) as db, database.rewriting(db, folder):
            privacy.mark_erasure(folder)
            subject = identify(db, folder, subject.account_id)
            progress(0.3, "Erasing it from the saved runs")
            for run in results.folders(folder):
                results.scrub(run, subject, reasons, write=True)
            for leftover in _disposable(folder):
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
            progress(0.6, "Rewriting the data without it")
            rows.copy_without(db, subject)
            privacy.mark_erasure(folder)
    except OSError as error:
        raise WorkspaceError(
            f"The erasure stopped at {error.filename}: {error.strerror}. Mend that, and erase the account again."
        ) from error
    return Erasure(subject.account_id, subject.handle, counts)


def _disposable(folder: Path) -> list[Path]:
    """Caches, jobs, and whatever a crash left half written."""
    patterns = ("cache", "jobs", f"{SCRATCH}*", "runs/.*", "runs/[!.]*/.*")
    return [path for pattern in patterns for path in folder.glob(pattern)]
