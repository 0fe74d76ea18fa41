"""The runs whose files were damaged after they were saved."""

from collections.abc import Iterable

import streamlit as st

from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui.escaping import literal


def show_unreadable(study: Study, run_ids: Iterable[str]) -> None:
    """Nothing is known of these but their ids, so all that can be done is to delete them."""
    for run_id in run_ids:
        with st.container(border=True):
            st.error(literal(f"Run {run_id} is damaged: the record of what was fitted cannot be read."))
            if st.button("Delete this run for good", key=f"delete-{run_id}"):
                study.delete_run(run_id)
                st.rerun()
