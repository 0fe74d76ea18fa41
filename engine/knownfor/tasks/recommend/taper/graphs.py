"""Context between things of one kind: the graphs H (curators), V (experts) and W (topics) of the paper's 3.2.

Each similarity proposes every row's ten nearest neighbours, and can weigh any pair from 0 to 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.special import rel_entr

from knownfor.geo.distance import miles_between
from knownfor.geo.grid import Grid
from knownfor.numeric.matrices import indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import as_rows, overlaps, row_products, unit_rows
from knownfor.tasks.recommend.taper.tensor import CURATORS, EXPERTS, TOPICS, Tensor

NEIGHBOURS = 10
_MILE_BINS = np.geomspace(1, 10_000, 13)


@dataclass(frozen=True)
class Similarity:
    proposed: sparse.csr_array
    """The pairs that are worth weighing."""
    weigh: Callable[[np.ndarray, np.ndarray], np.ndarray]

    def on(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """The symmetric graph over these pairs."""
        first, second = sparse.triu(pairs + pairs.T, 1).coords
        half = sparse.csr_array((self.weigh(first, second), (first, second)), shape=pairs.shape, dtype=np.float32)
        return (half + half.T).tocsr()


def combine(similarities: list[Similarity], product: bool) -> sparse.csr_array | None:
    """The mean of the graphs that exist, each scaled to a mean degree of 1; or their product, as the paper has it."""
    usable = []
    graphs = []
    for similarity in similarities:
        graph = similarity.on(similarity.proposed)
        if graph.sum() > 0:
            usable.append(similarity)
            graphs.append(graph)
    if not graphs:
        return None
    if not product:
        return sum(graph * (graph.shape[0] / graph.sum()) for graph in graphs) / len(graphs)

    pairs: sparse.csr_array = sum(graphs)
    joint = pairs.sign()
    for similarity in usable:
        joint = joint.multiply(similarity.on(pairs)).tocsr()
    return joint if joint.sum() > 0 else None


def _places(tensor: Tensor, mode: int) -> np.ndarray:
    return tensor.data.accounts.points[tensor.accounts[mode]]


def curator_cells(tensor: Tensor) -> sparse.csr_array:
    """Which 1-degree cell each curator is in. The unlocated are in none."""
    accounts = tensor.data.accounts
    curators = tensor.accounts[CURATORS]
    located = np.flatnonzero(accounts.located[curators])
    cells = Grid(1).cells(accounts.latitude[curators[located]], accounts.longitude[curators[located]])
    distinct, cell = np.unique(cells, return_inverse=True)
    return indicator(located, cell, (len(curators), len(distinct)))


def by_place(tensor: Tensor, mode: int, reach_miles: float) -> Similarity:
    """H_G: exp(-miles^2 / 2 reach^2). V_G also multiplies by exp(-|f_i - f_j|^2), f being the unit audience by cell."""
    places = _places(tensor, mode)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        miles = miles_between(places[first], places[second])
        nearness = np.nan_to_num(np.exp(-np.square(miles / reach_miles) / 2))
        if mode == CURATORS:
            return nearness
        return nearness * np.exp(-_squared_audience_distance(tensor, first, second))

    return Similarity(_nearest_places(places), weigh)


def _nearest_places(places: np.ndarray) -> sparse.csr_array:
    """Marks each located row's nearest, itself among them."""
    located = np.flatnonzero(~np.isnan(places[:, 0]))
    count = min(NEIGHBOURS + 1, len(located))
    nearest = np.empty(0, int)
    if count:
        _, nearest = KDTree(places[located]).query(places[located], np.arange(1, count + 1))
    return indicator(np.repeat(located, count), located[nearest.ravel()], (len(places), len(places)))


def _squared_audience_distance(tensor: Tensor, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    audiences = unit_rows(tensor.counts(EXPERTS, CURATORS).sign() @ curator_cells(tensor))
    lengths = np.sign(np.diff(audiences.indptr))  # 0 for an expert without located curators.
    rows = as_rows(audiences)
    cosines = row_products(rows, rows, audiences.shape[1], first, second)
    return np.maximum(lengths[first] + lengths[second] - 2 * cosines, 0)


def _jaccard(sets: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sizes = np.diff(sets.indptr)
    shared = overlaps(sets, first, second)
    return shared / np.maximum(sizes[first] + sizes[second] - shared, 1)


def by_topics(tensor: Tensor, mode: int) -> Similarity:
    """H_T, V_T: Jaccard of the topics x exp(-sum_t P_t |o_i - o_j|), with o = log(1 + listings)."""
    counts = tensor.counts(mode, TOPICS)[:, :-1]
    amounts = counts.log1p()
    popularity = counts.sum(axis=0) / max(counts.sum(), 1)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        difference = abs(amounts[first] - amounts[second]) @ popularity
        return _jaccard(counts, first, second) * np.exp(-difference)

    return Similarity(nearest_neighbours(unit_rows(amounts), NEIGHBOURS), weigh)


def by_follows(tensor: Tensor, mode: int) -> Similarity:
    """H_S, V_S: Jaccard of the accounts that they follow."""
    followees = tensor.data.follows[tensor.accounts[mode]]
    return Similarity(nearest_neighbours(unit_rows(followees), NEIGHBOURS), partial(_jaccard, followees))


def topics_by_reach(tensor: Tensor) -> Similarity:
    """W_G: 1 - the Jensen-Shannon divergence, in bits, between two topics' distances from curators to their experts."""
    histograms = _distance_histograms(tensor)
    is_measured = histograms.sum(axis=1) > 0
    distributions = histograms / np.maximum(histograms.sum(axis=1, keepdims=True), 1)

    def weigh(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        middle = (distributions[first] + distributions[second]) / 2
        terms = rel_entr(distributions[first], middle) + rel_entr(distributions[second], middle)
        divergence = terms.sum(axis=-1) / np.log(4)  # Halved, and in bits.
        return np.where(is_measured[first] & is_measured[second], np.clip(1 - divergence, 0, 1), 0)

    size = tensor.shape[TOPICS]
    topics = np.arange(size)
    nearest = []
    for topic in topics:
        weights = weigh(np.full(size, topic), topics)
        nearest.append(np.argsort(-weights, kind="stable")[: NEIGHBOURS + 1])
    proposed = indicator(np.repeat(topics, len(nearest[0])), np.concatenate(nearest), (size, size))
    return Similarity(proposed, weigh)


def _distance_histograms(tensor: Tensor) -> np.ndarray:
    """For each topic, its curators counted by their mean distance to the experts whom they list on it."""
    size = tensor.shape[TOPICS]
    curator, member, topic = tensor.cells.T
    miles = miles_between(_places(tensor, CURATORS)[curator], _places(tensor, EXPERTS)[member])
    known = ~np.isnan(miles) & (topic < len(tensor.topics))
    pairs, pair = np.unique(curator[known] * size + topic[known], return_inverse=True)
    mean_miles = np.bincount(pair, miles[known]) / np.bincount(pair)
    histograms = np.zeros((size, len(_MILE_BINS) + 1))
    np.add.at(histograms, (pairs % size, np.digitize(mean_miles, _MILE_BINS)), 1)
    return histograms
