"""Each expert's entropy, spread, and locality against chance."""

from functools import partial

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.core.units import Unit
from knownfor.data.accounts import Accounts
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.distance import chord_to_miles
from knownfor.geo.grid import Grid
from knownfor.insights.locality import kernels
from knownfor.insights.locality.neighbourhoods import find_neighbourhoods
from knownfor.numeric.compiling import in_slices, thread_count

_SHUFFLES = 19
"""The highest of so many is passed by chance one time in twenty."""
_MOST_SHUFFLED_AUDIENCES = 40_000
_LARGEST_SHUFFLED_AUDIENCE = 100
"""Larger ones come nowhere near the highest."""


def locality(data: Dataset, topic: str | None = None, grid: float = 1.0) -> pd.DataFrame:
    """One row for each member that a located curator lists, the most listed first.

    A member without a location of its own has no coordinates and no spread.
    """
    cells = Grid(grid)
    data.need_listings()
    listings = data.listings.on_topic(topic)
    need_located_curators(data.accounts, listings)
    return measure(data.accounts, listings, cells)[1]


def located_curators(accounts: Accounts, listings: Listings) -> np.ndarray:
    return listings.curators[accounts.located[listings.curators]]


def need_located_curators(accounts: Accounts, listings: Listings) -> None:
    if not len(located_curators(accounts, listings)):
        raise MissingDataError(
            f"This needs located curators, and none of the {len(listings.curators):,} is placed at a town. "
            "Import an accounts file with account_id and either location or latitude and longitude columns."
        )


def measure(accounts: Accounts, listings: Listings, grid: Grid) -> tuple[np.ndarray, pd.DataFrame]:
    """The members of `locality`'s rows, and the table. Without a located curator it has every member, unmeasured."""
    located = located_curators(accounts, listings)
    found, against_chance = _measures(accounts, listings, grid, located)
    audience = found.located if len(located) else found.curators
    members = np.flatnonzero(audience)
    members = members[np.argsort(-audience[members], kind="stable")]
    spread = chord_to_miles(found.middle_chords[members]).mean(axis=1)
    table = pd.DataFrame(
        {
            "account_id": accounts.ids.take(members),
            "curators": found.located[members],
            "entropy": found.entropy[members],
            "spread_miles": spread,
            "handle": accounts.handles.take(members),
            "all_curators": found.curators[members],
            "city": accounts.cities(members),
            "latitude": accounts.latitude[members],
            "longitude": accounts.longitude[members],
            "spread_km": spread * Unit.KILOMETRES.per_mile,
        }
    )
    table[["locality", "locality_low", "locality_high"]] = against_chance[members]
    table[["near_pairs", "near_pairs_by_chance"]] = found.near_pairs[members]
    table.attrs["notes"] = [
        f"{len(located):,} of {len(listings.curators):,} curators are located. "
        f"They list {len(members):,} of {np.count_nonzero(found.curators):,} members, "
        f"of whom {accounts.located[members].sum():,} have a location of their own."
    ]
    return members, table


def _measures(
    accounts: Accounts, listings: Listings, grid: Grid, located: np.ndarray
) -> tuple[kernels.Measures, np.ndarray]:
    """For every account. The second has its locality, and the two ends of the interval."""
    size = len(accounts)
    found = kernels.Measures(
        curators=np.zeros(size, np.int64),
        located=np.zeros(size, np.int64),
        entropy=np.full(size, np.nan),
        middle_chords=np.full((size, 2), np.nan),
        near_pairs=np.full((size, 2), np.nan),
    )
    if not len(located):
        return found._replace(curators=listings.curator_counts), np.full((size, 3), np.nan)
    cell = np.full(size, -1, np.int32)
    cell[located] = pd.factorize(grid.cells(accounts.latitude[located], accounts.longitude[located]))[0]
    neighbourhoods = find_neighbourhoods(accounts.points, located)
    work = partial(kernels.measure_audiences, listings.curator, listings.member, accounts.points, cell, neighbourhoods)
    in_slices(partial(work, found), size, smallest=5000, parts=thread_count())
    return found, kernels.locality_with_interval(found.near_pairs, found.located, neighbourhoods.unevenness)


def highest_by_chance(accounts: Accounts, listings: Listings, sizes: np.ndarray) -> float:
    """The `locality_low` that the luckiest of audiences of these sizes reaches, if all are drawn at random.

    Among hundreds of experts, some intervals lie above 0 by chance. This is the max-T method of Westfall and Young.
    """
    located = located_curators(accounts, listings)
    rng = np.random.default_rng(0)
    sizes = rng.permutation(np.tile(sizes, _SHUFFLES))[:_MOST_SHUFFLED_AUDIENCES].clip(max=_LARGEST_SHUFFLED_AUDIENCE)
    starts = np.append(0, np.cumsum(sizes))
    curators = rng.choice(located, starts[-1]).astype(np.uint32)
    neighbourhoods = find_neighbourhoods(accounts.points, located)
    near_pairs = kernels.near_pairs_of_groups(curators, starts, neighbourhoods)
    intervals = kernels.locality_with_interval(near_pairs, sizes, neighbourhoods.unevenness)
    return float(np.nanmax(intervals[:, 1], initial=0))
