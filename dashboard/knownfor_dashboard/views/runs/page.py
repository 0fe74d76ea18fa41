"""Runs: what was fitted, with which settings, and how to hand it over."""

import streamlit as st

from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.runs import saved
from knownfor_dashboard.views.runs.sharing import files, privacy, report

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
