"""Two topics, or two cities, on the same scale and in the same frame."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted, decimal, miles
from knownfor.geo.cities import find_place
from knownfor.insights.locality.atlas import Atlas, summarise
from knownfor.output.figures.atlas import Measure
from knownfor_dashboard.session import selections
from knownfor_dashboard.session.selections import Selection
from knownfor_dashboard.session.study import Study
from knownfor_dashboard.ui import controls, palette
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.frame import Frame
from knownfor_dashboard.views.atlas.audience import audience_scale, draw_audience, glow_key
from knownfor_dashboard.views.atlas.cells import cell_legend, choose_measure, draw_cells, frame_cells

_WIDTH = 580
_HEIGHT = 400


def show(study: Study, atlas: Atlas) -> None:
    row = st.container(horizontal=True, horizontal_alignment="distribute")
    with row:
        subject = controls.switch(
            "Compare", ["Two topics", "Two cities"], selections.SIDE_BY_SIDE, label_visibility="collapsed"
        )
    if subject == "Two cities":
        _cities(atlas)
        return
    with row:
        measure = choose_measure()
    _topics(study, atlas, measure)


def _choose_pair(
    label: str, options: list[str], pair: Sequence[Selection], columns: Sequence[DeltaGenerator]
) -> list[str]:
    chosen = []
    for column, selection, default in zip(columns, pair, options, strict=False):
        with column:
            chosen.append(controls.choice(label, options, selection, default, label_visibility="collapsed"))
    return chosen


def _summary(experts: pd.DataFrame) -> None:
    for group in summarise(experts.assign(everyone=0), "everyone").itertuples():
        st.markdown(
            f"{counted(group.experts, 'expert')}: mean entropy **{decimal(group.entropy)}**, "
            f"median spread **{literal(miles(group.spread_miles))}**"
        )


def _topics(study: Study, atlas: Atlas, measure: Measure) -> None:
    topics = list(atlas.data.listings.topic_sizes.index[: controls.MOST_OPTIONS])
    if len(topics) < 2:
        raise MissingDataError("Comparing topics needs at least two. Import listings with a list_name or topic column.")
    columns = st.columns(2)
    chosen = _choose_pair("Topic", topics, selections.TOPIC_PAIR, columns)
    atlases = [study.atlas(topic, atlas.degrees, atlas.min_curators, atlas.located_only) for topic in chosen]
    cell_tables = [one.cells for one in atlases]
    scale = measure.scale(palette.current(), *cell_tables)
    frame = frame_cells(pd.concat(cell_tables), measure, atlas.degrees, _WIDTH, _HEIGHT)
    for side, one in enumerate(atlases):
        with columns[side]:
            draw_cells(one.cells, measure, scale, atlas.degrees, frame, f"topic-map-{side}")
            _summary(one.experts)
    cell_legend(measure, scale, *cell_tables)


def _cities(atlas: Atlas) -> None:
    if len(atlas.cities) < 2:
        raise MissingDataError("Comparing cities needs located experts in at least two. Import their locations.")
    columns = st.columns(2)
    chosen = _choose_pair("City", list(atlas.cities.city[: controls.MOST_OPTIONS]), selections.CITY_PAIR, columns)
    residents = [atlas.experts[atlas.experts.metro == city] for city in chosen]
    audiences = [atlas.audience_cells(experts.account_id) for experts in residents]
    both = pd.concat(audiences)
    scale = audience_scale(*audiences)
    frame = Frame.around(both, _WIDTH, _HEIGHT, weights=both.curators)
    for side, city in enumerate(chosen):
        with columns[side]:
            hub = pd.Series(find_place(city), ["label", "latitude", "longitude"])
            draw_audience(audiences[side], hub, frame, scale, f"city-map-{side}")
            _summary(residents[side])
    deck.legend(scale, [deck.dot_key(palette.ink(), "The city whose experts they list"), glow_key()])
