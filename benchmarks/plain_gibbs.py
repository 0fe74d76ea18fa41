"""bHUF's sweep as anyone would write it in numba: the baseline, since no library offers the model."""

import numpy as np
from numba import njit
from scipy import sparse

from knownfor.tasks.geo_topic.gibbs import Entries

EPSILON = ETA = 0.1
# Inside a kernel only the legacy generator can be called without an argument for its state.
gamma = np.random.gamma
random = np.random.random


class PlainSampler:
    def __init__(
        self, entries: Entries, tags: int, cells: int, size: int, upper: int, features: sparse.csr_array
    ) -> None:
        members = len(entries.starts) - 1
        self.entries = entries
        self.features = features
        self.weights = np.ones((members, size))
        self.shapes = np.full((members, size), EPSILON)
        self.by_tag = _shares(np.zeros((tags, size)), 1.0)
        self.by_cell = _shares(np.zeros((cells, size)), 1.0)
        self.rate = np.ones(members)
        self.upper_rate = np.ones(members)
        self.upper = np.ones((members, upper))
        self.links = np.full((upper, size), 1 / size)
        self.effects = np.full((features.shape[1], size), 0.01)

    def sweep(self) -> None:
        counts, by_tag, by_cell = _assign(*self.entries, self.weights, self.by_tag, self.by_cell)
        self.by_tag = _shares(by_tag, ETA)
        self.by_cell = _shares(by_cell, ETA)
        if len(self.links):
            features = self.features
            exposure = np.log1p(1 / self.rate)
            upper, links, effects = _draw_tables(
                counts, self.shapes, self.upper, self.links.T.copy(), self.effects, features.indptr, features.indices
            )
            self.links = _shares(links, ETA).T
            self.upper = _gammas(upper + EPSILON, self.upper_rate + exposure)
            self.effects = _gammas(effects + EPSILON, EPSILON + features.T @ exposure)
            self.shapes = self.upper @ self.links + features @ self.effects
            self.upper_rate = gamma((len(self.links) + 1) * EPSILON, 1 / (EPSILON + self.upper.sum(axis=1)))
        self.weights = _gammas(self.shapes + counts, self.rate + 1)
        self.rate = gamma(EPSILON + self.shapes.sum(axis=1), 1 / (EPSILON + self.weights.sum(axis=1)))


@njit(fastmath=True)
def _gammas(shape: np.ndarray, rate: np.ndarray) -> np.ndarray:
    out = np.empty_like(shape)
    for row in range(shape.shape[0]):
        for column in range(shape.shape[1]):
            out[row, column] = max(gamma(shape[row, column], 1 / rate[row]), 1e-100)
    return out


def _shares(counts: np.ndarray, prior: float) -> np.ndarray:
    draws = _gammas(counts + prior, np.ones(len(counts)))
    return draws / draws.sum(axis=0)


@njit(fastmath=True)
def _assign(
    starts: np.ndarray,
    tag: np.ndarray,
    cell: np.ndarray,
    times: np.ndarray,
    weights: np.ndarray,
    by_tag: np.ndarray,
    by_cell: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    members = np.zeros_like(weights)
    tags = np.zeros_like(by_tag)
    cells = np.zeros_like(by_cell)
    running = np.empty(weights.shape[1])
    for member in range(len(weights)):
        for at in range(starts[member], starts[member + 1]):
            total = 0.0
            own_tag = tag[at]
            own_cell = cell[at]
            for component in range(len(running)):
                total += weights[member, component] * by_tag[own_tag, component] * by_cell[own_cell, component]
                running[component] = total
            for _ in range(times[at]):
                chosen = np.searchsorted(running, random() * total)
                members[member, chosen] += 1
                tags[own_tag, chosen] += 1
                cells[own_cell, chosen] += 1
    return members, tags, cells


@njit(fastmath=True)
def _draw_tables(
    counts: np.ndarray,
    shapes: np.ndarray,
    upper: np.ndarray,
    links: np.ndarray,
    effects: np.ndarray,
    starts: np.ndarray,
    features: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    upper_tables = np.zeros_like(upper)
    link_tables = np.zeros_like(links)
    effect_tables = np.zeros_like(effects)
    size = upper.shape[1]
    for member in range(len(counts)):
        own = features[starts[member] : starts[member + 1]]
        running = np.empty(size + len(own))
        for component in np.flatnonzero(counts[member]):
            shape = shapes[member, component]
            tables = 1
            total = 0.0
            for earlier in range(1, int(counts[member, component])):
                tables += random() < shape / (shape + earlier)
            for cause in range(size):
                total += upper[member, cause] * links[component, cause]
                running[cause] = total
            for at in range(len(own)):
                total += effects[own[at], component]
                running[size + at] = total
            for _ in range(tables):
                chosen = np.searchsorted(running, random() * total)
                if chosen < size:
                    upper_tables[member, chosen] += 1
                    link_tables[component, chosen] += 1
                else:
                    effect_tables[own[chosen - size], component] += 1
    return upper_tables, link_tables, effect_tables
