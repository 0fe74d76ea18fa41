"""A workspace's saved runs. Each appears whole, by one rename, and goes the same way."""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from knownfor.core import run_formats
from knownfor.core.errors import InputError, NewerVersionError, naming_disk_faults, suggest, with_command
from knownfor.core.files import scratch_folder, scratch_path, write_text
from knownfor.core.request import Request
from knownfor.core.result import Result
from knownfor.core.run import PASSING, Record, Run, current_versions
from knownfor.core.run_files import RECORD_FILE, DamagedRunError, read_record, record_text
from knownfor.core.windows import when_free

_PASSING = f"cache/{PASSING}"
_MOST_PASSING = 20
_CHOSEN_AT = "chosen-at.txt"
_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")


class Origin(NamedTuple):
    """The fields of a run's `Record` that say what it was fitted on, and how."""

    request: Request
    fingerprint: str
    reads: dict[str, str]
    seconds: float
    usual_table: str = ""


def save_run(workspace: Path, origin: Origin, result: Result, keep: bool = True) -> Run:
    from knownfor.core.packed_table import write_parquet

    now = datetime.now(UTC)
    record = Record(
        **origin._asdict(),
        created_at=now,
        versions=current_versions(),
        tables=sorted(result.tables),
        notes=result.notes,
        headline=result.headline,
        stand_in=result.stand_in,
    )
    if not keep:
        for stale in passing_runs(workspace)[_MOST_PASSING - 1 :]:
            shutil.rmtree(stale.folder, ignore_errors=True)
    folder = workspace / ("runs" if keep else _PASSING) / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    with naming_disk_faults(f"save the run in {folder.parent}"):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as aside:
            draft = aside / "run"
            draft.mkdir()
            for name, table in result.tables.items():
                write_parquet(table, draft / f"{name}.parquet")
            (draft / RECORD_FILE).write_text(record_text(record.model_dump(mode="json")), encoding="utf-8")
            when_free(lambda: draft.rename(folder))
    return Run(folder, record)


def keep_run(workspace: Path, run: Run) -> Run:
    """Makes a passing answer one of the saved runs."""
    folder = workspace / "runs" / run.id
    if not folder.exists():
        with naming_disk_faults(f"save the run in {folder.parent}"):
            folder.parent.mkdir(exist_ok=True)
            when_free(lambda: run.folder.rename(folder))
    return Run(folder, run.record)


def delete_run(workspace: Path, run_id: str) -> None:
    """It may be damaged in any way."""
    folder = _find_folder(workspace, run_id)
    with naming_disk_faults(f"delete run {run_id}"), scratch_path(folder.parent) as aside:
        when_free(lambda: folder.rename(aside))


def run_folders(workspace: Path) -> list[Path]:
    """Every run's folder, whatever state it is in. Other folders that someone has put there are left alone."""
    folders = (path for path in workspace.glob("runs/[!.]*") if path.is_dir())
    return sorted(path for path in folders if _RUN_ID.fullmatch(path.name) or any(path.glob(RECORD_FILE)))


def is_newer(folder: Path) -> bool:
    """Whether a newer Knownfor wrote the run. Its `format` is all that every record is sure to have."""
    with suppress(OSError):
        stored_format = (read_record(folder) or {}).get("format")
        return isinstance(stored_format, int) and stored_format > run_formats.CURRENT
    return False


def check_format(folder: Path) -> None:
    if is_newer(folder):
        raise NewerVersionError(f"Run {folder.name}")


def open_run(folder: Path) -> Run | None:
    """None if its record is damaged, or is a newer Knownfor's."""
    try:
        record = Record.model_validate(read_record(folder))
    except (OSError, ValidationError):
        return None
    return Run(folder, record) if record.format <= run_formats.CURRENT else None


def list_runs(workspace: Path) -> list[Run]:
    """Those whose record can be read, newest first."""
    return _newest_first(run_folders(workspace))


def passing_runs(workspace: Path) -> list[Run]:
    return _newest_first(workspace.glob(f"{_PASSING}/[!.]*"))


def _newest_first(folders: Iterable[Path]) -> list[Run]:
    return sorted(filter(None, map(open_run, folders)), key=lambda run: run.record.created_at, reverse=True)


def find_run(workspace: Path, run_id: str) -> Run:
    run = open_run(_find_folder(workspace, run_id))
    if run is None:
        raise DamagedRunError(run_id)
    return run


def folders_by_id(workspace: Path) -> dict[str, Path]:
    """Of the saved runs and the passing answers."""
    return {folder.name: folder for folder in (*workspace.glob(f"{_PASSING}/[!.]*"), *run_folders(workspace))}


def _find_folder(workspace: Path, run_id: str) -> Path:
    folders = folders_by_id(workspace)
    if run_id not in folders:
        error = InputError(f"There is no run {run_id}.{suggest(run_id, folders)}")
        raise with_command(error, "`knownfor runs` lists them.")
    check_format(folders[run_id])
    return folders[run_id]


def mark_chosen(run: Run) -> None:
    """Records that the analyst asked for this run just now. A workspace that cannot be written can still be read."""
    with suppress(OSError):
        write_text(run.folder / _CHOSEN_AT, datetime.now(UTC).isoformat())


def chosen_at(run: Run) -> datetime | None:
    """When the analyst last asked for this run. None if it was fitted only to serve a check or another page."""
    try:
        return datetime.fromisoformat((run.folder / _CHOSEN_AT).read_text(encoding="utf-8")).astimezone(UTC)
    except (OSError, ValueError):
        return None
