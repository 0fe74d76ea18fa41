"""Colours for maps and charts, safe for colour-blind readers, in step with the light or dark theme."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st
from plotly.colors import hex_to_rgb, qualitative, sequential


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def themed(light: str, dark: str) -> str:
    return dark if is_dark() else light


def rgba(colour: str, opacity: float = 1) -> list[int]:
    return [*hex_to_rgb(colour), round(255 * opacity)]


def ink() -> str:
    return themed("#1d2329", "#e6e8ea")


def muted() -> str:
    return themed("#8d949b", "#7c8690")


def paper() -> str:
    return themed("#ffffff", "#12161b")


def category(number: int) -> str:
    colours = st.get_option(f"theme.{themed('light', 'dark')}.chartCategoricalColors") or qualitative.D3
    return str(colours[number % len(colours)])


def theme_colour(number: int) -> str:
    """Paul Tol's muted scheme, which leaves grey free for "the rest"."""
    colours = [
        themed("#332288", "#8f86e0"),
        "#88ccee",
        "#117733",
        "#ddcc77",
        "#cc6677",
        "#44aa99",
        "#aa4499",
        "#999933",
    ]
    return colours[number % len(colours)]


def side_colour(side: int) -> str:
    """Green-blue and amber belong to no party."""
    return {1: themed("#0b7f8c", "#3dbccb"), -1: themed("#d2720a", "#f0a03c"), 0: muted()}[side]


def side_ramp() -> list[str]:
    """From anti to pro."""
    return [side_colour(-1), themed("#e4e2dc", "#59626c"), side_colour(1)]


def ramp() -> list[str]:
    """From low to high. High values stand out most against the theme's ground."""
    return sequential.Viridis[1:] if is_dark() else sequential.Viridis[:0:-1]


def tints() -> list[str]:
    """From low to high, for cells that hold figures: the theme's ink can be read on all of them."""
    return [themed("#f7f6f1", "#1c222a"), themed("#6fbcc4", "#17707b")]


@dataclass(frozen=True)
class Scale:
    """Maps values to colours, and says so in a legend."""

    title: str
    low: float
    high: float
    colours: list[str]
    logarithmic: bool = False
    describe: Callable[[float], str] = "{:,.3g}".format

    @classmethod
    def fitting(cls, title: str, values: pd.Series, logarithmic: bool = False) -> "Scale":
        low, high = (float(values.min()), float(values.max())) if values.count() else (0, 1)
        if logarithmic:
            low = max(low, 1)
            return cls(title, low, max(high, low * 10), ramp(), True, "{:,.0f}".format)
        return cls(title, low, max(high, low + 0.1), ramp(), describe="{:.1f}".format)

    def position(self, values: np.ndarray) -> np.ndarray:
        stretch = np.log if self.logarithmic else np.asarray
        clipped = np.clip(values, self.low, self.high)
        return (stretch(clipped) - stretch(self.low)) / (stretch(self.high) - stretch(self.low))

    def rgb(self, values: pd.Series) -> np.ndarray:
        """A row for each value; grey for one that is missing."""
        stops, at = np.array([hex_to_rgb(colour) for colour in self.colours]), self.position(values.to_numpy(float))
        mixed = np.column_stack([np.interp(at, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
        return np.where(np.isnan(at)[:, None], hex_to_rgb(muted()), mixed).round().astype(int)

    def ticks(self) -> np.ndarray:
        if not self.logarithmic:
            return np.linspace(self.low, self.high, 5)
        round_numbers = np.outer(10.0 ** np.arange(9), [1, 3]).ravel()
        return round_numbers[(round_numbers >= self.low) & (round_numbers <= self.high)]
