"""A workspace as pages use it: the API, with what it reads cached until the data changes."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd
import streamlit as st

from knownfor.api import Workspace
from knownfor.core.data_version import DataVersion
from knownfor.core.run import Run
from knownfor.core.run_files import RECORD_FILE
from knownfor.core.settings import Part
from knownfor.data.dataset import Dataset
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    from knownfor.insights.locality.atlas import Atlas
    from knownfor.workspace.stances import KnownStances

Value = TypeVar("Value")

OWN = "My data"
"""The name of the workspace that the server was started on."""
SAMPLE = "Sample"


class Study(Workspace):
    """Each run of a page gets one. What it returns is shared by all browser tabs, and must not be changed."""

    def __init__(self, folder: Path, name: str = OWN) -> None:
        super().__init__(folder)
        self.name = name
        self.has_read_stand_in = False
        """Whether the page has read listings for which reposts and mentions stand in."""

    @property
    def is_sample(self) -> bool:
        return self.name == SAMPLE

    @property
    def is_empty(self) -> bool:
        return not self.info()["accounts"]

    def uncached(self) -> Workspace:
        """For work outside a run of the page, such as building a file when its button is clicked."""
        return Workspace(self.folder)

    def data_version(self) -> DataVersion:
        return self.until_written("version", super().data_version)

    def known_stances(self) -> "list[KnownStances]":
        return self.until_written("stances", super().known_stances)

    def saved_runs(self) -> list[Run]:
        records = []
        for path in sorted(self.folder.glob(f"runs/*/{RECORD_FILE}")):
            with suppress(OSError):  # Another tab may have just deleted it.
                records.append((path.parent.name, path.stat().st_mtime_ns))
        return list(self.until_written(records, super().saved_runs))

    def info(self) -> dict[str, int]:
        return self.remember("info", super().info)

    def stand_in(self, on: bool | None = None) -> bool:
        if on is None:
            return self.remember("stand-in", super().stand_in)
        return super().stand_in(on)

    def switch_stand_in(self, on: bool) -> None:
        """For a widget's callback, which must return nothing."""
        self.stand_in(on)

    def dataset(self, *parts: Part) -> Dataset:
        data = self.remember(parts, lambda: self.uncached().dataset(*parts), large=True)
        if "listings" in parts and data.listings.stand_in:
            self.has_read_stand_in = True
        return data

    def atlas(self, topic: str | None = None, grid: float = 1.0, min_curators: int | None = None) -> "Atlas":
        compute = partial(super().atlas, topic, grid, min_curators)
        return self.remember(("atlas", *compute.args), compute)

    def fitting_grid(self) -> float:
        from knownfor.insights.locality.grids import fitting_grid

        return self.remember("grid", lambda: fitting_grid(self.dataset("listings")))

    def names_of(self, account_ids: pd.Series) -> pd.Series:
        """The accounts' display names, where they have one."""
        accounts = self.dataset("profiles").accounts
        names = accounts.names.array.take(accounts.positions(account_ids), allow_fill=True)
        return pd.Series(names, account_ids.index)

    def table(self, run: Run, name: str) -> pd.DataFrame:
        return self.remember((run.id, name), lambda: run.table(name), large=True)

    def rows_of(self, account_id: str, run: Run, name: str, depth: int | None = None) -> pd.DataFrame:
        return self.remember((run.id, name, account_id, depth), lambda: run.table(name, account_id, depth))

    def count_ranks(self, run: Run, name: str, depth: int | None = None) -> int:
        return self.remember((run.id, name, depth), lambda: len(run.table(name, depth=depth, columns=["rank"])))

    def remember(self, key: object, compute: Callable[[], Value], large: bool = False) -> Value:
        """The value of `compute`, which is called again only when the data has changed. Few `large` ones are kept."""
        fingerprint = self.fingerprint()
        cache = _large_values if large else _small_values
        name = repr((self.folder, fingerprint, key))
        value: Value = cache(name, compute)
        if self.fingerprint() != fingerprint:  # It may be of the newer data, and an undo would bring its name back.
            cache.clear(name, compute)
        return value

    def last_written(self) -> object:
        """A value that changes whenever anything in the workspace's database may have."""
        return database.stamp(self.folder)

    def until_written(self, key: object, compute: Callable[[], Value]) -> Value:
        """As `remember`, for what can change while the data's fingerprint stays the same."""
        value: Value = _small_values(repr((self.folder, self.last_written(), key)), compute)
        return value


@st.cache_resource(max_entries=12, show_spinner="Loading")
def _large_values(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(max_entries=64, show_spinner=False)
def _small_values(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()
