"""The figures of a BiasWatch run. A side is 1 for pro, -1 for anti, and 0 for the authors who have none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.output.figures.columns import SCORE, Column
from knownfor.output.figures.figure import BarFigure, Figure, Series, Swatch, TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale
from knownfor.tasks.biaswatch.sides import STANCES, UNDETERMINED
from knownfor.tasks.biaswatch.themes.periods import Period
from knownfor.text.seeds import shown

AUTHOR_COLUMNS = {
    "label": Column("Author"),
    "score": SCORE,
    "posts": Column("Posts", 0),
    "reposted_by": Column("Reposters", 0),
}
SCORE_TICKS = {-1: "−1", -0.5: "−0.5", 0: "0", 0.5: "0.5", 1: "1"}
LEANING_TITLE = "Which way each place leans"
_SCORE_BINS = 40
_DATE_FORMATS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y"}


@dataclass(frozen=True)
class Sides:
    """The names and colours of a dispute's two sides."""

    pro_seeds: Sequence[str]
    anti_seeds: Sequence[str]
    palette: Palette

    def seed(self, side: int) -> str:
        """The side's first seed, as screens write it."""
        return shown(self._seeds(side)[0])

    def name(self, side: int) -> str:
        """Such as "Pro: #cycling and 2 more"."""
        if side == 0:
            return "No side"
        role = "Pro" if side > 0 else "Anti"
        others = len(self._seeds(side)) - 1
        more = f" and {others} more" if others else ""
        return f"{role}: {self.seed(side)}{more}"

    def colour(self, side: int) -> str:
        return self.palette.side_colour(side)

    def series(self, side: int, values: pd.Series) -> Series:
        return Series(self.name(side), self.colour(side), values.to_numpy())

    @property
    def key(self) -> list[Swatch]:
        return [Swatch(self.name(side), self.colour(side)) for side in (1, -1)]

    def _seeds(self, side: int) -> Sequence[str]:
        return self.pro_seeds if side > 0 else self.anti_seeds


class Headline(NamedTuple):
    label: str
    value: str
    basis: str


def share_headlines(shares: pd.DataFrame, side_of_author: pd.Series, sides: Sides) -> list[Headline]:
    """Pro, anti, neither and undetermined. A percentage heads one only if it is an estimate, which takes labels."""
    given = side_of_author.value_counts()
    headlines = []
    for row in shares.itertuples():
        side = STANCES[row.side]
        label = sides.name(side) if side else "Neither"
        authors = counted(given.get(row.side, 0), "author")
        span = f"{row.low:.0%} to {row.high:.0%}"
        if pd.isna(row.share):
            headlines.append(Headline(label, authors, f"{span} of all authors"))
        else:
            headlines.append(Headline(label, f"{row.share:.0%}", f"95% interval: {span}; {authors} identified"))
    undetermined = counted(given.get(UNDETERMINED, 0), "author")
    basis = f"of {len(side_of_author):,}; too little evidence"
    if shares.share.isna().any():
        basis += ", so the other shares are ranges"
    return [*headlines, Headline("Undetermined", undetermined, basis)]


def describe_accuracy(accuracy: pd.DataFrame) -> str:
    """`accuracy` is `Dispute.accuracy`."""
    if accuracy.empty:
        return "Accuracy cannot be told yet: the model has given a side to none of the authors who are labelled."
    row = accuracy.iloc[0]
    scope = "" if row.representative else " These were not drawn at random, so it may not hold for other authors."
    return (
        f"Of those whom the model gives a side, {row.right:.0%} are on it (95% interval: {row.right_low:.0%} to "
        f"{row.right_high:.0%}). This is tested on {counted(row.tested, 'label')}, each hidden from the fit in "
        f"turn.{scope}"
    )


@dataclass(frozen=True)
class ScoreDistribution(Figure):
    bins: pd.DataFrame
    """From -1 to 1: each bin's middle `score`, its `authors` and its `colour`."""


def score_distribution(scores: pd.DataFrame, sides: Sides) -> ScoreDistribution:
    """`scores` has each author's `side` and `score`."""
    authors, edges = np.histogram(scores.score.dropna(), _SCORE_BINS, (-1, 1))
    middles = (edges[:-1] + edges[1:]) / 2
    colours = np.where(middles > 0, sides.colour(1), sides.colour(-1))
    unscored = {name: int((scores.side == name).sum()) for name in ("neither", UNDETERMINED)}
    explanation = (
        f"The scores of the {counted(scores.score.count(), 'author')} with a side, from −1 (anti) to 1 (pro). "
        f"Another {unscored['neither']:,} are neither, and {unscored[UNDETERMINED]:,} undetermined."
    )
    bins = pd.DataFrame({"score": middles, "authors": authors, "colour": colours})
    return ScoreDistribution("How firmly authors lean", explanation, bins)


def telling_words(words: pd.DataFrame, side: int, sides: Sides) -> TableFigure:
    """`words` is `Dispute.words()`."""
    return TableFigure(
        title=f"The words of {sides.seed(side)}'s side",
        explanation="These most set its authors apart. Check that they speak of an opinion, and not just a subject.",
        table=words[words.side.map(STANCES) == side],
        columns={
            "word": Column("Words"),
            "of_pro": Column("Of pro authors", 0, percent=True),
            "of_anti": Column("Of anti authors", 0, percent=True),
        },
    )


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
    apart: Series
    """The posts of the authors who have no side."""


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
        apart=sides.series(0, volumes.neither + volumes.undetermined),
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
        title=LEANING_TITLE,
        explanation=f"The map shows {located} on a grid of 1°. A dot is grey if none of its authors has a side.",
        cells=cells,
        scale=Scale("Pro, among the authors with a side", 0, 1, palette.side_ramp, palette.muted, number_format=".0%"),
    )
