"""Context between things of one kind: the graphs H (curators), V (experts) and W (topics) of the paper's 3.2.

Each likeness proposes every row's ten nearest, and can weigh any pair from 0 to 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.special import rel_entr

from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.geo.grid import Grid
from knownfor.numeric.matrices import indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import as_rows, overlaps, row_products, unit_rows
from knownfor.tasks.recommend.taper.tensor import Tensor

NEIGHBOURS = 10
_MILE_BINS = np.geomspace(1, 10_000, 13)


@dataclass(frozen=True)
class Likeness:
    proposed: sparse.csr_array
    weigh: Callable[[np.ndarray, np.ndarray], np.ndarray]

    def on(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """The symmetric graph over these pairs."""
        first, second = sparse.triu(pairs + pairs.T, 1).coords
        half = sparse.csr_array((self.weigh(first, second), (first, second)), shape=pairs.shape, dtype=np.float32)
        return (half + half.T).tocsr()


def combine(likenesses: list[Likeness], product: bool) -> sparse.csr_array | None:
    """The mean of the graphs that exist, each scaled to a mean degree of 1; or their product, as the paper has it."""
    graphs = [(likeness, graph) for likeness in likenesses if (graph := likeness.on(likeness.proposed)).sum() > 0]
    if product and graphs:
        pairs: sparse.csr_array = sum(graph for _, graph in graphs)
        joint = pairs.sign()
        for likeness, _ in graphs:
            joint = joint.multiply(likeness.on(pairs)).tocsr()
        return joint if joint.sum() > 0 else None
    return sum(graph * (graph.shape[0] / graph.sum()) for _, graph in graphs) / len(graphs) if graphs else None


def _places(tensor: Tensor, mode: int) -> np.ndarray:
    accounts, own = tensor.data.accounts, tensor.accounts[mode]
    return unit_vectors(accounts.latitude[own], accounts.longitude[own])


def curator_cells(tensor: Tensor) -> sparse.csr_array:
    """Which 1-degree cell each curator is in. The unlocated are in none."""
    accounts, curators = tensor.data.accounts, tensor.accounts[0]
    located = np.flatnonzero(accounts.located[curators])
    cells = Grid(1).cells(accounts.latitude[curators[located]], accounts.longitude[curators[located]])
    distinct, cell = np.unique(cells, return_inverse=True)
    return indicator(located, cell, (len(curators), len(distinct)))


def by_place(tensor: Tensor, mode: int, reach_miles: float) -> Likeness:
    """H_G: exp(-miles^2 / 2 reach^2). V_G also multiplies by exp(-|f_i - f_j|^2), f being the unit audience by cell."""
    places = _places(tensor, mode)
    located = np.flatnonzero(~np.isnan(places[:, 0]))
    count = min(NEIGHBOURS + 1, len(located))
    nearest = KDTree(places[located]).query(places[located], np.arange(1, count + 1))[1] if count else np.empty(0, int)
    proposed = indicator(np.repeat(located, count), located[nearest.ravel()], (len(places),) * 2)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        weights = np.nan_to_num(np.exp(-np.square(miles_between(places[first], places[second]) / reach_miles) / 2))
        if mode == 0:
            return weights
        audiences = unit_rows(tensor.counts(1, 0).sign() @ curator_cells(tensor))
        lengths, rows = np.sign(np.diff(audiences.indptr)), as_rows(audiences)
        cosines = row_products(rows, rows, audiences.shape[1], first, second)
        return weights * np.exp(-np.maximum(lengths[first] + lengths[second] - 2 * cosines, 0))

    return Likeness(proposed, weigh)


def _jaccard(sets: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sizes, shared = np.diff(sets.indptr), overlaps(sets, first, second)
    return shared / np.maximum(sizes[first] + sizes[second] - shared, 1)


def by_topics(tensor: Tensor, mode: int) -> Likeness:
    """H_T, V_T: Jaccard of the topics x exp(-sum_t P_t |o_i - o_j|), with o = log(1 + listings)."""
    counts = tensor.counts(mode, 2)[:, :-1]
    amounts, popularity = counts.log1p(), counts.sum(axis=0) / max(counts.sum(), 1)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return _jaccard(counts, first, second) * np.exp(-(abs(amounts[first] - amounts[second]) @ popularity))

    return Likeness(nearest_neighbours(unit_rows(amounts), NEIGHBOURS), weigh)


def by_follows(tensor: Tensor, mode: int) -> Likeness:
    """H_S, V_S: Jaccard of the accounts that they follow."""
    followees = tensor.data.follows[tensor.accounts[mode]]
    return Likeness(nearest_neighbours(unit_rows(followees), NEIGHBOURS), lambda a, b: _jaccard(followees, a, b))


def topics_by_reach(tensor: Tensor) -> Likeness:
    """W_G: 1 - the Jensen-Shannon divergence, in bits, between two topics' distances from curators to their experts."""
    curator, member, topic = tensor.cells.T
    miles = miles_between(_places(tensor, 0)[curator], _places(tensor, 1)[member])
    known = ~np.isnan(miles) & (topic < len(tensor.topics))
    pairs, pair = np.unique(curator[known] * tensor.shape[2] + topic[known], return_inverse=True)
    means = np.bincount(pair, miles[known]) / np.bincount(pair)
    counts = np.zeros((tensor.shape[2], len(_MILE_BINS) + 1))
    np.add.at(counts, (pairs % tensor.shape[2], np.digitize(means, _MILE_BINS)), 1)
    measured, spread = counts.sum(axis=1) > 0, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        middle = (spread[first] + spread[second]) / 2
        divergence = (rel_entr(spread[first], middle) + rel_entr(spread[second], middle)).sum(axis=-1) / np.log(4)
        return np.clip(1 - divergence, 0, 1) * (measured[first] & measured[second])

    every = np.arange(len(counts))
    nearest = [np.argsort(-weigh(np.full(len(every), row), every), kind="stable")[: NEIGHBOURS + 1] for row in every]
    return Likeness(indicator(np.repeat(every, len(nearest[0])), np.concatenate(nearest), (len(every),) * 2), weigh)
