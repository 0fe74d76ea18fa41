"""The dissertation's geographic context of a member: its nearest members, and its state (6.3.2.1)."""

import numpy as np
from scipy.spatial import KDTree

from knownfor.geo.cities import cities
from knownfor.geo.distance import unit_vectors

_NEIGHBOURS = 5
_JITTER = 1e-7


def nearest_others(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each of two or more unit vectors, paired with each of its five nearest others."""
    # A tree is slow on many copies of one point, so they are parted by a few feet.
    apart = points + np.random.default_rng(0).normal(0, _JITTER, points.shape)
    _, with_itself = KDTree(apart).query(apart, min(_NEIGHBOURS + 1, len(points)))
    nearest = with_itself[:, 1:]
    return np.repeat(np.arange(len(points)), nearest.shape[1]), nearest.ravel()


def states(points: np.ndarray) -> np.ndarray:
    """A number for the nearest town's state in the US, and for its country elsewhere."""
    towns = cities()
    state_of_town, _ = towns.country.where(towns.country != "US", "US " + towns.admin1).factorize()
    _, nearest_town = KDTree(unit_vectors(towns.latitude, towns.longitude)).query(points)
    return state_of_town[nearest_town]
