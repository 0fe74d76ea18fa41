"""Building and storing sparse matrices. Nothing here is compiled, so importing it is quick."""

import numpy as np
from scipy import sparse

Arrays = dict[str, np.ndarray]


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 at each given cell, however often it is given."""
    # SciPy keeps the indices' type, and one wide operand widens every product that it takes part in.
    index_type = sparse.get_index_dtype(maxval=max(shape))
    cells = (np.asarray(rows, index_type), np.asarray(columns, index_type))
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=shape)
    matrix.data[:] = 1
    return matrix


def identity(size: int) -> sparse.csr_array:
    return sparse.eye_array(size, dtype=np.float32, format="csr")


def row_sizes(matrix: sparse.csr_array) -> np.ndarray:
    """How many entries each row stores."""
    return np.diff(matrix.indptr)


def row_numbers(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def packed(matrix: sparse.csr_array) -> Arrays:
    return {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, "shape": np.array(matrix.shape)}


def unpacked(arrays: Arrays) -> sparse.csr_array:
    return sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=tuple(arrays["shape"]))
