"""The figures of a known-for run."""

from dataclasses import replace

import pandas as pd

from knownfor.output.figures.columns import CITY, RANK, SCORE, Column
from knownfor.output.figures.figure import BarFigure, Series, Swatch
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.signals import score_parts

TAG_COLUMNS = {
    "label": Column("Account"),
    "tag": Column("Tag"),
    "score": replace(SCORE, meaning="A higher score makes the tag likelier. It is not a probability."),
    "rank": replace(RANK, meaning="The tag's place among the account's predictions."),
    "curators": Column("Curators", 0, "How many curators list the account, on any topic."),
    "city": CITY,
    "evidence": Column("Evidence"),
}
"""For rows of a run's profiles. A table picks those that it needs."""


def tag_key(palette: Palette) -> tuple[Swatch, Swatch]:
    """For the tags that curators gave and those that are only predicted: two blues, of which the second is paler."""
    return Swatch("Given by curators", palette.category(0)), Swatch("Predicted only", palette.category(5))


def first_tags(firsts: pd.DataFrame, count: int, palette: Palette) -> BarFigure:
    """The `count` commonest tags among the profiles' rows of rank 1."""
    tags = firsts.groupby("tag").given.agg(accounts="size", given="sum").nlargest(count, "accounts")
    given, predicted = tag_key(palette)
    return BarFigure(
        title="The commonest tags",
        explanation="Each account counts once, for its likeliest tag.",
        labels=list(tags.index),
        series=[
            Series(given.name, given.colour, tags.given.to_numpy()),
            Series(predicted.name, predicted.colour, (tags.accounts - tags.given).to_numpy()),
        ],
        measure=Column("Accounts", 0),
    )


def predicted_tags(profile: pd.DataFrame, palette: Palette) -> BarFigure:
    """One account's rows of the profiles, each as the sum of its signals."""
    if len(profile.filter(like="from_").columns) > 1:
        # A tag's popularity is most of its score, and would dwarf what is particular to the account.
        profile = profile.drop(columns="from_popularity", errors="ignore")
    parts = score_parts(profile, list(profile.tag), palette)
    return replace(parts, title="What the model predicts", explanation="The bars show how far each signal lifts a tag.")
