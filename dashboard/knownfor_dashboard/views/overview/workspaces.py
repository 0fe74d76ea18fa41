"""Creating and deleting workspaces."""

import streamlit as st

from knownfor.workspace.named_workspaces import create_workspace
from knownfor_dashboard.session import study
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.ui.escaping import literal


def manage(current: Study) -> None:
    with st.popover("Workspaces", icon=":material/folder:"), st.container(width=420), widgets.explaining_errors():
        with st.form("create", border=False, clear_on_submit=True):
            name = st.text_input("A new, empty workspace", placeholder="Its name")
            if st.form_submit_button("Create"):
                study.show(create_workspace(name, reserved=(study.OWN, study.SAMPLE)).name)
                st.rerun()
        if current.is_sample:
            return
        st.divider()
        st.caption(literal(f"{current.name} is at {current.folder}"))
        with st.form("delete", border=False, clear_on_submit=True):
            typed = st.text_input(literal(f"To delete its data, corrections and runs for good, type: {current.name}"))
            if st.form_submit_button("Delete this workspace"):
                if typed.strip().casefold() != current.name.casefold():
                    st.error("That is not its name, so nothing was deleted.")
                    return
                current.workspace.delete()
                study.show(study.OWN)
                st.rerun()
