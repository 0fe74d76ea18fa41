"""Moving between pages with a selection."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from knownfor_dashboard import study
from knownfor_dashboard.wording import literal

_WANTED = "go_to"


def _script(page: str) -> str:
    return f"app_pages/{page}.py"


def link(page: str, label: str, selections: Mapping[str, Any] | None = None) -> None:
    st.page_link(
        _script(page),
        label=literal(label),
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=dict(selections or {}),
    )


def account_selection(account_id: str) -> dict[str, str]:
    return {study.current().url_name("account"): account_id}


def open_account(account_id: str) -> None:
    """For callbacks, which cannot switch pages themselves."""
    st.session_state[_WANTED] = "account", account_selection(account_id)


def follow() -> None:
    """Goes where a callback asked to."""
    if wanted := st.session_state.pop(_WANTED, None):
        st.switch_page(_script(wanted[0]), query_params=wanted[1])
