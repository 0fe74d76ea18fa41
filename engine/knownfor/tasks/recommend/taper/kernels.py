"""The solver's inner loops: each row's Hessian, and non-negative coordinate descent on it."""

from typing import NamedTuple

import numpy as np

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.sparse_rows import Rows
from knownfor.numeric.vectors import LANES, broadcast, load, store, total

_BATCH = 64
"""Vectors are gathered this many at a time, so that their squares are summed from the processor's cache."""


class Cells(NamedTuple):
    """The stored cells in order of one mode's rows, with their rows in the other two modes."""

    starts: np.ndarray
    second: np.ndarray
    third: np.ndarray
    value: np.ndarray


@inlined
def _add_squares(
    target: np.ndarray, first_row: int, rank: int, vectors: np.ndarray, count: int, weight: np.float32
) -> None:
    """Adds weight x z z' for the first `count` rows z of `vectors`, four rows of the target at a time."""
    for column in range(0, target.shape[1], LANES):
        for row in range(0, rank, 4):
            a = b = c = d = broadcast(0)
            for at in range(count):
                z = load(vectors, at, column)
                a = a + z * vectors[at, row]
                b = b + z * vectors[at, row + 1]
                c = c + z * vectors[at, row + 2]
                d = d + z * vectors[at, row + 3]
            for offset, sums in enumerate((a, b, c, d)):
                target_row = first_row + row + offset
                store(target, target_row, column, load(target, target_row, column) + sums * weight)


@kernel
def sum_squares(groups: Rows, vectors: np.ndarray, rank: int, squares: np.ndarray, start: int, stop: int) -> None:
    """Adds, to each group's block of `squares`, z z' for each of its rows z of `vectors`."""
    batch = np.empty((_BATCH, vectors.shape[1]), np.float32)
    for group in range(start, stop):
        for first in range(groups.starts[group], groups.starts[group + 1], len(batch)):
            count = min(len(batch), groups.starts[group + 1] - first)
            for at in range(count):
                for column in range(0, vectors.shape[1], LANES):
                    store(batch, at, column, load(vectors, groups.columns[first + at], column))
            _add_squares(squares, group * vectors.shape[1], rank, batch, count, np.float32(1))


@kernel
def model_values(
    cells: Cells, first: np.ndarray, second: np.ndarray, third: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """The model's value of each stored cell in these rows."""
    values = np.empty(cells.starts[stop] - cells.starts[start])
    for row in range(start, stop):
        for at in range(cells.starts[row], cells.starts[row + 1]):
            sums = broadcast(0)
            for column in range(0, first.shape[1], LANES):
                pair = load(first, row, column) * load(second, cells.second[at], column)
                sums = sums + pair * load(third, cells.third[at], column)
            values[at - cells.starts[start]] = total(sums)
    return values


@kernel
def solve_rows(
    cells: Cells,
    second: np.ndarray,
    third: np.ndarray,
    cell_weight: np.float32,
    shared: np.ndarray,
    extras: np.ndarray,
    extras_of_row: Rows,
    twice_degree: np.ndarray,
    linear: np.ndarray,
    rows: np.ndarray,
    rank: int,
    sweeps: int,
    start: int,
    stop: int,
) -> None:
    """Lowers x'Hx / 2 - g'x for each row x, keeping x non-negative. `linear` starts as g without the cells' terms."""
    width = rows.shape[1]
    hessian = np.zeros((width, width), np.float32)
    batch = np.empty((_BATCH, width), np.float32)
    inverse_diagonal = np.empty(width, np.float32)
    for row in range(start, stop):
        # H starts from the shared matrix and the extras.
        for column in range(0, width, LANES):
            for r in range(rank):
                entry = load(shared, r, column)
                for at in range(extras_of_row.starts[row], extras_of_row.starts[row + 1]):
                    entry = entry + load(extras, extras_of_row.columns[at] * width + r, column)
                store(hessian, r, column, entry)

        # Each stored cell adds z z' to H, and its value times z to g.
        for first in range(cells.starts[row], cells.starts[row + 1], len(batch)):
            count = min(len(batch), cells.starts[row + 1] - first)
            for column in range(0, width, LANES):
                gained = load(linear, row, column)
                for at in range(count):
                    z = load(second, cells.second[first + at], column) * load(third, cells.third[first + at], column)
                    store(batch, at, column, z)
                    gained = gained + z * cells.value[first + at]
                store(linear, row, column, gained)
            _add_squares(hessian, 0, rank, batch, count, cell_weight)

        # From here `linear` holds g - Hx, so that a coordinate's step needs no dot product.
        for column in range(0, width, LANES):
            slope = load(linear, row, column) - load(rows, row, column) * twice_degree[row]
            for r in range(rank):
                slope = slope - load(hessian, r, column) * rows[row, r]
            store(linear, row, column, slope)
        for r in range(rank):
            hessian[r, r] += twice_degree[row]
            inverse_diagonal[r] = np.float32(1) / hessian[r, r]

        for _ in range(sweeps):
            for r in range(rank):
                step = max(linear[row, r] * inverse_diagonal[r], -rows[row, r])
                rows[row, r] += step
                for column in range(0, width, LANES):
                    store(linear, row, column, load(linear, row, column) - load(hessian, r, column) * step)
