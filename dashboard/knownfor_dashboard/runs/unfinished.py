"""The fits that are under way or have failed, whichever page or tab started them."""

import streamlit as st

from knownfor.workspace.jobs import unfinished
from knownfor_dashboard import fits
from knownfor_dashboard.study import Study
from knownfor_dashboard.wording import literal


def show(study: Study) -> None:
    for entry in unfinished(study.folder):
        job = entry.job
        if entry.status.state == "running":
            fits.watch(job, entry.subject)
            continue
        with st.container(border=True):
            st.error(literal(f"Fitting {entry.subject} failed. {entry.status.message}"))
            with st.container(horizontal=True):
                if st.button("Try again", key=f"again-{job.folder.name}"):
                    job.start(entry.requests, entry.errand)
                    st.rerun()
                if st.button("Dismiss", key=f"dismiss-{job.folder.name}"):
                    job.forget()
                    st.rerun()
