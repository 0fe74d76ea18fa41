"""Several sparse matrix products at once, keeping only each one's best entries.

A walk is a pair of matrices. Its first step leads from queries to some middle things (members, topics, neighbours),
and its second from those to items. The product is Gustavson's row-by-row algorithm with a compact accumulator: an item
gets the next free slot when a query first reaches it, and the slot holds its total under every walk. So the totals are
scanned and cleared in one sweep, however many items there are. Slots are padded to whole vectors, so there may be any
number of walks.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.ranking import offer
from knownfor.numeric.sparse_rows import Rows, as_rows, fetch_ahead
from knownfor.numeric.vectors import LANES, lanes_above, load, lowest_bit, padded_width, padded_zeros, prefetch_entry

_ROWS_AT_ONCE = 100_000
_FEWEST_QUERIES_PER_THREAD = 128
_PREFETCH_DISTANCE = 24
_per_thread = threading.local()


@dataclass(frozen=True)
class Reached:
    """Pairs of a query and an item, in order of query. `totals` has a row for each pair and a column for each walk."""

    query: np.ndarray
    item: np.ndarray
    totals: np.ndarray


class Walks:
    """Holds the second steps, which serve any queries. A matrix that several walks share is stored once."""

    def __init__(self, second_steps: Sequence[sparse.csr_array]) -> None:
        distinct = {id(step): step for step in second_steps}
        first_row = {}
        rows = 0
        for key, step in distinct.items():
            first_row[key] = rows
            rows += step.shape[0]
        self._steps = as_rows(sparse.vstack(list(distinct.values()), format="csr"), ordered=False)
        self._items = second_steps[0].shape[1]

        # The first steps will be laid side by side. A walk's shift leads from its columns there to its rows here.
        sizes = np.array([step.shape[0] for step in second_steps])
        self._column_ends = np.cumsum(sizes)
        self._shifts = np.array([first_row[id(step)] for step in second_steps]) - (self._column_ends - sizes)

    def reach(
        self,
        first_steps: Sequence[sparse.csr_array],
        k: int,
        excluded: sparse.csr_array,
        extra: sparse.csr_array | None = None,
    ) -> Reached:
        """Each walk's `k` best items for each query, and the `extra` ones, but none that is `excluded`."""
        walks = len(first_steps)
        first = as_rows(sparse.hstack(first_steps, format="csr"), ordered=False)
        walk = np.searchsorted(self._column_ends, first.columns, side="right").astype(np.uint16)
        first = first._replace(columns=(first.columns + self._shifts[walk]).astype(np.int32))
        excluded_rows = as_rows(excluded)
        extra_rows = as_rows(sparse.csr_array(excluded.shape) if extra is None else extra)
        # Padding a single walk would only waste the processor's cache.
        width = 1 if walks == 1 else padded_width(walks)

        def reach_slice(start: int, stop: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            totals = _zero_totals(self._items + 1, width)
            return _reach(first, self._steps, walk, walks, k, excluded_rows, extra_rows, totals, start, stop)

        slices = in_slices(reach_slice, excluded.shape[0], smallest=_FEWEST_QUERIES_PER_THREAD)
        queries, items, totals = zip(*slices, strict=True)
        return Reached(np.concatenate(queries), np.concatenate(items), np.concatenate(totals))

    def best(self, first_step: sparse.csr_array, k: int, excluded: sparse.csr_array) -> sparse.csr_array:
        """For a single walk: the `k` largest positive entries in each row of the product, outside `excluded`."""
        blocks = []
        for start in range(0, max(excluded.shape[0], 1), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            block_excluded = excluded[rows]
            reached = self.reach([first_step[rows]], k, block_excluded)
            row_numbers = np.arange(block_excluded.shape[0] + 1, dtype=np.int32)
            starts = np.searchsorted(reached.query, row_numbers).astype(np.int32)
            blocks.append(sparse.csr_array((reached.totals[:, 0], reached.item, starts), shape=block_excluded.shape))
        return sparse.vstack(blocks, format="csr")


def _zero_totals(slots: int, width: int) -> np.ndarray:
    """A walk leaves its totals at zero, so each thread keeps one table instead of having a large one cleared anew."""
    size = slots * width + LANES  # There must be room to load a whole vector at the last slot.
    if len(getattr(_per_thread, "totals", ())) < size:
        _per_thread.totals = padded_zeros(1, size)[0]
    return _per_thread.totals[: slots * width].reshape(slots, width)


@kernel
def _reach(
    first: Rows,
    steps: Rows,
    walk: np.ndarray,
    walks: int,
    k: int,
    excluded: Rows,
    extra: Rows,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Slot 0 stands for every item that was not reached, and its totals stay 0."""
    slots = len(totals)
    capacity = (stop - start) * min(walks * k, slots) + extra.starts[stop] - extra.starts[start]
    queries = np.empty(capacity, np.int32)
    items = np.empty(capacity, np.int32)
    found = np.empty((capacity, walks), np.float32)
    size = 0

    slot_of = np.zeros(slots, np.uint32)
    item_in = np.empty(slots + 1, np.uint32)
    taken = np.zeros(slots, np.bool_)
    best = np.empty((walks, k), np.int32)
    scores = np.empty((walks, k), np.float32)
    # No total passes the threshold of a lane that is only padding.
    thresholds = np.full((1, walks + LANES), np.inf, np.float32)

    for query in range(start, stop):
        used = _add_up(first, query, steps, walk, slot_of, item_in, totals)
        excluded_items = excluded.columns[excluded.starts[query] : excluded.starts[query + 1]]
        extra_items = extra.columns[extra.starts[query] : extra.starts[query + 1]]
        for item in excluded_items:
            taken[item] = True

        best[:] = -1
        scores[:] = 0
        thresholds[0, :walks] = 0
        if k:
            _select_best(totals, used, item_in, taken, thresholds, best, scores)

        first_found = size
        for chosen in (best.ravel(), extra_items):
            for pick in chosen:
                if pick >= 0 and not taken[pick]:
                    taken[pick] = True
                    queries[size] = query
                    items[size] = pick
                    for column in range(walks):
                        found[size, column] = totals[slot_of[pick], column]
                    size += 1

        # Leave every table as it was, for the next query.
        totals[:used].reshape(-1)[:] = 0
        for slot in range(np.uint64(1), np.uint64(used)):
            slot_of[item_in[slot]] = 0
        for marked_items in (excluded_items, items[first_found:size]):
            for marked in marked_items:
                taken[marked] = False
    return queries[:size], items[:size], found[:size]


@inlined
def _add_up(
    first: Rows, query: int, steps: Rows, walk: np.ndarray, slot_of: np.ndarray, item_in: np.ndarray, totals: np.ndarray
) -> np.int64:
    """Adds up one query's totals, and returns how many slots are in use."""
    used = np.uint64(1)
    ahead = np.uint64(_PREFETCH_DISTANCE)
    last_step = np.uint64(len(steps.columns) - 1)
    for at in range(first.starts[query], first.starts[query + 1]):
        fetch_ahead(steps, first.columns, at)
        middle = first.columns[at]
        weight = first.values[at]
        column = walk[at]
        for step in range(np.uint64(steps.starts[middle]), np.uint64(steps.starts[middle + 1])):
            item = np.uint32(steps.columns[step])
            prefetch_entry(slot_of, np.uint32(steps.columns[min(step + ahead, last_step)]))
            # Arithmetic stands in for a branch, which the processor could not predict.
            is_new = np.uint64(slot_of[item] == 0)
            slot = slot_of[item] + is_new * used
            slot_of[item] = slot
            item_in[used] = item
            used += is_new
            totals[slot, column] += weight * steps.values[step]
    return np.int64(used)


@inlined
def _select_best(
    totals: np.ndarray,
    used: np.int64,
    item_in: np.ndarray,
    taken: np.ndarray,
    thresholds: np.ndarray,
    best: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fills each walk's row of `best`, comparing a vector of walks at a time with the lowest scores that they keep."""
    walks, k = best.shape
    for first_walk in range(0, walks, LANES):
        for slot in range(np.uint64(1), np.uint64(used)):
            lanes = lanes_above(load(totals, slot, first_walk), load(thresholds, 0, first_walk))
            if lanes and not taken[item_in[slot]]:
                while lanes:
                    walk = first_walk + lowest_bit(lanes)
                    lanes &= lanes - 1
                    offer(best, scores, walk, item_in[slot], totals[slot, walk])
                    thresholds[0, walk] = scores[walk, k - 1]
