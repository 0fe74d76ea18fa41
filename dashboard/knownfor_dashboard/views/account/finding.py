"""The search box."""

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import Directory, best_known
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import tables
from knownfor_dashboard.ui.escaping import literal

_TYPED = "search"


def choose(study: Study, data: Dataset) -> int:
    """The account in the URL or, until there is one, a well-known one."""
    directory = study.remember("directory", lambda: Directory(data), large=True)

    def take(account: pd.Series) -> None:
        selections.OPEN_ACCOUNT.set(account.account_id)
        st.session_state[_TYPED] = ""

    def take_the_only_match() -> None:
        if st.session_state[_TYPED].strip() and len(found := directory.search(st.session_state[_TYPED], 2)) == 1:
            take(found.iloc[0])

    hint = f"Search {len(data.accounts):,} accounts by handle, name or id"
    text = st.text_input(
        "Search",
        key=_TYPED,
        placeholder=hint,
        on_change=take_the_only_match,
        icon=":material/search:",
        label_visibility="collapsed",
    )
    if text.strip():
        found = directory.search(text)
        st.caption(literal(found.attrs["notes"][0] + " Click one." * (len(found) > 0)))
        columns = {"handle": "Handle", "name": "Name", "account_id": "Id", "curators": tables.number("Curators")}
        if len(found):
            tables.show(found, columns, f"found-{text}", take, height=min(38 + 35 * len(found), 250))
    if wanted := selections.OPEN_ACCOUNT.get():
        return data.accounts.find(wanted)
    return study.remember("first-account", lambda: int(best_known(data)[0]))
