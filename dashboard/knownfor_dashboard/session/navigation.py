"""Moving between pages with a selection."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from knownfor_dashboard.session import study
from knownfor_dashboard.ui.escaping import literal

ACCOUNT_IN_URL = "id"
"""The Account page's. Other pages bind `account` to a widget, and Streamlit refuses to set that on leaving them."""
_WANTED = "go_to"


def _script(page: str) -> str:
    return f"views/{page}/page.py"


def link(page: str, label: str, selections: Mapping[str, Any] | None = None) -> None:
    st.page_link(
        _script(page),
        label=literal(label),
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=dict(selections or {}),
    )


def account_selection(account_id: str) -> dict[str, str]:
    """For a page that has a choice of account."""
    return {study.current().url_name("account"): account_id}


def link_account(account_id: str, label: str = "Everything about this account") -> None:
    link("account", label, {study.current().url_name(ACCOUNT_IN_URL): account_id})


def open_account(account_id: str) -> None:
    """For callbacks, which cannot switch pages themselves."""
    st.session_state[_WANTED] = account_id


def follow() -> None:
    """Goes where a callback asked to."""
    if account_id := st.session_state.pop(_WANTED, None):
        st.switch_page(_script("account"), query_params={study.current().url_name(ACCOUNT_IN_URL): account_id})
