"""Saved runs: each a folder of JSON and Parquet that appears whole, by one rename."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from knownfor.errors import InputError, NewerVersionError, WorkspaceError, naming_disk_faults, suggest
from knownfor.files import code_digest, scratch_folder, scratch_path

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.packed_table import PackedTable

RUN_FORMAT = 1
COMPARE = "compare"
"""The task of a run that compares others. Its `model` is their task."""
_RECORDED_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn")


class Request(BaseModel):
    """Everything but the data that decides a result. Settings are spelt out, so a later default cannot alter it."""

    model_config = ConfigDict(frozen=True)

    task: str
    model: str
    settings: dict[str, Any]
    options: dict[str, Any]
    seed: int

    def describe_options(self) -> str:
        values = {name: "+".join(value) if isinstance(value, list) else value for name, value in self.options.items()}
        values["within"] = values.get("near") and values["within"]
        return " ".join(f"{name}={value}" for name, value in values.items() if value)

    def describe_settings(self) -> str:
        if self.task == COMPARE:
            fits = [(fit["name"], Request.model_validate(fit["request"])) for fit in self.settings["fits"]]
            return "; ".join(f"{name}: {fit.describe_settings()} {fit.describe_options()}" for name, fit in fits)
        return " ".join(f"{name}={value}" for name, value in self.settings.items())


class _Versioned(BaseModel):
    """All that every run format is sure to have."""

    format: int = RUN_FORMAT


class Record(_Versioned):
    """The contents of `run.json`."""

    request: Request
    fingerprint: str
    created_at: datetime
    seconds: float
    versions: dict[str, str]
    notes: list[str]


@dataclass(frozen=True)
class Run:
    folder: Path
    record: Record

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def tables(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.parquet"))

    def table(
        self, name: str, account_id: str | None = None, depth: int | None = None, columns: list[str] | None = None
    ) -> "pd.DataFrame":
        """All its rows, or only those of one account, or down to a rank. The others are not read."""
        import pandas as pd

        wanted = [row for row in (("account_id", "==", account_id), ("rank", "<=", depth)) if row[2] is not None]
        with self._reading(name) as path:
            return pd.read_parquet(path, columns=columns, filters=wanted or None)

    def head(self, name: str, rows: int) -> "tuple[pd.DataFrame, int]":
        """A table's first rows, and how many it has in all."""
        from pyarrow import parquet

        with self._reading(name) as path, parquet.ParquetFile(path) as file:
            first = next(file.iter_batches(rows), file.schema_arrow.empty_table())
            return first.to_pandas(), file.metadata.num_rows

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        if name not in (tables := self.tables) and tables:
            raise InputError(f"Run {self.id} has no table {name}. It has: {', '.join(tables)}.")
        try:
            yield self.folder / f"{name}.parquet"
        except (OSError, ValueError) as error:
            state = "is damaged. Delete it, and fit" if self.folder.exists() else "has just been deleted. Fit"
            raise WorkspaceError(f"Run {self.id} {state} it again.") from error

    def compared_with(self, earlier: "Run") -> str:
        """In a sentence: whether this run reproduces `earlier` and, if not, what is different about it."""
        if self.tables == earlier.tables and all(
            same_table(self.table(name), earlier.table(name)) for name in self.tables
        ):
            return f"The result is identical to run {earlier.id}."
        changes = ["the data has changed"] if self.record.fingerprint != earlier.record.fingerprint else []
        changes += [
            f"{name} was {then} and is {now}"
            for name, now in self.record.versions.items()
            if (then := earlier.record.versions.get(name)) != now
        ]
        labels = "stances" in self.record.request.options
        causes = "; ".join(changes) or (
            "the known stances have changed" if labels else "another processor may round differently"
        )
        return f"The result differs from run {earlier.id}: {causes}."


def same_table(left: "pd.DataFrame", right: "pd.DataFrame") -> bool:
    """But for a comparison's fit times."""
    return left.drop(columns="seconds", errors="ignore").equals(right.drop(columns="seconds", errors="ignore"))


@cache
def current_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _RECORDED_LIBRARIES}
    return {"knownfor": f"{version('knownfor')}+{code_digest()}"} | libraries


def save_run(
    workspace: Path,
    request: Request,
    fingerprint: str,
    seconds: float,
    tables: Mapping[str, "pd.DataFrame | PackedTable"],
    notes: list[str],
) -> Run:
    from knownfor.packed_table import write_parquet

    now = datetime.now(UTC)
    record = Record(
        request=request,
        fingerprint=fingerprint,
        created_at=now,
        seconds=seconds,
        versions=current_versions(),
        notes=notes,
    )
    folder = workspace / "runs" / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    with naming_disk_faults(f"save the run in {folder.parent}"):
        folder.parent.mkdir(exist_ok=True)
        with scratch_folder(folder.parent) as aside:
            draft = aside / "run"
            draft.mkdir()
            for name, table in tables.items():
                write_parquet(table, draft / f"{name}.parquet")
            (draft / "run.json").write_text(record.model_dump_json(indent=2), encoding="utf-8")
            draft.rename(folder)
    return Run(folder, record)


def delete_run(run: Run) -> None:
    """It leaves the list by one rename, so no half of it is ever seen."""
    with naming_disk_faults(f"delete run {run.id}"), scratch_path(run.folder.parent) as aside:
        run.folder.rename(aside)


def check_format(folder: Path) -> None:
    """Refuses the folder of a run that a newer Knownfor wrote."""
    with suppress(OSError, ValidationError):
        if _Versioned.model_validate_json((folder / "run.json").read_bytes()).format > RUN_FORMAT:
            raise NewerVersionError(f"Run {folder.name}")


def list_runs(workspace: Path) -> list[Run]:
    """Newest first. A folder that is not a run which this version can read is left alone."""
    runs = []
    for path in workspace.glob("runs/[!.]*/run.json"):
        try:
            record = Record.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            continue
        if record.format <= RUN_FORMAT:
            runs.append(Run(path.parent, record))
    return sorted(runs, key=lambda run: run.record.created_at, reverse=True)


def find_run(workspace: Path, run_id: str) -> Run:
    runs = {run.id: run for run in list_runs(workspace)}
    if run_id not in runs:
        for folder in workspace.glob("runs/*"):
            if folder.name == run_id:
                check_format(folder)
        raise InputError(f"There is no run {run_id}.{suggest(run_id, runs) or ' `knownfor runs` lists them.'}")
    return runs[run_id]


def answering(runs: Sequence[Run], request: Request, fingerprint: str) -> Run | None:
    """The one of `runs` that fitting `request` on this data, with this code, would reproduce."""
    wanted = (request, fingerprint, current_versions()["knownfor"])
    records = ((run, run.record) for run in runs)
    return next((run for run, r in records if (r.request, r.fingerprint, r.versions["knownfor"]) == wanted), None)
