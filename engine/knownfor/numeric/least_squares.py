"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008), by conjugate gradients."""

import numpy as np
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import LANES, add_scaled, dot, padded_zeros, prefetch

_STEPS = 2
"""Of conjugate gradients for each row in each iteration. Few are needed, as a row starts from its last solution."""
_START_SCALE = 0.1
_SOLVED_BELOW = 1e-12
_PREFETCH_DISTANCE = 4
# The cuts between threads change the rounding, so their number is the same on every machine.
_PRODUCT_SLICES = {"smallest": 4000, "parts": 4}
_SOLVING_SLICES = {"smallest": 500, "parts": 16}
# The rows of the solver's work space.
_RESIDUAL, _DIRECTION, _PRODUCT = range(3)


def factorise(
    matrix: sparse.csr_array,
    factors: int,
    confidence: float,
    penalty: float,
    iterations: int,
    seed: int,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Rows' and columns' vectors. A stored cell has target 1 and weight 1 + `confidence`; any other, 0 and 1."""
    rows = padded_zeros(matrix.shape[0], factors)
    columns = padded_zeros(matrix.shape[1], factors)
    columns[:, :factors] = _START_SCALE * np.random.default_rng(seed).standard_normal(
        (len(columns), factors), np.float32
    )
    by_row = as_rows(matrix)
    by_column = as_rows(matrix.T)
    for iteration in range(iterations):
        progress(iteration / iterations, "Learning tastes")
        Solver(columns, confidence, penalty).improve(by_row, rows)
        Solver(rows, confidence, penalty).improve(by_column, columns)
    return rows, columns


class Solver:
    """Finds one side's vectors given the other's, by conjugate gradients with a Cholesky preconditioner.

    It works in the basis in which the empty cells' part of the normal equations is the identity. A step then costs a
    pass over the row's own cells and no matrix product, and few steps are needed.
    """

    def __init__(self, fixed: np.ndarray, confidence: float, penalty: float) -> None:
        def gram_of(start: int, stop: int) -> np.ndarray:
            return fixed[start:stop].T @ fixed[start:stop]

        def whiten(start: int, stop: int) -> None:
            np.matmul(fixed[start:stop], self._inverse.T, out=self._whitened[start:stop])

        gram = np.sum(in_slices(gram_of, len(fixed), **_PRODUCT_SLICES), axis=0)
        cholesky = np.linalg.cholesky(gram.astype(float) + penalty * np.eye(fixed.shape[1]))
        self._cholesky = cholesky.astype(np.float32)
        self._inverse = np.linalg.inv(cholesky).astype(np.float32)
        self._confidence = np.float32(confidence)
        self._whitened = padded_zeros(*fixed.shape)
        in_slices(whiten, len(fixed), **_PRODUCT_SLICES)

    def improve(self, cells: Rows, rows: np.ndarray, steps: int = _STEPS) -> None:
        """Moves `rows` towards their solutions, in place."""

        def improve_slice(start: int, stop: int) -> None:
            whitened_rows = rows[start:stop] @ self._cholesky
            work = padded_zeros(3, rows.shape[1])
            _conjugate_gradients(cells, self._whitened, self._confidence, steps, whitened_rows, work, start)
            np.matmul(whitened_rows, self._inverse, out=rows[start:stop])

        in_slices(improve_slice, len(rows), **_SOLVING_SLICES)


@kernel
def _conjugate_gradients(
    cells: Rows, fixed: np.ndarray, confidence: np.float32, steps: int, rows: np.ndarray, work: np.ndarray, offset: int
) -> None:
    for row in range(len(rows)):
        first = cells.starts[offset + row]
        last = cells.starts[offset + row + 1]
        add_scaled(work, _RESIDUAL, np.float32(-1), rows, row, 0)
        for at in range(first, last):
            for column in range(0, fixed.shape[1], LANES):
                prefetch(fixed, cells.columns[min(at + _PREFETCH_DISTANCE, len(cells.columns) - 1)], column)
            other = cells.columns[at]
            error = np.float32(1) + confidence - confidence * dot(fixed, other, rows, row)
            add_scaled(work, _RESIDUAL, error, fixed, other)

        squared_residual = dot(work, _RESIDUAL, work, _RESIDUAL)
        beta = np.float32(0)
        for _ in range(steps):
            if squared_residual < _SOLVED_BELOW:
                break
            add_scaled(work, _DIRECTION, np.float32(1), work, _RESIDUAL, beta)
            add_scaled(work, _PRODUCT, np.float32(1), work, _DIRECTION, 0)
            for at in range(first, last):
                weight = confidence * dot(fixed, cells.columns[at], work, _DIRECTION)
                add_scaled(work, _PRODUCT, weight, fixed, cells.columns[at])
            alpha = squared_residual / dot(work, _DIRECTION, work, _PRODUCT)
            add_scaled(rows, row, alpha, work, _DIRECTION)
            add_scaled(work, _RESIDUAL, -alpha, work, _PRODUCT)
            previous = squared_residual
            squared_residual = dot(work, _RESIDUAL, work, _RESIDUAL)
            beta = squared_residual / previous
