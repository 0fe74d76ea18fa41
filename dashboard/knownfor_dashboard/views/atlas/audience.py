"""Where the curators of an expert, or of a city's experts, are."""

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st
from pydeck.types import String

from knownfor.core.wording import counted, decimal, miles
from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.palette import rgba
from knownfor.output.figures.scales import Scale
from knownfor_dashboard.ui import downloads, palette, tables, widgets
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.frame import Frame
from knownfor_dashboard.views.atlas.cells import MOST_CELLS

_MOST_ARCS = 60
_GLOW_OPACITIES = (0.16, 0.28, 0.38, 0.48, 0.58, 0.7)


def has_location(expert: pd.Series) -> bool:
    return bool(expert.placed_by == "own location")


def draw_audience(cells: pd.DataFrame, hub: pd.Series | None, frame: Frame, scale: Scale, key: str) -> None:
    """`hub` is the expert or the city, with its `label`. An expert without a location is not drawn."""
    cells = cells.head(MOST_CELLS)
    size = np.sqrt(cells.curators / scale.high)
    largest_last = deck.records(
        cells,
        title=cells.name,
        tip=[counted(count, "curator") for count in cells.curators],
        fill=scale.rgb(cells.curators),
        radius=(3 + 10 * size).round(1),
        width=(0.7 + 2.5 * size).round(1),
    )[::-1]
    glow = _glow(cells, size, frame)
    curators = deck.dots("curators", largest_last, "fill", "radius")
    if hub is None:
        layers = [glow, curators]
    else:
        point = pd.DataFrame({"latitude": [float(hub.latitude)], "longitude": [float(hub.longitude)]})
        home = deck.dots("home", deck.records(point, title=hub.label, tip=""), rgba(palette.ink()), 5, get_line_width=2)
        layers = [glow, deck.arcs("arcs", largest_last[-_MOST_ARCS:], hub, palette.muted(), "width"), curators, home]
    deck.draw(layers, frame, key, "Map of where the curators are", cells, label_offset=-19, names_on_top=False)


def _glow(cells: pd.DataFrame, weights: pd.Series, frame: Frame) -> pdk.Layer:
    # Heat is worked out for one copy of the world, so points across the date line must count on past 180°.
    unwrapped = cells.assign(longitude=frame.longitude + frame.degrees_east(cells))
    return pdk.Layer(
        "HeatmapLayer",
        deck.records(unwrapped, weight=weights.round(3)),
        id="heat",
        get_position="at",
        get_weight="weight",
        radius_pixels=70,
        color_range=[rgba(palette.category(1), opacity) for opacity in _GLOW_OPACITIES],
        aggregation=String("SUM"),
        weights_texture_size=512,
    )


def audience_scale(*cell_tables: pd.DataFrame) -> Scale:
    counts = pd.concat([pd.Series([1]), *(cells.curators for cells in cell_tables)])
    return Scale.fitting("Curators in the cell", counts, palette.current(), logarithmic=True)


def glow_key() -> deck.Key:
    return f"border-radius:50%;opacity:.45;background:{palette.category(1)}", "Where curators gather"


def audience_map(atlas: Atlas, expert: pd.Series, height: int) -> None:
    cells = atlas.audience_cells([expert.account_id])
    in_view = cells
    hub = None
    keys = [glow_key()]
    if has_location(expert):
        hub = expert
        # It weighs as much as all its curators, so that the frame never leaves it out.
        in_view = pd.concat([cells, pd.DataFrame([expert]).assign(curators=cells.curators.sum())])
        keys.insert(0, deck.dot_key(palette.ink(), "The expert"))
    scale = audience_scale(cells)
    draw_audience(cells, hub, Frame.around(in_view, 760, height, weights=in_view.curators), scale, "audience")
    deck.legend(scale, keys)


def describe_reach(expert: pd.Series) -> str:
    located = f"{expert.curators:,} of its {counted(expert.all_curators, 'curator')} can be placed on the map"
    if has_location(expert):
        located += f", and half of those are within {miles(expert.spread_miles)}"
    cells = np.exp(expert.entropy)
    return (
        f"{located}. Its entropy is {decimal(expert.entropy)}, as if they were spread evenly over {cells:,.1f} cells."
    )


def _describe_home(expert: pd.Series) -> str:
    if not has_location(expert):
        return "This account gives no location."
    if pd.isna(expert.city):
        return "This account is far from any city."
    return f"This account is in or near {expert.city}."


def show_expert(atlas: Atlas, expert: pd.Series) -> None:
    widgets.heading(f"Who lists {expert.label}", f"{_describe_home(expert)} {describe_reach(expert)}")
    audience = atlas.audience([expert.account_id])
    left, right = st.columns([13, 7])
    with left:
        audience_map(atlas, expert, 430)
    with right:
        columns = {"label": "Curator", "city": "City", "miles": tables.number("Miles"), "lists": "On their lists"}
        if not has_location(expert):
            del columns["miles"]
        tables.show(audience.sort_values(["miles", "city"]), columns, height=430)
        downloads.offer("These curators", audience.drop(columns=["label", "cell"]), "audience")
