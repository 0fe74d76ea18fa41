"""The k best items for each query under a bilinear score, without ever holding all the scores.

The search is exact. It stops early once the Cauchy-Schwarz inequality rules out all remaining items.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows, find
from knownfor.numeric.vectors import LANES, broadcast, lanes_above, load, lowest_bit, padded_zeros, store

BLOCK = 4 * LANES
"""How many queries are scored at once: four vectors, which stay in the processor's registers."""
_ITEMS_PER_CHECK = 128
"""How often the search asks whether any remaining item could still win."""
_FEWEST_ROWS_PER_THREAD = 5000
_SAMPLED_QUERIES = 1000
_TYPICAL_COSINE = 0.25
_ROUNDING_MARGIN = 1.001


@dataclass(frozen=True)
class Bilinear:
    """score(i, j) = queries[i] . items[j] + query_weights[i] . item_features[j] + bias[group[i], j]"""

    queries: np.ndarray
    items: np.ndarray
    query_weights: np.ndarray
    item_features: sparse.csr_array
    bias: np.ndarray
    group: np.ndarray

    @classmethod
    def plain(cls, queries: np.ndarray, items: np.ndarray, bias: np.ndarray) -> "Bilinear":
        """Without sparse features or groups."""
        count = len(queries)
        features = sparse.csr_array((len(items), 0))
        return cls(queries, items, np.empty((count, 0)), features, bias[None], np.zeros(count, np.int32))


def top_k(
    score: Bilinear, k: int, excluded: sparse.csr_array, fixed: sparse.csr_array | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best items and their scores, best first, padded with -1 and -inf.

    `excluded` items are never scored. `fixed` adds candidates whose score is already known; they may lie beyond the
    last item, and any that does not must also be excluded.
    """
    best, scores = no_ranking(len(score.group), k) if fixed is None else top_k_of(fixed, k)

    # The queries of a block share a group, and so a row of the bias.
    order = np.argsort(score.group, kind="stable").astype(np.int32)
    groups = np.split(order, np.flatnonzero(np.diff(score.group[order])) + 1)
    blocks = []
    for group in groups:
        blocks += [group[start : start + BLOCK] for start in range(0, len(group), BLOCK)]
    items = np.ascontiguousarray(score.items, np.float32)
    bias = np.ascontiguousarray(score.bias, np.float32)
    features = as_rows(score.item_features)
    excluded_rows = as_rows(excluded)
    item_order, limits = _search_order(score, items, bias)

    def rank(start: int, stop: int) -> None:
        factors = padded_zeros(items.shape[1], BLOCK)
        weights = padded_zeros(score.query_weights.shape[1], BLOCK)
        for block in blocks[start:stop]:
            factors[:, : len(block)] = score.queries[block].T
            weights[:, : len(block)] = score.query_weights[block].T
            rank_block(
                block,
                factors,
                weights,
                items,
                features,
                bias[score.group[block[0]]],
                item_order,
                limits,
                excluded_rows,
                best,
                scores,
            )

    in_slices(rank, len(blocks), smallest=2)
    return best, scores


def _search_order(score: Bilinear, items: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items with the likely winners first, which raises the thresholds early, and limits on those that remain.

    The limits are two rows: the longest vector and the largest bias from each place on. Sparse features have no limit.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", items, items))
    sample = score.queries[:_SAMPLED_QUERIES]
    query_length = np.linalg.norm(sample, axis=1).sum() / max(len(sample), 1)
    expected_score = bias.mean(axis=0) + query_length * _TYPICAL_COSINE * lengths
    order = np.argsort(-expected_score, kind="stable").astype(np.int32)
    if score.item_features.nnz:
        return order, np.empty((2, 0), np.float32)
    per_item = np.stack([lengths * np.float32(_ROUNDING_MARGIN), bias.max(axis=0)])
    from_the_end = np.maximum.accumulate(per_item[:, order[::-1]], axis=1)
    return order, np.ascontiguousarray(from_the_end[:, ::-1])


def most_alike(queries: sparse.csr_array, items: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each query's best items by the dot product of sparse rows. The queries are made dense, so give a block."""
    count = queries.shape[0]
    size = items.shape[0]
    score = Bilinear(
        queries=np.empty((count, 0)),
        items=np.empty((size, 0)),
        query_weights=queries.toarray(),
        item_features=items,
        bias=np.zeros((1, size)),
        group=np.zeros(count, np.int32),
    )
    return top_k(score, k, sparse.csr_array((count, size)))


def as_matrix(best: np.ndarray, values: np.ndarray, columns: int) -> sparse.csr_array:
    """What the functions here return, as a sparse matrix."""
    filled = best >= 0
    starts = np.append(0, np.cumsum(filled.sum(axis=1))).astype(sparse.get_index_dtype(maxval=best.size))
    matrix = sparse.csr_array((values[filled], best[filled], starts), shape=(len(best), columns))
    matrix.sort_indices()
    return matrix


def top_k_of(candidates: sparse.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The best of each row's stored entries, in the form that `top_k` gives."""
    best, scores = no_ranking(candidates.shape[0], k)
    in_slices(partial(_offer_all, as_rows(candidates), best, scores), len(best), smallest=_FEWEST_ROWS_PER_THREAD)
    return best, scores


def top_k_dense(values: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The best of each row's finite values."""
    best, scores = no_ranking(len(values), k)
    _offer_dense(np.ascontiguousarray(values, np.float32), best, scores)
    return best, scores


def no_ranking(rows: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full((rows, k), -1, np.int32), np.full((rows, k), -np.inf, np.float32)


@inlined
def offer(best: np.ndarray, scores: np.ndarray, row: int, item: int, score: float | np.float32) -> None:
    """Inserts `item` into a row that is sorted by score, if it beats the last. The earlier offer wins a tie."""
    at = best.shape[1] - 1
    if score > scores[row, at]:
        while at > 0 and scores[row, at - 1] < score:
            best[row, at] = best[row, at - 1]
            scores[row, at] = scores[row, at - 1]
            at -= 1
        best[row, at] = item
        scores[row, at] = score


@kernel
def _offer_all(candidates: Rows, best: np.ndarray, scores: np.ndarray, start: int, stop: int) -> None:
    for row in range(start, stop):
        for at in range(candidates.starts[row], candidates.starts[row + 1]):
            offer(best, scores, row, candidates.columns[at], candidates.values[at])


@kernel
def _offer_dense(values: np.ndarray, best: np.ndarray, scores: np.ndarray) -> None:
    for row in range(len(values)):
        threshold = scores[row, -1]
        for item in range(values.shape[1]):
            if values[row, item] > threshold:
                offer(best, scores, row, item, values[row, item])
                threshold = scores[row, -1]


@kernel
def rank_block(
    block: np.ndarray,
    factors: np.ndarray,
    weights: np.ndarray,
    items: np.ndarray,
    features: Rows,
    bias: np.ndarray,
    item_order: np.ndarray,
    limits: np.ndarray,
    excluded: Rows,
    best: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Scores each item for a whole block of queries at once, one query a lane, until `limits` rule out the rest."""
    last = best.shape[1] - 1
    thresholds = np.full((1, BLOCK), np.inf, np.float32)
    latest = np.empty((1, BLOCK), np.float32)
    for lane in range(len(block)):
        thresholds[0, lane] = scores[block[lane], last]

    lengths = np.zeros(BLOCK, np.float32)
    for factor in range(items.shape[1]):
        for lane in range(BLOCK):
            lengths[lane] += factors[factor, lane] ** 2
    lengths = np.sqrt(lengths)

    for place, item in enumerate(item_order):
        if place % _ITEMS_PER_CHECK == 0 and place < limits.shape[1]:
            open_queries = 0
            for lane in range(BLOCK):
                open_queries += lengths[lane] * limits[0, place] + limits[1, place] > thresholds[0, lane]
            if not open_queries:
                return
        # The block's four vectors of scores. As separate variables they stay in registers.
        a = b = c = d = broadcast(bias[item])
        for factor in range(items.shape[1]):
            value = items[item, factor]
            a = a + value * load(factors, factor, 0)
            b = b + value * load(factors, factor, LANES)
            c = c + value * load(factors, factor, 2 * LANES)
            d = d + value * load(factors, factor, 3 * LANES)
        for at in range(features.starts[item], features.starts[item + 1]):
            feature = features.columns[at]
            value = features.values[at]
            a = a + value * load(weights, feature, 0)
            b = b + value * load(weights, feature, LANES)
            c = c + value * load(weights, feature, 2 * LANES)
            d = d + value * load(weights, feature, 3 * LANES)

        survivors = lanes_above(a, load(thresholds, 0, 0))
        survivors |= lanes_above(b, load(thresholds, 0, LANES)) << LANES
        survivors |= lanes_above(c, load(thresholds, 0, 2 * LANES)) << 2 * LANES
        survivors |= lanes_above(d, load(thresholds, 0, 3 * LANES)) << 3 * LANES
        if survivors:
            store(latest, 0, 0, a)
            store(latest, 0, LANES, b)
            store(latest, 0, 2 * LANES, c)
            store(latest, 0, 3 * LANES, d)
        while survivors:
            lane = lowest_bit(survivors)
            survivors &= survivors - 1
            if find(excluded, block[lane], item) < 0:
                offer(best, scores, block[lane], item, latest[0, lane])
                thresholds[0, lane] = scores[block[lane], last]
