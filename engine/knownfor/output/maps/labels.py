"""Words on a map: the names of cities, each at a dot on the city, and words beside marks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.core.wording import short
from knownfor.geo.cities import cities
from knownfor.output.figures.palette import Palette
from knownfor.output.maps.marks import pin
from knownfor.output.maps.view import View
from knownfor.output.markup import TO_BASELINE, tag, text_width

_PIXELS_A_LABEL = 19_000
"""A map gets one label for so much of its area."""
_MOST_CANDIDATES = 70
_LARGEST_CITIES = 700
_MOST_PLACES = 4000
_REACH_DEGREES = 0.2
_MOST_REACHES = 2.5
_CLOSE_PIXELS_A_DEGREE = 45
_BEARINGS_WEIGHT = 0.01
_CITY_RADIUS = 1.8
_CITIES_APART_PIXELS = 18
_BUTTONS_PIXELS = (150, 32)
"""The corner that a page's buttons take."""
_HEIGHT = 15
_GAP = 3
_ANCHORS = {1: "start", 0: "middle", -1: "end"}
# To the right and downwards, in the order of preference.
_DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))


class Label(NamedTuple):
    text: str
    point: np.ndarray
    """What it names."""
    middle: np.ndarray
    size: np.ndarray
    side: int
    """1 if it is to the right of its point, -1 if to the left, and 0 if above or below."""

    def overlaps(self, other: "Label") -> bool:
        return bool((np.abs(self.middle - other.middle) <= (self.size + other.size) / 2).all())

    def is_within(self, size: np.ndarray) -> bool:
        right, top = self.middle + self.size * [0.5, -0.5]
        under_buttons = right > size[0] - _BUTTONS_PIXELS[0] and top < _BUTTONS_PIXELS[1]
        return not under_buttons and bool((np.abs(self.middle - size / 2) < (size - self.size) / 2).all())

    def hidden_area(self, centres: np.ndarray, radii: np.ndarray) -> float:
        """Of the dots that it touches."""
        offsets = (np.abs(centres - self.middle) - self.size / 2).clip(min=0)
        touched = np.linalg.norm(offsets, axis=1) < radii
        return float(np.pi * (radii[touched] ** 2).sum())


def city_names(
    view: View, places: pd.DataFrame, weight: str, palette: Palette, cell_degrees: float | None = None
) -> Markup:
    """Names the large cities where the column `weight` is high, clear of any dots that `radius` tells of.

    A close view also names others, to get one's bearings. If the places are cells, only their own `name`s are written.
    """
    weights = places[weight].to_numpy(float)
    order = np.argsort(-weights, kind="stable")
    order = order[view.holds(places)[order]]
    order = order[:: len(order) // _MOST_PLACES + 1]
    centres = view.pixels(places)[order]
    radii = np.broadcast_to(places.get("radius", 0.0), len(places))[order]
    towns = cities()[view.holds(cities())]
    reach = _REACH_DEGREES
    if cell_degrees:
        towns = towns[towns.label.isin(places.name.astype("str").str.replace(r" \(.*", "", regex=True))]
        reach = cell_degrees / 2
    towns = towns.head(_LARGEST_CITIES)
    points = view.pixels(towns)
    apart = np.linalg.norm(points[:, None] - centres, axis=2)
    reaches = apart / (reach * view.pixels_per_degree)
    nearness = np.exp(-np.square(reaches) / 2) * (reaches < _MOST_REACHES)
    weight_near = nearness @ weights[order]
    if view.pixels_per_degree > _CLOSE_PIXELS_A_DEGREE:
        weight_near += _BEARINGS_WEIGHT
    merit = weight_near * towns.population.to_numpy() ** 0.7
    best = _apart(points, np.argsort(-merit, kind="stable")[: np.count_nonzero(merit)])
    # A city under a dot has its name beside that dot.
    clearance = np.where(apart < radii, apart + radii, 0).max(axis=1, initial=_CITY_RADIUS)
    anchors = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "radius": clearance, "name": towns.name.to_numpy()})
    placed = list(place_labels(anchors.iloc[best], view, centres, radii))
    spot = tag("circle", r=_CITY_RADIUS, fill=palette.ink, stroke=palette.paper, stroke_width="0.8")
    spots = [pin(*label.point, spot) for label in placed]
    return tag("g", *spots, *(_written(label, palette) for label in placed), pointer_events="none")


def dot_names(view: View, places: pd.DataFrame, words: pd.Series, palette: Palette) -> Markup:
    """Writes a word beside each of the first places, which have a `radius`, where there is room."""
    shown = view.holds(places)
    centres = view.pixels(places)[shown]
    radii = places.radius.to_numpy()[shown]
    anchors = pd.DataFrame({"x": centres[:, 0], "y": centres[:, 1], "radius": radii, "name": words.to_numpy()[shown]})
    placed = place_labels(anchors.dropna(), view, centres, radii)
    return tag("g", *(_written(label, palette) for label in placed), pointer_events="none")


def place_labels(anchors: pd.DataFrame, view: View, centres: np.ndarray, radii: np.ndarray) -> Iterator[Label]:
    """`anchors` has `x`, `y`, `radius` and `name`, the most important first. The rest are the dots on the map.

    A label goes on the side where it hides least. It is left out if it would hide more than its own area.
    """
    placed: list[Label] = []
    for anchor in anchors.head(_MOST_CANDIDATES).itertuples():
        around = _around(short(anchor.name), np.array([anchor.x, anchor.y]), anchor.radius)
        free = [label for label in around if label.is_within(view.size) and not any(map(label.overlaps, placed))]
        best = min(free, key=lambda label: label.hidden_area(centres, radii), default=None)
        if best is None or best.hidden_area(centres, radii) > best.size.prod() / 2:
            continue
        placed.append(best)
        yield best
        if len(placed) >= view.size.prod() / _PIXELS_A_LABEL:
            return


def _apart(points: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Leaves out the cities near one that comes earlier."""
    near = np.linalg.norm(points[order, None] - points[order], axis=2) <= _CITIES_APART_PIXELS
    return order[~np.tril(near, -1).any(axis=1)]


def _around(text: str, point: np.ndarray, radius: float) -> Iterator[Label]:
    size = np.array([text_width(text), _HEIGHT])
    for direction in np.array(_DIRECTIONS):
        nearest_point = point + (radius + _GAP) * direction / np.linalg.norm(direction)
        yield Label(text, point, nearest_point + direction * size / 2, size, int(direction[0]))


def _written(label: Label, palette: Palette) -> Markup:
    """The halo is a second text, as many drawing programs cannot put a stroke under its fill."""
    x, y = label.middle - label.point - [label.side * label.size[0] / 2, -TO_BASELINE]
    position = {"x": float(x), "y": float(y), "text_anchor": _ANCHORS[label.side]}
    halo = {"stroke": palette.land, "stroke_width": "3.2", "stroke_linejoin": "round", "opacity": "0.92"}
    return pin(
        *label.point,
        tag("text", label.text, fill=palette.land, aria_hidden="true", **halo, **position),
        tag("text", label.text, fill=palette.ink, **position),
        data_label="",
    )
