"""The signals that a score is the sum of. A result has a column `from_<signal>` for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.output.figures.columns import Column
from knownfor.output.figures.figure import BarFigure, Series
from knownfor.output.figures.palette import Palette


class _Look(NamedTuple):
    name: str
    category: int
    """Its colour's place in the palette. Signals that share one never meet in a chart."""


_PREFIX = "from_"
_LOOKS = {
    "popularity": _Look("Popularity", 7),
    "taste": _Look("Similar lists", 0),
    "words": _Look("Its words", 0),
    "region": _Look("Place", 1),
    "topics": _Look("Topics", 2),
    "own_lists": _Look("Its own lists", 2),
    "follows": _Look("Follows", 3),
    "friends": _Look("Friends", 3),
    "text": _Look("Writing", 4),
    "listings": _Look("Listings", 5),
}
_OTHER_CATEGORY = 6


def signal_series(table: pd.DataFrame, palette: Palette) -> list[Series]:
    """Each signal's part of each row's score. A signal that adds nothing to any is left out, unless all are such."""
    present = [column.removeprefix(_PREFIX) for column in table if column.startswith(_PREFIX)]
    known = [signal for signal in _LOOKS if signal in present]
    others = [signal for signal in present if signal not in _LOOKS]
    series = []
    for signal in known + others:
        look = _LOOKS.get(signal, _Look(signal.replace("_", " ").capitalize(), _OTHER_CATEGORY))
        values = table[_PREFIX + signal].fillna(0).to_numpy()
        series.append(Series(look.name, palette.category(look.category), values))
    return [one for one in series if one.values.any()] or series


def score_parts(table: pd.DataFrame, labels: Sequence[str], palette: Palette) -> BarFigure:
    """A bar for each row of a result."""
    return BarFigure(
        title="What each score is made of",
        explanation="A part to the right of the line raises the score, and a part to the left lowers it.",
        labels=labels,
        series=signal_series(table, palette),
        measure=Column("Contribution to the score", 2),
    )


def leading_signals(table: pd.DataFrame, palette: Palette) -> BarFigure | None:
    """How often each signal is the largest part of a score. It is None if the model has only one."""
    signals = signal_series(table, palette)
    if len(signals) < 2:
        return None
    leader = np.column_stack([signal.values for signal in signals]).argmax(axis=1)
    shares = pd.Series(leader).value_counts(normalize=True)
    ranked = [signals[at] for at in shares.index]
    # Each signal is a series with one bar, so that it has the colour that it has in other charts.
    lengths = np.diag(shares.to_numpy())
    return BarFigure(
        title="What the scores rest on",
        explanation=f"The signal that adds most to a score, as a share of all {len(table):,} scores.",
        labels=[signal.name for signal in ranked],
        series=[Series(signal.name, signal.colour, own) for signal, own in zip(ranked, lengths, strict=True)],
        measure=Column("Share of the scores", 1, percent=True),
    )
