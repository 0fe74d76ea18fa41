"""Maps of a tag: the cells from which it is given, and the accounts that have it."""

import numpy as np
import pandas as pd

from knownfor.output.figures.figure import Figure
from knownfor.output.figures.known_for import tag_key
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.output.maps import labels, legend, marks
from knownfor.output.maps.drawing import Map, out_of_frame
from knownfor.output.maps.view import View

_FAINTEST_SHARE = 0.02
"""Of the scale's top. A cell below it is only outlined."""
_NARROWEST_WITH_NAMES = 400


def with_picks(cells: pd.DataFrame) -> pd.DataFrame:
    """Sets `pick` to the cell's centre, which stays the same when the data changes."""
    return cells.assign(pick=[f"{cell.latitude:g},{cell.longitude:g}" for cell in cells.itertuples()])


def cell_map(
    caption: Figure,
    cells: pd.DataFrame,
    column: str,
    scale: Scale,
    degrees: float,
    view: View,
    palette: Palette,
    chosen: str | None = None,
) -> Map:
    """`cells` has `name` and `tip`. One without a value is grey, as the account is known there already."""
    cells = with_picks(cells.sort_values(column, ascending=False, kind="stable", na_position="first"))
    faint = cells[column] < _FAINTEST_SHARE * scale.high
    cells = cells.assign(title=cells.name, colour=np.where(faint, "none", scale.css(cells[column])))
    outline = {"stroke": palette.ink, "stroke_width": "2", "pointer_events": "none", "class_": "chosen"}
    layers = [
        marks.cells(
            view, cells, degrees, stroke=palette.coast, stroke_width="0.6", pointer_events="all", opacity="0.9"
        ),
        marks.cells(view, cells[cells.pick == chosen].assign(colour="none"), degrees, **outline),
    ]
    if view.width >= _NARROWEST_WITH_NAMES:
        layers.append(labels.city_names(view, cells[~faint].fillna({column: scale.high}), column, palette, degrees))
    key = [legend.colour_bar(scale, palette)]
    if faint.any():
        key.append(legend.swatch("outline", palette.coast, "Next to none", palette))
    if cells[column].isna().any():
        key.append(legend.swatch("square", scale.missing, "Known there already", palette))
    return Map(caption.title, caption.explanation, view, palette, layers, key)


def holder_map(caption: Figure, places: pd.DataFrame, palette: Palette, size: tuple[int, int]) -> Map:
    """`places` counts the accounts that were `given` the tag, and those that it is `predicted` for."""
    totals = places.given + places.predicted
    tips = [
        f"{place.given:,} with the tag, {place.predicted:,} more likely to have it" for place in places.itertuples()
    ]
    places = places.assign(accounts=totals, title=places.name, tip=tips, radius=marks.area_radii(totals, totals.max()))
    view = View.around(places, *size, weights=totals)
    given, predicted = tag_key(palette)
    with_tag = places.assign(radius=marks.area_radii(places.given, totals.max()), colour=given.colour)[places.given > 0]
    style = {"fill_opacity": "0.8", "stroke": palette.paper, "stroke_width": "0.6"}
    layers = [
        marks.dots(view, places.assign(colour=predicted.colour), **style),
        marks.dots(view, with_tag, **style),
        labels.city_names(view, places, "accounts", palette),
    ]
    key = [legend.swatch("dot", swatch.colour, swatch.name, palette) for swatch in (given, predicted)]
    key.append(legend.dot_sizes(totals.max(), "accounts", palette))
    note = out_of_frame(view, places, "accounts", "located accounts")
    return Map(caption.title, caption.explanation, view, palette, layers, key, note)
