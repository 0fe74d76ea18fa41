"""Which part of the world a map shows, and where a place falls in the drawing. Both projections keep areas true."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knownfor.geo.distance import coordinates, unit_vectors
from knownfor.output.report.svg import FULL_WIDTH

MAP_SIZE = np.array([FULL_WIDTH, 500])
_MARGINS = np.array([110, 70])
_FRAMED_SHARE = 0.88
"""A regional map must hold this share of the weight."""
_WIDEST_REGION_DEGREES = 32
_NARROWEST_REGION_DEGREES = 2
_SMALLEST_EXTENT_RADIANS = 0.12
# The Equal Earth projection's polynomial (Šavrič, Patterson and Jenny, 2018).
_EQUAL_EARTH = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])


@dataclass(frozen=True)
class View:
    """The world in the Equal Earth projection, or a region in Lambert's azimuthal projection around this point."""

    latitude: float
    longitude: float
    is_world: bool
    middle: tuple[float, float] = (0, 0)
    """The projected point that lies in the middle of the drawing."""
    scale: float = 1

    @classmethod
    def around(cls, places: pd.DataFrame, weights: np.ndarray) -> "View":
        """Frames a region if it holds most of the weight, so that a few far places do not shrink the rest."""
        vectors = unit_vectors(places.latitude, places.longitude)
        # The centre is found twice, so that the second owes nothing to the far places.
        degrees = _degrees_from(weights @ vectors, vectors)
        near = degrees <= _radius_holding(0.7 * _FRAMED_SHARE, degrees, weights)
        degrees = _degrees_from(weights[near] @ vectors[near], vectors)
        radius = _radius_holding(_FRAMED_SHARE, degrees, weights)
        if radius > _WIDEST_REGION_DEGREES:
            return _WORLD

        framed = degrees <= np.clip(1.5 * radius, _NARROWEST_REGION_DEGREES, _WIDEST_REGION_DEGREES)
        latitude, longitude = coordinates((weights[framed] @ vectors[framed])[None])
        centred = cls(float(latitude[0]), float(longitude[0]), is_world=False)
        points = centred._azimuthal(places[["longitude", "latitude"]].to_numpy()[framed])
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        extent = np.maximum(np.ptp(points, axis=0), _SMALLEST_EXTENT_RADIANS)
        return replace(centred, middle=tuple(middle), scale=((MAP_SIZE - _MARGINS) / extent).min())

    def project(self, points: np.ndarray) -> np.ndarray:
        """From rows of longitude and latitude to the drawing's x and y."""
        flat = _equal_earth(points) if self.is_world else self._azimuthal(points)
        return (flat - self.middle) * self.scale + MAP_SIZE / 2

    def faces(self, points: np.ndarray) -> np.ndarray:
        """Marks the points on the half of the globe that is turned to the reader. A world map has them all."""
        centre = unit_vectors(self.latitude, self.longitude).ravel()
        return self.is_world | (unit_vectors(points[:, 1], points[:, 0]) @ centre >= 0)

    def _azimuthal(self, points: np.ndarray) -> np.ndarray:
        east = np.radians(points[:, 0] - self.longitude)
        north = np.radians(points[:, 1])
        centre = np.radians(self.latitude)
        cosine_from_centre = np.sin(centre) * np.sin(north) + np.cos(centre) * np.cos(north) * np.cos(east)
        stretch = np.sqrt(2 / (1 + 1e-9 + cosine_from_centre))
        right = np.cos(north) * np.sin(east)
        up = np.cos(centre) * np.sin(north) - np.sin(centre) * np.cos(north) * np.cos(east)
        return np.column_stack([right, -up]) * stretch[:, None]


# Moved and enlarged to leave out Antarctica and the empty Pacific.
_WORLD = View(0, 0, is_world=True, middle=(0.15, -0.14), scale=FULL_WIDTH / 5.1)


def _equal_earth(points: np.ndarray) -> np.ndarray:
    east, north = np.radians(points).T
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(north))
    right = 2 * east * np.cos(angle) / (np.sqrt(3) * _EQUAL_EARTH.deriv()(angle))
    return np.column_stack([right, -_EQUAL_EARTH(angle)])


def _degrees_from(direction: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    centre = direction / (np.linalg.norm(direction) or 1)
    return np.degrees(np.arccos((vectors @ centre).clip(-1, 1)))


def _radius_holding(share: float, degrees: np.ndarray, weights: np.ndarray) -> float:
    return float(np.quantile(degrees, share, weights=weights, method="inverted_cdf"))
