"""Signals that are two-step walks, such as from a curator to their members and on to those members' friends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy import sparse

from knownfor.features.signals import Signal
from knownfor.numeric.compiling import kernel
from knownfor.numeric.vectors import LANES, broadcast, greatest, load, root, store
from knownfor.numeric.walks import Walks

Start = TypeVar("Start")
Graph = TypeVar("Graph")

_SMALLEST_BEST = np.float32(1e-20)


@dataclass(frozen=True)
class Walk(Generic[Start, Graph]):
    """A signal's recipe. Its value for a candidate is the summed weight of all the paths that lead there."""

    first_step: Callable[[Start], sparse.csr_array]
    """From a block of queries to some middle things, such as members, topics or lists."""
    second_step: Callable[[Graph], sparse.csr_array]
    """From those to the candidates. It is the same for all queries."""


@dataclass(frozen=True)
class Walked:
    """Pairs of a query and a candidate item, and each walk's total for them."""

    query: np.ndarray
    item: np.ndarray
    totals: np.ndarray
    names: list[str]
    """Of the columns of `totals`."""

    def select(self, rows: np.ndarray) -> "Walked":
        return Walked(self.query[rows], self.item[rows], self.totals[rows], self.names)

    def totals_of(self, signals: Sequence[Signal[Walk]]) -> np.ndarray:
        """A column for each of these signals."""
        names = [signal.name for signal in signals]
        if names == self.names:
            return self.totals
        return self.totals.take([self.names.index(name) for name in names], axis=1)


class NamedWalks(Generic[Start, Graph]):
    """Takes all the walks of a blend at once, over one graph."""

    def __init__(self, walks: Mapping[str, Walk[Start, Graph]], graph: Graph) -> None:
        self._by_name = walks
        self._walks = Walks([walk.second_step(graph) for walk in walks.values()])

    def first_steps(self, start: Start) -> dict[str, sparse.csr_array]:
        return {name: walk.first_step(start) for name, walk in self._by_name.items()}

    def reach(
        self, first_steps: Mapping[str, sparse.csr_array], k: int, excluded: sparse.csr_array, extra: sparse.csr_array
    ) -> Walked:
        """Each walk's `k` best items for each query, and the `extra` ones, but none that is `excluded`.

        The pairs come in order of query.
        """
        names = list(self._by_name)
        reached = self._walks.reach([first_steps[name] for name in names], k, excluded, extra)
        return Walked(reached.query, reached.item, reached.totals, names)


class HasWalks(Protocol):
    @property
    def walked(self) -> Walked: ...


def write_fourth_roots(candidates: HasWalks, signals: Sequence[Signal[Walk]], out: np.ndarray) -> None:
    """Totals span many orders of magnitude, and the fourth root evens them out. `out` must be stored by rows."""
    _fourth_roots(candidates.walked.totals_of(signals), out)


def write_against_the_best(candidates: HasWalks, signals: Sequence[Signal[Walk]], out: np.ndarray) -> None:
    """Each total over its query's largest, which makes large and small queries alike. `out` must be stored by rows."""
    _against_the_best(candidates.walked.query, candidates.walked.totals_of(signals), out)


@kernel
def _fourth_roots(totals: np.ndarray, out: np.ndarray) -> None:
    walks = totals.shape[1]
    in_vectors = walks - walks % LANES
    for row in range(len(totals)):
        for walk in range(0, in_vectors, LANES):
            store(out, row, walk, root(root(load(totals, row, walk))))
        for walk in range(in_vectors, walks):
            out[row, walk] = np.sqrt(np.sqrt(totals[row, walk]))


@kernel
def _against_the_best(query: np.ndarray, totals: np.ndarray, out: np.ndarray) -> None:
    walks = totals.shape[1]
    in_vectors = walks - walks % LANES
    start = 0
    while start < len(query):
        stop = start + 1
        while stop < len(query) and query[stop] == query[start]:
            stop += 1
        for walk in range(0, in_vectors, LANES):
            bests = broadcast(_SMALLEST_BEST)
            for row in range(start, stop):
                bests = greatest(bests, load(totals, row, walk))
            for row in range(start, stop):
                store(out, row, walk, load(totals, row, walk) / bests)
        for walk in range(in_vectors, walks):
            best = _SMALLEST_BEST
            for row in range(start, stop):
                best = max(best, totals[row, walk])
            for row in range(start, stop):
                out[row, walk] = totals[row, walk] / best
        start = stop
