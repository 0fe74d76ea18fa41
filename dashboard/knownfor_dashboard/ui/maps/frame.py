"""The part of the world that a map shows, in the Web Mercator projection."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_TILE_PIXELS = 512
"""The width of the world at zoom 0."""
_CLOSEST_ZOOM = 11
_FILLED_SHARE = 0.86
"""How much of the map's width or height the data takes."""
_CORE_QUANTILES = (0.07, 0.93)
_SMALLEST_CELL_PIXELS = 9
_HIGHEST_LABEL_PIXELS = 26
_MOST_LABELS_TRIED = 600
_MERCATOR_LIMIT = 85


@dataclass(frozen=True)
class Frame:
    """A map's centre and zoom, and its expected size in pixels."""

    latitude: float
    longitude: float
    zoom: float
    width: int
    height: int

    @classmethod
    def around(
        cls, points: pd.DataFrame, width: int, height: int, margin: float = 0.1, weights: pd.Series | None = None
    ) -> "Frame":
        """Fits the points with `margin` degrees around them. With `weights`, light points far off are left out."""
        known = points.latitude.notna().to_numpy()
        if not known.any():
            return cls(latitude=25, longitude=0, zoom=0.5, width=width, height=height)
        longitude = _unwrapped(points.longitude.to_numpy(float)[known])
        spots = np.column_stack([longitude, points.latitude.to_numpy(float)[known]])
        if weights is not None:
            spots = _without_outliers(spots, weights.to_numpy(float)[known], margin)
        west, south = spots.min(axis=0) - margin
        east, north = spots.max(axis=0) + margin
        bottom, top = _mercator(np.array([south, north]))
        pixels_per_degree = _FILLED_SHARE * min(width / (east - west), height / max(top - bottom, 1e-3))
        zoom = np.clip(np.log2(pixels_per_degree * 360 / _TILE_PIXELS), 0, _CLOSEST_ZOOM)
        latitude = np.degrees(np.arctan(np.sinh(np.radians((top + bottom) / 2))))
        return cls(float(latitude), float(_wrapped((west + east) / 2)), float(zoom), width, height)

    @property
    def pixels_per_degree(self) -> float:
        return 2**self.zoom * _TILE_PIXELS / 360

    def visible_side(self, degrees: float) -> float:
        """A cell too small to see or click is drawn larger, around its true centre."""
        return max(degrees, _SMALLEST_CELL_PIXELS / self.pixels_per_degree)

    def label_offset(self, side: float) -> int:
        """The pixels that lift a city's name clear of its cell."""
        return -round(min(side * self.pixels_per_degree * 0.65 + 9, _HIGHEST_LABEL_PIXELS))

    def degrees_east(self, points: pd.DataFrame) -> np.ndarray:
        """From the middle of the map, by the shorter way round."""
        return _wrapped(points.longitude.to_numpy() - self.longitude)

    def pixels(self, points: pd.DataFrame) -> np.ndarray:
        """Positions from the middle of the map."""
        north = _mercator(points.latitude.to_numpy()) - _mercator(np.array(self.latitude))
        return np.column_stack([self.degrees_east(points), north]) * self.pixels_per_degree

    def outside(self, points: pd.DataFrame) -> np.ndarray:
        return (np.abs(self.pixels(points)) > [self.width / 2, self.height / 2]).any(axis=1)

    def uncrowded(self, points: pd.DataFrame, most: int, room: tuple[int, int] = (92, 34)) -> pd.DataFrame:
        """The first points in view whose labels, each `room` pixels wide and high, do not overlap."""
        points = points[~self.outside(points)].head(_MOST_LABELS_TRIED)
        pixels = self.pixels(points)
        kept: list[int] = []
        for row in range(len(points)):
            is_clear = (np.abs(pixels[kept] - pixels[row]) > room).any(axis=1).all()
            if is_clear and len(kept) < most:
                kept.append(row)
        return points.iloc[kept]


def _unwrapped(longitude: np.ndarray) -> np.ndarray:
    """Cuts the world at the widest gap between the points, which may not be the date line."""
    ordered = np.unique(longitude)
    gaps = np.diff(ordered, prepend=ordered[-1] - 360)
    westmost = ordered[gaps.argmax()]
    return (longitude - westmost) % 360 + westmost


def _wrapped(longitude: np.ndarray) -> np.ndarray:
    return (longitude + 180) % 360 - 180


def _without_outliers(spots: np.ndarray, weights: np.ndarray, margin: float) -> np.ndarray:
    """Keeps the box that holds most of the weight, and what lies close around it."""
    low, high = np.quantile(spots, _CORE_QUANTILES, axis=0, weights=weights + 1e-9, method="inverted_cdf")
    span = high - low
    slack = np.maximum(0.4 * span, 0.15 * span.max()) + margin
    return spots[((spots >= low - slack) & (spots <= high + slack)).all(axis=1)]


def _mercator(latitude: np.ndarray) -> np.ndarray:
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(latitude, -_MERCATOR_LIMIT, _MERCATOR_LIMIT)))))
