"""Where the curators of an expert, or of a city's experts, are (dissertation Figures 3.1 and 6.1)."""

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st
from pydeck.types import String

from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import Atlas
from knownfor_dashboard.ui import downloads, palette, tables, widgets
from knownfor_dashboard.ui.escaping import decimal, miles
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import Scale, rgba
from knownfor_dashboard.views.atlas.cells import MOST_CELLS

_MOST_ARCS = 60


def draw_audience(
    cells: pd.DataFrame, hub: pd.Series, frame: Frame, scale: Scale, key: str, own_location: bool = True
) -> None:
    cells = cells.head(MOST_CELLS)
    share = np.sqrt(cells.curators / scale.high)
    data = deck.records(
        cells,
        title=cells.name,
        tip=[counted(count, "curator") for count in cells.curators],
        fill=scale.rgb(cells.curators),
        radius=(3 + 10 * share).round(1),
        width=(0.7 + 2.5 * share).round(1),
    )[::-1]
    glow = [rgba(palette.category(1), opacity) for opacity in (0.16, 0.28, 0.38, 0.48, 0.58, 0.7)]
    # Heat is worked out for one copy of the world, so points across the date line must count on past 180°.
    beside = (cells.longitude - frame.longitude + 180) % 360 - 180 + frame.longitude
    heat = pdk.Layer(
        "HeatmapLayer",
        deck.records(cells.assign(longitude=beside), weight=share.round(3)),
        id="heat",
        get_position="at",
        get_weight="weight",
        radius_pixels=70,
        color_range=glow,
        aggregation=String("SUM"),
        weights_texture_size=512,
    )
    home = deck.records(hub.to_frame().T.astype({"latitude": float, "longitude": float}), title=hub.label, tip="")
    layers = [
        heat,
        deck.arcs("arcs", data[-_MOST_ARCS:], hub, palette.muted(), "width"),
        deck.dots("curators", data, "fill", "radius"),
        deck.dots(
            "home",
            home,
            rgba(palette.ink(), float(own_location)),
            5,
            get_line_width=2,
            get_line_color=rgba(palette.paper() if own_location else palette.ink()),
        ),
    ]
    deck.draw(layers, frame, key, "Map of where the curators are", cells, label_offset=-19, names_on_top=False)


def audience_scale(*cell_tables: pd.DataFrame) -> Scale:
    return Scale.fitting("Curators in the cell", pd.concat([pd.Series([1]), *(c.curators for c in cell_tables)]), True)


def heat_key() -> tuple[str, str]:
    return f"border-radius:50%;opacity:.45;background:{palette.category(1)}", "Where curators gather"


def audience_map(atlas: Atlas, expert: pd.Series, height: int) -> None:
    cells, own_location = atlas.audience_cells([expert.account_id]), expert.placed_by == "own location"
    points = pd.concat([cells, pd.DataFrame([expert]).assign(curators=cells.curators.sum())])
    frame = Frame.around(points, 760, height, weights=points.curators)
    scale = audience_scale(cells)
    draw_audience(cells, expert, frame, scale, "audience", own_location)
    home = "The expert" if own_location else "Centre of the audience"
    deck.legend(scale, [deck.dot_key(palette.ink(), home, hollow=not own_location), heat_key()])


def show_expert(atlas: Atlas, expert: pd.Series) -> None:
    own_location = expert.placed_by == "own location"
    where = (
        "no location of their own"
        if not own_location
        else expert.city
        if pd.notna(expert.city)
        else "far from any city"
    )
    reach = f", and half of them are within {miles(expert.spread_miles)}" if own_location else ""
    widgets.heading(
        f"Who lists {expert.label}",
        f"{where[0].upper()}{where[1:]}. {expert.curators:,} of {counted(expert.all_curators, 'curator')} are "
        f"located{reach}. "
        f"Entropy {decimal(expert.entropy)}, as if spread evenly over {np.exp(expert.entropy):,.1f} cells.",
    )
    audience = atlas.audience([expert.account_id])
    picture, evidence = st.columns([13, 7])
    with picture:
        audience_map(atlas, expert, 430)
    with evidence:
        columns = {"label": "Curator", "city": "City", "miles": tables.number("Miles"), "lists": "On their lists"}
        if not own_location:
            del columns["miles"]
        tables.show(audience.sort_values(["miles", "city"]), columns, height=430)
        downloads.offer("These curators", audience.drop(columns=["label", "cell"]), "audience")
