"""The most local and the most far-reaching experts, beside the audience of one of them."""

import pandas as pd
import streamlit as st

from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.atlas import extremes
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import tables, widgets
from knownfor_dashboard.views.atlas import audience

_LISTED = 200
_TABLE_HEIGHT = 213


def show(atlas: Atlas) -> None:
    figures = extremes(atlas, _LISTED)
    left, right = st.columns(audience.COLUMNS)
    with right:
        for figure in figures:
            widgets.heading(figure.title, figure.explanation)
            if len(figure.table):
                height = tables.height_for(len(figure.table), _TABLE_HEIGHT)
                tables.show(figure.table, figure.columns, figure.title, _pick, audience.WIDTHS, height=height)
    expert = audience.selected_expert(atlas)
    if expert is None:
        expert = pd.concat([*(figure.table for figure in figures), atlas.experts]).iloc[0]
    with left:
        audience.show_map(atlas, expert)


def _pick(expert: pd.Series) -> None:
    selections.EXPERT.set(expert.account_id)
