"""Data: import files, see what came of them, and correct places and topics."""

import streamlit as st

from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.data.corrections import places, topics
from knownfor_dashboard.views.data.importing import form, history, lists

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
