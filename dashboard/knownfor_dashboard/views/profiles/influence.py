"""The accounts whose followers tend to share their tag."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import charts, controls, downloads, palette, tables, widgets
from knownfor_dashboard.views.profiles import common

_LEADERS = 12
_FLOORS = (1, 3, 10, 30, 100)
_USUAL_FLOOR = 10
_HEIGHT = 440
_COLUMNS = {
    "label": "Account",
    "tag": "Tag",
    "influence": tables.number("Influence", 2),
    "tagged_followers": tables.number("Tagged followers", meaning="Its followers who have any tag."),
    "followers_with_tag": tables.number("With this tag"),
}


def show(study: Study, data: Dataset, row: DeltaGenerator) -> None:
    with row:
        filter_slot = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        request = common.choose_context_request(study)
    lack = "This needs follows among tagged accounts. Import follows."
    run, table = common.context_table(study, request, "influence", lack)
    with filter_slot:
        shown = tables.with_labels(data, _filtered(table))
    if shown.empty:
        st.info("No account with this tag has that many tagged followers.")
        return
    left, right = st.columns([2, 3])
    with left:
        explanation = "Influence is how much more the model expects a tag of someone who follows the account."
        widgets.heading("Whose followers share their tag", explanation)
        top = shown.head(_LEADERS)
        figure = charts.bars(top.label + ": " + top.tag, top.influence, "Influence", palette.category(3))
        charts.show(figure, "influence", "The greatest influences", _HEIGHT)
    with right:
        caution = "This shows no cause: people may simply follow accounts that are like them."
        widgets.heading(f"{counted(len(shown), 'pair')} of an account and a tag", caution)
        tables.show(shown, _COLUMNS, height=_HEIGHT)
    downloads.offer("These influences", shown.drop(columns="label"), "influence")
    common.footer(study, run)


def _filtered(table: pd.DataFrame) -> pd.DataFrame:
    tags = list(table.tag.value_counts().index[: controls.MOST_OPTIONS])
    tag = controls.optional_choice("Tag", tags, selections.INFLUENCE_TAG, placeholder="All tags", width=260)
    floors = [floor for floor in _FLOORS if floor <= max(table.tagged_followers.max(), 1)]
    usual = min(_USUAL_FLOOR, floors[-1])
    floor = controls.choice("Tagged followers, at least", floors, selections.MIN_FOLLOWERS, usual, width=190)
    table = table[table.tagged_followers >= floor]
    return table if tag is None else table[table.tag == tag]
