"""Which accounts live near a query, and how near each candidate is."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from knownfor.geo.distance import EARTH_RADIUS_MILES, chord_to_miles
from knownfor.numeric.compiling import kernel
from knownfor.numeric.sparse_rows import Rows
from knownfor.numeric.vectors import prefetch
from knownfor.tasks.recommend.blend.queries import Queries

_MEMBERS_MEASURED = 200


def nearest_accounts(
    places: tuple[KDTree, np.ndarray], queries: Queries, count: int, within_miles: float = np.inf
) -> sparse.csr_array:
    """Each located query's nearest accounts, weighing less with distance, without its own."""
    (tree, accounts), rows = places, np.flatnonzero(~np.isnan(queries.places[:, 0]))
    count = min(count, len(accounts))
    if not count or not len(rows):
        return sparse.csr_array(queries.members.shape, dtype=np.float32)
    chords, found = tree.query(queries.places[rows], np.arange(1, count + 1))
    miles = chord_to_miles(chords.ravel())
    weights = ((miles <= within_miles) / np.sqrt(1 + miles / 10)).astype(np.float32)
    nearest = sparse.csr_array(
        (weights, (np.repeat(rows, count), accounts[found.ravel()])), shape=queries.members.shape
    )
    return nearest - nearest.multiply(queries.identity)


@kernel
def nearness(
    query: np.ndarray, account: np.ndarray, homes: np.ndarray, members: Rows, places: np.ndarray, centres: np.ndarray
) -> np.ndarray:
    """Four rows, each 0 where unknown: from 1 at the spot to 0 at the far side of the world, on a log scale."""
    near, squared_miles = np.zeros((4, len(query)), np.float32), EARTH_RADIUS_MILES**2
    listed, count = np.empty((3, _MEMBERS_MEASURED)), 0
    for pair in range(len(query)):
        row, there = query[pair], account[pair]
        for table in (places, centres):
            prefetch(table, account[min(pair + 8, len(query) - 1)], 1)
        if pair == 0 or row != query[pair - 1]:
            count = min(members.starts[row + 1] - members.starts[row], _MEMBERS_MEASURED)
            for at in range(count):
                listed[:, at] = places[members.columns[members.starts[row] + at]]
        own = audience = 0.0
        for axis in range(3):
            own += (homes[row, axis] - places[there, axis]) ** 2
            audience += (homes[row, axis] - centres[there, axis]) ** 2
        least, close = np.inf, 0.0
        if not np.isnan(places[there, 0]):
            x, y, z = places[there, 0], places[there, 1], places[there, 2]
            for at in range(count):
                square = (listed[0, at] - x) ** 2 + (listed[1, at] - y) ** 2 + (listed[2, at] - z) ** 2
                least, close = min(least, square), close + 1 / (1 + square * squared_miles)
            near[3, pair] = np.sqrt(close / max(count, 1))
        for which, square in enumerate((own, audience, least)):
            if square < np.inf:
                near[which, pair] = 1 - np.log(np.float32(1 + 25 * square * squared_miles)) / np.log(
                    1 + 100 * squared_miles
                )
    return near
