"""Near neighbours among sparse, non-negative unit rows, in time that grows with the rows and not with their square.

Two searches make up for each other. Rows that share a rare term are found by walking that term's whole list of holders.
Common terms have too many holders for that, but they make clusters, and a row is set against those nearest to it.
"""

from functools import partial

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.ranking import BLOCK, as_matrix, no_ranking, rank_block, top_k_of
from knownfor.numeric.sparse_rows import Rows, as_rows, largest_in_rows, row_products, unit_rows
from knownfor.numeric.vectors import padded_zeros
from knownfor.numeric.walks import Walks

_HOLDERS_A_ROW, _HOLDERS_A_TERM = 1500, 50
_LEFT_OVER = 0.1
"""The share of a row's squared length that its walk may leave out before the clusters are searched too."""
_CLUSTER_TERMS, _CENTRE_TERMS = 8192, 64
_CLUSTER_ROWS, _CLUSTERS_SEARCHED = 400, 32
_ROWS_AT_ONCE = 100_000


def bounded_search(vectors: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best `k` other rows and their true cosines, padded with -1. Some of the nearest may be missed."""
    size, rows = vectors.shape[0], as_rows(vectors)
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    walk, clusters = Walks([vectors.T.tocsr()]), _Clusters(vectors, holders)
    best, cosines = no_ranking(size, k)
    for block in np.array_split(clusters.order, size // _ROWS_AT_ONCE + 1):
        walked = vectors[block]
        left_over = np.concatenate(
            in_slices(partial(_keep_affordable, walked.indptr, walked.indices, walked.data, holders), len(block))
        )
        walked.eliminate_zeros()
        itself = sparse.csr_array(
            (np.ones(len(block), np.float32), block, np.arange(len(block) + 1)), (len(block), size)
        )
        found = walk.best(walked, k + k // 2 + 10, itself)
        found += clusters.nearest(block, left_over > _LEFT_OVER, k)
        row = np.repeat(np.arange(len(block)), np.diff(found.indptr))
        partial_sums = np.flatnonzero(left_over[row] > 0)
        found.data[partial_sums] = row_products(
            rows, rows, vectors.shape[1], block[row[partial_sums]], found.indices[partial_sums]
        )
        best[block], cosines[block] = top_k_of(found, k)
    return best, cosines


class _Clusters:
    """Spherical k-means on the commonest terms."""

    def __init__(self, vectors: sparse.csr_array, holders: np.ndarray) -> None:
        self._common = vectors[:, np.sort(np.argsort(-holders, kind="stable")[:_CLUSTER_TERMS])]
        filled = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(self._common.indptr)))
        count = len(filled) // _CLUSTER_ROWS + 1
        sample, self._centres = self._common[filled[: 40 * count]], unit_rows(self._common[filled[:count]])
        for _ in range(3):
            home = self._nearest_centres(sample, 1)
            sums = as_matrix(home, np.ones(home.shape, np.float32), count).T.tocsr() @ sample
            self._centres = unit_rows(largest_in_rows(sums, _CENTRE_TERMS))
        home = self._nearest_centres(self._common, 1)
        self._members = largest_in_rows(
            as_matrix(home, np.ones(home.shape, np.float32), count).T.tocsr(), 8 * _CLUSTER_ROWS
        )
        self.order = np.argsort(home[:, 0], kind="stable")
        """Rows that search the same clusters come together in this order."""

    def nearest(self, rows: np.ndarray, wanted: np.ndarray, k: int) -> sparse.csr_array:
        """For the `wanted` of `rows`: the best `k` others by their common terms."""
        queries = self._common[rows]
        queries.data *= np.repeat(wanted, np.diff(queries.indptr))
        queries.eliminate_zeros()
        searched = self._nearest_centres(queries, _CLUSTERS_SEARCHED)
        best, products = _search(queries, searched, self._members, self._common, rows, k)
        return as_matrix(best, products, self._common.shape[0])

    def _nearest_centres(self, queries: sparse.csr_array, k: int) -> np.ndarray:
        everyone = sparse.csr_array(np.ones((1, self._centres.shape[0]), np.float32))
        searched = np.where(np.diff(queries.indptr) > 0, 0, -1)[:, None]
        return _search(queries, searched, everyone, self._centres, np.full(len(searched), -1), k)[0]


def _search(
    queries: sparse.csr_array,
    searched: np.ndarray,
    groups: sparse.csr_array,
    items: sparse.csr_array,
    barred: np.ndarray,
    k: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best items, but for one `barred`, among the groups that its row of `searched` names."""
    size = queries.shape[0]
    best, products = np.full((size, k), -1, np.int32), np.zeros((size, k), np.float32)
    excluded = Rows(np.arange(size + 1), barred.astype(np.int32), np.ones(size, np.float32))
    inputs = as_rows(queries), as_rows(groups), as_rows(items), excluded, np.zeros(items.shape[0], np.float32)

    def part(start: int, stop: int) -> None:
        own = searched[start:stop]
        seekers = as_rows(as_matrix(own, np.ones(own.shape, np.float32), groups.shape[0]).T)
        weights = padded_zeros(items.shape[1], BLOCK)
        _search_groups(*inputs, seekers._replace(columns=seekers.columns + np.int32(start)), weights, best, products)

    in_slices(part, size, smallest=10_000)
    return best, products


@kernel
def _search_groups(
    queries: Rows,
    groups: Rows,
    items: Rows,
    excluded: Rows,
    bias: np.ndarray,
    seekers: Rows,
    weights: np.ndarray,
    best: np.ndarray,
    products: np.ndarray,
) -> None:
    no_factors, no_limits = np.empty((0, 0), np.float32), np.empty((2, 0), np.float32)
    for group in range(len(groups.starts) - 1):
        members = groups.columns[groups.starts[group] : groups.starts[group + 1]]
        for first in range(seekers.starts[group], seekers.starts[group + 1], BLOCK):
            block = seekers.columns[first : min(first + BLOCK, seekers.starts[group + 1])]
            for lane, query in enumerate(block):
                for at in range(queries.starts[query], queries.starts[query + 1]):
                    weights[queries.columns[at], lane] = queries.values[at]
            rank_block(
                block, no_factors, weights, no_factors, items, bias, members, no_limits, excluded, best, products
            )
            for lane, query in enumerate(block):
                for at in range(queries.starts[query], queries.starts[query + 1]):
                    weights[queries.columns[at], lane] = 0


@kernel
def _keep_affordable(
    starts: np.ndarray, terms: np.ndarray, weights: np.ndarray, holders: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Zeroes the terms that a row cannot afford to walk, and gives the share of its squared length that they had."""
    left_over = np.zeros(stop - start, np.float32)
    for row in range(start, stop):
        own, cost = weights[starts[row] : starts[row + 1]], holders[terms[starts[row] : starts[row + 1]]]
        budget, square = _HOLDERS_A_ROW + _HOLDERS_A_TERM * len(own), (own * own).sum()
        if cost.sum() > budget:
            for at in np.argsort(cost / (own * own), kind="mergesort"):
                if cost[at] <= budget:
                    budget -= cost[at]
                else:
                    left_over[row - start] += own[at] ** 2 / square
                    own[at] = 0
    return left_over
