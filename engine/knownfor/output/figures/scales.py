"""Scales from values to colours, and round numbers for axes and legends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.output.figures.palette import Palette, rgb

_LINEAR_STEPS = 4
_FINE_STEPS = 10
_NARROWEST = 0.1
_MOST_TICKS = 6
_TICK_STEPS = np.array([1, 2, 5, 10])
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
        """Spans the values, out to round numbers. A logarithmic scale spans at least a factor of ten."""
        if not values.count():
            values = pd.Series([0, 1])
        if logarithmic:
            low = max(float(values.min()), 1)
            high = max(float(values.max()), low * 10)
            return cls(title, low, high, palette.ramp, palette.muted, logarithmic=True, number_format=",.0f")
        step = _round_up(max(values.max() - values.min(), _NARROWEST) / _FINE_STEPS, _TICK_STEPS)
        low = np.floor(values.min() / step + _ROUNDING_ERROR) * step
        high = max(np.ceil(values.max() / step - _ROUNDING_ERROR) * step, low + _NARROWEST)
        return cls(title, float(low), float(high), palette.ramp, palette.muted)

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

    def css(self, values: pd.Series) -> list[str]:
        return css_colours(self.rgb(values))

    def ticks(self) -> list[Tick]:
        """At round numbers."""
        if self.logarithmic:
            values = _LOGARITHMIC_TICKS[(self.low <= _LOGARITHMIC_TICKS) & (self.high >= _LOGARITHMIC_TICKS)]
            if len(values) > _MOST_TICKS:
                values = values[np.log10(values) % 1 < _ROUNDING_ERROR]
        else:
            step = _round_up((self.high - self.low) / (_MOST_TICKS - 1), _TICK_STEPS)
            first = np.ceil(self.low / step - _ROUNDING_ERROR)
            values = np.arange(first, np.floor(self.high / step + _ROUNDING_ERROR) + 1) * step
        return [Tick(float(self.position(value)), self._label(value)) for value in values]

    def _label(self, value: float) -> str:
        number = format(value, "z" + self.number_format).replace("-", "−")
        if self.open_ended and self.low and np.isclose(value, self.low):
            return f"≤{number}"
        if self.open_ended and np.isclose(value, self.high):
            return f"≥{number}"
        return number


def css_colours(rows: np.ndarray) -> list[str]:
    """From rows of red, green and blue."""
    return ["#" + bytes(row).hex() for row in rows.tolist()]


def round_ticks(top: float, most: int = 4) -> np.ndarray:
    """Round numbers from 0 to `top` or just beyond, in at most `most` steps."""
    step = _round_up((top or 1) / most, _TICK_STEPS)
    steps = max(np.ceil(top / step - _ROUNDING_ERROR), 1)
    return np.arange(steps + 1) * step


def _round_up(value: float, multiples: np.ndarray) -> float:
    """To the next of these multiples of a power of ten."""
    candidates = multiples * 10.0 ** np.floor(np.log10(value))
    return float(candidates[candidates >= value * (1 - _ROUNDING_ERROR)][0])
