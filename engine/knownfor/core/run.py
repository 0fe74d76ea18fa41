"""A run: a saved result, as a folder with its record in JSON and its tables in Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import AwareDatetime, BaseModel, model_validator

from knownfor.core import run_formats, stand_in
from knownfor.core.data_version import DataVersion
from knownfor.core.errors import InputError, WorkspaceError, disk_fault
from knownfor.core.files import code_digest
from knownfor.core.request import Request
from knownfor.core.run_files import DamagedRunError, is_sound_table, reading_table

if TYPE_CHECKING:
    import pandas as pd

COMPARISON_TABLE = "comparison"
PASSING = "answers"
_RECORDED_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn")


class Record(BaseModel):
    """The contents of `run.json`. The last three fields are those of the `Result`."""

    format: int = run_formats.CURRENT
    request: Request
    fingerprint: str
    """Of the data that it was fitted on."""
    reads: dict[str, str] = {}
    """The state of each table that it depends on. Earlier releases recorded none."""
    usual_table: str = ""
    """Its main table's name, if it answers its task's usual request. That can be read without loading any model."""
    created_at: AwareDatetime
    seconds: float
    versions: dict[str, str]
    tables: list[str] = []
    """Their names, so that a lost one is missed. Earlier releases recorded none."""
    notes: list[str]
    headline: str
    stand_in: bool

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, stored: Any) -> Any:
        return run_formats.migrate_record(stored)


@dataclass(frozen=True)
class Reproduction:
    """Whether fitting a run again gave the same result. `str` says so in a sentence."""

    earlier_run: str
    identical: bool
    causes: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.identical:
            return f"The result is identical to run {self.earlier_run}."
        return f"The result differs from run {self.earlier_run}: {'; '.join(self.causes)}."


@dataclass(frozen=True)
class Run:
    folder: Path
    record: Record

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def is_kept(self) -> bool:
        """False for the answer to a passing question, which is not listed and soon makes way for others."""
        return self.folder.parent.name != PASSING

    @property
    def request(self) -> Request:
        return self.record.request

    @property
    def notes(self) -> list[str]:
        """Everything that a reader must know, as sentences. The finding comes first."""
        notes = [self.record.headline] if self.record.headline else []
        notes += self.record.notes
        if self.record.stand_in:
            notes.append(stand_in.NOTE)
        return notes

    @property
    def tables(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.parquet"))

    @property
    def is_damaged(self) -> bool:
        """Whether a table has been lost, cut short or changed since it was saved."""
        names = {*self.tables, *self.record.tables}
        return not names or not all(is_sound_table(self._path(name)) for name in names)

    def table(
        self,
        name: str,
        account_id: str | None = None,
        depth: int | None = None,
        columns: list[str] | None = None,
        **values: str | float,
    ) -> "pd.DataFrame":
        """All its rows, or only those of one account, down to the rank `depth`, or with these `values` in columns."""
        import pandas as pd

        filters: list[tuple[str, str, str | float]] = [(column, "==", value) for column, value in values.items()]
        if account_id is not None:
            filters.append(("account_id", "==", account_id))
        if depth is not None:
            filters.append(("rank", "<=", depth))
        with self._reading(name) as path:
            return pd.read_parquet(path, columns=columns, filters=filters or None)

    def comparison(self) -> "pd.DataFrame":
        """A comparison's one table, with the columns that the present format has."""
        return run_formats.migrate_comparison(self.table(COMPARISON_TABLE), self.record.format)

    def head(self, name: str, rows: int) -> "tuple[pd.DataFrame, int]":
        """A table's first rows, and how many it has in all."""
        from pyarrow import parquet

        with self._reading(name) as path, parquet.ParquetFile(path) as file:
            first = next(file.iter_batches(rows), file.schema_arrow.empty_table())
            return first.to_pandas(), file.metadata.num_rows

    def is_on(self, data: DataVersion) -> bool:
        """Whether the tables that it depends on are still as they were."""
        reads = self.record.reads
        return self.record.fingerprint == data.fingerprint or (bool(reads) and reads.items() <= data.tables.items())

    def answers(self, request: Request, data: DataVersion) -> bool:
        """Whether fitting `request` on that data, with this code, would reproduce this run."""
        same_code = self.record.versions.get("knownfor") == current_versions()["knownfor"]
        return same_code and self.request == request and self.is_on(data) and not self.is_damaged

    def compared_with(self, earlier: "Run") -> Reproduction:
        if earlier.is_damaged:
            return Reproduction(earlier.id, False, ("that run is damaged",))
        if self._has_tables_of(earlier):
            return Reproduction(earlier.id, identical=True)
        causes = []
        if self.record.fingerprint != earlier.record.fingerprint:
            causes.append("the data has changed")
        for name, now in self.record.versions.items():
            then = earlier.record.versions.get(name)
            if then != now:
                causes.append(f"{name} was {then} and is {now}")
        if not causes and "stances" in self.request.options:
            causes.append("the known stances have changed")
        return Reproduction(earlier.id, False, tuple(causes or ["another processor may round differently"]))

    def _has_tables_of(self, other: "Run") -> bool:
        if self.request.kind == "comparison":
            return same_table(self.comparison(), other.comparison())
        return self.tables == other.tables and all(self.table(name).equals(other.table(name)) for name in self.tables)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        tables = self.tables
        if tables and name not in {*tables, *self.record.tables}:
            raise InputError(f"Run {self.id} has no table {name}. It has: {', '.join(tables)}.")
        try:
            with reading_table(self._path(name)):
                yield self._path(name)
        except FileNotFoundError as error:
            if self.folder.exists():
                raise DamagedRunError(self.id) from error
            raise WorkspaceError(f"Run {self.id} has just been deleted. Fit it again.") from error
        except OSError as error:
            raise disk_fault(f"read run {self.id}", str(error.strerror)) from error

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"


def same_table(left: "pd.DataFrame", right: "pd.DataFrame") -> bool:
    """Whether they are equal, apart from a comparison's fit times."""
    return left.drop(columns="seconds", errors="ignore").equals(right.drop(columns="seconds", errors="ignore"))


@cache
def current_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _RECORDED_LIBRARIES}
    return {"knownfor": f"{version('knownfor')}+{code_digest()}"} | libraries
