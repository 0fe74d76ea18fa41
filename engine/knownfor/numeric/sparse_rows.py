"""Sparse matrices in the one form that kernels take, and small operations on their rows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel


class Rows(NamedTuple):
    """Compressed rows with sorted columns and fixed types, so that each kernel is compiled once."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def as_rows(matrix: sparse.sparray) -> Rows:
    matrix = matrix.tocsr()
    if not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    return Rows(
        np.require(matrix.indptr, np.int64, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]),
        np.require(matrix.data, np.float32, ["C", "W"]),
    )


@inlined
def first_from(rows: Rows, row: int, column: int) -> int:
    """Where the row's first entry at or after `column` is stored, or the row's end."""
    low, high = rows.starts[row], rows.starts[row + 1]
    if low == high or rows.columns[high - 1] < column:
        return high
    while low < high:
        middle = (low + high) >> 1
        if rows.columns[middle] < column:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def find(rows: Rows, row: int, column: int) -> int:
    """Where the entry is stored, or -1."""
    at = first_from(rows, row, column)
    return at if at < rows.starts[row + 1] and rows.columns[at] == column else -1


def values_at(matrix: sparse.sparray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """`matrix[row[i], column[i]]` for each i."""
    return _values_at(as_rows(matrix), row.astype(np.int32), column.astype(np.int32))


def overlaps(matrix: sparse.sparray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How many columns rows `left[i]` and `right[i]` share."""
    rows, left, right = as_rows(matrix), left.astype(np.int32), right.astype(np.int32)
    return np.concatenate(
        in_slices(lambda start, stop: _overlaps(rows, left[start:stop], right[start:stop]), len(left))
    )


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length 1, or left empty."""
    values = matrix.data.astype(np.float32)
    _normalise(matrix.indptr.astype(np.int64), values)
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_columns(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """A factor of 0 empties its column."""
    values = matrix.data * factors.astype(np.float32)[matrix.indices]
    scaled = sparse.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    scaled.eliminate_zeros()
    return scaled


def largest_in_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each row's `count` largest entries; the earlier column wins a tie."""
    entries = matrix.sorted_indices().tocoo()
    order = np.lexsort((-entries.data, entries.row))
    keep = order[np.arange(len(order)) - matrix.indptr[entries.row] < count]
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=matrix.shape)


@kernel
def _normalise(starts: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(starts) - 1):
        square = 1e-30
        for at in range(starts[row], starts[row + 1]):
            square += np.float64(values[at]) ** 2
        for at in range(starts[row], starts[row + 1]):
            values[at] /= np.sqrt(square)


@kernel
def _values_at(rows: Rows, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    values = np.zeros(len(row), np.float32)
    for pair in range(len(row)):
        at = find(rows, row[pair], column[pair])
        if at >= 0:
            values[pair] = rows.values[at]
    return values


@kernel
def _overlaps(rows: Rows, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    shared = np.zeros(len(left), np.int32)
    for pair in range(len(left)):
        short, long = left[pair], right[pair]
        if rows.starts[short + 1] - rows.starts[short] > rows.starts[long + 1] - rows.starts[long]:
            short, long = long, short
        for at in range(rows.starts[short], rows.starts[short + 1]):
            shared[pair] += find(rows, long, rows.columns[at]) >= 0
    return shared
