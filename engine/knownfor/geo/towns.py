"""The town that a point is in or near, as a row of the gazetteer. -1 stands for none."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from knownfor.geo.distance import chord_to_miles, miles_to_chord, unit_vectors
from knownfor.geo.gazetteer import STEPS_PER_DEGREE, Kind, Level, gazetteer

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_REACH_MILES = 30
_RIVALS = 4
_AT_THE_CENTRE = 1e-9
_LEAST_POPULATION = 300


class _Index(NamedTuple):
    """Each array ends in one more value, for the tree's answer where no town is in reach."""

    tree: "KDTree"
    rows: np.ndarray
    extent: np.ndarray
    """How far a town's name carries, against that of its neighbours."""


@cache
def _index() -> _Index:
    from scipy.spatial import KDTree  # Slow to import, and many commands name no town.

    column = gazetteer().column
    rows = np.flatnonzero((column("kind") == Kind.OWN) & (column("level") == Level.TOWN))
    points = unit_vectors(column("latitude")[rows] / STEPS_PER_DEGREE, column("longitude")[rows] / STEPS_PER_DEGREE)
    extent = np.maximum(column("population")[rows], _LEAST_POPULATION) ** 0.25
    cities = rows + column("to_city")[rows]
    return _Index(KDTree(points, balanced_tree=False), np.append(cities, -1), np.append(extent, 1))


def towns_at(points: np.ndarray) -> np.ndarray:
    """For unit vectors. A larger town wins over a slightly nearer one, and a district counts as its city."""
    towns = np.full(len(points), -1)
    known = ~np.isnan(points[:, 0])
    if known.any():
        index = _index()
        reach = miles_to_chord(_REACH_MILES)
        chords, near = index.tree.query(points[known], _RIVALS, distance_upper_bound=reach, workers=-1)
        best = ((chords + _AT_THE_CENTRE) / index.extent[near]).argmin(axis=1)
        towns[known] = index.rows[near[np.arange(len(near)), best]]
    return towns


def miles_to_a_town(points: np.ndarray) -> np.ndarray:
    return chord_to_miles(_index().tree.query(points)[0])


def metros_of(towns: np.ndarray) -> np.ndarray:
    """The central city of each town's metropolitan area, which may be the town itself."""
    return np.where(towns < 0, -1, towns + gazetteer().column("to_metro")[towns])


def populations(towns: np.ndarray) -> np.ndarray:
    return np.where(towns < 0, 0, gazetteer().column("population")[towns])


def labels(towns: np.ndarray) -> pd.Index:
    distinct, codes = np.unique(towns, return_inverse=True)
    names = [gazetteer().entry(row).label if row >= 0 else None for row in distinct.tolist()]
    return pd.Index(names, dtype="str").take(codes)
