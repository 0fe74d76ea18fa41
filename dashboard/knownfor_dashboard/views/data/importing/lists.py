"""How much of each list has been loaded."""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor_dashboard.session import study
from knownfor_dashboard.ui import downloads, widgets

_MOST_ROWS = 5000


def show() -> None:
    current = study.current()
    lists = current.remember("lists", current.workspace.lists, large=True)
    if lists.empty:
        raise MissingDataError("This workspace has no lists. Import listings, or a platform's lists and their members.")
    states = lists.state.value_counts()
    summary = "; ".join(f"{state}: {count:,}" for state, count in states.items()).capitalize()
    widgets.heading(
        counted(len(lists), "list"),
        f"{summary}. A list fills up as you import its pages, in any order."
        if summary
        else "No file declared their sizes, so there is nothing to check the loaded members against.",
    )
    if len(states) > 1 and (state := st.pills("Show only", list(states.index), label_visibility="collapsed")):
        lists = lists[lists.state == state]
    shown = lists.head(_MOST_ROWS).assign(
        curator=lambda rows: ("@" + rows.handle.astype("str")).fillna(rows.curator_id)
    )
    columns = {"list_name": "List", "curator": "Curator", "loaded": widgets.number("Members loaded")}
    if summary:
        columns |= {"declared": widgets.number("Declared"), "state": "State"}
    widgets.table(shown, columns | {"list_id": "Id"})
    if len(lists) > _MOST_ROWS:
        st.caption(f"The {_MOST_ROWS:,} largest. The download has them all.")
    downloads.offer("Download", lists, "lists")
