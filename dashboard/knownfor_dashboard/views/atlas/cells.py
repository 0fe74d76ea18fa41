"""The heat map of grid cells, each coloured by a measure of its experts or curators."""

import numpy as np
import pandas as pd

from knownfor.core.wording import counted, decimal, miles
from knownfor.insights.locality.atlas import THIN_BELOW
from knownfor.output.figures.atlas import MEASURES, Measure
from knownfor.output.figures.scales import Scale
from knownfor_dashboard.session import selections
from knownfor_dashboard.ui import controls, palette
from knownfor_dashboard.ui.maps import deck, grid
from knownfor_dashboard.ui.maps.frame import Frame

MOST_CELLS = 6000
_THIN_SIDE = 0.55
"""The side of a cell that rests on few experts, as a share of a full one."""
_SOLID_ALPHA = 245
_FAINT_ALPHA = 70


def frame_cells(cells: pd.DataFrame, measure: Measure, degrees: float, width: int, height: int) -> Frame:
    shown = measure.shown(cells)
    return Frame.around(shown, width, height, margin=degrees, weights=shown[measure.basis])


def draw_cells(
    cells: pd.DataFrame,
    measure: Measure,
    scale: Scale,
    degrees: float,
    frame: Frame,
    key: str,
    selected: str | None = None,
    on_click: deck.OnClick | None = None,
) -> None:
    cells = measure.shown(cells).head(MOST_CELLS)
    tips = [
        f"{counted(cell.experts, 'expert')}, {counted(cell.curators, 'curator')}\n"
        f"Entropy {decimal(cell.entropy)}, {miles(cell.spread_miles)}"
        for cell in cells.itertuples()
    ]
    alpha = np.where(measure.unplaced(cells), _FAINT_ALPHA, _SOLID_ALPHA)
    grid.draw(
        cells.assign(tip=tips),
        np.column_stack([scale.rgb(cells[measure.column]), alpha]),
        degrees,
        frame,
        key,
        measure.legend,
        named=cells,
        sizes=np.where(measure.thin(cells), _THIN_SIDE, 1),
        get_line_color="[fill[0], fill[1], fill[2]]",
        selected=selected,
        on_click=on_click,
    )


def cell_legend(measure: Measure, scale: Scale, *cell_tables: pd.DataFrame) -> None:
    shown = pd.concat([measure.shown(cells) for cells in cell_tables])
    keys = []
    if measure.is_average:
        middle = scale.colours[len(scale.colours) // 2]
        keys.append((f"background:{middle};transform:scale({_THIN_SIDE})", f"Fewer than {THIN_BELOW} experts"))
    if measure.unplaced(shown).any():
        keys.append((f"border:1.5px solid {palette.muted()}", "Mostly experts who give no location"))
    deck.legend(scale, keys)


def choose_measure() -> Measure:
    return MEASURES[controls.switch("Colour by", list(MEASURES), selections.MEASURE, label_visibility="collapsed")]
