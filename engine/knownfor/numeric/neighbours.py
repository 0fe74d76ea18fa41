"""Nearest neighbours by cosine among sparse, non-negative unit rows. Shorter rows give dot products.

Products are summed through an inverted index, whose list of the rows that hold a term is that term's postings, and are
scanned a vector at a time. Identical rows, such as reposts, are searched once.

Where a row's common terms would take most of the time, its rare terms go first and set a threshold. By the
Cauchy-Schwarz inequality, the lengths of two rows' common parts bound what those parts can add. Rows are kept in
falling order of that length, so those that could pass the threshold on common terms alone are a prefix of all postings.

That is exact, and its time grows with the square of the rows. Past `exact_up_to` distinct rows,
`bounded_neighbours` does the search.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from knownfor.numeric.bounded_neighbours import bounded_search
from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.draws import splitmix64
from knownfor.numeric.memory import need_memory
from knownfor.numeric.ranking import as_matrix, offer
from knownfor.numeric.sparse_rows import Rows, as_rows, first_from
from knownfor.numeric.vectors import LANES, broadcast, lanes_above, load, lowest_bit, padded_zeros, store

_EXACT_UP_TO = 200_000
_BYTES_PER_NEIGHBOUR = 24
_FEWEST_ROWS_PER_THREAD = 64
_ROUNDING_MARGIN = 1e-5
# A term is common if more than this share of the rows, and more than this many, hold it.
_COMMON_SHARE = 0.01
_COMMON_AT_LEAST = 200
_PRUNING_COST = 20  # Finishing one row's cosine costs about as much as this many entries of a list.


class _Index(NamedTuple):
    rare: Rows
    rare_postings: Rows
    common: Rows
    common_postings: Rows
    common_length: np.ndarray


def nearest_neighbours(vectors: sparse.csr_array, k: int, exact_up_to: int = _EXACT_UP_TO) -> sparse.csr_array:
    """Row i holds the cosines of the up to `k` other rows that are most like row i."""
    need_memory(_BYTES_PER_NEIGHBOUR * k * vectors.shape[0], "Ask for fewer neighbours.")
    size = vectors.shape[0]
    filled = np.flatnonzero(np.diff(vectors.indptr))
    _, first, original = np.unique(_row_hashes(as_rows(vectors)), return_index=True, return_inverse=True)
    distinct = vectors[first]
    if len(first) > exact_up_to:
        best, cosines = bounded_search(distinct, k)
    else:
        order, best, cosines = _exact_search(distinct, k)
        distinct = distinct[order]
        original = np.argsort(order)[original]
    copies = sparse.csr_array((np.ones(len(filled)), (original[filled], filled)), shape=(len(first), size))
    own_cosines = distinct.power(2).sum(axis=1).astype(np.float32)
    best, cosines = _for_every_copy(as_rows(copies), best, cosines, own_cosines, size)
    return as_matrix(best, cosines, size)


def _exact_search(vectors: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The order in which the rows were put, and in that numbering each one's nearest and their cosines."""
    size = vectors.shape[0]
    rows_with_term = np.bincount(vectors.indices, minlength=vectors.shape[1])
    is_common = rows_with_term > max(_COMMON_SHARE * size, _COMMON_AT_LEAST)
    by_frequency = np.argsort(-rows_with_term, kind="stable")
    common = vectors[:, by_frequency[: is_common.sum()]]
    length = np.sqrt(common.power(2).sum(axis=1)).astype(np.float32)
    order = np.argsort(-length, kind="stable")
    common = common[order]
    rare = vectors[order][:, np.flatnonzero(~is_common & (rows_with_term > 1))]
    lengths = padded_zeros(1, size)
    lengths[0, :size] = length[order]
    index = _Index(as_rows(rare), as_rows(rare.T), as_rows(common), as_rows(common.T), lengths)
    best = np.full((size, k), -1, np.int32)
    cosines = np.zeros((size, k), np.float32)

    def search_slice(start: int, stop: int) -> None:
        _search(index, best, cosines, padded_zeros(1, size), start, stop)

    in_slices(search_slice, size, smallest=_FEWEST_ROWS_PER_THREAD)
    return order, best, cosines


@kernel
def _row_hashes(rows: Rows) -> np.ndarray:
    hashes = np.zeros(len(rows.starts) - 1, np.uint64)
    bits = rows.values.view(np.uint32)
    for row in range(len(hashes)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            hashes[row] += splitmix64(np.int64(rows.columns[at]) << 32 | bits[at])
    return hashes


@inlined
def _postings_to_read(rows: Rows, postings: Rows, row: int) -> int:
    count = 0
    for at in range(rows.starts[row], rows.starts[row + 1]):
        count += postings.starts[rows.columns[at] + 1] - postings.starts[rows.columns[at]]
    return count


@inlined
def _accumulate(rows: Rows, postings: Rows, row: int, before: int, sums: np.ndarray) -> None:
    """Adds the products with the rows below `before`."""
    for at in range(rows.starts[row], rows.starts[row + 1]):
        term = rows.columns[at]
        weight = rows.values[at]
        for posting in range(np.uint64(postings.starts[term]), np.uint64(first_from(postings, term, before))):
            sums[0, np.uint32(postings.columns[posting])] += weight * postings.values[posting]


@inlined
def _common_product(common: Rows, query: np.ndarray, other: int) -> np.float32:
    product = np.float32(0)
    for at in range(np.uint64(common.starts[other]), np.uint64(common.starts[other + 1])):
        product += query[np.uint32(common.columns[at])] * common.values[at]
    return product


@inlined
def _first_threshold(
    common: Rows, query: np.ndarray, sums: np.ndarray, row: int, best: np.ndarray, cosines: np.ndarray
) -> np.float32:
    """Just under the lowest full cosine among the k rows that lead on rare terms."""
    last = best.shape[1] - 1
    for first in range(0, sums.shape[1], LANES):
        leaders = lanes_above(load(sums, 0, first), cosines[row, last])
        while leaders:
            other = first + lowest_bit(leaders)
            leaders &= leaders - 1
            offer(best, cosines, row, other, sums[0, other])
    threshold = np.float32(0 if best[row, last] < 0 else 1)
    for place in range(last + 1):
        if best[row, place] >= 0:
            threshold = min(threshold, cosines[row, place] + _common_product(common, query, best[row, place]))
        best[row, place] = -1
        cosines[row, place] = 0
    return threshold * np.float32(1 - _ROUNDING_MARGIN)


@kernel
def _search(index: _Index, best: np.ndarray, cosines: np.ndarray, sums: np.ndarray, start: int, stop: int) -> None:
    rare, rare_postings, common, common_postings, length = index
    size = sums.shape[1]
    last = best.shape[1] - 1
    query = np.zeros(len(common_postings.starts), np.float32)
    negated_lengths = -length[0]
    for row in range(start, stop):
        for at in range(common.starts[row], common.starts[row + 1]):
            query[common.columns[at]] = common.values[at]
        sums[0, row] = -np.inf
        _accumulate(rare, rare_postings, row, size, sums)
        threshold = np.float32(0)
        prefix = size
        own_length = length[0, row]
        pruning_cost = _PRUNING_COST * _postings_to_read(rare, rare_postings, row) + size // 4
        if _postings_to_read(common, common_postings, row) > pruning_cost:
            threshold = _first_threshold(common, query, sums, row, best, cosines)
            prefix = min((np.searchsorted(negated_lengths, -threshold / own_length) // LANES + 1) * LANES, size)
        _accumulate(common, common_postings, row, prefix, sums)

        for first in range(0, size, LANES):
            bound = load(sums, 0, first)
            if first >= prefix:
                bound = bound + load(length, 0, first) * own_length
            survivors = lanes_above(bound, threshold)
            while survivors:
                other = first + lowest_bit(survivors)
                survivors &= survivors - 1
                rest = _common_product(common, query, other) if first >= prefix else np.float32(0)
                offer(best, cosines, row, other, sums[0, other] + rest)
                threshold = max(threshold, cosines[row, last])
            store(sums, 0, first, broadcast(0))
        for at in range(common.starts[row], common.starts[row + 1]):
            query[common.columns[at]] = 0


@kernel
def _for_every_copy(
    copies: Rows, nearest: np.ndarray, nearest_cosines: np.ndarray, own_cosines: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """A row's nearest are its own copies, and then the copies of the nearest distinct rows.

    Each row starts at another copy, so that no copy becomes everyone's neighbour.
    """
    k = nearest.shape[1]
    best = np.full((size, k), -1, np.int32)
    cosines = np.zeros((size, k), np.float32)
    for original in range(len(nearest)):
        first = copies.starts[original]
        count = copies.starts[original + 1] - copies.starts[original]
        for copy in range(count):
            row = copies.columns[first + copy]
            for step in range(1, min(count, k + 1)):
                offer(best, cosines, row, copies.columns[first + (copy + step) % count], own_cosines[original])
            for place in range(k):
                near = nearest[original, place]
                if near >= 0:
                    start = copies.starts[near]
                    near_count = copies.starts[near + 1] - copies.starts[near]
                    for step in range(min(near_count, k)):
                        other = copies.columns[start + (row + step) % near_count]
                        offer(best, cosines, row, other, nearest_cosines[original, place])
    return best, cosines
