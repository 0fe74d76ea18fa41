"""Two topics, or two cities, on the same scale and in the same frame."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.geo.cities import find_place
from knownfor.insights.locality.atlas import Atlas, summarise
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, palette
from knownfor_dashboard.ui.escaping import decimal, literal, miles
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.views.atlas.audience import audience_scale, draw_audience, heat_key
from knownfor_dashboard.views.atlas.cells import MEASURES, cell_legend, draw_cells, frame_cells

_WIDTH, _HEIGHT = 580, 400


def show(atlas: Atlas, on_topic: Callable[[str | None], Atlas]) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        subject = controls.switch(
            "Compare", ["Two topics", "Two cities"], selections.SIDE_BY_SIDE, label_visibility="collapsed"
        )
        if subject == "Two topics":
            layer = controls.switch("Colour by", list(MEASURES), selections.MEASURE, label_visibility="collapsed")
    if subject == "Two topics":
        _topics(atlas, on_topic, layer)
    else:
        _cities(atlas)


def _pair(
    label: str, options: list[str], pair: Sequence[selections.Selection]
) -> tuple[list[str], Sequence[DeltaGenerator]]:
    columns, chosen = st.columns(2), []
    for at, column in enumerate(columns):
        with column:
            chosen.append(controls.choice(label, options, pair[at], options[at], label_visibility="collapsed"))
    return chosen, columns


def _summary(experts: pd.DataFrame) -> None:
    for group in summarise(experts.assign(everyone=0), "everyone").itertuples():
        st.markdown(
            f"{counted(group.experts, 'expert')}: mean entropy **{decimal(group.entropy)}**, "
            f"median spread **{literal(miles(group.spread_miles))}**"
        )


def _topics(atlas: Atlas, on_topic: Callable[[str | None], Atlas], layer: str) -> None:
    topics = list(atlas.data.listings.topic_sizes.index[: controls.MOST_OPTIONS])
    if len(topics) < 2:
        raise MissingDataError("Comparing topics needs at least two. Import listings with a list_name or topic column.")
    chosen, columns = _pair("Topic", topics, selections.TOPIC_PAIR)
    atlases, measure = [on_topic(topic) for topic in chosen], MEASURES[layer]
    tables = [one.cells for one in atlases]
    scale, frame = measure.scale(*tables), frame_cells(pd.concat(tables), measure, atlas.degrees, _WIDTH, _HEIGHT)
    for at, (column, one) in enumerate(zip(columns, atlases, strict=True)):
        with column:
            draw_cells(one.cells, measure, scale, atlas.degrees, frame, f"topic-map-{at}")
            _summary(one.experts)
    cell_legend(measure, scale, *tables)


def _cities(atlas: Atlas) -> None:
    if len(atlas.cities) < 2:
        raise MissingDataError("Comparing cities needs located experts in at least two. Import their locations.")
    chosen, columns = _pair("City", list(atlas.cities.city[: controls.MOST_OPTIONS]), selections.CITY_PAIR)
    groups = [atlas.experts[atlas.experts.city == city] for city in chosen]
    tables = [atlas.audience_cells(experts.account_id) for experts in groups]
    everywhere = pd.concat(tables)
    scale, frame = audience_scale(*tables), Frame.around(everywhere, _WIDTH, _HEIGHT, weights=everywhere.curators)
    for at, (column, city, experts, cells) in enumerate(zip(columns, chosen, groups, tables, strict=True)):
        with column:
            hub = pd.Series(find_place(city), ["label", "latitude", "longitude"])
            draw_audience(cells, hub, frame, scale, f"city-map-{at}")
            _summary(experts)
    deck.legend(scale, [deck.dot_key(palette.ink(), "The city whose experts they list"), heat_key()])
