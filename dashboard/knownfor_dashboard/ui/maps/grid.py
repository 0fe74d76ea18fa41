"""Maps of a grid's cells as coloured squares, one of which may be chosen."""

from typing import Any

import numpy as np
import pandas as pd

from knownfor_dashboard.ui import palette
from knownfor_dashboard.ui.maps import deck
from knownfor_dashboard.ui.maps.frame import Frame
from knownfor_dashboard.ui.palette import rgba


def draw(
    cells: pd.DataFrame,
    fill: np.ndarray,
    degrees: float,
    frame: Frame,
    key: str,
    measure: str,
    *,
    named: pd.DataFrame | None,
    sizes: np.ndarray | float = 1,
    selected: str | None = None,
    on_click: deck.OnClick | None = None,
    **outline: Any,
) -> None:
    """`cells` has `cell`, `name` and `tip`, and its first rows lie on top. `sizes` are shares of a cell's side.

    The cities of `named` are labelled.
    """
    side = frame.visible_side(degrees)
    half_sides = np.broadcast_to(sizes * side / 2, len(cells)).round(4)
    data = deck.records(cells, cell=cells.cell.astype(str), title=cells.name, tip=cells.tip, fill=fill, r=half_sides)
    layers = [deck.squares("cells", data[::-1], get_fill_color="fill", pickable=True, **outline)]
    chosen = [record | {"r": side / 2} for record in data if record["cell"] == selected]
    if chosen:
        ink = rgba(palette.ink())
        layers.append(deck.squares("chosen", chosen, filled=False, get_line_color=ink, get_line_width=2.5))
    offset = None if named is None else frame.label_offset(side)
    deck.draw(layers, frame, key, f"Map of grid cells: {measure}", named, offset, on_click)
