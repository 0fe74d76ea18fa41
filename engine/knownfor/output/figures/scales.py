"""Scales from values to colours, and round numbers for axes and legends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.output.figures.palette import Palette, rgb

_LINEAR_STEPS = 4
_ROUND_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 10])
_LOGARITHMIC_TICKS = np.outer(10.0 ** np.arange(9), [1, 3]).ravel()
_ROUNDING_ERROR = 1e-9


class Tick(NamedTuple):
    position: float
    """From 0 to 1 along the legend or axis."""
    label: str


@dataclass(frozen=True)
class Scale:
    """Gives each value a colour, and has what a legend needs to say so."""

    title: str
    low: float
    high: float
    colours: Sequence[str]
    """At even steps from `low` to `high`."""
    missing: str
    """The colour of a missing value."""
    logarithmic: bool = False
    number_format: str = ",.4g"
    open_ended: bool = False
    """Whether values may lie beyond `low` and `high`. They get the colours of the ends."""

    @classmethod
    def fitting(cls, title: str, values: pd.Series, palette: Palette, logarithmic: bool = False) -> "Scale":
        """From the least value to the greatest. It spans at least 0.1 or, if it is logarithmic, a factor of ten."""
        if not values.count():
            values = pd.Series([0, 1])
        if logarithmic:
            low = max(float(values.min()), 1)
            high = max(float(values.max()), low * 10)
            return cls(title, low, high, palette.ramp, palette.muted, logarithmic=True, number_format=",.0f")
        low = float(values.min())
        high = max(float(values.max()), low + 0.1)
        return cls(title, low, high, palette.ramp, palette.muted, number_format=".1f" if high - low >= 1 else ".2f")

    @classmethod
    def from_zero(cls, title: str, values: pd.Series, palette: Palette) -> "Scale":
        """From 0 to the greatest value or just beyond, in four round steps."""
        greatest = max(float(np.nan_to_num(values.max())), 0.001)
        step = _round_up(greatest / _LINEAR_STEPS, _ROUND_STEPS)
        return cls(title, 0, _LINEAR_STEPS * step, palette.ramp, palette.muted)

    def position(self, values: np.ndarray) -> np.ndarray:
        """From 0 at `low` to 1 at `high`. Values beyond the ends stop there."""
        transform = np.log if self.logarithmic else np.asarray
        clipped = np.clip(values, self.low, self.high)
        return (transform(clipped) - transform(self.low)) / (transform(self.high) - transform(self.low))

    def rgb(self, values: pd.Series) -> np.ndarray:
        """A row of red, green and blue for each value."""
        return self.rgb_at(self.position(values.to_numpy(float)))

    def rgb_at(self, positions: np.ndarray) -> np.ndarray:
        stops = np.array([rgb(colour) for colour in self.colours])
        stop_positions = np.linspace(0, 1, len(stops))
        mixed = np.column_stack([np.interp(positions, stop_positions, channel) for channel in stops.T])
        mixed[np.isnan(positions)] = rgb(self.missing)
        return mixed.round().astype(int)

    def ticks(self) -> list[Tick]:
        if self.logarithmic:
            within = (self.low <= _LOGARITHMIC_TICKS) & (self.high >= _LOGARITHMIC_TICKS)
            values = _LOGARITHMIC_TICKS[within]
        else:
            values = np.linspace(self.low, self.high, _LINEAR_STEPS + 1)
        return [Tick(float(self.position(value)), self._label(value)) for value in values]

    def _label(self, value: float) -> str:
        number = format(value, self.number_format)
        if self.open_ended and 0 < self.low == value:
            return f"≤{number}"
        if self.open_ended and value == self.high:
            return f"≥{number}"
        return number


def round_ticks(top: float, most: int = 4) -> np.ndarray:
    """Round numbers from 0 to `top` or just beyond, in at most `most` steps."""
    step = _round_up((top or 1) / most, np.array([1, 2, 5, 10]))
    steps = max(np.ceil(top / step - _ROUNDING_ERROR), 1)
    return np.arange(steps + 1) * step


def _round_up(value: float, multiples: np.ndarray) -> float:
    """To the next of these multiples of a power of ten."""
    candidates = multiples * 10.0 ** np.floor(np.log10(value))
    return float(candidates[candidates >= value * (1 - _ROUNDING_ERROR)][0])
