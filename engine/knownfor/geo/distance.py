"""Points on the globe as unit vectors, in which the date line and the poles need no special care."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_RADIUS_MILES = 3958.8


def unit_vectors(latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
    north = np.radians(np.asarray(latitude, float))
    east = np.radians(np.asarray(longitude, float))
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


def coordinates(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitude and longitude that vectors of any length point to."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def chord_to_miles(chord: np.ndarray) -> np.ndarray:
    """Great-circle distance from the straight line between unit vectors: the haversine formula."""
    return 2 * EARTH_RADIUS_MILES * np.arcsin(np.minimum(chord / 2, 1))


def miles_to_chord(miles: float) -> float:
    return float(2 * np.sin(miles / (2 * EARTH_RADIUS_MILES)))


def miles_between(here: np.ndarray, there: np.ndarray) -> np.ndarray:
    """Between unit vectors; NaN where either is unknown."""
    return chord_to_miles(np.linalg.norm(here - there, axis=-1))
