"""The workspaces that the dashboard offers, and the one that is on show."""

import os
from contextlib import suppress
from pathlib import Path

import streamlit as st

from knownfor.api import Workspace
from knownfor.core.files import data_folder, write_text
from knownfor.synthetic.sample import sample_workspace
from knownfor.workspace.named_workspaces import create_workspace, named_workspaces
from knownfor.workspace.storage import database
from knownfor_dashboard.launcher import WORKSPACE_VARIABLE
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import OWN, SAMPLE, Study

_ON_SHOW = "study-on-show"
_LAST_USED_FILE = "last-workspace.txt"


def names() -> list[str]:
    return [*_folders(), SAMPLE]


def open_selected() -> Study:
    """Called at the start of each run. A URL that names no workspace is given one, so that a reload shows the same."""
    name = selections.WORKSPACE.get()
    if name is None or name not in names():
        name = _first_shown()
        selections.WORKSPACE.set(name)
    study = Study(_sample_folder() if name == SAMPLE else _folders()[name], name)
    st.session_state[_ON_SHOW] = study
    return study


def current() -> Study:
    study: Study = st.session_state[_ON_SHOW]
    return study


def for_imports() -> Study:
    """The workspace on show, unless that is the sample, which never takes the analyst's data."""
    return Study(_folders()[OWN]) if current().is_sample else current()


def switch_to(name: str) -> None:
    """Accounts, topics and seeds mean nothing in another workspace, so the page takes up its own selections there."""
    if name != selections.WORKSPACE.get():
        tab = selections.TAB.to(selections.TAB.get())
        selections.replace_all(selections.last_seen(selections.current_page(), name) | tab)
    if name != SAMPLE and _started_on_default():
        with suppress(OSError):  # The next start then opens on the default workspace.
            write_text(data_folder() / _LAST_USED_FILE, name)


def create(name: str) -> None:
    switch_to(create_workspace(name, reserved=(OWN, SAMPLE)).name)


def delete_current() -> None:
    current().delete()
    selections.replace_all({})


def _started_on() -> Path:
    return Workspace(os.environ.get(WORKSPACE_VARIABLE)).folder


def _started_on_default() -> bool:
    return _started_on() == Workspace().folder


def _folders() -> dict[str, Path]:
    own = _started_on()
    return {OWN: own} | {name: folder for name, folder in named_workspaces().items() if folder != own}


def _first_shown() -> str:
    """The workspace that was used last, unless the server was started on another. Without any data, the sample."""
    folders = _folders()
    name = OWN
    if _started_on_default():
        with suppress(OSError, ValueError):
            name = (data_folder() / _LAST_USED_FILE).read_text(encoding="utf-8")
    if name != OWN and name in folders:
        return name
    return SAMPLE if Study(folders[OWN]).is_empty else OWN


@st.cache_resource(show_spinner="Preparing the sample", validate=lambda folder: bool(database.stamp(folder)))
def _sample_folder() -> Path:
    return sample_workspace().folder
