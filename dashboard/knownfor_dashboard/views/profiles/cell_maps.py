"""Maps of geo-topic cells, coloured by one column."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.maps import grid
from knownfor_dashboard.ui.maps.deck import Frame
from knownfor_dashboard.ui.palette import Scale, rgba

_MOST_CELLS = 3000
_FAINTEST = 0.02


def scale_for(title: str, *values: pd.Series, describe: Callable[[float], str] = "{:,.4g}".format) -> Scale:
    """From 0, in four round steps."""
    step = max(float(np.nan_to_num(pd.concat(values).max())), 1e-3) / 4
    steps = 10 ** np.floor(np.log10(step)) * np.array([1, 2, 3, 4, 5, 6, 8, 10.0001])
    return Scale(title, 0, 4 * float(f"{steps[steps >= step][0]:.1g}"), palette.ramp(), describe=describe)


def draw(
    cells: pd.DataFrame,
    column: str,
    scale: Scale,
    degrees: float,
    frame: Frame,
    key: str,
    selected: int | None = None,
    on_click: grid.OnClick | None = None,
    named: bool = True,
) -> None:
    """`cells` needs `cell`, `name` and `tip`. One with a value near 0 is an outline, and one without is grey."""
    cells = cells.sort_values(column, ascending=False, kind="stable", na_position="first").head(_MOST_CELLS)
    faint = (cells[column] < _FAINTEST * scale.high).to_numpy()
    leading = cells[~faint].head(8)
    grid.draw(
        cells,
        np.column_stack([scale.rgb(cells[column]), np.select([faint, cells[column].isna()], [0, 120], 235)]),
        degrees,
        frame,
        key,
        scale.title,
        named=leading.assign(name=leading.name.str.replace(r" \(.*", "", regex=True)) if named else None,
        selected=selected,
        on_click=on_click,
        get_line_color=rgba(palette.muted(), 0.35),
        get_line_width=0.7,
    )
