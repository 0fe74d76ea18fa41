"""Maps as inline SVG, framed on the data and holding only the outlines that are in view."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import pandas as pd
from markupsafe import Markup

from knownfor.output.figures.scales import Scale
from knownfor.output.outlines import Outline, outline_points
from knownfor.output.report import html, svg
from knownfor.output.report.html import tag
from knownfor.output.report.map_labels import place_labels
from knownfor.output.report.projection import MAP_SIZE, View

_WIDTH, _HEIGHT = MAP_SIZE.tolist()
_MOST_DOTS = 2500
_LARGEST_RADIUS = 19
_SMALLEST_RADIUS = 2
_LEGEND_HEIGHT = 54
_COLOUR_BAR_WIDTH = 240
_COLOUR_BAR_STEPS = 60


def dot_map(places: pd.DataFrame, size: str, fill: str, scale: Scale | None = None) -> Markup:
    """A dot for each place, of which the largest are labelled with their `name`.

    Args:
        places: With `latitude`, `longitude` and `name`.
        size: The column that gives each dot's area. Its name, such as "experts", says in the legend what is counted.
        fill: The colour of all dots or, with a scale, the column that gives each its colour.
        scale: From that column to colours.
    """
    places = places.assign(colour=_css_colours(scale.rgb(places[fill])) if scale else fill)
    places = places.sort_values(size, ascending=False, kind="stable", ignore_index=True)
    view = View.around(places, places[size].to_numpy(float))
    largest = places[size].max()
    places[["x", "y"]] = view.project(places[["longitude", "latitude"]].to_numpy())
    places["radius"] = _radius(places[size].to_numpy(), largest)
    shown = places[places.x.between(0, _WIDTH) & places.y.between(0, _HEIGHT)].head(_MOST_DOTS)

    marks = [tag("path", d=_outline_path(view, "countries"), class_="land")]
    if not view.is_world:
        marks.append(tag("path", d=_outline_path(view, "states"), class_="borders"))
    dots = (tag("circle", cx=dot.x, cy=dot.y, r=dot.radius, fill=dot.colour) for dot in shown.itertuples())
    marks.append(tag("g", *dots, class_="dots"))
    marks.extend(place_labels(shown))
    drawing = tag("div", svg.drawing(_WIDTH, _HEIGHT, marks, f"Map of {size}"), class_="map")
    return _legend(largest, size, scale) + drawing + _not_shown(places.drop(shown.index), size, places[size].sum())


def _css_colours(rows: np.ndarray) -> list[str]:
    return ["#" + bytes(row).hex() for row in rows.tolist()]


def _radius(size: np.ndarray | float, largest: float) -> np.ndarray:
    """A place with fewer than ten never gets the largest dot."""
    return np.maximum(_LARGEST_RADIUS * np.sqrt(size / max(largest, 10)), _SMALLEST_RADIUS)


def _not_shown(places: pd.DataFrame, size: str, total: float) -> Markup:
    if places.empty:
        return html.NOTHING
    note = f"Not shown are {places[size].sum():,.0f} of the {total:,.0f} {size}, in far or very small places"
    examples = places.name.dropna().drop_duplicates().head(3)
    if len(examples):
        note += f" such as {'; '.join(examples)}"
    return html.footnote(note + ".")


def _outline_path(view: View, name: Outline) -> str:
    shapes = outline_points(name)
    sizes = np.array([len(shape) for shape in shapes])
    starts = np.cumsum(sizes) - sizes
    degrees = np.vstack(shapes)
    points = view.project(degrees).clip(-5, MAP_SIZE + 5)
    points = (2 * points).round() / 2
    # What lies out of view has been pressed flat against an edge. A state's border may be flat by nature.
    has_extent = np.maximum.reduceat(points, starts) > np.minimum.reduceat(points, starts)
    in_view = has_extent.any(axis=1) if name == "states" else has_extent.all(axis=1)
    # A shape around the far side of the globe would come out inside out.
    in_view &= np.logical_or.reduceat(view.faces(degrees), starts)
    return "".join(_path(shape) for shape in compress(np.split(points, starts[1:]), in_view))


def _path(points: np.ndarray) -> str:
    """As steps from the first point, which are shorter to write than the points."""
    steps = np.diff(points, axis=0)
    moves = " ".join(f"{x:g} {y:g}" for x, y in steps[steps.any(axis=1)].tolist())
    return f"M{points[0, 0]:g} {points[0, 1]:g}l{moves}"


def _legend(largest: float, noun: str, scale: Scale | None) -> Markup:
    if scale is None:
        return svg.drawing(_WIDTH, _LEGEND_HEIGHT, _sample_dots(largest, noun, 0), "Legend")
    left = max(_COLOUR_BAR_WIDTH, svg.text_width(scale.title)) + 60
    return svg.drawing(_WIDTH, _LEGEND_HEIGHT, [*_colour_bar(scale), *_sample_dots(largest, noun, left)], "Legend")


def _colour_bar(scale: Scale) -> Iterator[Markup]:
    left = 16  # Room for half of the first tick's label.
    step = _COLOUR_BAR_WIDTH / _COLOUR_BAR_STEPS
    colours = _css_colours(scale.rgb_at(np.linspace(0, 1, _COLOUR_BAR_STEPS)))
    yield svg.text(scale.title, 0, 8)
    for at, colour in enumerate(colours):
        yield svg.box(left + at * step, 19, step + 0.5, 10, colour)  # The overlap hides the seams.
    for tick in scale.ticks():
        yield svg.text(tick.label, left + tick.position * _COLOUR_BAR_WIDTH, 39, "middle", "value")


def _sample_dots(largest: float, noun: str, x: float) -> Iterator[Markup]:
    middle = _LEGEND_HEIGHT / 2
    yield svg.text(noun.capitalize(), x, middle)
    x += svg.text_width(noun) + 12
    round_sizes = {max(float(f"{largest / divisor:.1g}"), 1) for divisor in (1, 4, 20)}
    for size in sorted(round_sizes):
        radius = float(_radius(size, largest))
        label = f"{size:,.0f}"
        yield tag("circle", cx=x + radius, cy=middle, r=radius, class_="sample")
        yield svg.text(label, x + 2 * radius + 5, middle, style="value")
        x += 2 * radius + svg.text_width(label) + 20
