"""Profiles: what is an account known for, and where for what?"""

import streamlit as st

from knownfor_dashboard.session import navigation, workspaces
from knownfor_dashboard.ui import controls
from knownfor_dashboard.views.profiles import alike, by_tag, components, influence, regions, tags, where

study = workspaces.current()
data = study.dataset("listings", "follows")
data.need_listings()

st.markdown("What is an account known for, and where for what?")
controls.tabs(
    {
        navigation.TAGS_TAB: lambda: tags.show(study, data),
        "Find by tag": lambda: by_tag.show(study, data),
        "Regions": lambda: regions.show(study),
        "Influence": lambda: influence.show(study, data),
        navigation.WHERE_TAB: lambda: where.show(study, data),
        "Components": lambda: components.show(study, data),
        "Who is alike?": lambda: alike.show(study),
    },
)
