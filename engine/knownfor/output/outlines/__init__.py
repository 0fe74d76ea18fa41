"""The outlines that maps are drawn on, as GeoJSON. `scripts/build_geodata.py` makes them."""

import json
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

Outline = Literal["countries", "states", "state_borders"]
"""Countries and US states are polygons with a `name`. The borders are the lines between the states."""
CREDITS = "City names are from GeoNames (CC BY 4.0), and outlines from Natural Earth and the US Census Bureau."


def outline_file(name: Outline) -> Path:
    return Path(__file__).with_name(f"{name}.json")


class Shapes(NamedTuple):
    """An area may have several shapes. A polygon's holes are left out."""

    names: list[str]
    starts: np.ndarray
    """Where each shape begins in `points`."""
    points: np.ndarray
    """Rows of longitude and latitude."""


@cache
def shapes_of(name: Outline) -> Shapes:
    names = []
    shapes = []
    for feature in json.loads(outline_file(name).read_bytes())["features"]:
        geometry = feature["geometry"]
        names.append(feature["properties"].get("name", ""))
        shapes.append(geometry["coordinates"][0] if geometry["type"] == "Polygon" else geometry["coordinates"])
    sizes = np.array([len(shape) for shape in shapes])
    return Shapes(names, np.cumsum(sizes) - sizes, np.vstack(shapes))


@cache
def corners_of_areas() -> dict[str, np.ndarray]:
    """For each country and state, some points that span its largest part, for framing a map."""
    largest: dict[str, np.ndarray] = {}
    for shapes in (shapes_of("countries"), shapes_of("states")):
        for name, points in zip(shapes.names, np.split(shapes.points, shapes.starts[1:]), strict=True):
            if name not in largest or np.ptp(points, axis=0).prod() > np.ptp(largest[name], axis=0).prod():
                largest[name] = points[[*points.argmin(axis=0), *points.argmax(axis=0)]]
    return largest
