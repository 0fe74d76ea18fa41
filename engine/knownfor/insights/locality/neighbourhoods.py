"""Who counts as whose neighbour, among the curators of a topic.

A neighbourhood is wide where curators are few and narrow where they are many, so that a measure built on it means the
same in a dense region as in an empty one. It does not depend on the grid.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.geo.distance import miles_between

NEAR_MILES = 50
NEAREST_SHARE = 0.02
_LARGEST_SHARE = 0.5
"""Without this limit, everyone in a study of one city would be everyone's neighbour."""
_MOST_SITES = 256


class Neighbourhoods(NamedTuple):
    site: np.ndarray
    """For each account, the nearest of a few hundred points that stand for the curators' places. Set for them alone."""
    near: np.ndarray
    """Sites by sites: 1 if those at the second are neighbours of those at the first."""
    chance: np.ndarray
    """For a curator at each site, the share of the other curators who are their neighbours."""
    unevenness: float
    """The variance, over the curators, of the share of the others who count them as a neighbour."""


def find_neighbourhoods(points: np.ndarray, curators: np.ndarray) -> Neighbourhoods:
    """Neighbours are those within `NEAR_MILES`, or among the `NEAREST_SHARE` of the curators, who must be located."""
    from scipy.spatial import KDTree  # Slow to import.

    places = points[curators]
    sites = _sites(places)
    site = np.zeros(len(points), np.int32)
    site[curators] = KDTree(sites).query(places)[1]
    residents = np.bincount(site[curators], minlength=len(sites))

    miles = miles_between(sites[:, None], sites)
    nearest_first = np.argsort(miles, axis=1, kind="stable")
    midway = np.cumsum(residents[nearest_first], axis=1) - residents[nearest_first] / 2
    share_nearer = np.empty_like(miles)
    np.put_along_axis(share_nearer, nearest_first, midway / len(curators), axis=1)
    near = (share_nearer <= NEAREST_SHARE) | ((miles <= NEAR_MILES) & (share_nearer <= _LARGEST_SHARE))
    np.fill_diagonal(near, True)
    chance = (near @ residents - 1) / max(len(curators) - 1, 1)
    unevenness = (residents @ near / len(curators))[site[curators]].var()
    return Neighbourhoods(site, near.astype(np.float32), chance, float(unevenness))


def _sites(places: np.ndarray) -> np.ndarray:
    """Every distinct place or, of many, those of a systematic sample of the curators. Their order does not matter."""
    distinct = pd.DataFrame(places).drop_duplicates().to_numpy()
    if len(distinct) > _MOST_SITES:
        distinct = places[np.lexsort(places.T)[np.linspace(0, len(places) - 1, _MOST_SITES).astype(int)]]
    return np.unique(distinct, axis=0)
