"""The figures of a BiasWatch run. A side is 1 for pro, -1 for anti, and 0 for undetermined."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.output.figures.columns import SCORE, Column
from knownfor.output.figures.figure import BarFigure, Figure, Series, Swatch
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.tasks.biaswatch.periods import Period

AUTHOR_COLUMNS = {
    "label": Column("Author"),
    "score": SCORE,
    "posts": Column("Posts", 0),
    "reposted_by": Column("Reposters", 0),
}
SCORE_TICKS = {-1: "−1", -0.5: "−0.5", 0: "0", 0.5: "0.5", 1: "1"}
_SCORE_BINS = 40
_DATE_FORMATS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y"}


@dataclass(frozen=True)
class Sides:
    """The names and colours of a dispute's two sides."""

    pro_seeds: Sequence[str]
    anti_seeds: Sequence[str]
    palette: Palette

    def hashtag(self, side: int) -> str:
        """The side's first seed, with its #."""
        return "#" + self._seeds(side)[0]

    def name(self, side: int) -> str:
        """Such as "Pro: #cycling and 2 more"."""
        role = "Pro" if side > 0 else "Anti"
        others = len(self._seeds(side)) - 1
        more = f" and {others} more" if others else ""
        return f"{role}: {self.hashtag(side)}{more}"

    def colour(self, side: int) -> str:
        return self.palette.side_colour(side)

    def series(self, side: int, values: pd.Series) -> Series:
        return Series(self.name(side), self.colour(side), values.to_numpy())

    @property
    def key(self) -> list[Swatch]:
        return [Swatch(self.name(side), self.colour(side)) for side in (1, -1)]

    def _seeds(self, side: int) -> Sequence[str]:
        return self.pro_seeds if side > 0 else self.anti_seeds


@dataclass(frozen=True)
class ScoreDistribution(Figure):
    bins: pd.DataFrame
    """From -1 to 1: each bin's middle `score`, its `authors` and its `colour`."""
    undetermined: int


def score_distribution(scores: pd.Series, sides: Sides) -> ScoreDistribution:
    """`scores` has one for each author, and is missing for the undetermined."""
    authors, edges = np.histogram(scores.dropna(), _SCORE_BINS, (-1, 1))
    middles = (edges[:-1] + edges[1:]) / 2
    colours = np.where(middles > 0, sides.colour(1), sides.colour(-1))
    undetermined = int(scores.isna().sum())
    explanation = f"The scores of {counted(scores.count(), 'author')}, from −1 (firmly anti) to 1 (firmly pro)."
    if undetermined:
        explanation += f" There is too little evidence to score {undetermined:,} more."
    bins = pd.DataFrame({"score": middles, "authors": authors, "colour": colours})
    return ScoreDistribution("How firmly authors lean", explanation, bins, undetermined)


def leading_themes(themes: pd.DataFrame, count: int, sides: Sides) -> BarFigure:
    """Each side's `count` hashtags with most authors, from a run's themes."""
    leading = pd.concat([themes[themes.side == side].nlargest(count, "authors") for side in (1, -1)])
    return BarFigure(
        title="Each side's leading hashtags",
        explanation="The authors who used each hashtag, by their side.",
        labels=list("#" + leading.hashtag),
        series=[sides.series(1, leading.pro_authors), sides.series(-1, leading.anti_authors)],
        measure=Column("Authors", 0),
    )


@dataclass(frozen=True)
class PostsOverTime(Figure):
    periods: pd.Series
    """When each starts."""
    date_format: str
    axis_title: str
    above: Series
    below: Series
    """Counts, like those `above`. They are drawn hanging from the same line."""


def posts_over_time(volumes: pd.DataFrame, by: Period, sides: Sides) -> PostsOverTime:
    """`volumes` is `Timeline.volumes`."""
    return PostsOverTime(
        title="When each side spoke",
        explanation=f"Posts by {by}, in UTC. A post counts for its author's side.",
        periods=volumes.period,
        date_format=_DATE_FORMATS[by],
        axis_title=f"Posts a {by}",
        above=sides.series(1, volumes.pro),
        below=sides.series(-1, volumes.anti),
    )


@dataclass(frozen=True)
class LeaningMap(Figure):
    cells: pd.DataFrame
    """A dot's size shows its `authors`, and its colour their `pro_share`."""
    scale: Scale


def leaning_map(cells: pd.DataFrame, sides: Sides) -> LeaningMap:
    """`cells` is `Dispute.leaning()`."""
    palette = sides.palette
    located = counted(cells.authors.sum(), "located author")
    return LeaningMap(
        title="Which way each place leans",
        explanation=f"The map shows {located} with a side, on a grid of 1°. Small dots rest on few people.",
        cells=cells,
        scale=Scale("Share of authors who are pro", 0, 1, palette.side_ramp, palette.muted, number_format=".0%"),
    )
