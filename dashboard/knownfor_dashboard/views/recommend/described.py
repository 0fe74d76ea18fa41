"""Experts by a description in the analyst's own words."""

import streamlit as st

from knownfor.data.dataset import Dataset
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import downloads, tables
from knownfor_dashboard.ui.escaping import literal


def show(
    study: Study, data: Dataset, about: str, topic: str | None, near: str | None, within: float, depth: int
) -> None:
    key = ("described", about, topic, near, within, depth, study.encoder())
    with st.spinner("Reading the lists, profiles and posts. With the text encoder, the first time takes some minutes."):
        found = study.remember(key, lambda: study.find_experts(topic, near, k=depth, within=within, about=about))
    st.caption(literal(" ".join(found.attrs["notes"])))
    columns = {
        "rank": tables.number("Rank", width=50),
        "label": "Expert",
        "curators": tables.number("Curators", width=70),
        "reason": st.column_config.TextColumn("Why", width=800),
    }
    tables.show(tables.with_labels(data, found, "expert_id"), columns, height="content")
    downloads.offer("These experts", found, "experts")
