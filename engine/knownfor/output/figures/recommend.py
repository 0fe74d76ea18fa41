"""The figures of a recommend run."""

import pandas as pd

from knownfor.output.figures.columns import CITY, RANK, SCORE, Column, labelled, with_values
from knownfor.output.figures.figure import BarFigure, Series, TableFigure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.signals import score_parts

_SMALL_SCORE = 0.1
_SCORE_MEANING = "The sum of the signals' parts. It orders this list, and is not a probability."


def shortlist(recommendations: pd.DataFrame) -> TableFigure:
    """One curator's rows of a run, or the experts found for someone who is not in the data."""
    table = labelled(recommendations, "expert")
    decimals = 2 if table.score.abs().max() > _SMALL_SCORE else 4
    columns = {
        "rank": RANK,
        "label": Column("Expert"),
        "score": Column(SCORE.heading, decimals, _SCORE_MEANING),
        "reason": Column("Reasons"),
        "city": CITY,
        "miles_apart": Column("Distance", 0, "The distance to the expert.", is_distance=True),
    }
    return TableFigure(
        title="Whom to add, and why",
        explanation="The reasons are the signals that raised the score most, as told to the curator.",
        table=table,
        columns=with_values(table, columns),
    )


def shortlist_parts(recommendations: pd.DataFrame, palette: Palette) -> BarFigure:
    """The scores of a `shortlist`, each as the sum of its signals."""
    table = labelled(recommendations, "expert")
    labels = [f"{rank}. {label}" for rank, label in zip(table["rank"], table.label, strict=True)]
    return score_parts(table, labels, palette)


def most_recommended(recommendations: pd.DataFrame, count: int, palette: Palette) -> BarFigure:
    curators = recommendations.expert_id.value_counts().head(count)
    experts = labelled(recommendations.drop_duplicates("expert_id"), "expert").set_index("expert_id")
    return BarFigure(
        title="Most often recommended",
        explanation="The number of curators to whom each expert is recommended.",
        labels=list(experts.label[curators.index]),
        series=[Series("Curators", palette.accent, curators.to_numpy())],
        measure=Column("Curators", 0),
    )
