"""Maps of the cells in which curators are, coloured by one column."""

import numpy as np
import pandas as pd

from knownfor.output.figures.palette import rgba
from knownfor.output.figures.scales import Scale
from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.maps import deck, grid
from knownfor_dashboard.ui.maps.frame import Frame

_MOST_CELLS = 3000
_NAMED_CELLS = 8
_FAINTEST_SHARE = 0.02
"""Of the scale's top. A cell below it is only outlined."""
_SOLID_ALPHA = 235
_MISSING_ALPHA = 120


def with_ids(cells: pd.DataFrame) -> pd.DataFrame:
    """Sets `cell` to the cell's centre, which stays the same when the data changes."""
    return cells.assign(cell=cells.latitude.map("{:g}".format) + cells.longitude.map(",{:g}".format))


def draw(
    cells: pd.DataFrame,
    column: str,
    scale: Scale,
    degrees: float,
    frame: Frame,
    key: str,
    selected: str | None = None,
    on_click: deck.OnClick | None = None,
    named: bool = True,
) -> None:
    """`cells` needs `name` and `tip`. A cell without a value is grey."""
    cells = with_ids(cells.sort_values(column, ascending=False, kind="stable", na_position="first").head(_MOST_CELLS))
    faint = (cells[column] < _FAINTEST_SHARE * scale.high).to_numpy()
    alpha = np.select([faint, cells[column].isna()], [0, _MISSING_ALPHA], _SOLID_ALPHA)
    leading = cells[~faint].head(_NAMED_CELLS)
    towns = leading.assign(name=leading.name.str.replace(r" \(.*", "", regex=True))  # Without the coordinates.
    grid.draw(
        cells,
        np.column_stack([scale.rgb(cells[column]), alpha]),
        degrees,
        frame,
        key,
        scale.title,
        named=towns if named else None,
        selected=selected,
        on_click=on_click,
        get_line_color=rgba(palette.muted(), 0.35),
        get_line_width=0.7,
    )
