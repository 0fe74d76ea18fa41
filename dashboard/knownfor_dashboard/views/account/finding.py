"""The search box."""

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import Directory, best_known
from knownfor.output.figures.columns import labelled
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import tables
from knownfor_dashboard.ui.escaping import literal

_TYPED = "search"
_COLUMNS = {"label": "Account", "curators": tables.number("Curators")}


def choose(study: Study, data: Dataset) -> int:
    """The position of the selected account or, until there is one, of a well-known one."""
    directory = study.remember("directory", lambda: Directory(data), large=True)
    text = st.text_input(
        "Search",
        key=_TYPED,
        placeholder=f"Search {len(data.accounts):,} accounts by handle, name or id",
        on_change=_open_only_match,
        args=(directory,),
        icon=":material/search:",
        label_visibility="collapsed",
    )
    if text.strip():
        _show_matches(directory.search(text), text)
    if wanted := selections.OPEN_ACCOUNT.get():
        return data.accounts.find(wanted)
    return study.remember("first-account", lambda: int(best_known(data)[0]))


def _show_matches(found: pd.DataFrame, text: str) -> None:
    summary = found.attrs["notes"][0]
    if found.empty:
        st.caption(literal(summary))
        return
    st.caption(literal(f"{summary} Click one to open it."))
    tables.show(labelled(found), _COLUMNS, f"found-{text}", _open, height=tables.height_for(len(found), most=250))


def _open_only_match(directory: Directory) -> None:
    text = st.session_state[_TYPED]
    if text.strip():
        found = directory.search(text, 2)
        if len(found) == 1:
            _open(found.iloc[0])


def _open(account: pd.Series) -> None:
    selections.OPEN_ACCOUNT.set(account.account_id)
    st.session_state[_TYPED] = ""
