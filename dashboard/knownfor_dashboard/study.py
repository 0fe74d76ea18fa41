"""The workspace on show, and what pages read from it, cached until its data changes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd
import streamlit as st

from knownfor import Workspace
from knownfor.dataset import Dataset, Part
from knownfor.synthetic.sample import sample_workspace
from knownfor.workspace import database
from knownfor.workspace.runs import Run
from knownfor_dashboard.launcher import WORKSPACE_VARIABLE

if TYPE_CHECKING:
    from collections.abc import Hashable

Value = TypeVar("Value")
OWN, SAMPLE = "My data", "Sample"


@dataclass(frozen=True)
class Study:
    """A workspace as it is now."""

    folder: Path
    stamp: tuple[tuple[int, int], ...]
    is_sample: bool = field(default=False, compare=False)

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.folder)

    @property
    def fingerprint(self) -> str:
        return self.remember("fingerprint", self.workspace.fingerprint)

    @property
    def counts(self) -> dict[str, int]:
        return self.remember("counts", self.workspace.info)

    def dataset(self, *parts: Part) -> Dataset:
        return _dataset(str(self.folder), self.stamp, parts)

    def table(self, run: Run, name: str) -> pd.DataFrame:
        return self.remember((run.id, name), lambda: run.table(name))

    def remember(self, key: "Hashable", compute: Callable[[], Value]) -> Value:
        """The value of `compute`, shared by all sessions: it must not be changed."""
        return _remembered(str(self.folder), self.stamp, repr(key), compute)


@st.cache_resource(max_entries=4, show_spinner="Loading the data")
def _dataset(folder: str, stamp: object, parts: tuple[Part, ...]) -> Dataset:
    return Workspace(folder).dataset(*parts)


@st.cache_resource(max_entries=64, show_spinner=False)
def _remembered(folder: str, stamp: object, key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(show_spinner="Preparing the sample", validate=lambda folder: bool(database.stamp(folder)))
def _sample_folder() -> Path:
    return sample_workspace().folder


def own() -> Study:
    folder = Workspace(os.environ.get(WORKSPACE_VARIABLE)).folder
    return Study(folder, database.stamp(folder))


def current() -> Study:
    if st.session_state.get("data") != SAMPLE and own().counts["accounts"]:
        return own()
    return Study(_sample_folder(), database.stamp(_sample_folder()), is_sample=True)


def choose() -> None:
    """The label that marks the sample as synthetic and, once the user has data, the switch between the two."""
    if st.session_state.pop("show_own_data", False):
        st.session_state["data"] = OWN
    label = st.empty()
    if own().counts["accounts"]:
        st.segmented_control(
            "Data on show",
            [OWN, SAMPLE],
            default=OWN,
            required=True,
            key="data",
            bind="query-params",
            label_visibility="collapsed",
        )
    if current().is_sample:
        label.badge("Synthetic sample: real cities, invented accounts", color="orange")
