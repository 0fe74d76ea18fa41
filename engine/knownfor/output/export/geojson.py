"""GeoJSON (RFC 7946): a point for each row, or a square for each cell."""

import json

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError

_ANTICLOCKWISE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_DECIMALS = 6


def geojson(frame: pd.DataFrame, cell_degrees: float | None = None) -> bytes:
    """With `cell_degrees`, the coordinates are centres of cells. A row without any has no geometry."""
    if not {"latitude", "longitude"} <= set(frame):
        raise InputError("GeoJSON needs a table with latitude and longitude. Export cells, experts or accounts.")
    points = frame[["longitude", "latitude"]].to_numpy(float)
    kind = "Polygon" if cell_degrees else "Point"
    shapes = _squares(points, cell_degrees) if cell_degrees else points
    geometries = [
        "null" if unplaced else f'{{"type":"{kind}","coordinates":{shape}}}'
        for shape, unplaced in zip(shapes.round(_DECIMALS).tolist(), np.isnan(points).any(axis=1), strict=True)
    ]
    # Line breaks within values are escaped, so each line is one row.
    rows = frame.to_json(orient="records", lines=True, date_format="iso", force_ascii=False).split("\n")
    features = ",\n".join(
        f'{{"type":"Feature","geometry":{geometry},"properties":{row}}}'
        for geometry, row in zip(geometries, rows, strict=False)
    )
    notes = json.dumps(frame.attrs.get("notes", []))
    return f'{{"type":"FeatureCollection","notes":{notes},"features":[\n{features}\n]}}\n'.encode()


def _squares(centres: np.ndarray, degrees: float) -> np.ndarray:
    """For each centre, a polygon with one closed ring."""
    corners = centres[:, None] + _ANTICLOCKWISE * degrees / 2
    return corners.clip((-180, -90), (180, 90))[:, None]
