"""Creating and deleting workspaces."""

import streamlit as st

from knownfor_dashboard.session import workspaces
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal


def show(study: Study) -> None:
    # With the name in its key, it closes when another workspace comes on show.
    popover = st.popover("Workspaces", icon=":material/folder:", key=f"workspaces-{study.name}")
    with popover, st.container(width=420), widgets.explaining_errors():
        _create()
        if not study.is_sample:
            st.divider()
            _delete(study)


def _create() -> None:
    with st.form("create", border=False, clear_on_submit=True):
        name = st.text_input("Create an empty workspace", placeholder="Its name")
        if st.form_submit_button("Create"):
            workspaces.create(name)
            st.rerun()


def _delete(study: Study) -> None:
    st.caption(literal(f"{study.name} is kept in {study.folder}"))
    with st.form("delete", border=False, clear_on_submit=True):
        typed = st.text_input(literal(f"To delete its data, corrections and runs for good, type: {study.name}"))
        if not st.form_submit_button("Delete this workspace"):
            return
        if typed.strip().casefold() == study.name.casefold():
            workspaces.delete_current()
            st.rerun()
        st.error("That is not its name, so nothing was deleted.")
