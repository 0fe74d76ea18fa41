"""Several sparse products at once, keeping only each one's best entries.

A walk is a pair of matrices: from queries to some middle things (members, topics, neighbours), and from those to
items. Each item's totals under up to sixteen walks share one cache line.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.ranking import offer
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import LANES, broadcast, lanes_above, load, lowest_bit, padded_zeros, store

_TOUCHED, _CHOSEN, _BARRED = 1, 2, 3
_ROWS_AT_ONCE = 100_000
_kept = threading.local()


@dataclass(frozen=True)
class Reached:
    """Pairs of a query and an item, in order of query, with every walk's total for each."""

    query: np.ndarray
    item: np.ndarray
    totals: np.ndarray


class Walks:
    def __init__(self, second_steps: Sequence[sparse.csr_array]) -> None:
        self._steps, self._items = as_rows(sparse.vstack(second_steps, format="csr")), second_steps[0].shape[1]
        self._walk = np.repeat(np.arange(len(second_steps), dtype=np.uint8), [step.shape[0] for step in second_steps])

    def reach(
        self,
        first_steps: Sequence[sparse.csr_array],
        k: int,
        barred: sparse.csr_array,
        extra: sparse.csr_array | None = None,
    ) -> Reached:
        """Each walk's `k` best items for each query, and the `extra` ones, but none that is `barred`."""
        first = as_rows(sparse.hstack(first_steps, format="csr"))
        fixed = (as_rows(barred), as_rows(sparse.csr_array(barred.shape) if extra is None else extra))

        def part(start: int, stop: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            totals = _blank_totals(max(self._items, 1))
            return _reach(first, self._steps, self._walk, len(first_steps), k, *fixed, totals, start, stop)

        parts = in_slices(part, barred.shape[0], smallest=128)
        return Reached(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def best(self, first_step: sparse.csr_array, k: int, barred: sparse.csr_array) -> sparse.csr_array:
        """For a single walk: the `k` largest positive entries in each row of the product, outside `barred`."""
        blocks = []
        for start in range(0, max(barred.shape[0], 1), _ROWS_AT_ONCE):
            own = slice(start, start + _ROWS_AT_ONCE)
            reached, shape = self.reach([first_step[own]], k, barred[own]), barred[own].shape
            blocks.append(sparse.csr_array((reached.totals[:, 0], (reached.query, reached.item)), shape=shape))
        return sparse.vstack(blocks, format="csr")


def _blank_totals(items: int) -> np.ndarray:
    """A walk leaves its totals at zero, so each thread keeps one table instead of having a large one cleared anew."""
    if len(getattr(_kept, "totals", ())) < items:
        _kept.totals = padded_zeros(items, LANES)
    return _kept.totals[:items]


@kernel
def _reach(
    first: Rows,
    steps: Rows,
    walk: np.ndarray,
    walks: int,
    k: int,
    barred: Rows,
    extra: Rows,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    room = (stop - start) * min(walks * k, len(totals)) + extra.starts[stop] - extra.starts[start]
    queries, items, found = np.empty(room, np.int32), np.empty(room, np.int32), np.empty((room, walks), np.float32)
    state, touched = np.zeros(len(totals), np.uint8), np.empty(len(totals) + 1, np.uint32)
    best, scores, bars = (
        np.empty((walks, k), np.int32),
        np.empty((walks, k), np.float32),
        np.empty((1, LANES), np.float32),
    )
    size = 0
    for query in range(start, stop):
        count = 0
        for at in range(first.starts[query], first.starts[query + 1]):
            middle, weight = first.columns[at], first.values[at]
            lane = walk[middle]
            for step in range(np.uint64(steps.starts[middle]), np.uint64(steps.starts[middle + 1])):
                item = np.uint32(steps.columns[step])
                totals[item, lane] += weight * steps.values[step]
                touched[np.uint64(count)] = item
                count += state[item] == 0
                state[item] = _TOUCHED
        own_barred = barred.columns[barred.starts[query] : barred.starts[query + 1]]
        for item in own_barred:
            state[item] = _BARRED

        best[:], scores[:], bars[:] = -1, 0, 0
        for item in touched[: count if k else 0]:
            lanes = lanes_above(load(totals, item, 0), load(bars, 0, 0)) if state[item] != _BARRED else 0
            while lanes:
                lane = lowest_bit(lanes)
                lanes &= lanes - 1
                offer(best, scores, lane, item, totals[item, lane])
                bars[0, lane] = scores[lane, k - 1]

        first_found = size
        for chosen in (best.ravel(), extra.columns[extra.starts[query] : extra.starts[query + 1]]):
            for pick in chosen:
                if pick >= 0 and state[pick] < _CHOSEN:
                    state[pick], queries[size], items[size] = _CHOSEN, query, pick
                    for lane in range(walks):
                        found[size, lane] = totals[pick, lane]
                    size += 1
        for item in touched[:count]:
            store(totals, item, 0, broadcast(0))
            state[item] = 0
        for cleared in (own_barred, items[first_found:size]):
            for marked in cleared:
                state[marked] = 0
    return queries[:size], items[:size], found[:size]
