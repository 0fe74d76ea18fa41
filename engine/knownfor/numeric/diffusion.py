"""Solves the linear systems of smoothing over a graph, by conjugate gradients with a Jacobi preconditioner."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from knownfor.numeric.compiling import in_slices, kernel, thread_count
from knownfor.numeric.sparse_rows import Rows, as_rows

_TIES_PER_THREAD = 200_000
_TOLERANCE = 1e-5


def diffuse(
    graph: sparse.csr_array, diagonal: np.ndarray, source: np.ndarray, start: np.ndarray | None = None
) -> np.ndarray:
    """The x with (diag(`diagonal`) - `graph`) x = `source`, where that matrix is symmetric and positive definite."""
    size = len(source)
    rows = as_rows(graph)
    parts = int(np.clip(graph.nnz // _TIES_PER_THREAD, 1, thread_count()))

    def times(x: np.ndarray) -> np.ndarray:
        product = np.empty(size)
        in_slices(partial(_multiply, rows, diagonal, x, product), size, parts=parts)
        return product

    system = LinearOperator((size, size), times, dtype=float)
    jacobi = LinearOperator((size, size), lambda residual: residual / diagonal, dtype=float)
    return cg(system, source, x0=start, rtol=_TOLERANCE, M=jacobi)[0]


@kernel
def _multiply(rows: Rows, diagonal: np.ndarray, x: np.ndarray, product: np.ndarray, start: int, stop: int) -> None:
    for row in range(start, stop):
        neighbour_sum = 0.0
        for at in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
            neighbour_sum += rows.values[at] * x[np.uint32(rows.columns[at])]
        product[row] = diagonal[row] * x[row] - neighbour_sum
