"""Two topics, or two cities, on the same scale and in the same frame."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core import units
from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted, decimal
from knownfor.geo.cities import find_place
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.by_topic import contrasting_topics
from knownfor.insights.locality.summaries import summarise
from knownfor.output.maps.audience import Audience, audience_maps
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.selections import Selection
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, maps, palette
from knownfor_dashboard.views.atlas.choices import choose_maps

_SIZE = (620, 385)
_LARGEST_TOPICS = 10


def show(study: Study, atlas: Atlas) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        subject = controls.switch(
            "Compare", ["Two topics", "Two cities"], selections.SIDE_BY_SIDE, label_visibility="collapsed"
        )
    if subject == "Two cities":
        _cities(atlas)
    else:
        _topics(study, atlas, row)


def _topics(study: Study, atlas: Atlas, row: DeltaGenerator) -> None:
    topics = list(atlas.data.listings.topic_sizes.index[: controls.MOST_OPTIONS])
    if len(topics) < 2:
        raise MissingDataError("Comparing topics needs at least two. Import listings with a list_name or topic column.")
    usual = study.remember("contrasting topics", lambda: contrasting_topics(atlas, topics[:_LARGEST_TOPICS]))
    columns = st.columns(2)
    chosen, slots = _choose_pair("Topic", topics, usual, selections.TOPIC_PAIR, columns)
    atlases = [study.atlas(topic, atlas.degrees, atlas.min_curators) for topic in chosen]
    with row:
        both = choose_maps(atlases)
    for side, drawn in enumerate(both.drawn(both.frame(*_SIZE))):
        _summary(atlases[side].experts, slots[side])
        with columns[side]:
            maps.show(drawn, f"topic-{side + 1}")


def _cities(atlas: Atlas) -> None:
    if len(atlas.cities) < 2:
        raise MissingDataError("Comparing cities needs located experts in at least two. Import their locations.")
    cities = list(atlas.cities.city[: controls.MOST_OPTIONS])
    columns = st.columns(2)
    chosen, slots = _choose_pair("City", cities, cities[:2], selections.CITY_PAIR, columns)
    audiences = []
    for city, slot in zip(chosen, slots, strict=True):
        residents = atlas.experts[atlas.experts.metro == city]
        _summary(residents, slot)
        home = pd.DataFrame([find_place(city)], columns=["title", "latitude", "longitude"])
        audiences.append(Audience(f"Who lists the experts of {city}", atlas.audience_cells(residents.account_id), home))
    both = audience_maps(audiences, "The city whose experts they list", atlas.degrees, palette.current(), _SIZE)
    for side, drawn in enumerate(both):
        with columns[side]:
            maps.show(drawn, f"city-{side + 1}")


def _choose_pair(
    label: str, options: list[str], usual: Sequence[str], pair: Sequence[Selection], columns: Sequence[DeltaGenerator]
) -> tuple[list[str], list[DeltaGenerator]]:
    """The two choices, and the row that each stands in."""
    chosen = []
    rows = [column.container(horizontal=True, vertical_alignment="center") for column in columns]
    for row, selection, default in zip(rows, pair, usual, strict=True):
        with row:
            chosen.append(controls.choice(label, options, selection, default, label_visibility="collapsed", width=190))
    return chosen, rows


def _summary(experts: pd.DataFrame, slot: DeltaGenerator) -> None:
    for group in summarise(experts.assign(everyone=0), "everyone").itertuples():
        spread = units.preferred().say(group.spread_miles)
        slot.markdown(
            f"{counted(group.experts, 'expert')}: locality **{decimal(group.locality)}**, median spread **{spread}**"
        )
