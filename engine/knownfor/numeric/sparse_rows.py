"""Sparse matrices in the one form that kernels take, and small operations on their rows."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.selection import select
from knownfor.numeric.vectors import LANES, Index, broadcast, load, prefetch_entry, store

_PREFETCH_DISTANCE = 4
_PREFETCHED_LINES = 4
_TINY = 1e-30
_FEWEST_PAIRS_PER_THREAD = 20_000
_ENTRIES_PER_PRODUCT_SLICE = 50_000
_ENTRIES_PER_PRUNING_SLICE = 100_000
_SEARCH_COST = 30  # Looking one column up in a long row costs about as much as reading this many entries.


class Rows(NamedTuple):
    """Compressed sparse rows (CSR) with fixed types, so that each kernel is compiled once."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def as_rows(matrix: sparse.sparray, ordered: bool = True) -> Rows:
    """With each row's columns in order, unless the caller will not search them: sorting is slow."""
    matrix = matrix.tocsr()
    if ordered and not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    return Rows(
        np.require(matrix.indptr, np.int64, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]),
        np.require(matrix.data, np.float32, ["C", "W"]),
    )


@inlined
def first_from(rows: Rows, row: Index, column: Index) -> int:
    """Where the row's first entry at or after `column` is stored, or the row's end, by binary search."""
    low = rows.starts[row]
    high = rows.starts[row + 1]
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
def find(rows: Rows, row: Index, column: Index) -> int:
    """Where the entry is stored, or -1."""
    at = first_from(rows, row, column)
    return at if at < rows.starts[row + 1] and rows.columns[at] == column else -1


@inlined
def fetch_ahead(rows: Rows, wanted: np.ndarray, at: Index) -> None:
    """Starts fetching the rows that follow `wanted[at]`. For short, scattered rows the wait is most of the cost."""
    prefetch_entry(rows.starts, wanted[min(at + 2 * _PREFETCH_DISTANCE, len(wanted) - 1)])
    start = rows.starts[wanted[min(at + _PREFETCH_DISTANCE, len(wanted) - 1)]]
    for line in range(_PREFETCHED_LINES):
        prefetch_entry(rows.columns, start + line * LANES)
        prefetch_entry(rows.values, start + line * LANES)


def values_at(matrix: sparse.sparray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """`matrix[row[i], column[i]]` for each i."""
    return _values_at(as_rows(matrix), row.astype(np.int32), column.astype(np.int32))


def overlaps(matrix: sparse.sparray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How many columns rows `left[i]` and `right[i]` share."""
    rows = as_rows(matrix)
    left = left.astype(np.int32)
    right = right.astype(np.int32)
    return np.concatenate(
        in_slices(lambda start, stop: _overlaps(rows, left[start:stop], right[start:stop]), len(left))
    )


def row_cosines(matrix: sparse.csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of rows `left[i]` and `right[i]`, which must hold only ones and not be empty."""
    sizes = np.diff(matrix.indptr).astype(float)
    return overlaps(matrix, left, right) / np.sqrt(sizes[left] * sizes[right])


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
    """Each row's `count` largest entries; the one stored earlier wins a tie."""
    rows = as_rows(matrix, ordered=False)
    keep = rows.values != 0
    if keep.all() and np.diff(rows.starts).max(initial=0) <= count:
        return matrix.astype(np.float32)
    in_slices(
        partial(_drop_smallest, rows, count, keep), matrix.shape[0], parts=matrix.nnz // _ENTRIES_PER_PRUNING_SLICE + 1
    )
    kept_so_far = np.cumsum(keep, dtype=sparse.get_index_dtype(maxval=matrix.nnz))
    starts = np.append(0, kept_so_far)[rows.starts]
    return sparse.csr_array((rows.values[keep], rows.columns[keep], starts.astype(matrix.indptr.dtype)), matrix.shape)


def scale_rows(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    values = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def shares(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to sum to 1, or left empty."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), _TINY))


def row_products(left: Rows, right: Rows, width: int, left_row: np.ndarray, right_row: np.ndarray) -> np.ndarray:
    """Each pair of rows' dot product. The right rows must be ordered, and it is fastest with `left_row` in order."""
    return _over_pairs(left, right, width, left_row, right_row, leading=False)


def leading_columns(left: Rows, right: Rows, width: int, left_row: np.ndarray, right_row: np.ndarray) -> np.ndarray:
    """The column that adds most to each of the `row_products`, or -1."""
    return _over_pairs(left, right, width, left_row, right_row, leading=True).view(np.int32)


def _over_pairs(
    left: Rows, right: Rows, width: int, left_row: np.ndarray, right_row: np.ndarray, leading: bool
) -> np.ndarray:
    left_row = left_row.astype(np.int32, copy=False)
    right_row = right_row.astype(np.int32, copy=False)
    found = np.zeros(len(left_row), np.float32)

    def part(start: int, stop: int) -> None:
        _row_products(left, right, width, left_row[start:stop], right_row[start:stop], leading, found[start:stop])

    in_slices(part, len(found), _FEWEST_PAIRS_PER_THREAD)
    return found


def sparse_times(weights: Rows, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`weights @ rows`, for padded rows."""
    size = len(weights.starts) - 1
    out = np.empty((size, rows.shape[1]), np.float32) if out is None else out
    in_slices(
        partial(_sparse_times, weights, rows, out), size, parts=len(weights.columns) // _ENTRIES_PER_PRODUCT_SLICE + 1
    )
    return out


def dense_product(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """`(left @ right).toarray()`, without the sparse result in between."""
    product = np.zeros((left.shape[0], right.shape[1]), np.float32)
    # `right` keeps its index types: converting them for each small `left` would cost more than the product.
    _add_product(as_rows(left, ordered=False), Rows(right.indptr, right.indices, right.data), product)
    return product


@kernel
def _add_product(left: Rows, right: Rows, product: np.ndarray) -> None:
    for row in range(len(product)):
        for at in range(left.starts[row], left.starts[row + 1]):
            fetch_ahead(right, left.columns, at)
            middle = np.uint32(left.columns[at])
            weight = left.values[at]
            for step in range(np.uint64(right.starts[middle]), np.uint64(right.starts[middle + 1])):
                product[row, np.uint32(right.columns[step])] += weight * right.values[step]


@kernel
def _sparse_times(weights: Rows, rows: np.ndarray, out: np.ndarray, start: int, stop: int) -> None:
    for row in range(start, stop):
        for column in range(0, rows.shape[1], LANES):
            running = broadcast(0)
            for at in range(np.uint64(weights.starts[row]), np.uint64(weights.starts[row + 1])):
                running = running + load(rows, np.uint32(weights.columns[at]), column) * weights.values[at]
            store(out, row, column, running)


@kernel
def _drop_smallest(rows: Rows, count: int, keep: np.ndarray, start: int, stop: int) -> None:
    for row in range(start, stop):
        first = rows.starts[row]
        values = rows.values[rows.starts[row] : rows.starts[row + 1]]
        if len(values) > count:
            threshold = select(values.copy(), len(values), len(values) - count)
            ties_allowed = count - (values > threshold).sum()
            for at in range(len(values)):
                ties_allowed -= values[at] == threshold
                keep[first + at] &= values[at] > threshold or (values[at] == threshold and ties_allowed >= 0)


@kernel
def _row_products(
    left: Rows, right: Rows, width: int, left_row: np.ndarray, right_row: np.ndarray, leading: bool, found: np.ndarray
) -> None:
    """Writes each pair's dot product to `found`, or with `leading` the column of its largest term, as an int32."""
    dense_left = np.zeros(width, np.float32)
    current = -1
    found_columns = found.view(np.int32)
    for pair in range(len(left_row)):
        # The left row is spread over a dense array, which serves for as long as the pairs keep that row.
        if left_row[pair] != current:
            if current >= 0:
                for at in range(left.starts[current], left.starts[current + 1]):
                    dense_left[left.columns[at]] = 0
            current = left_row[pair]
            for at in range(left.starts[current], left.starts[current + 1]):
                dense_left[left.columns[at]] = left.values[at]
        fetch_ahead(right, right_row, pair)
        first = np.uint64(right.starts[right_row[pair]])
        last = np.uint64(right.starts[right_row[pair] + 1])
        total = np.float32(0)
        largest_term = np.float32(0)
        leading_column = -1
        # A much longer right row is searched, not read.
        if last - first > _SEARCH_COST * (left.starts[current + 1] - left.starts[current]):
            for at in range(left.starts[current], left.starts[current + 1]):
                match = find(right, right_row[pair], left.columns[at])
                term = left.values[at] * right.values[match] if match >= 0 else np.float32(0)
                total += term
                if term > largest_term:
                    largest_term = term
                    leading_column = left.columns[at]
        elif leading:
            for at in range(first, last):
                term = dense_left[np.uint32(right.columns[at])] * right.values[at]
                if term > largest_term:
                    largest_term = term
                    leading_column = right.columns[at]
        else:
            for at in range(first, last):
                total += dense_left[np.uint32(right.columns[at])] * right.values[at]
        if leading:
            found_columns[pair] = leading_column
        else:
            found[pair] = total


@kernel
def _normalise(starts: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(starts) - 1):
        square = _TINY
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
        short = left[pair]
        long = right[pair]
        if rows.starts[short + 1] - rows.starts[short] > rows.starts[long + 1] - rows.starts[long]:
            short, long = long, short
        for at in range(rows.starts[short], rows.starts[short + 1]):
            shared[pair] += find(rows, long, rows.columns[at]) >= 0
    return shared
