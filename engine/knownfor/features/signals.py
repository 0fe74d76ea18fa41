"""Named signals, and the feature matrices that a ranker reads them from.

A blend declares each of its signals once, and arranges them in `FeatureBlock`s. A `SignalSet` derives the rest from
that: the matrix's columns and their names, the ranker's starting weights, and the parts of a score.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from knownfor.numeric.compiling import kernel
from knownfor.numeric.ranker import Ranker

Candidates = TypeVar("Candidates")
Recipe = TypeVar("Recipe")

AGAINST_THE_BEST = ", against the best"
"""Ends the name of a feature that is a signal divided by its largest value among the same account's candidates."""


@dataclass(frozen=True)
class Signal(Generic[Recipe]):
    """One thing that can be said about a candidate."""

    name: str
    part: str
    """The part of a score's explanation that it counts towards."""
    recipe: Recipe
    """How it is computed: a function that gives a value for each candidate, or a description such as a `Walk`."""
    start_weight: float | None = None
    """Its weight before the ranker has learnt anything, if that differs from its block's."""


@dataclass(frozen=True)
class Feature:
    """A column of the feature matrix: one signal in one form."""

    name: str
    part: str
    start_weight: float


@dataclass(frozen=True)
class FeatureBlock(Generic[Candidates, Recipe]):
    """Adjacent columns: some signals, all in the same form. A signal may appear in several blocks."""

    signals: Sequence[Signal[Recipe]]
    write: Callable[[Candidates, Sequence[Signal[Recipe]], np.ndarray], None]
    """Fills a matrix that has a row for each candidate and a column for each of the given signals."""
    suffix: str = ""
    """Tells this form's names from the same signals' other forms."""
    start_weight: float = 0.0

    @property
    def features(self) -> list[Feature]:
        features = []
        for signal in self.signals:
            weight = self.start_weight if signal.start_weight is None else signal.start_weight
            features.append(Feature(signal.name + self.suffix, signal.part, weight))
        return features


@dataclass(frozen=True)
class SignalSet(Generic[Candidates]):
    """All the signals of one blend."""

    blocks: Sequence[FeatureBlock[Candidates, Any]]
    """Their recipes are of different types."""

    def __post_init__(self) -> None:
        repeated = [name for name, count in Counter(self.names).items() if count > 1]
        if repeated:
            raise ValueError(f"Each feature needs a name of its own, and these are repeated: {', '.join(repeated)}.")

    @cached_property
    def features(self) -> list[Feature]:
        return [feature for block in self.blocks for feature in block.features]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def start_weights(self) -> np.ndarray:
        return np.array([feature.start_weight for feature in self.features])

    def recipes(self, kind: type[Recipe]) -> dict[str, Recipe]:
        """The recipes of this type, by their signals' names."""
        return {signal.name: signal.recipe for signal in self._signals if isinstance(signal.recipe, kind)}

    def without(self, names: Collection[str]) -> "SignalSet[Candidates]":
        """Leaves out these signals in all their forms, so that they are not computed."""
        unknown = set(names) - {signal.name for signal in self._signals}
        if unknown:
            raise ValueError(f"There is no signal {', '.join(sorted(unknown))}.")
        blocks = []
        for block in self.blocks:
            kept = [signal for signal in block.signals if signal.name not in names]
            if kept:
                blocks.append(replace(block, signals=kept))
        return SignalSet(blocks)

    def matrix(self, candidates: Candidates, rows: int, order: Literal["C", "F"] = "C") -> np.ndarray:
        """A row for each candidate and a column for each feature, stored by rows (C) or by columns (F)."""
        matrix = np.empty((rows, len(self.features)), np.float32, order)
        start = 0
        for block in self.blocks:
            stop = start + len(block.signals)
            block.write(candidates, block.signals, matrix[:, start:stop])
            start = stop
        return matrix

    def column(self, matrix: np.ndarray, name: str) -> np.ndarray:
        """One feature's values."""
        return matrix[:, self.names.index(name)]

    def in_part(self, part: str) -> np.ndarray:
        """Marks the features that count towards this part."""
        return np.array([feature.part == part for feature in self.features])

    def score_parts(
        self, ranker: Ranker, matrix: np.ndarray, baseline: np.ndarray, parts: Sequence[str]
    ) -> dict[str, np.ndarray]:
        """Splits each row's score, less its baseline's, among the `parts`."""
        unlisted = {feature.part for feature in self.features} - set(parts)
        if unlisted:
            raise ValueError(f"The parts would not add up to the score without {', '.join(sorted(unlisted))}.")
        membership = np.column_stack([self.in_part(part) for part in parts]).astype(np.float32)
        sums = ranker.contributions(matrix, baseline) @ membership
        return dict(zip(parts, sums.T, strict=True))

    @property
    def _signals(self) -> list[Signal[object]]:
        return [signal for block in self.blocks for signal in block.signals]


def write_values(
    candidates: Candidates, signals: Sequence[Signal[Callable[[Candidates], np.ndarray]]], out: np.ndarray
) -> None:
    """The plainest form: each signal as its function gives it."""
    write_columns((signal.recipe(candidates) for signal in signals), out)


def write_logarithms(
    candidates: Candidates, signals: Sequence[Signal[Callable[[Candidates], np.ndarray]]], out: np.ndarray
) -> None:
    """log(1 + value), for counts, whose large values would otherwise drown out the small ones."""
    write_columns((np.log1p(signal.recipe(candidates).astype(np.float32)) for signal in signals), out)


def write_columns(columns: Iterable[np.ndarray], out: np.ndarray) -> None:
    """Fills `out` column by column."""
    # Writing one column into a matrix that is stored by rows would touch all its memory, so those are gathered first.
    gathered = out.T if out.flags.f_contiguous else np.empty(out.T.shape, np.float32)
    for place, values in zip(gathered, columns, strict=True):
        place[:] = values
    if not out.flags.f_contiguous:
        _transpose(gathered, out)


@kernel
def _transpose(columns: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        for column in range(len(columns)):
            out[row, column] = columns[column, row]
