"""How much of each list has been loaded."""

import streamlit as st

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, downloads, tables, widgets

_MOST_ROWS = 5000
_ALL = "all"


def show(study: Study) -> None:
    lists = study.remember("lists", study.lists, large=True)
    if lists.empty:
        raise MissingDataError("This workspace has no lists. Import listings, or a platform's lists and their members.")
    states = lists.state.value_counts()
    summary = "; ".join(f"{state}: {count:,}" for state, count in states.items()).capitalize()
    if summary:
        explanation = f"{summary}. A list fills up as you import its pages, in any order."
    else:
        explanation = "No file says how many members each list should have, so some may be incomplete."
    widgets.heading(counted(len(lists), "list"), explanation)
    if len(states) > 1:
        state = controls.switch("Show", [_ALL, *states.index], selections.LIST_STATE, label_visibility="collapsed")
        if state != _ALL:
            lists = lists[lists.state == state]
    shown = lists.head(_MOST_ROWS)
    shown = shown.assign(curator=("@" + shown.handle.astype("str")).fillna(shown.curator_id))
    columns = {"list_name": "List", "curator": "Curator", "loaded": tables.number("Members loaded")}
    if summary:
        columns |= {"declared": tables.number("Declared"), "state": "State"}
    tables.show(shown, columns | {"list_id": "Id"})
    if len(lists) > _MOST_ROWS:
        st.caption(f"These are the {_MOST_ROWS:,} largest. The download has them all.")
    downloads.offer("Download", lists, "lists")
