"""The figures of a known-for run."""

from dataclasses import replace

import pandas as pd

from knownfor.output.figures.columns import CITY, RANK, Column
from knownfor.output.figures.figure import BarFigure, Series, Swatch, TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.signals import score_parts

TAG_COLUMNS = {
    "label": Column("Account"),
    "tag": Column("Tag"),
    "probability": Column(
        "Probability",
        0,
        "How often curators gave the tag to hidden accounts with such evidence. It is 100% if they have given it.",
        percent=True,
    ),
    "rank": replace(RANK, meaning="The tag's place among the account's predictions."),
    "curators": Column("Curators", 0, "How many curators list the account, on any topic."),
    "city": CITY,
    "evidence": Column("Evidence"),
}
"""For rows of a run's profiles. A table picks those that it needs."""


def tag_key(palette: Palette) -> tuple[Swatch, Swatch]:
    """For the tags that curators gave and those that are only predicted: two blues, of which the second is paler."""
    return Swatch("Given by curators", palette.category(0)), Swatch("Predicted only", palette.category(5))


def commonest_tags(firsts: pd.DataFrame, count: int, palette: Palette) -> BarFigure:
    """The `count` commonest tags among the profiles' likely rows of rank 1."""
    tags = firsts.groupby("tag").given.agg(accounts="size", given="sum").nlargest(count, "accounts")
    given, predicted = tag_key(palette)
    return BarFigure(
        title="The commonest tags",
        explanation="Each account counts once, for its first tag, and only if that tag is likely.",
        labels=list(tags.index),
        series=[
            Series(given.name, given.colour, tags.given.to_numpy()),
            Series(predicted.name, predicted.colour, (tags.accounts - tags.given).to_numpy()),
        ],
        measure=Column("Accounts", 0),
    )


def tag_probabilities(profile: pd.DataFrame, palette: Palette) -> BarFigure:
    """One account's rows of the profiles. Tags that are given already, or have no probability, are left out."""
    profile = profile[~profile.given].dropna(subset="probability")
    groups = {
        tag_key(palette)[1]._replace(name="Likely"): profile.likely,
        Swatch("Not likely", palette.muted): ~profile.likely,
    }
    return BarFigure(
        title="What else the model predicts",
        explanation="A bar is the probability that curators would give the tag, judged by accounts with such evidence.",
        labels=list(profile.tag),
        series=[
            Series(swatch.name, swatch.colour, profile.probability.where(rows).to_numpy())
            for swatch, rows in groups.items()
            if rows.any()
        ],
        measure=TAG_COLUMNS["probability"],
    )


def tag_reasons(profile: pd.DataFrame, palette: Palette) -> BarFigure:
    """One account's rows of the profiles, each as the sum of its signals."""
    if len(profile.filter(like="from_").columns) > 1:
        # A tag's popularity is most of its score, and would dwarf what is particular to the account.
        profile = profile.drop(columns="from_popularity", errors="ignore")
    return replace(
        score_parts(profile, list(profile.tag), palette),
        title="Why these tags",
        explanation="The bars show how far each signal lifts a tag, in points on the model's own scale.",
        measure=Column("Points", 2),
    )


def calibration_check(checked: pd.DataFrame) -> TableFigure:
    """A run's table `calibration`."""
    return TableFigure(
        title="How far the probabilities can be trusted",
        explanation=(
            "Some listed accounts were hidden, and their tags were predicted. The last two columns should agree. "
            "Accounts that nobody lists may differ from those that are listed, so look at one before you name it."
        ),
        table=checked,
        columns={
            "band_start": Column("Probabilities from", 0, percent=True),
            "predictions": Column("Predictions", 0),
            "probability": Column("Mean probability", 0, percent=True),
            "share_right": Column("Came true", 0, percent=True),
        },
    )
