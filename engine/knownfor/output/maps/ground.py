"""Land, borders and the shapes of areas, projected into a view."""

import zlib
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from knownfor.output.figures.palette import Palette
from knownfor.output.maps.view import View
from knownfor.output.markup import joined, tag
from knownfor.output.outlines import Outline, shapes_of

HAIRLINE = {"vector_effect": "non-scaling-stroke", "stroke_linejoin": "round"}
"""For lines that keep their width when the reader zooms."""
_CLOSEST_WITH_A_COAST = 300
"""In pixels a degree. The outlines are too coarse for one city, and would put its shore in the wrong place."""
_STEP_IN_FRAME = 0.25
_STEP_BEYOND = 2


def sea_colour(view: View, palette: Palette) -> str:
    return palette.land if view.pixels_per_degree > _CLOSEST_WITH_A_COAST else palette.sea


def on_land(view: View, palette: Palette, bleed: float, shading: Markup) -> Markup:
    """The land, the shading, and over that the coasts and borders, up to `bleed` times the frame's size beyond it."""
    if view.pixels_per_degree > _CLOSEST_WITH_A_COAST:
        return shading
    outline = "".join(paths(view, "countries", bleed).values())
    name = f"land-{zlib.crc32(outline.encode()):x}"  # A report holds several maps.
    line = {"fill": "none", "stroke": palette.place_names, "stroke_width": "0.6", "pointer_events": "none"}
    drawn = [
        tag("g", tag("path", id=name, d=outline, **HAIRLINE), fill=palette.land),
        shading,
        tag("use", href=f"#{name}", stroke_opacity="0.4", **line),
    ]
    if not view.is_world:
        borders = "".join(paths(view, "state_borders", bleed).values())
        drawn.append(tag("path", d=borders, stroke_opacity="0.22", **line, **HAIRLINE))
    return joined(drawn)


@lru_cache(maxsize=48)
def paths(view: View, outline: Outline, bleed: float) -> dict[str, str]:
    """The SVG path of each area that is in view, by its name."""
    shapes = shapes_of(outline)
    points = view.project(shapes.points).clip(-5 - bleed * view.size, 5 + (1 + bleed) * view.size)
    in_frame = ((points >= 0) & (points <= view.size)).all(axis=1, keepdims=True)
    step = np.where(in_frame, _STEP_IN_FRAME, _STEP_BEYOND)
    points = (points / step).round() * step
    # What lies out of view has been pressed flat against an edge. A border may be flat by nature.
    has_extent = np.maximum.reduceat(points, shapes.starts) > np.minimum.reduceat(points, shapes.starts)
    in_view = has_extent.any(axis=1) if outline == "state_borders" else has_extent.all(axis=1)
    # A shape around the far side of the globe would come out inside out.
    in_view &= np.logical_or.reduceat(view.faces(shapes.points), shapes.starts)
    by_name: dict[str, str] = {}
    for name, shape, is_shown in zip(shapes.names, np.split(points, shapes.starts[1:]), in_view, strict=True):
        if is_shown:
            by_name[name] = by_name.get(name, "") + _path(shape)
    return by_name


def _path(points: np.ndarray) -> str:
    """As steps from the first point, which are shorter to write than the points."""
    steps = np.diff(points, axis=0)
    moves = " ".join(f"{x:g} {y:g}" for x, y in steps[steps.any(axis=1)].tolist())
    return f"M{points[0, 0]:g} {points[0, 1]:g}l{moves}"
