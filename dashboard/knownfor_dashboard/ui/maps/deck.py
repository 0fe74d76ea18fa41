"""Offline pydeck maps: bundled outlines, layers, city names and legends."""

import html
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st
from pydeck.bindings.json_tools import default_serialize
from pydeck.types import String
from streamlit.components.v1 import declare_component

from knownfor.geo.cities import cities
from knownfor.output.figures.palette import rgba
from knownfor.output.figures.scales import Scale
from knownfor.output.outlines import Outline, outline_file
from knownfor_dashboard.session import widget_keys
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.escaping import WORD_JOINER
from knownfor_dashboard.ui.maps.frame import Frame

Record = dict[str, Any]
OnClick = Callable[[Record | None], None]
"""Gets the record that was clicked, or None if the click took a selection back."""
Key = tuple[str, str]
"""An entry of a legend: the CSS of its swatch, and its meaning."""

_ONE_CITY_ZOOM = 7.5
_SMALL_TOWNS_ZOOM = 6
_MOST_CITY_NAMES = 22
# The browser evaluates any text in a map's data that starts with @@, unless something unseen comes first.
_TAKEN_FOR_CODE = f"^(@@|{WORD_JOINER})"
# Each copy of the world has a sea, which would otherwise cover what reaches over the date line from the last.
_UNDERNEATH = {
    f"blend{channel}{role}Factor": factor
    for channel in ("Color", "Alpha")
    for role, factor in (("Src", "one-minus-dst-alpha"), ("Dst", "one"))
}


class _Deck(pdk.Deck):
    def to_json(self) -> str:
        """Without pydeck's indentation, which more than doubles what the browser is sent."""
        return json.dumps(self, default=default_serialize, separators=(",", ":"))


def records(points: pd.DataFrame, **columns: Any) -> list[Record]:
    """Layer data: `at` is the position, and `title` and `tip` are the tooltip's two lines."""
    table = pd.DataFrame({"at": points[["longitude", "latitude"]].round(4).to_numpy().tolist()})
    for name, values in columns.items():
        table[name] = values if isinstance(values, str) else np.asarray(values).tolist()
        if table[name].dtype == "str":
            table[name] = table[name].str.replace(_TAKEN_FOR_CODE, WORD_JOINER + r"\1", regex=True)
    if "title" in table:  # The tooltip's template is filled in a field at a time.
        table["title"] = [title.replace("{tip}", f"{{{WORD_JOINER}tip}}") for title in table.title]
    return table.to_dict("records")


def _as_given(record: Record) -> Record:
    return {
        name: value.removeprefix(WORD_JOINER) if isinstance(value, str) else value for name, value in record.items()
    }


def dots(name: str, data: list[Record], colour: Any, radius: Any, **arguments: Any) -> pdk.Layer:
    """Circles of a fixed size on screen. `colour` and `radius` are values, or names of the data's fields."""
    style = {"get_line_color": rgba(palette.paper(), 0.9), "get_line_width": 1} | arguments
    pixels = {"radius_units": String("pixels"), "line_width_units": String("pixels")}
    return pdk.Layer(
        "ScatterplotLayer",
        data,
        id=name,
        get_position="at",
        get_fill_color=colour,
        get_radius=radius,
        stroked=True,
        pickable=True,
        **pixels,
        **style,
    )


def squares(name: str, data: list[Record], **style: Any) -> pdk.Layer:
    """The browser works out the corners, which keeps the data a third of the size. `r` is half a side."""
    corners = ", ".join(f"[at[0] {east} r, at[1] {north} r]" for east, north in ("--", "+-", "++", "-+"))
    style = {"get_line_width": 1.1} | style
    return pdk.Layer(
        "PolygonLayer", data, id=name, get_polygon=f"[{corners}]", line_width_units=String("pixels"), **style
    )


def arcs(name: str, data: list[Record], hub: pd.Series, colour: str, width: Any = 1.2) -> pdk.Layer:
    """Curves from `hub` to each of the data's points."""
    return pdk.Layer(
        "ArcLayer",
        data,
        id=name,
        get_source_position=[float(hub.longitude), float(hub.latitude)],
        get_target_position="at",
        get_source_color=rgba(colour, 0.12),
        get_target_color=rgba(colour, 0.6),
        get_width=width,
        get_height=0.12,
        get_tilt=-80,
        wrap_longitude=True,
    )


def labels(name: str, data: list[Record], offset: int, colour: Any, backing: float = 0) -> pdk.Layer:
    return pdk.Layer(
        "TextLayer",
        data,
        id=name,
        get_position="at",
        get_text="title",
        get_size=12,
        get_color=colour,
        get_pixel_offset=[0, offset],
        character_set=String("auto"),
        font_family=String("Source Sans, sans-serif"),
        font_weight=600,
        font_settings={"fontSize": 24},
        background=backing > 0,
        background_padding=[2, 0],
        get_background_color=rgba(palette.current().land, backing),
    )


def _outline(name: Outline, **style: Any) -> pdk.Layer:
    """The browser fetches the file once. Declaring a component is how Streamlit serves a folder outside the app's."""
    file = outline_file(name)
    folder = declare_component("outlines", path=file.parent)
    url = f"component/{folder.name}/{file.name}"
    return pdk.Layer("GeoJsonLayer", url, id=name, line_width_units=String("pixels"), **style)


def _ground(frame: Frame) -> list[pdk.Layer]:
    colours = palette.current()
    # The outlines are too coarse for a view of one city, where they would put its shore in the wrong place.
    sea = colours.land if frame.zoom > _ONE_CITY_ZOOM else colours.sea
    world = [{"ring": [[-180, -89], [180, -89], [180, 89], [-180, 89]]}]
    return [
        pdk.Layer("SolidPolygonLayer", world, id="sea", get_polygon="ring", get_fill_color=rgba(sea)),
        _outline(
            "countries", get_fill_color=rgba(colours.land), get_line_color=rgba(colours.coast), get_line_width=0.8
        ),
        _outline("states", get_line_color=rgba(colours.coast, 0.6), get_line_width=0.7),
    ]


def _city_labels(frame: Frame, near: pd.DataFrame | None, offset: int) -> pdk.Layer:
    """The largest cities in view; from afar, only those that the data's places are named after."""
    towns = cities()
    if frame.zoom < _SMALL_TOWNS_ZOOM and near is not None:
        towns = towns[towns.label.isin(near.name)]
    shown = frame.uncrowded(towns, _MOST_CITY_NAMES)
    return labels("cities", records(shown, title=shown.name), offset, rgba(palette.current().place_names), backing=0.6)


def draw(
    layers: Sequence[pdk.Layer],
    frame: Frame,
    key: str,
    description: str,
    named: pd.DataFrame | None = None,
    label_offset: int | None = -14,
    on_click: OnClick | None = None,
    names_on_top: bool = True,
) -> None:
    """Draws the layers over land and sea.

    Args:
        description: For screen readers.
        named: From afar, only the cities in its `name` column are labelled.
        label_offset: How far below a city its name is, in pixels. None leaves the names out.
    """
    names = [] if label_offset is None else [_city_labels(frame, named, label_offset)]
    stack = _ground(frame)
    stack += [*layers, *names] if names_on_top else [*names, *layers]
    for layer in stack:  # Drawn in order, so that arcs stay under the dots they lead to.
        layer.parameters = {"depthCompare": "always"}
    stack[0].parameters |= _UNDERNEATH
    deck = _Deck(
        stack,
        views=[pdk.View(type="MapView", controller={"dragRotate": False, "scrollZoom": False}, repeat=True)],
        initial_view_state=pdk.ViewState(latitude=frame.latitude, longitude=frame.longitude, zoom=frame.zoom),
        map_provider=None,
        tooltip={"html": "<b>{title}</b><br>{tip}", "style": {"whiteSpace": "pre-line", "fontSize": "13px"}},
    )
    # A new frame is a new map, which resets the reader's panning.
    name = f"{key}@{frame.latitude:.2f},{frame.longitude:.2f},{frame.zoom:.2f}"
    if on_click is None:
        st.pydeck_chart(deck, height=frame.height, key=name, alt=description)
        return
    widget_key = widget_keys.clickable(name)

    def clicked() -> None:
        by_layer = st.session_state[widget_key].selection.objects.values()
        on_click(next((_as_given(found[0]) for found in by_layer if found), None))
        widget_keys.clicked(name)

    st.pydeck_chart(deck, height=frame.height, key=widget_key, on_select=clicked, alt=description)


def legend(scale: Scale | None = None, keys: Sequence[Key] = ()) -> None:
    """A colour bar with its unit, and swatches."""
    parts = []
    if scale:
        centred = "position:absolute;transform:translateX(-50%)"
        ticks = "".join(
            f'<span style="{centred};left:{tick.position:.1%}">{tick.label}</span>' for tick in scale.ticks()
        )
        bar = f'<div style="height:9px;background:linear-gradient(90deg,{",".join(scale.colours)})"></div>'
        parts.append(
            f'<div style="width:270px;margin-right:14px"><b>{html.escape(scale.title)}</b>{bar}'
            f'<div style="position:relative;height:16px">{ticks}</div></div>'
        )
    swatch = "display:inline-block;width:11px;height:11px;margin-right:6px;vertical-align:-1px;box-sizing:border-box"
    parts += [f'<div><span style="{swatch};{style}"></span>{html.escape(meaning)}</div>' for style, meaning in keys]
    row = "display:flex;flex-wrap:wrap;gap:4px 18px;align-items:center;font-size:13px"
    st.html(f'<div style="{row}">{"".join(parts)}</div>')


def dot_key(colour: str, meaning: str, hollow: bool = False) -> Key:
    fill = f"border:2px solid {colour}" if hollow else f"background:{colour}"
    return f"border-radius:50%;{fill}", meaning
