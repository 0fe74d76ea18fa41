"""Recommend: whom should this curator add, and why?"""

import streamlit as st

from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.recommend import evidence, results

current = study.current()
data = current.dataset("listings", "follows")
data.need_listings()

st.markdown("Whom should a curator add to their lists, and why?")
widgets.open_tab(
    {
        "For a curator": lambda: results.for_curator(current, data),
        "Find experts": lambda: results.for_newcomer(current, data),
        "Does context matter?": lambda: evidence.show(current, data),
    },
    key="view",
)
