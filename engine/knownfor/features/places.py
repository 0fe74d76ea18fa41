"""Which accounts live near a place, and how near a candidate is. A place is a unit vector, or NaN if it is unknown."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from knownfor.geo.distance import EARTH_RADIUS_MILES, chord_to_miles, miles_between, unit_vectors
from knownfor.numeric.compiling import kernel
from knownfor.numeric.sparse_rows import Rows, as_rows, scale_columns
from knownfor.numeric.vectors import prefetch

_TOWN_DEGREES = 0.25
_NEIGHBOURHOOD_MILES = 10
"""A nearby account's weight starts to fall at about this distance."""
_SAME_SPOT = 25
"""Nearness falls with log(1 + this x miles squared), so that places under a fifth of a mile apart are the same."""
_MEMBERS_MEASURED = 200
_PREFETCH_DISTANCE = 8
_MEMBERS_AROUND = 3
"""Its place among the fields of `Nearness`."""


def town_places(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """Places rounded to about the size of a town.

    A home that was estimated from someone's activity would otherwise give away their hidden listings, and a ranker
    would learn to trust a precision that new listings do not have.
    """

    def cell_centre(degrees: np.ndarray) -> np.ndarray:
        return (np.floor(degrees / _TOWN_DEGREES) + 0.5) * _TOWN_DEGREES

    return unit_vectors(cell_centre(latitude), cell_centre(longitude))


def mean_places(groups: sparse.csr_array, places: np.ndarray) -> np.ndarray:
    """The centre of the located accounts in each row of `groups`."""
    sums = groups @ np.nan_to_num(places)
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return sums / np.where(lengths > 0, lengths, np.nan)


def distance_decay(here: np.ndarray, there: np.ndarray, scale_miles: float) -> np.ndarray:
    """exp(-miles / scale) for each pair of places, and 0 where one is unknown."""
    return np.nan_to_num(np.exp(-miles_between(here, there) / scale_miles))


class PlaceIndex:
    """A k-d tree of the located ones among some accounts."""

    def __init__(self, places: np.ndarray, among: np.ndarray) -> None:
        self._all_accounts = len(places)
        self._accounts = among[~np.isnan(places[among, 0])]
        self._tree = KDTree(places[self._accounts])

    def nearest(
        self, places: np.ndarray, count: int, excluded: sparse.csr_array, within_miles: float = np.inf
    ) -> sparse.csr_array:
        """Places by all accounts: each one's `count` nearest, weighing less with distance, less the `excluded`."""
        shape = (len(places), self._all_accounts)
        known = np.flatnonzero(~np.isnan(places[:, 0]))
        count = min(count, len(self._accounts))
        if not count or not len(known):
            return sparse.csr_array(shape, dtype=np.float32)
        chords, found = self._tree.query(places[known], np.arange(1, count + 1))
        miles = chord_to_miles(chords.ravel())
        weights = np.where(miles <= within_miles, 1 / np.sqrt(1 + miles / _NEIGHBOURHOOD_MILES), 0)
        cells = (np.repeat(known, count), self._accounts[found.ravel()])
        nearest = sparse.csr_array((weights.astype(np.float32), cells), shape=shape)
        return nearest - nearest.multiply(excluded)


class Nearness(NamedTuple):
    """For pairs of a query and an account. Each is 0 where a place is unknown.

    The first three run on a log scale from 1, at the same spot, to 0, at the far side of the world.
    """

    to_home: np.ndarray
    """Of the account to the query's home."""
    to_audience: np.ndarray
    """Of the centre of the account's audience to the query's home."""
    to_nearest_member: np.ndarray
    """Of the account to the nearest of the query's members."""
    members_around: np.ndarray
    """The square root of about the share of the query's members that are within a mile of the account."""


def nearness(
    query: np.ndarray,
    account: np.ndarray,
    homes: np.ndarray,
    members: sparse.csr_array,
    places: np.ndarray,
    audience_centres: np.ndarray,
) -> Nearness:
    """`homes` and `members` have a row for each query, and the last two for each account."""
    located_members = as_rows(scale_columns(members, ~np.isnan(places[:, 0])))
    return Nearness(*_nearness(query, account, homes, located_members, places, audience_centres))


@kernel
def _nearness(
    query: np.ndarray, account: np.ndarray, homes: np.ndarray, members: Rows, places: np.ndarray, centres: np.ndarray
) -> np.ndarray:
    """Distances here are squared chords of the unit sphere, so the largest is 4."""
    near = np.zeros((4, len(query)), np.float32)
    squared_radius = EARTH_RADIUS_MILES**2
    log_furthest = np.log(1 + 4 * _SAME_SPOT * squared_radius)
    member_places = np.empty((3, _MEMBERS_MEASURED))
    count = 0
    for pair in range(len(query)):
        row = query[pair]
        candidate = account[pair]
        for table in (places, centres):
            prefetch(table, account[min(pair + _PREFETCH_DISTANCE, len(query) - 1)], 1)
        if pair == 0 or row != query[pair - 1]:
            count = min(members.starts[row + 1] - members.starts[row], _MEMBERS_MEASURED)
            for at in range(count):
                member_places[:, at] = places[members.columns[members.starts[row] + at]]

        to_home = 0.0
        to_audience = 0.0
        for axis in range(3):
            to_home += (homes[row, axis] - places[candidate, axis]) ** 2
            to_audience += (homes[row, axis] - centres[candidate, axis]) ** 2

        to_member = np.inf
        around = 0.0
        if not np.isnan(places[candidate, 0]):
            x, y, z = places[candidate, 0], places[candidate, 1], places[candidate, 2]
            for at in range(count):
                square = (
                    (member_places[0, at] - x) ** 2 + (member_places[1, at] - y) ** 2 + (member_places[2, at] - z) ** 2
                )
                to_member = min(to_member, square)
                around += 1 / (1 + square * squared_radius)
            near[_MEMBERS_AROUND, pair] = np.sqrt(around / max(count, 1))

        for measure, square in enumerate((to_home, to_audience, to_member)):
            if square < np.inf:  # An unknown place gives NaN, which fails this test too.
                near[measure, pair] = 1 - np.log(np.float32(1 + _SAME_SPOT * square * squared_radius)) / log_furthest
    return near
