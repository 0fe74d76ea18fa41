"""A workspace's saved runs. Each appears whole, by one rename, and goes the same way."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from knownfor.core import run_formats
from knownfor.core.errors import InputError, NewerVersionError, naming_disk_faults, suggest
from knownfor.core.files import scratch_folder, scratch_path, write_text
from knownfor.core.request import Request
from knownfor.core.result import Result
from knownfor.core.run import Record, Run, current_versions

_CHOSEN_AT = "chosen-at.txt"


class _Versioned(BaseModel):
    """All that every run format is sure to have."""

    format: int


def save_run(workspace: Path, request: Request, fingerprint: str, seconds: float, result: Result) -> Run:
    from knownfor.core.packed_table import write_parquet

    now = datetime.now(UTC)
    record = Record(
        request=request,
        fingerprint=fingerprint,
        created_at=now,
        seconds=seconds,
        versions=current_versions(),
        notes=result.notes,
        headline=result.headline,
        stand_in=result.stand_in,
    )
    folder = workspace / "runs" / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    with naming_disk_faults(f"save the run in {folder.parent}"):
        folder.parent.mkdir(exist_ok=True)
        with scratch_folder(folder.parent) as aside:
            draft = aside / "run"
            draft.mkdir()
            for name, table in result.tables.items():
                write_parquet(table, draft / f"{name}.parquet")
            (draft / "run.json").write_text(record.model_dump_json(indent=2), encoding="utf-8")
            draft.rename(folder)
    return Run(folder, record)


def delete_run(run: Run) -> None:
    with naming_disk_faults(f"delete run {run.id}"), scratch_path(run.folder.parent) as aside:
        run.folder.rename(aside)


def check_format(folder: Path) -> None:
    """Refuses the folder of a run that a newer Knownfor wrote."""
    with suppress(OSError, ValidationError):
        if _Versioned.model_validate_json((folder / "run.json").read_bytes()).format > run_formats.CURRENT:
            raise NewerVersionError(f"Run {folder.name}")


def list_runs(workspace: Path) -> list[Run]:
    """Newest first. A folder that is not a run which this version can read is left alone."""
    runs = []
    for path in workspace.glob("runs/[!.]*/run.json"):
        try:
            record = Record.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            continue
        if record.format <= run_formats.CURRENT:
            runs.append(Run(path.parent, record))
    return sorted(runs, key=lambda run: run.record.created_at, reverse=True)


def find_run(workspace: Path, run_id: str) -> Run:
    runs = {run.id: run for run in list_runs(workspace)}
    if run_id in runs:
        return runs[run_id]
    for folder in workspace.glob("runs/*"):
        if folder.name == run_id:
            check_format(folder)
    raise InputError(f"There is no run {run_id}.{suggest(run_id, runs) or ' `knownfor runs` lists them.'}")


def mark_chosen(run: Run) -> None:
    """Records that the analyst asked for this run just now. A workspace that cannot be written can still be read."""
    with suppress(OSError):
        write_text(run.folder / _CHOSEN_AT, datetime.now(UTC).isoformat())


def chosen_at(run: Run) -> datetime | None:
    """When the analyst last asked for this run. None if it was fitted only to serve a check or another page."""
    try:
        return datetime.fromisoformat((run.folder / _CHOSEN_AT).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
