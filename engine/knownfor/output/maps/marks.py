"""What is drawn on a map: dots, cells, areas and arcs.

Each takes a table of places. Its optional columns `title` and `tip` are the two lines of a tooltip, and `pick` is what
a click gives back. The first rows lie on top.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.output.maps.ground import HAIRLINE, paths
from knownfor.output.maps.view import View
from knownfor.output.markup import tag

BLEED = 0.5
"""A map on a page is drawn this many times its frame's size beyond it, to fill a box of any shape."""
MOST_MARKS = 4000
_SMALLEST_CELL_PIXELS = 8
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_ARC_BEND = 0.12


def pin(x: float, y: float, *children: Markup, **attributes: Any) -> Markup:
    """Its children are drawn around (0, 0), and keep their size on a page that zooms or narrows the map."""
    return tag("g", *children, class_="pin", transform=f"translate({x:.1f} {y:.1f})", **attributes)


def dots(view: View, places: pd.DataFrame, **style: Any) -> Markup:
    """`places` has `radius` and `colour`."""
    places = _in_reach(view, places)
    circles = [
        pin(x, y, tag("circle", r=float(radius), fill=colour), **reactions)
        for (x, y), radius, colour, reactions in zip(
            view.pixels(places), places.radius, places.colour, _reactions(places), strict=True
        )
    ]
    return tag("g", *circles[::-1], **style)


def cells(view: View, places: pd.DataFrame, degrees: float, **style: Any) -> Markup:
    """`places` has the cells' centres and `colour`, and may have `side`, as a share of the whole cell's.

    A cell too small to see or click is drawn larger, around its true centre.
    """
    places = _in_reach(view, places)
    side = max(degrees, _SMALLEST_CELL_PIXELS / view.pixels_per_degree) * np.asarray(places.get("side", 1))
    centres = places[["longitude", "latitude"]].to_numpy(float)
    corners = centres[:, None] + _CORNERS * np.reshape(side, (-1, 1, 1)) / 2
    corners[..., 1] = corners[..., 1].clip(-90, 90)
    projected = view.project(corners.reshape(-1, 2)).reshape(-1, 2 * len(_CORNERS))
    squares = [
        tag("polygon", points=" ".join(f"{value:.1f}" for value in points), fill=colour, **HAIRLINE, **reactions)
        for points, colour, reactions in zip(projected.tolist(), places.colour, _reactions(places), strict=True)
    ]
    return tag("g", *squares[::-1], **style)


def areas(view: View, places: pd.DataFrame, **style: Any) -> Markup:
    """`places` has `area`, which names a country or a US state as the outlines do, and `colour`."""
    outlines = paths(view, "countries", BLEED) | paths(view, "states", BLEED)
    places = places[places.area.isin(outlines)]
    shapes = [
        tag("path", d=outlines[area], fill=colour, **HAIRLINE, **reactions)
        for area, colour, reactions in zip(places.area, places.colour, _reactions(places), strict=True)
    ]
    return tag("g", *shapes[::-1], **style)


def arcs(view: View, hub: pd.DataFrame, places: pd.DataFrame, colour: str) -> Markup:
    """Curves from the one row of `hub` to the places, which may have a `width`."""
    [start] = view.pixels(hub)
    ends = view.pixels(places)
    # Each bends upwards, by a share of its length.
    across = (ends - start)[:, ::-1] * [1, -1] * np.sign(ends[:, :1] - start[0])
    controls = (start + ends) / 2 + _ARC_BEND * across
    widths = np.broadcast_to(places.get("width", 1.2), len(places))
    curves = []
    for control, end, width in zip(controls, ends, widths, strict=True):
        path = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *control, *end)
        curves.append(tag("path", d=path, stroke_width=float(width), **HAIRLINE))
    return tag("g", *curves, fill="none", stroke=colour, stroke_opacity="0.4", pointer_events="none")


def area_radii(sizes: pd.Series, largest: float, most_pixels: float = 18) -> pd.Series:
    """Radii for dots whose areas stand for the sizes. A place with fewer than ten never gets the largest dot."""
    return (most_pixels * np.sqrt(sizes / max(largest, 10))).clip(lower=2)


def _in_reach(view: View, places: pd.DataFrame) -> pd.DataFrame:
    return places[view.holds(places, BLEED)].head(MOST_MARKS)


def _reactions(places: pd.DataFrame) -> Iterator[dict[str, str]]:
    given = places[[name for name in ("title", "tip", "pick") if name in places]]
    for row in given.to_numpy(object).tolist():
        texts = {name: str(value) for name, value in zip(given.columns, row, strict=True) if pd.notna(value)}
        if "pick" in texts:  # An id may hold characters that XML would change or refuse.
            texts["pick"] = quote(texts["pick"], safe=",")
        yield {f"data_{name}": text for name, text in texts.items()}
