"""The workspace on show, and what pages read from it, cached until its data changes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from knownfor import Workspace
from knownfor.core.run import Run
from knownfor.core.settings import Part
from knownfor.data.dataset import Dataset
from knownfor.synthetic.sample import sample_workspace
from knownfor.workspace.named_workspaces import named_workspaces
from knownfor.workspace.storage import database
from knownfor_dashboard.launcher import WORKSPACE_VARIABLE

Value = TypeVar("Value")
OWN, SAMPLE = "My data", "Sample"
_CHOSEN, _WANTED, _SHOWS_STAND_IN = "data", "wanted_data", "shows_stand_in"


@dataclass(frozen=True)
class Study:
    """A workspace as it is now. What it returns is shared by all sessions, and must not be changed."""

    folder: Path
    name: str = OWN

    @property
    def is_sample(self) -> bool:
        return self.name == SAMPLE

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.folder)

    @property
    def fingerprint(self) -> str:
        return self._until_written("fingerprint", self.workspace.fingerprint)

    @property
    def stances(self) -> pd.DataFrame:
        return self._until_written("stances", self.workspace.stances)

    @property
    def stand_in(self) -> bool:
        return self.remember("stand-in", self.workspace.stand_in)

    @property
    def counts(self) -> dict[str, int]:
        return self.remember("counts", self.workspace.info)

    def set_stand_in(self, on: bool) -> None:
        self.workspace.stand_in(on)

    def dataset(self, *parts: Part) -> Dataset:
        data = self.remember(parts, lambda: self.workspace.dataset(*parts), large=True)
        if "listings" in parts and data.listings.stand_in:
            st.session_state[_SHOWS_STAND_IN] = True
        return data

    def table(self, run: Run, name: str) -> pd.DataFrame:
        return self.remember((run.id, name), lambda: run.table(name), large=True)

    def rows_of(self, account_id: str, run: Run, name: str, depth: int | None = None) -> pd.DataFrame:
        return self.remember((run.id, name, account_id, depth), lambda: run.table(name, account_id, depth))

    def size(self, run: Run, name: str, depth: int | None = None) -> int:
        """Of a table of ranks."""
        return self.remember((run.id, name, depth), lambda: len(run.table(name, depth=depth, columns=["rank"])))

    def remember(self, key: object, compute: Callable[[], Value], large: bool = False) -> Value:
        fingerprint, cached = self.fingerprint, _large if large else _small
        name = repr((self.folder, fingerprint, key))
        value = cached(name, compute)
        if self.fingerprint != fingerprint:  # It may be of the newer data, and an undo would bring its name back.
            cached.clear(name, compute)
        return value

    def url_name(self, name: str) -> str:
        """For a choice such as an account, which means nothing in another workspace."""
        return name if self.name == OWN else f"{self.name.lower()}_{name}"

    def _until_written(self, key: str, compute: Callable[[], Value]) -> Value:
        return _small(repr((self.folder, database.stamp(self.folder), key)), compute)


@st.cache_resource(max_entries=12, show_spinner="Loading")
def _large(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(max_entries=64, show_spinner=False)
def _small(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(show_spinner="Preparing the sample", validate=lambda folder: bool(database.stamp(folder)))
def _sample_folder() -> Path:
    return sample_workspace().folder


def _choices() -> dict[str, Study]:
    """The workspace that the server was started on, and the named ones."""
    launched = Workspace(os.environ.get(WORKSPACE_VARIABLE)).folder
    named = {name: Study(folder, name) for name, folder in named_workspaces().items() if folder != launched}
    return {OWN: Study(launched), **named}


def own() -> Study:
    """Where an import goes: the workspace on show, unless that is the sample."""
    choices = _choices()
    return choices.get(st.session_state.get(_CHOSEN) or OWN, choices[OWN])


def current() -> Study:
    chosen = own()
    if st.session_state.get(_CHOSEN) != SAMPLE and (chosen.name != OWN or chosen.counts["accounts"]):
        return chosen
    return Study(_sample_folder(), SAMPLE)


def show(name: str) -> None:
    """From the next run of the page on."""
    st.session_state[_WANTED] = name


def shows_stand_in() -> bool:
    """Whether this page has read listings for which reposts and mentions stand in."""
    return bool(st.session_state.get(_SHOWS_STAND_IN))


def choose() -> None:
    """The labels that mark synthetic data and stand-in listings, and the choice of workspace."""
    st.session_state[_SHOWS_STAND_IN] = False
    names = [*_choices(), SAMPLE]
    if (wanted := st.session_state.pop(_WANTED, None)) or st.session_state.get(_CHOSEN, OWN) not in names:
        st.session_state[_CHOSEN] = wanted or OWN
    source, label = st.empty(), st.empty()
    shared = dict[str, Any](key=_CHOSEN, bind="query-params", label_visibility="collapsed")
    if len(names) > 2:
        empty = {} if _choices()[OWN].counts["accounts"] else {OWN: f"{OWN} (none yet)"}
        st.selectbox("Workspace", names, format_func=lambda name: empty.get(name, name), width=220, **shared)
    elif own().counts["accounts"]:
        st.segmented_control("Workspace", names, default=OWN, required=True, **shared)
    if current().is_sample:
        label.badge("Synthetic sample: real cities, invented accounts", color="orange")
    if current().stand_in:
        source.badge(
            "Reposts and mentions stand in for listings",
            color="violet",
            help="A curator is an author, a member is whom they repost or mention, and topics are hashtags. "
            "Switch this off under Topics on the Data page.",
        )
