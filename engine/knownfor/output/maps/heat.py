"""A smooth surface over a map, which fades out where it rests on little."""

import base64
import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from knownfor.output.figures.scales import Scale
from knownfor.output.maps.marks import BLEED
from knownfor.output.maps.view import View
from knownfor.output.markup import tag

_PIXELS_A_SAMPLE = 2
_BANDWIDTH_SHARE = 1 / 66
"""The standard deviation of the Gaussian kernel, as a share of the map's width."""
_AMPLE_EVIDENCE = 4
_MOST_OPACITY = 0.92
_FAINTEST_OPACITY = 0.03


@dataclass(frozen=True)
class Surface:
    """Both arrays are rows by columns over the view and its bleed. The places that it is made of must be located."""

    view: View
    values: np.ndarray
    evidence: np.ndarray
    """The weight around each point, of which what lies right there counts in full. At 1 the colour is plain to see."""

    @classmethod
    def of_counts(cls, view: View, places: pd.DataFrame, counts: pd.Series) -> "Surface":
        """Kernel density."""
        density = _smoothed(view, places, counts.to_numpy(float))
        return cls(view, density, 2 * density)

    @classmethod
    def of_means(cls, view: View, places: pd.DataFrame, values: pd.Series, weights: pd.Series) -> "Surface":
        """The Nadaraya-Watson estimate: at each point, the weighted mean of the values around it."""
        weight = weights.where(values.notna(), 0).to_numpy(float)
        evidence = _smoothed(view, places, weight)
        totals = _smoothed(view, places, weight * values.fillna(0).to_numpy(float))
        means = np.divide(totals, evidence, out=np.full_like(totals, np.nan), where=evidence > 0)
        # Evidence beyond what is ample would only widen a great city's glow, and give it a hard edge.
        rows, columns = _samples(view, places).T
        at_each = map_coordinates(evidence, [rows, columns], order=0)
        return cls(view, means, _smoothed(view, places, weight / np.maximum(at_each / _AMPLE_EVIDENCE, 1)))

    @property
    def well_founded(self) -> pd.Series:
        """The values that a colour scale should span. Faint ones are extreme by chance."""
        firm = self.evidence >= min(2, self.evidence.max() / 2)
        return pd.Series(self.values[firm & (self.evidence > 0)])

    def image(self, scale: Scale) -> Markup:
        opacity = _MOST_OPACITY * -np.expm1(-self.evidence)
        visible = opacity >= _FAINTEST_OPACITY
        pixels = np.zeros((*opacity.shape, 4), np.uint8)
        pixels[visible, :3] = scale.rgb_at(scale.position(self.values[visible]))
        pixels[visible, 3] = 255 * opacity[visible]
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "png")
        left, top = -BLEED * self.view.size
        height, width = np.array(opacity.shape) * _PIXELS_A_SAMPLE
        address = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
        return tag("image", href=address, x=float(left), y=float(top), width=width, height=height)


def _samples(view: View, places: pd.DataFrame) -> np.ndarray:
    """The row and the column at which each place lies."""
    return (view.pixels(places) + BLEED * view.size)[:, ::-1] / _PIXELS_A_SAMPLE


def _smoothed(view: View, places: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    columns, rows = np.ceil(view.size * (1 + 2 * BLEED) / _PIXELS_A_SAMPLE).astype(int)
    binned, _ = np.histogramdd(_samples(view, places), (rows, columns), ((0, rows), (0, columns)), weights=weights)
    bandwidth = _BANDWIDTH_SHARE * view.width / _PIXELS_A_SAMPLE
    # A great city's glow must fade before the kernel is cut off, or it would end in a square.
    smooth = gaussian_filter(binned.astype(np.float32), bandwidth, mode="constant", truncate=5.5)
    return smooth * np.float32(2 * np.pi * bandwidth**2)
