"""The map with the experts of a place beside it, or one expert's audience with its curators beside it."""

import pandas as pd
import streamlit as st

from knownfor.insights.locality.atlas import WORKING_COLUMNS, Atlas
from knownfor.output.figures.atlas import EXPERT_COLUMNS
from knownfor.output.figures.columns import CITY, Column
from knownfor.output.maps.atlas import pick_of, picked
from knownfor.output.maps.view import View
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, downloads, maps, tables
from knownfor_dashboard.ui.escaping import literal
from knownfor_dashboard.views.atlas import audience
from knownfor_dashboard.views.atlas.choices import choose_maps

_CITIES_TO_ZOOM_TO = 200
_WORLD = "The whole world"
_UNMEASURED_COLUMNS = {"label": Column("Member"), "city": CITY, "all_curators": Column("Curators", 0)}


def show(atlas: Atlas) -> None:
    left, right = st.columns(audience.COLUMNS)
    expert = audience.selected_expert(atlas)
    if expert is not None:
        with left:
            audience.show_map(atlas, expert)
        with right:
            with _top_row():
                st.button("Back to the experts", icon=":material/arrow_back:", on_click=_pick_expert, args=(None,))
            audience.show_curators(atlas, expert)
        return
    with left:
        city = _map(atlas)
    with right:
        _experts(atlas, picked(atlas, selections.CELL.get()) or picked(atlas, city and pick_of("metro", city)))


def _top_row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", wrap=False)


def _map(atlas: Atlas) -> str | None:
    """Returns the city that the map is zoomed to."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        chosen = choose_maps([atlas])
        zoom = controls.optional_choice(
            "Zoom to",
            [_WORLD, *atlas.cities.city[:_CITIES_TO_ZOOM_TO]],
            selections.ZOOM_CITY,
            placeholder="Zoom to a city",
            label_visibility="collapsed",
        )
    city = None if zoom == _WORLD else zoom
    view = View.world(*audience.SIZE) if zoom == _WORLD else chosen.frame(*audience.SIZE, city)
    [drawn] = chosen.drawn(view, selections.CELL.get())
    maps.show(drawn, "experts", _pick_place)
    st.caption(f"{drawn.explanation} Click a place to list its experts.")
    return city


def _experts(atlas: Atlas, place: tuple[str, pd.DataFrame] | None) -> None:
    title, experts = place or ("All experts" if atlas.is_measured else "All members", atlas.experts)
    with _top_row():
        st.markdown(f"**{literal(title)}** ({len(experts):,})")
        st.button("Show all", disabled=not selections.CELL.get(), on_click=_pick_place, args=(None,))
    height = audience.SIZE[1]
    if atlas.is_measured:
        tables.show(experts, EXPERT_COLUMNS, f"experts-{title}", _pick_expert, audience.WIDTHS, height=height)
    else:
        tables.show(experts, _UNMEASURED_COLUMNS, height=height)
    with _top_row():
        downloads.offer("These experts", experts.drop(columns=WORKING_COLUMNS), "locality")
        if atlas.is_measured:
            st.caption("Click an expert to see who lists them.", width="content")


def _pick_place(pick: str | None) -> None:
    selections.select(selections.CELL.to(pick) | selections.EXPERT.to(None))


def _pick_expert(expert: pd.Series | None) -> None:
    selections.EXPERT.set(None if expert is None else expert.account_id)
