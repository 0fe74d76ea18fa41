"""Expert entropy and expert spread."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.data.accounts import Accounts
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.distance import chord_to_miles, coordinates
from knownfor.geo.grid import Grid
from knownfor.numeric.compiling import in_slices, kernel, thread_count
from knownfor.numeric.vectors import prefetch, prefetch_entry

_COORDINATE_SCALE = 2.0**36
_ENTROPY_SCALE = 2.0**56
"""Coordinates and entropies are summed as whole numbers on these scales, so the listings' order changes no digit."""


class _Measures(NamedTuple):
    """A row for each account."""

    curators: np.ndarray
    located: np.ndarray
    entropy: np.ndarray
    middle_chords: np.ndarray
    """The straight-line distances to the two middle curators, whose mean gives the median."""
    centre: np.ndarray


def locality(data: Dataset, topic: str | None = None, grid: float = 1.0) -> pd.DataFrame:
    """One row for each member that a located curator lists, the most listed first.

    A member without a location of its own is `placed_by` the centre of its audience, and has no spread.
    """
    cells = Grid(grid)
    data.need_listings()
    return measure(data.accounts, data.listings.on_topic(topic), cells)[1]


def measure(accounts: Accounts, listings: Listings, grid: Grid) -> tuple[np.ndarray, pd.DataFrame]:
    """The members of `locality`'s rows, and the table."""
    located = listings.curators[accounts.located[listings.curators]]
    if not len(located):
        raise MissingDataError(
            f"This needs located curators, and none of the {len(listings.curators):,} is placed at a town. "
            "Import an accounts file with account_id and either location or latitude and longitude columns."
        )
    size = len(accounts)
    cell = np.full(len(accounts), -1, np.int32)
    cell[located] = pd.factorize(grid.cells(accounts.latitude[located], accounts.longitude[located]))[0]
    found = _Measures(
        np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size), np.zeros((size, 2)), np.zeros((size, 3))
    )
    work = partial(_measure, listings.curator, listings.member, accounts.points, cell, found)
    in_slices(work, size, smallest=5000, parts=thread_count())

    members = np.flatnonzero(found.located)
    members = members[np.argsort(-found.located[members], kind="stable")]
    is_located = accounts.located[members]
    latitude = accounts.latitude[members]
    longitude = accounts.longitude[members]
    latitude[~is_located], longitude[~is_located] = coordinates(found.centre[members[~is_located]])
    table = pd.DataFrame(
        {
            "account_id": accounts.ids.take(members),
            "curators": found.located[members],
            "entropy": found.entropy[members],
            "spread_miles": chord_to_miles(found.middle_chords[members]).mean(axis=1),
            "handle": accounts.handles.take(members),
            "all_curators": found.curators[members],
            "city": accounts.cities(members),
            "latitude": latitude,
            "longitude": longitude,
            "placed_by": pd.Index(["audience", "own location"]).take(is_located.astype(int)),
        }
    )
    table.attrs["notes"] = [
        f"{len(located):,} of {len(listings.curators):,} curators are located. "
        f"They list {len(members):,} of {np.count_nonzero(found.curators):,} members, "
        f"of whom {is_located.sum():,} have a location of their own."
    ]
    return members, table


@kernel
def _audiences(curator: np.ndarray, member: np.ndarray, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """The curators of members `start` to `stop`, member by member, and where each member's begin: a counting sort."""
    in_range = np.empty(len(member) + 1, np.uint32)
    count = 0
    for at in range(len(member)):
        in_range[count] = at
        count += (start <= member[at]) & (member[at] < stop)
    starts = np.zeros(stop - start + 2, np.uint32)
    grouped = np.empty(count, np.uint32)
    for at in in_range[:count]:
        starts[np.uint32(member[at] - start + 2)] += 1
    starts[:] = np.cumsum(starts)
    for at in in_range[:count]:
        row = np.uint32(member[at] - start + 1)
        grouped[starts[row]] = curator[at]
        starts[row] += 1
    return grouped, starts[:-1]


@kernel
def _measure(
    curator: np.ndarray,
    member: np.ndarray,
    points: np.ndarray,
    cell: np.ndarray,
    found: _Measures,
    start: int,
    stop: int,
) -> None:
    """Chords sort as distances do, so only the one or two in the middle need turning into miles."""
    curators, located, entropy, middle_chords, centre = found
    grouped, starts = _audiences(curator, member, start, stop)
    last_seen = np.full(len(cell), -1, np.int32)
    in_cell = np.zeros(cell.max() + 1, np.int64)
    longest = np.diff(starts).max()
    audience = np.empty(longest + 1, np.uint32)
    squares = np.empty(longest)
    for expert in range(start, stop):
        # The expert's distinct curators, and of those the located ones, which make up `audience[:size]`.
        distinct = size = 0
        for at in range(starts[expert - start], starts[expert - start + 1]):
            account = grouped[at]
            coming = grouped[min(at + 16, len(grouped) - 1)]
            prefetch(points, coming, 1)
            prefetch_entry(last_seen, coming)
            prefetch_entry(cell, coming)
            is_new = last_seen[account] != expert
            audience[size] = account
            last_seen[account] = expert
            distinct += is_new
            size += is_new & (cell[account] >= 0)
        curators[expert] = distinct
        if not size:
            continue

        x = y = z = 0
        for at in range(size):
            account = audience[at]
            in_cell[cell[account]] += 1
            a, b, c = points[account, 0], points[account, 1], points[account, 2]
            squares[at] = (a - points[expert, 0]) ** 2 + (b - points[expert, 1]) ** 2 + (c - points[expert, 2]) ** 2
            x += int(a * _COORDINATE_SCALE)
            y += int(b * _COORDINATE_SCALE)
            z += int(c * _COORDINATE_SCALE)

        scaled_entropy = 0
        for at in range(size):
            account = audience[at]
            count = in_cell[cell[account]]
            if count:
                scaled_entropy += int(count / size * np.log(size / count) * _ENTROPY_SCALE)
                in_cell[cell[account]] = 0
        located[expert] = size
        entropy[expert] = scaled_entropy / _ENTROPY_SCALE
        centre[expert, 0], centre[expert, 1], centre[expert, 2] = x, y, z
        if np.isnan(squares[0]):
            middle_chords[expert] = np.nan
        else:
            ordered = np.partition(squares[:size], size // 2)
            upper = ordered[size // 2]
            middle_chords[expert, 0] = np.sqrt(upper if size % 2 else ordered[: size // 2].max())
            middle_chords[expert, 1] = np.sqrt(upper)
