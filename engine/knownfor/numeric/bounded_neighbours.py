"""Approximate nearest neighbours among sparse, non-negative unit rows, in time that grows linearly with the rows.

Two searches make up for each other. Rows that share a rare term are found through an inverted index, which lists the
rows that hold each term. Common terms' lists are too long for that, but those terms form clusters, and a row is
compared with the members of the clusters nearest to it (an inverted-file search).
"""

from functools import partial

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.matrices import indicator, row_numbers, row_sizes
from knownfor.numeric.ranking import BLOCK, as_matrix, no_ranking, rank_block, top_k_of
from knownfor.numeric.sparse_rows import Rows, as_rows, largest_in_rows, row_products, unit_rows
from knownfor.numeric.vectors import padded_zeros
from knownfor.numeric.walks import Walks

# How many entries of the inverted index a row may read: a fixed number, and more for each of its terms.
_BUDGET_PER_ROW = 1500
_BUDGET_PER_TERM = 50
_MOST_SKIPPED = 0.1
"""The share of a row's squared length that the index may skip before the clusters are searched too."""
_SPARE_CANDIDATES = 10
_ROWS_AT_ONCE = 100_000
_FEWEST_ROWS_PER_THREAD = 10_000

_CLUSTERED_TERMS = 8192
_TERMS_PER_CENTRE = 64
_ROWS_PER_CLUSTER = 400
_LARGEST_CLUSTER = 8 * _ROWS_PER_CLUSTER
_SAMPLED_ROWS_PER_CLUSTER = 40
_K_MEANS_ITERATIONS = 3
_CLUSTERS_SEARCHED = 32


def bounded_search(vectors: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best `k` other rows and their true cosines, padded with -1. Some of the nearest may be missed."""
    size, terms = vectors.shape
    rows = as_rows(vectors)
    rows_with_term = np.bincount(vectors.indices, minlength=terms)
    index = Walks([vectors.T.tocsr()])
    clusters = _Clusters(vectors, rows_with_term)
    best, cosines = no_ranking(size, k)
    for block in np.array_split(clusters.order, size // _ROWS_AT_ONCE + 1):
        queries = vectors[block]
        drop_terms = partial(_drop_costly_terms, queries.indptr, queries.indices, queries.data, rows_with_term)
        skipped = np.concatenate(in_slices(drop_terms, len(block)))
        queries.eliminate_zeros()

        # More than k are taken, since their order can change once the skipped terms are counted.
        itself = indicator(np.arange(len(block)), block, (len(block), size))
        found = index.best(queries, k + k // 2 + _SPARE_CANDIDATES, itself)
        found += clusters.nearest(block, skipped > _MOST_SKIPPED, k)

        row = row_numbers(found)
        inexact = np.flatnonzero(skipped[row] > 0)
        found.data[inexact] = row_products(rows, rows, terms, block[row[inexact]], found.indices[inexact])
        best[block], cosines[block] = top_k_of(found, k)
    return best, cosines


class _Clusters:
    """Spherical k-means on the commonest terms."""

    def __init__(self, vectors: sparse.csr_array, rows_with_term: np.ndarray) -> None:
        commonest = np.argsort(-rows_with_term, kind="stable")[:_CLUSTERED_TERMS]
        self._common = vectors[:, np.sort(commonest)]
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(row_sizes(self._common)))
        count = len(shuffled) // _ROWS_PER_CLUSTER + 1
        sample = self._common[shuffled[: _SAMPLED_ROWS_PER_CLUSTER * count]]
        self._centres = unit_rows(self._common[shuffled[:count]])
        for _ in range(_K_MEANS_ITERATIONS):
            sums = _rows_by_group(self._nearest_centres(sample, 1), count) @ sample
            self._centres = unit_rows(largest_in_rows(sums, _TERMS_PER_CENTRE))
        cluster = self._nearest_centres(self._common, 1)
        self._members = largest_in_rows(_rows_by_group(cluster, count), _LARGEST_CLUSTER)
        self.order = np.argsort(cluster[:, 0], kind="stable")
        """Rows that search the same clusters come together in this order."""

    def nearest(self, rows: np.ndarray, wanted: np.ndarray, k: int) -> sparse.csr_array:
        """For the `wanted` of `rows`: the best `k` others by their common terms."""
        queries = self._common[rows]
        queries.data[np.repeat(~wanted, row_sizes(queries))] = 0
        queries.eliminate_zeros()
        searched = self._nearest_centres(queries, _CLUSTERS_SEARCHED)
        best, products = _search(queries, searched, self._members, self._common, rows, k)
        return as_matrix(best, products, self._common.shape[0])

    def _nearest_centres(self, queries: sparse.csr_array, k: int) -> np.ndarray:
        # All the centres form group 0, which every query searches unless it is empty.
        one_group = sparse.csr_array(np.ones((1, self._centres.shape[0]), np.float32))
        searched = np.where(row_sizes(queries) > 0, 0, -1)[:, None]
        exclude_none = np.full(len(searched), -1)
        best, _ = _search(queries, searched, one_group, self._centres, exclude_none, k)
        return best


def _rows_by_group(groups: np.ndarray, count: int) -> sparse.csr_array:
    """Turns each row's groups, padded with -1, into a matrix of groups by rows."""
    return as_matrix(groups, np.ones(groups.shape, np.float32), count).T.tocsr()


def _search(
    queries: sparse.csr_array,
    searched: np.ndarray,
    groups: sparse.csr_array,
    items: sparse.csr_array,
    excluded_item: np.ndarray,
    k: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best items, but for its `excluded_item`, among the groups in its row of `searched`."""
    size = queries.shape[0]
    best = np.full((size, k), -1, np.int32)
    products = np.zeros((size, k), np.float32)
    excluded = Rows(np.arange(size + 1), excluded_item.astype(np.int32), np.ones(size, np.float32))
    inputs = as_rows(queries), as_rows(groups), as_rows(items), excluded
    no_bias = np.zeros(items.shape[0], np.float32)

    def search_slice(start: int, stop: int) -> None:
        searchers = as_rows(_rows_by_group(searched[start:stop], groups.shape[0]))
        searchers = searchers._replace(columns=searchers.columns + np.int32(start))
        weights = padded_zeros(items.shape[1], BLOCK)
        _search_groups(*inputs, no_bias, searchers, weights, best, products)

    in_slices(search_slice, size, smallest=_FEWEST_ROWS_PER_THREAD)
    return best, products


@kernel
def _search_groups(
    queries: Rows,
    groups: Rows,
    items: Rows,
    excluded: Rows,
    bias: np.ndarray,
    searchers: Rows,
    weights: np.ndarray,
    best: np.ndarray,
    products: np.ndarray,
) -> None:
    """Ranks each group's members for the queries that search it, a block of queries at a time."""
    no_factors = np.empty((0, 0), np.float32)
    no_limits = np.empty((2, 0), np.float32)
    for group in range(len(groups.starts) - 1):
        members = groups.columns[groups.starts[group] : groups.starts[group + 1]]
        for first in range(searchers.starts[group], searchers.starts[group + 1], BLOCK):
            block = searchers.columns[first : min(first + BLOCK, searchers.starts[group + 1])]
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
def _drop_costly_terms(
    starts: np.ndarray, terms: np.ndarray, weights: np.ndarray, rows_with_term: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Zeroes the terms that exceed each row's budget, and returns the share of its squared length that they had.

    It is a greedy knapsack: the terms with the least cost for their squared weight are kept first.
    """
    skipped = np.zeros(stop - start, np.float32)
    for row in range(start, stop):
        weight = weights[starts[row] : starts[row + 1]]
        cost = rows_with_term[terms[starts[row] : starts[row + 1]]]
        budget = _BUDGET_PER_ROW + _BUDGET_PER_TERM * len(weight)
        squared_length = (weight * weight).sum()
        if cost.sum() > budget:
            for at in np.argsort(cost / (weight * weight), kind="mergesort"):
                if cost[at] <= budget:
                    budget -= cost[at]
                else:
                    skipped[row - start] += weight[at] ** 2 / squared_length
                    weight[at] = 0
    return skipped
