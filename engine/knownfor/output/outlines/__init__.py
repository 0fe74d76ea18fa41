"""The outlines that maps are drawn on, as GeoJSON. `scripts/build_geodata.py` makes them."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

Outline = Literal["countries", "states"]
"""Countries are polygons. States are the lines of the borders within the United States."""
CREDITS = "City names are from GeoNames (CC BY 4.0), and outlines from Natural Earth and the US Census Bureau."


def outline_file(name: Outline) -> Path:
    return Path(__file__).with_name(f"{name}.json")


@cache
def outline_points(name: Outline) -> list[np.ndarray]:
    """For each shape, the longitude and latitude of its points. A polygon's holes are left out."""
    shapes = []
    for feature in json.loads(outline_file(name).read_bytes())["features"]:
        geometry = feature["geometry"]
        points = geometry["coordinates"][0] if geometry["type"] == "Polygon" else geometry["coordinates"]
        shapes.append(np.array(points))
    return shapes
