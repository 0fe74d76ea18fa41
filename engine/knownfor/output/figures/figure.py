"""The shapes that several figures have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.output.figures.columns import Column


class Swatch(NamedTuple):
    """One entry of a legend."""

    name: str
    colour: str


@dataclass(frozen=True)
class Series:
    """The values that a chart draws in one colour."""

    name: str
    colour: str
    values: np.ndarray


@dataclass(frozen=True)
class Figure:
    title: str
    explanation: str
    """What is shown and what it rests on, in whole sentences."""


@dataclass(frozen=True)
class TableFigure(Figure):
    table: pd.DataFrame
    columns: Mapping[str, Column]
    """The columns to show, in order. The table may have others, such as ids."""


@dataclass(frozen=True)
class BarFigure(Figure):
    """A bar for each label, from the top down. The series are stacked, and negative values reach to the left."""

    labels: Sequence[str]
    series: Sequence[Series]
    measure: Column
    """What the length of a bar is."""

    @property
    def key(self) -> list[Swatch]:
        return [Swatch(series.name, series.colour) for series in self.series]
