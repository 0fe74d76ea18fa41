"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008), by conjugate gradients."""

from functools import partial

import numpy as np
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import LANES, add_scaled, dot, padded_zeros, prefetch

_STEPS = 2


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
    rows, columns = padded_zeros(matrix.shape[0], factors), padded_zeros(matrix.shape[1], factors)
    columns[:, :factors] = 0.1 * np.random.default_rng(seed).standard_normal((len(columns), factors), np.float32)
    by_row, by_column = as_rows(matrix), as_rows(matrix.T)
    for iteration in range(iterations):
        progress(iteration / iterations, "Learning tastes")
        Solver(columns, confidence, penalty).improve(by_row, rows)
        Solver(rows, confidence, penalty).improve(by_column, columns)
    return rows, columns


class Solver:
    """Finds one side's vectors given the other's, in the basis in which the empty cells' part is the identity.

    A step then costs a pass over the row's own cells and no matrix product, and few steps are needed.
    """

    def __init__(self, fixed: np.ndarray, confidence: float, penalty: float) -> None:
        gram = np.sum(in_slices(lambda a, b: fixed[a:b].T @ fixed[a:b], len(fixed), smallest=4000, parts=4), axis=0)
        root = np.linalg.cholesky(gram.astype(float) + penalty * np.eye(fixed.shape[1]))
        self._root, self._inverse = root.astype(np.float32), np.linalg.inv(root).astype(np.float32)
        self._whitened, self._confidence = padded_zeros(*fixed.shape), np.float32(confidence)
        in_slices(lambda a, b: np.matmul(fixed[a:b], self._inverse.T, out=self._whitened[a:b]), len(fixed), 4000, 4)

    def improve(self, cells: Rows, rows: np.ndarray, steps: int = _STEPS) -> None:
        """In place."""
        improve = partial(_improve, cells, self._whitened, self._confidence, steps)

        def part(start: int, stop: int) -> None:
            own = rows[start:stop] @ self._root
            improve(own, padded_zeros(3, rows.shape[1]), start)
            np.matmul(own, self._inverse, out=rows[start:stop])

        in_slices(part, len(rows), smallest=500, parts=16)


@kernel
def _improve(
    cells: Rows, fixed: np.ndarray, confidence: np.float32, steps: int, rows: np.ndarray, work: np.ndarray, offset: int
) -> None:
    residual, direction, product = 0, 1, 2
    for row in range(len(rows)):
        first, last = cells.starts[offset + row], cells.starts[offset + row + 1]
        add_scaled(work, residual, np.float32(-1), rows, row, 0)
        for at in range(first, last):
            for column in range(0, fixed.shape[1], LANES):
                prefetch(fixed, cells.columns[min(at + 4, len(cells.columns) - 1)], column)
            other = cells.columns[at]
            add_scaled(
                work, residual, np.float32(1) + confidence - confidence * dot(fixed, other, rows, row), fixed, other
            )
        size, carried = dot(work, residual, work, residual), np.float32(0)
        for _ in range(steps):
            if size < 1e-12:
                break
            add_scaled(work, direction, np.float32(1), work, residual, carried)
            add_scaled(work, product, np.float32(1), work, direction, 0)
            for at in range(first, last):
                add_scaled(
                    work, product, confidence * dot(fixed, cells.columns[at], work, direction), fixed, cells.columns[at]
                )
            length = size / dot(work, direction, work, product)
            add_scaled(rows, row, length, work, direction)
            add_scaled(work, residual, -length, work, product)
            before, size = size, dot(work, residual, work, residual)
            carried = size / before
