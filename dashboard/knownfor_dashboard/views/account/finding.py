"""The search box."""

import pandas as pd
import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor.insights.account.search import Directory, best_known
from knownfor_dashboard.session.navigation import ACCOUNT_IN_URL
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal

_TYPED = "search"


def choose(study: Study, data: Dataset) -> int:
    """The account in the URL or, until there is one, a well-known one."""
    directory, key = study.remember("directory", lambda: Directory(data), large=True), study.url_name(ACCOUNT_IN_URL)

    def take(account: pd.Series) -> None:
        widgets.remember_in_url(key, account.account_id)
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
        columns = {"handle": "Handle", "name": "Name", "account_id": "Id", "curators": widgets.number("Curators")}
        if len(found):
            widgets.table(found, columns, f"found-{text}", take, height=min(38 + 35 * len(found), 250))
    if wanted := st.query_params.get(key):
        return data.accounts.find(wanted)
    return study.remember("first-account", lambda: int(best_known(data)[0]))
