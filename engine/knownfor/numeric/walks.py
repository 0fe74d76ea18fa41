"""Several sparse products at once, keeping only each one's best entries.

A walk is a pair of matrices: from queries to some middle things (members, topics, neighbours), and from those to
items. An item gets the next free slot when a query first reaches it, and its totals under up to sixteen walks share
that slot's cache line. So the totals are scanned and cleared in one sweep, however many items there are.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.ranking import offer
from knownfor.numeric.sparse_rows import Rows, as_rows, fetch_ahead
from knownfor.numeric.vectors import LANES, lanes_above, load, lowest_bit, padded_zeros, prefetch_entry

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
        distinct = list({id(step): step for step in second_steps}.values())  # Walks may share their second step.
        first_rows = dict(
            zip(map(id, distinct), accumulate((step.shape[0] for step in distinct), initial=0), strict=False)
        )
        self._steps, self._items = as_rows(sparse.vstack(distinct, format="csr"), ordered=False), distinct[0].shape[1]
        self._ends = np.cumsum([step.shape[0] for step in second_steps])
        self._shifts = np.array([first_rows[id(step)] + step.shape[0] for step in second_steps]) - self._ends

    def reach(
        self,
        first_steps: Sequence[sparse.csr_array],
        k: int,
        barred: sparse.csr_array,
        extra: sparse.csr_array | None = None,
    ) -> Reached:
        """Each walk's `k` best items for each query, and the `extra` ones, but none that is `barred`."""
        first = as_rows(sparse.hstack(first_steps, format="csr"), ordered=False)
        walk = np.searchsorted(self._ends, first.columns, side="right").astype(np.uint8)
        first = first._replace(columns=(first.columns + self._shifts[walk]).astype(np.int32))
        fixed = (as_rows(barred), as_rows(sparse.csr_array(barred.shape) if extra is None else extra))

        def part(start: int, stop: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            totals = _blank_totals(self._items + 1, 1 if len(first_steps) == 1 else LANES)
            return _reach(first, self._steps, walk, len(first_steps), k, *fixed, totals, start, stop)

        parts = in_slices(part, barred.shape[0], smallest=128)
        return Reached(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def best(self, first_step: sparse.csr_array, k: int, barred: sparse.csr_array) -> sparse.csr_array:
        """For a single walk: the `k` largest positive entries in each row of the product, outside `barred`."""
        blocks = []
        for start in range(0, max(barred.shape[0], 1), _ROWS_AT_ONCE):
            own = slice(start, start + _ROWS_AT_ONCE)
            reached, shape = self.reach([first_step[own]], k, barred[own]), barred[own].shape
            starts = np.searchsorted(reached.query, np.arange(shape[0] + 1, dtype=np.int32)).astype(np.int32)
            blocks.append(sparse.csr_array((reached.totals[:, 0], reached.item, starts), shape=shape))
        return sparse.vstack(blocks, format="csr")


def _blank_totals(items: int, width: int) -> np.ndarray:
    """A walk leaves its totals at zero, so each thread keeps one table instead of having a large one cleared anew."""
    # With room for a whole vector at the last item.
    if len(getattr(_kept, "totals", ())) < items * width + LANES:
        _kept.totals = padded_zeros(1, items * width + LANES)[0]
    return _kept.totals[: items * width].reshape(items, width)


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
    """Slot 0 stands for every item that was not reached, and its totals stay 0."""
    room = (stop - start) * min(walks * k, len(totals)) + extra.starts[stop] - extra.starts[start]
    queries, items, found = np.empty(room, np.int32), np.empty(room, np.int32), np.empty((room, walks), np.float32)
    slot_of, item_in = np.zeros(len(totals), np.uint32), np.empty(len(totals) + 1, np.uint32)
    taken = np.zeros(len(totals), np.bool_)
    best, scores = np.empty((walks, k), np.int32), np.empty((walks, k), np.float32)
    bars, size = np.full((1, LANES), np.inf, np.float32), 0
    for query in range(start, stop):
        used = _walk(first, query, steps, walk, slot_of, item_in, totals)
        own_barred = barred.columns[barred.starts[query] : barred.starts[query + 1]]
        for item in own_barred:
            taken[item] = True

        best[:], scores[:], bars[0, :walks] = -1, 0, 0
        for slot in range(np.uint64(1), np.uint64(used if k else 1)):
            lanes = lanes_above(load(totals, slot, 0), load(bars, 0, 0))
            if lanes and not taken[item_in[slot]]:
                while lanes:
                    lane = lowest_bit(lanes)
                    lanes &= lanes - 1
                    offer(best, scores, lane, item_in[slot], totals[slot, lane])
                    bars[0, lane] = scores[lane, k - 1]

        first_found = size
        for chosen in (best.ravel(), extra.columns[extra.starts[query] : extra.starts[query + 1]]):
            for pick in chosen:
                if pick >= 0 and not taken[pick]:
                    taken[pick], queries[size], items[size] = True, query, pick
                    for lane in range(walks):
                        found[size, lane] = totals[slot_of[pick], lane]
                    size += 1
        totals[:used].reshape(-1)[:] = 0
        for slot in range(np.uint64(1), np.uint64(used)):
            slot_of[item_in[slot]] = 0
        for cleared in (own_barred, items[first_found:size]):
            for marked in cleared:
                taken[marked] = False
    return queries[:size], items[:size], found[:size]


@inlined
def _walk(
    first: Rows, query: int, steps: Rows, walk: np.ndarray, slot_of: np.ndarray, item_in: np.ndarray, totals: np.ndarray
) -> np.int64:
    """Adds up one query's totals, and says how many slots are in use."""
    used, ahead, last_step = np.uint64(1), np.uint64(24), np.uint64(len(steps.columns) - 1)
    for at in range(first.starts[query], first.starts[query + 1]):
        fetch_ahead(steps, first.columns, at)
        middle, weight, lane = first.columns[at], first.values[at], walk[at]
        for step in range(np.uint64(steps.starts[middle]), np.uint64(steps.starts[middle + 1])):
            item = np.uint32(steps.columns[step])
            prefetch_entry(slot_of, np.uint32(steps.columns[min(step + ahead, last_step)]))
            # Without a branch, which could not be predicted.
            is_new = np.uint64(slot_of[item] == 0)
            slot = slot_of[item] + is_new * used
            slot_of[item], item_in[used] = slot, item
            used += is_new
            totals[slot, lane] += weight * steps.values[step]
    return np.int64(used)
