"""Data: import files, see what came of them, and correct places and topics."""

import streamlit as st

from knownfor_dashboard import study, widgets
from knownfor_dashboard.corrections import places, topics
from knownfor_dashboard.importing import form, history, lists

current = study.current()
st.markdown("Bring lists, accounts, follows and posts. Everything stays on this machine.")
widgets.counts(current.counts)
widgets.open_tab(
    {
        "Import": form.show,
        "History": history.show,
        "Lists": lists.show,
        "Places": lambda: places.show(current),
        "Topics": lambda: topics.show(current),
    },
    key="view",
)
