"""Profiles: what is an account known for, and where for what?"""

import streamlit as st

from knownfor_dashboard.session import study
from knownfor_dashboard.ui import widgets
from knownfor_dashboard.views.profiles import alike, components, context, tags, where

current = study.current()
data = current.dataset("listings", "follows")
data.need_listings()

st.markdown("What is an account known for, and where for what?")
widgets.open_tab(
    {
        "One account": lambda: tags.of_account(current, data),
        "Find by tag": lambda: tags.find(current, data),
        "Regions": lambda: context.regions(current),
        "Influence": lambda: context.influence(current, data),
        "Where for what": lambda: where.show(current, data),
        "Components": lambda: components.show(current, data),
        "Who is alike?": lambda: alike.show(current, data),
    },
    key="view",
)
