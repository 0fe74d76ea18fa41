"""The latitude and longitude grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from knownfor.core.errors import InputError

_STRIDE = 1 << 20
"""A cell's number is its row times this, plus its column. Both are shifted by half of it, so as not to be negative."""


@dataclass(frozen=True)
class Grid:
    """Cells of `degrees` a side, numbered by floor(latitude / degrees) and floor(longitude / degrees)."""

    degrees: float

    def __post_init__(self) -> None:
        if not 0.001 <= self.degrees <= 90:
            raise InputError(f"The grid cannot be {self.degrees:g} degrees. Give a size from 0.001 to 90.")

    def cells(self, latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
        east = np.where(np.asarray(longitude) == 180, -180, longitude)
        row = np.floor(np.asarray(latitude) / self.degrees)
        column = np.floor(east / self.degrees)
        return (row.astype(np.int64) + _STRIDE // 2) * _STRIDE + column.astype(np.int64) + _STRIDE // 2

    def centres(self, cells: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        row, column = np.divmod(np.asarray(cells), _STRIDE)
        return (row - _STRIDE // 2 + 0.5) * self.degrees, (column - _STRIDE // 2 + 0.5) * self.degrees
