"""Choosing the size of the Atlas's cells from the data."""

import numpy as np
from scipy.special import entr

from knownfor.data.dataset import Dataset
from knownfor.geo.grid import Grid

GRIDS = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)
USUAL_GRID = 1.0
_ENOUGH_CELLS = 25
_FEWEST_A_CELL = 10
_NEARLY_ALL = 0.8


def fitting_grid(data: Dataset) -> float:
    """The coarsest grid, from 1° down, on which the curators are spread as if evenly over 25 cells.

    It stays coarser where there are too few curators to fill so many, or where finer cells would not part them.
    """
    accounts = data.accounts
    located = data.listings.curators[accounts.located[data.listings.curators]]
    if not len(located):
        located = np.flatnonzero(accounts.located)
    if not len(located):
        return USUAL_GRID
    spread_over = {}
    for degrees in GRIDS[GRIDS.index(USUAL_GRID) :: -1]:
        cells = Grid(degrees).cells(accounts.latitude[located], accounts.longitude[located])
        spread_over[degrees] = np.exp(entr(np.unique_counts(cells).counts / len(located)).sum())
    wanted = min(_ENOUGH_CELLS, len(located) / _FEWEST_A_CELL, _NEARLY_ALL * max(spread_over.values()))
    return next(degrees for degrees, cells in spread_over.items() if cells >= wanted)
