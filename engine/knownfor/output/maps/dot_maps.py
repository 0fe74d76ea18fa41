"""The commonest map: a dot for each place, whose area stands for a count."""

import pandas as pd

from knownfor.output.figures.figure import Figure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.output.maps import labels, legend, marks
from knownfor.output.maps.drawing import Map, out_of_frame
from knownfor.output.maps.view import View


def dot_map(
    caption: Figure,
    places: pd.DataFrame,
    count: str,
    palette: Palette,
    size: tuple[int, int],
    colouring: tuple[str, Scale] | None = None,
    words: str | None = None,
) -> Map:
    """Frames the places that hold most of the count.

    Args:
        places: With `latitude`, `longitude` and `name`, and perhaps the columns of a tooltip.
        count: The column that gives each dot's area. Its name, such as "experts", says in the legend what is counted.
        size: The width and the height.
        colouring: The column that gives each dot its colour, and the scale for that.
        words: A column to write beside the dots, in place of the cities' names.
    """
    places = places.sort_values(count, ascending=False, kind="stable", ignore_index=True)
    counts = places[count]
    view = View.around(places, *size, weights=counts)
    places = places.assign(radius=marks.area_radii(counts, counts.max()), colour=palette.category(0))
    key = [legend.dot_sizes(counts.max(), count, palette)]
    style = {"fill_opacity": "0.55", "stroke": palette.paper, "stroke_width": "0.6"}
    if colouring:
        column, scale = colouring
        places["colour"] = scale.css(places[column])
        key.insert(0, legend.colour_bar(scale, palette))
        style = {"fill_opacity": "0.9", "stroke": palette.ink, "stroke_opacity": "0.35", "stroke_width": "0.5"}
    if words:
        names = labels.dot_names(view, places, places[words], palette)
    else:
        names = labels.city_names(view, places, count, palette)
    smallest_on_top = places.head(marks.MOST_MARKS).iloc[::-1]
    layers = [marks.dots(view, smallest_on_top, **style), names]
    return Map(caption.title, caption.explanation, view, palette, layers, key, out_of_frame(view, places, count, count))
