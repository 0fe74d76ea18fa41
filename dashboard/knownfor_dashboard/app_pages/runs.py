"""Runs: what was fitted, with which settings, and how to hand it over."""

import streamlit as st

from knownfor_dashboard import study, widgets
from knownfor_dashboard.handover import files, privacy, report
from knownfor_dashboard.runs import saved

current = study.current()
st.markdown("What was fitted, and with which settings? Reopen it, repeat it, or hand it to someone.")
widgets.open_tab(
    {
        "Saved runs": lambda: saved.show(current),
        "Report": lambda: report.show(current),
        "Files": lambda: files.show(current),
        "Privacy": lambda: privacy.show(current),
    },
    key="view",
)
