"""The fits that are under way or have failed, whichever page or tab started them."""

import streamlit as st

from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import fits
from knownfor_dashboard.ui.escaping import literal


def show(study: Study) -> None:
    for job, status in study.unfinished_jobs():
        if status.state == "running":
            fits.watch(job, str(job.order))
            continue
        with st.container(border=True):
            st.error(literal(f"Fitting {job.order} failed. {status.message}"))
            with st.container(horizontal=True):
                if st.button("Try again", key=f"again-{job.folder.name}"):
                    job.start()
                    st.rerun()
                if st.button("Dismiss", key=f"dismiss-{job.folder.name}"):
                    job.forget()
                    st.rerun()
