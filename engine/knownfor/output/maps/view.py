"""Which part of the world a map shows, and where a place falls in the drawing. Both projections keep areas true."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knownfor.geo.distance import coordinates, unit_vectors

_FILLED_SHARE = 0.86
"""How much of the map's width or height the data takes."""
_FRAMED_SHARE = 0.9
"""A regional map must hold this share of the weight."""
_FRAME_SLACK = 1.6
_BOX_QUANTILES = (0.02, 0.98)
_BOX_SLACK = 0.2
_WIDEST_REGION_DEGREES = 38
_NEAREST_OUTLIER_DEGREES = 1
_ONE_PLACE_DEGREES = 0.02
_AROUND_ONE_PLACE_DEGREES = 5
# The Equal Earth projection's polynomial (Šavrič, Patterson and Jenny, 2018).
_EQUAL_EARTH = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
# The projected world without Antarctica and the far Arctic.
_WORLD_MIDDLE = (0.0, -0.14)
_WORLD_EXTENT = np.array([5.45, 2.36])


@dataclass(frozen=True)
class View:
    """The world in the Equal Earth projection, or a region in Lambert's azimuthal projection around this point."""

    latitude: float
    longitude: float
    is_world: bool
    width: int = 880
    height: int = 500
    middle: tuple[float, float] = (0, 0)
    """The projected point that lies in the middle of the drawing."""
    scale: float = 1

    @classmethod
    def world(cls, width: int, height: int) -> "View":
        scale = float((np.array([width, height]) / _WORLD_EXTENT).min())
        return cls(0, 0, True, width, height, _WORLD_MIDDLE, scale)

    @classmethod
    def around(
        cls, places: pd.DataFrame, width: int, height: int, weights: pd.Series | None = None, margin: float = 0
    ) -> "View":
        """Frames the places, with `margin` degrees around them. With `weights`, light ones far off are left out."""
        known = places.latitude.notna().to_numpy()
        if not known.any():
            return cls.world(width, height)
        points = places[["longitude", "latitude"]].to_numpy(float)[known]
        vectors = unit_vectors(points[:, 1], points[:, 0])
        framed = np.ones(len(points), bool) if weights is None else _core(vectors, weights.to_numpy(float)[known])
        # The middle of the extent, rather than that of the weight, keeps north up on both sides.
        centre = vectors[framed].min(axis=0) + vectors[framed].max(axis=0)
        if _degrees_from(centre, vectors[framed]).max() > _WIDEST_REGION_DEGREES:
            return cls.world(width, height)

        latitude, longitude = coordinates(centre)
        centred = cls(float(latitude), float(longitude), False, width, height)
        flat = centred._azimuthal(points[framed])
        if weights is not None:
            flat = _without_strays(flat, weights.to_numpy(float)[known][framed])
        x, y = (flat.min(axis=0) + flat.max(axis=0)) / 2
        extent = np.ptp(flat, axis=0)
        if np.degrees(extent.max()) < _ONE_PLACE_DEGREES:
            extent = np.radians([_AROUND_ONE_PLACE_DEGREES] * 2)
        extent = np.maximum(extent + 2 * np.radians(margin), np.radians(_ONE_PLACE_DEGREES))
        return replace(centred, middle=(float(x), float(y)), scale=float((_FILLED_SHARE * centred.size / extent).min()))

    @property
    def size(self) -> np.ndarray:
        return np.array([self.width, self.height])

    @property
    def pixels_per_degree(self) -> float:
        return float(np.radians(self.scale))

    def project(self, points: np.ndarray) -> np.ndarray:
        """From rows of longitude and latitude to the drawing's x and y."""
        flat = _equal_earth(points) if self.is_world else self._azimuthal(points)
        return (flat - self.middle) * self.scale + self.size / 2

    def pixels(self, places: pd.DataFrame) -> np.ndarray:
        return self.project(places[["longitude", "latitude"]].to_numpy(float))

    def holds(self, places: pd.DataFrame, bleed: float = 0) -> np.ndarray:
        """Marks the places in the frame, or up to `bleed` times its size beyond it."""
        return (np.abs(self.pixels(places) - self.size / 2) <= self.size * (0.5 + bleed)).all(axis=1)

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


def _core(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Marks the points in and near the region that holds most of the weight, or all if no region does."""
    weights = weights + 1e-9
    # The centre is found twice, so that the second owes nothing to the far places.
    degrees = _degrees_from(weights @ vectors, vectors)
    near = degrees <= _radius_holding(0.7 * _FRAMED_SHARE, degrees, weights)
    degrees = _degrees_from(weights[near] @ vectors[near], vectors)
    radius = _radius_holding(_FRAMED_SHARE, degrees, weights)
    if radius > _WIDEST_REGION_DEGREES:
        return np.ones(len(vectors), bool)
    return degrees <= np.clip(_FRAME_SLACK * radius, _NEAREST_OUTLIER_DEGREES, _WIDEST_REGION_DEGREES)


def _without_strays(flat: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Keeps the box that holds nearly all the weight, and what lies close around it. A circle would keep far more."""
    low, high = np.quantile(flat, _BOX_QUANTILES, axis=0, weights=weights + 1e-9, method="inverted_cdf")
    slack = _BOX_SLACK * (high - low) + np.radians(_NEAREST_OUTLIER_DEGREES)
    return flat[((flat >= low - slack) & (flat <= high + slack)).all(axis=1)]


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
