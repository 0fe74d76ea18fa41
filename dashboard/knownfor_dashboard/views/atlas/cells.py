"""The heat map of grid cells, in which a cell's colour is the measure itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.insights.locality.atlas import THIN_BELOW
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.escaping import decimal, miles
from knownfor_dashboard.ui.maps import deck, grid
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import Scale

MOST_CELLS = 6000
_THIN_SIDE = 0.55


@dataclass(frozen=True)
class Measure:
    column: str
    legend: str
    basis: str
    """The column that counts what the value rests on."""
    logarithmic: bool = True

    @property
    def is_average(self) -> bool:
        return self.column != self.basis

    def unplaced(self, cells: pd.DataFrame) -> np.ndarray:
        """Where the value rests mostly on experts who have no location of their own, or is missing for that reason."""
        if self.basis == "experts":
            return (2 * cells.with_spread < cells.experts).to_numpy()
        return cells[self.column].isna().to_numpy()

    def scale(self, *cell_tables: pd.DataFrame) -> Scale:
        values = pd.concat([self.shown(cells)[self.column] for cells in cell_tables])
        return Scale.fitting(self.legend, values, self.logarithmic)

    def shown(self, cells: pd.DataFrame) -> pd.DataFrame:
        """The best founded cells first. One with experts but no value stays, and is drawn as lacking evidence."""
        present = cells.experts if self.is_average else cells[self.basis]
        return cells[present > 0].sort_values(self.basis, ascending=False, kind="stable")


MEASURES = {
    "Entropy": Measure("entropy", "Mean entropy of its experts, in nats", "experts", logarithmic=False),
    "Spread": Measure("spread_miles", "Median spread of its experts, in miles", "with_spread"),
    "Experts": Measure("experts", "Experts in the cell", "experts"),
    "Curators": Measure("curators", "Curators in the cell", "curators"),
}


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
    selected: int | None = None,
    on_click: grid.OnClick | None = None,
) -> None:
    cells = measure.shown(cells).head(MOST_CELLS)
    thin = (cells[measure.basis] < THIN_BELOW).to_numpy() & measure.is_average
    tips = [
        f"{counted(cell.experts, 'expert')}, {counted(cell.curators, 'curator')}\n"
        f"Entropy {decimal(cell.entropy)}, {miles(cell.spread_miles)}"
        for cell in cells.itertuples()
    ]
    grid.draw(
        cells.assign(tip=tips),
        np.column_stack([scale.rgb(cells[measure.column]), np.where(measure.unplaced(cells), 70, 245)]),
        degrees,
        frame,
        key,
        measure.legend,
        named=cells,
        sizes=np.where(thin, _THIN_SIDE, 1),
        get_line_color="[fill[0], fill[1], fill[2]]",
        selected=selected,
        on_click=on_click,
    )


def cell_legend(measure: Measure, scale: Scale, *cell_tables: pd.DataFrame) -> None:
    shown, keys = pd.concat([measure.shown(cells) for cells in cell_tables]), []
    if measure.is_average:
        keys.append(
            (f"background:{scale.colours[4]};transform:scale({_THIN_SIDE})", f"Thin: under {THIN_BELOW} experts")
        )
    if measure.unplaced(shown).any():
        keys.append((f"border:1.5px solid {palette.muted()}", "Mostly experts placed by their audience"))
    deck.legend(scale, keys)
