"""Heat maps of where the curators of an expert, or of a city's experts, are (dissertation Figures 3.1 and 6.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from knownfor.core.wording import counted
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.output.maps import labels, legend, marks
from knownfor.output.maps.drawing import Map, out_of_frame
from knownfor.output.maps.heat import Surface
from knownfor.output.maps.view import View

_TARGET_PIXELS = 9
_HOME_PIXELS = 7
_CELLS_AROUND = 1.5


class Audience(NamedTuple):
    title: str
    cells: pd.DataFrame
    """As `Atlas.audience_cells` gives them."""
    home: pd.DataFrame
    """The expert or the city, with `title`, `latitude` and `longitude`. It has no row for an unlocated expert."""


def audience_maps(
    audiences: Sequence[Audience], home_name: str, degrees: float, palette: Palette, size: tuple[int, int]
) -> list[Map]:
    """In one frame and on one scale. `home_name` says in the legend what the ring is."""
    # A home weighs as much as all its curators, so that the frame never leaves it out.
    homes = [audience.home.assign(curators=audience.cells.curators.sum()) for audience in audiences]
    points = pd.concat([*(audience.cells for audience in audiences), *homes])
    view = View.around(points, *size, weights=points.curators, margin=_CELLS_AROUND * degrees)
    surfaces = [Surface.of_counts(view, audience.cells, audience.cells.curators) for audience in audiences]
    densest = pd.Series([1, *(surface.values.max() for surface in surfaces)])
    scale = Scale.fitting("Curators nearby", densest, palette, logarithmic=True)

    maps = []
    for (title, cells, home), surface in zip(audiences, surfaces, strict=True):
        tips = [counted(count, "curator") for count in cells.curators]
        targets = cells.assign(title=cells.name, tip=tips, radius=_TARGET_PIXELS, colour="none")
        ring = home.assign(radius=_HOME_PIXELS, colour="none")
        layers = [
            marks.dots(view, targets, pointer_events="all"),
            marks.dots(view, ring, stroke=palette.paper, stroke_width="4"),
            marks.dots(view, ring, stroke=palette.ink, stroke_width="2"),
            labels.city_names(view, pd.concat([cells.assign(radius=0), ring.assign(curators=0)]), "curators", palette),
        ]
        key = [legend.colour_bar(scale, palette)]
        if len(home):
            key.append(legend.swatch("ring", palette.ink, home_name, palette))
        explanation = f"The map shows {counted(cells.curators.sum(), 'located curator')}."
        note = out_of_frame(view, cells, "curators", "curators")
        maps.append(Map(title, explanation, view, palette, layers, key, note, surface.image(scale)))
    return maps
