"""Offline pydeck maps: bundled outlines, a frame that fits the data, city names and legends."""

import html
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st
from pydeck.bindings.json_tools import default_serialize
from pydeck.types import String

from knownfor.geo.cities import cities
from knownfor_dashboard.session import widget_keys
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.palette import Scale, rgba, themed

_TILE_PIXELS = 512
_LABEL_ZOOM = 7.5
_SMALLEST_CELL_PIXELS = 9
# The browser evaluates any text in a map's data that starts with @@, unless something unseen comes first.
_JOINER = "\u2060"
_TAKEN_FOR_CODE = f"^(@@|{_JOINER})"
# Each copy of the world has a sea, which would otherwise cover what reaches over the date line from the last.
_UNDERNEATH = {
    f"blend{channel}{role}Factor": factor
    for channel in ("Color", "Alpha")
    for role, factor in (("Src", "one-minus-dst-alpha"), ("Dst", "one"))
}


@dataclass(frozen=True)
class Frame:
    """What a map shows, and its expected size in pixels."""

    latitude: float
    longitude: float
    zoom: float
    width: int
    height: int

    @classmethod
    def around(
        cls, points: pd.DataFrame, width: int, height: int, margin: float = 0.1, weights: pd.Series | None = None
    ) -> "Frame":
        """Fits all the points or, given `weights`, leaves out light ones that lie so far off as to shrink the rest."""
        known = points.latitude.notna().to_numpy()
        if not known.any():
            return cls(25, 0, 0.5, width, height)
        longitude = points.longitude.to_numpy(float)[known]
        # The world is cut at the widest gap between the points, which may not be the date line.
        ordered = np.unique(longitude)
        westmost = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
        spots = np.column_stack([(longitude - westmost) % 360 + westmost, points.latitude.to_numpy(float)[known]])
        if weights is not None:
            mass = weights.to_numpy(float)[known] + 1e-9
            low, high = np.quantile(spots, [0.07, 0.93], axis=0, weights=mass, method="inverted_cdf")
            slack = np.maximum(0.4 * (high - low), 0.15 * (high - low).max()) + margin
            spots = spots[((spots >= low - slack) & (spots <= high + slack)).all(axis=1)]
        (west, south), (east, north) = spots.min(axis=0), spots.max(axis=0)
        bottom, top = _mercator(np.array([south - margin, north + margin]))
        fit = min(width / (east - west + 2 * margin), height / max(top - bottom, 1e-3)) * 0.86
        centre = np.degrees(np.arctan(np.sinh(np.radians((top + bottom) / 2))))
        zoom = np.clip(np.log2(fit * 360 / _TILE_PIXELS), 0, 11)
        return cls(float(centre), float(((west + east) / 2 + 180) % 360 - 180), float(zoom), width, height)

    @property
    def pixels_per_degree(self) -> float:
        return 2**self.zoom * _TILE_PIXELS / 360

    def visible_side(self, degrees: float) -> float:
        """A cell too small to see or click is drawn larger, around its true centre."""
        return max(degrees, _SMALLEST_CELL_PIXELS / self.pixels_per_degree)

    def label_offset(self, side: float) -> int:
        """Lifts a city's name clear of its cell."""
        return -round(min(side * self.pixels_per_degree * 0.65 + 9, 26))

    def pixels(self, points: pd.DataFrame) -> np.ndarray:
        """Positions from the middle of the map."""
        east = (points.longitude.to_numpy() - self.longitude + 180) % 360 - 180
        north = _mercator(points.latitude.to_numpy()) - _mercator(np.array(self.latitude))
        return np.column_stack([east, north]) * self.pixels_per_degree

    def outside(self, points: pd.DataFrame) -> np.ndarray:
        return (np.abs(self.pixels(points)) > [self.width / 2, self.height / 2]).any(axis=1)


def _mercator(latitude: np.ndarray) -> np.ndarray:
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(latitude, -85, 85)))))


class _Deck(pdk.Deck):
    def to_json(self) -> str:
        """Without pydeck's indentation, which more than doubles what the browser is sent."""
        return json.dumps(self, default=default_serialize, separators=(",", ":"))


def records(points: pd.DataFrame, **columns: Any) -> list[dict[str, Any]]:
    """Layer data: `at` is the position, and `title` and `tip` are the tooltip's two lines."""
    table = pd.DataFrame({"at": points[["longitude", "latitude"]].round(4).to_numpy().tolist()})
    for name, values in columns.items():
        table[name] = values if isinstance(values, str) else np.asarray(values).tolist()
        if table[name].dtype == "str":
            table[name] = table[name].str.replace(_TAKEN_FOR_CODE, _JOINER + r"\1", regex=True)
    if "title" in table:  # The tooltip's template is filled in a field at a time.
        table["title"] = [title.replace("{tip}", f"{{{_JOINER}tip}}") for title in table.title]
    return table.to_dict("records")


def _as_given(record: dict[str, Any]) -> dict[str, Any]:
    return {name: value.removeprefix(_JOINER) if isinstance(value, str) else value for name, value in record.items()}


def dots(name: str, data: list[dict[str, Any]], colour: Any, radius: Any, **arguments: Any) -> pdk.Layer:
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


def squares(name: str, data: list[dict[str, Any]], **style: Any) -> pdk.Layer:
    """The browser works out the corners, which keeps the data a third of the size."""
    corners = ", ".join(f"[at[0] {east} r, at[1] {north} r]" for east, north in ("--", "+-", "++", "-+"))
    style = {"get_line_width": 1.1} | style
    return pdk.Layer(
        "PolygonLayer", data, id=name, get_polygon=f"[{corners}]", line_width_units=String("pixels"), **style
    )


def arcs(name: str, data: list[dict[str, Any]], hub: pd.Series, colour: str, width: Any = 1.2) -> pdk.Layer:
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


def labels(name: str, data: list[dict[str, Any]], offset: int, colour: Any, backing: float = 0) -> pdk.Layer:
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
        get_background_color=rgba(_land(), backing),
    )


def _land() -> str:
    return themed("#fbfaf7", "#232a33")


def uncrowded(frame: Frame, points: pd.DataFrame, most: int, room: tuple[int, int] = (92, 34)) -> pd.DataFrame:
    """The first points in view whose labels leave one another room."""
    points = points[~frame.outside(points)].head(600)
    pixels, kept = frame.pixels(points), list[int]()
    for at in range(len(points)):
        if len(kept) < most and (np.abs(pixels[kept] - pixels[at]) > room).any(axis=1).all():
            kept.append(at)
    return points.iloc[kept]


def _outline(name: str, **style: Any) -> pdk.Layer:
    units = String("pixels")
    return pdk.Layer("GeoJsonLayer", f"app/static/{name}.json", id=name, line_width_units=units, **style)


def _ground(frame: Frame) -> list[pdk.Layer]:
    land, border = _land(), themed("#c3c6c6", "#49535f")
    # The outlines are too coarse for a view of one city, where they would put its shore in the wrong place.
    sea = land if frame.zoom > _LABEL_ZOOM else themed("#e3ebef", "#151b22")
    world = [{"ring": [[-180, -89], [180, -89], [180, 89], [-180, 89]]}]
    return [
        pdk.Layer("SolidPolygonLayer", world, id="sea", get_polygon="ring", get_fill_color=rgba(sea)),
        _outline("countries", get_fill_color=rgba(land), get_line_color=rgba(border), get_line_width=0.8),
        _outline("states", get_line_color=rgba(border, 0.6), get_line_width=0.7),
    ]


def _city_labels(frame: Frame, near: pd.DataFrame | None, offset: int) -> pdk.Layer:
    """The largest cities in view; from afar, only those that the data's places are named after."""
    towns = cities()
    if frame.zoom < _LABEL_ZOOM - 1.5:
        towns = towns[towns.metro == towns.index]
        if near is not None:
            towns = towns[towns.label.isin(near.name)]
    shown = uncrowded(frame, towns, most=22)
    return labels("cities", records(shown, title=shown.name), offset, rgba(themed("#454e57", "#c0c7ce")), backing=0.6)


def draw(
    layers: Sequence[pdk.Layer],
    frame: Frame,
    key: str,
    description: str,
    named: pd.DataFrame | None = None,
    label_offset: int | None = -14,
    on_click: Callable[[dict[str, Any] | None], None] | None = None,
    names_on_top: bool = True,
) -> None:
    """`on_click` gets the clicked record, or None when a selection is cleared."""
    names = [] if label_offset is None else [_city_labels(frame, named, label_offset)]
    stack = [*_ground(frame), *([*layers, *names] if names_on_top else [*names, *layers])]
    for layer in stack:  # Drawn in order, so that arcs stay under the dots they lead to.
        layer.parameters = {"depthCompare": "always"} | (_UNDERNEATH if layer.id == "sea" else {})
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


def legend(scale: Scale | None = None, keys: Sequence[tuple[str, str]] = ()) -> None:
    """A colour bar with its unit, and swatches, each given as CSS and its meaning."""
    parts = []
    if scale:
        centred = "position:absolute;transform:translateX(-50%)"
        ticks = "".join(
            f'<span style="{centred};left:{100 * at:.1f}%">{scale.describe(value)}</span>'
            for value, at in zip(scale.ticks(), scale.position(scale.ticks()), strict=True)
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


def dot_key(colour: str, meaning: str, hollow: bool = False) -> tuple[str, str]:
    return f"border-radius:50%;{f'border:2px solid {colour}' if hollow else f'background:{colour}'}", meaning
