"""The figures of a geo-topic run."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.output.figures.columns import SCORE, Column
from knownfor.output.figures.figure import Figure
from knownfor.output.figures.palette import Palette
from knownfor.output.figures.scales import Scale

UNIT_TITLES = {"listings": "Expected listings", "chance": "Score, from 0 to 1", "score": "Relative score"}
"""What a model's predictions are, by `Inspection.unit`."""
_FEWEST_LISTINGS_ON_A_SCALE = 4


def prediction_columns(unit: str = "score") -> dict[str, Column]:
    """For rows of a run's predictions. A table picks those that it needs."""
    return {
        "label": Column("Member"),
        "tag": Column("Tag"),
        "place": Column("Place"),
        "listings_with_tag": Column("Listings with the tag", 0, "The member's listings with this tag, from anywhere."),
        "listings_from_place": Column("Listings from the place", 0, "The member's listings from here, with any tag."),
        "score": Column("Expected", 2, "The listings that the model expects.") if unit == "listings" else SCORE,
        "score_sd": Column("±", 2, "How uncertain the score is, as a standard deviation."),
    }


@dataclass(frozen=True)
class TagMap(Figure):
    """One account's listings with one tag, by cell."""

    cells: pd.DataFrame
    column: str
    """The one that the cells are coloured by."""
    scale: Scale


def observed_and_predicted(cells: pd.DataFrame, unit: str, tag: str, palette: Palette) -> tuple[TagMap, TagMap]:
    """`cells` is an `Inspection.map`. The two maps share a scale if the model predicts listings."""
    if unit == "score":  # A ranking score may be negative. This makes it positive, and 1 at its best.
        cells = cells.assign(predicted=np.exp(cells.predicted - cells.predicted.max()))
    listings = [cells.observed, pd.Series([_FEWEST_LISTINGS_ON_A_SCALE])]
    if unit == "listings":
        observed_scale = predicted_scale = Scale.from_zero("Listings", pd.concat([*listings, cells.predicted]), palette)
    else:
        observed_scale = Scale.from_zero("Listings", pd.concat(listings), palette)
        predicted_scale = Scale.from_zero(UNIT_TITLES[unit], cells.predicted, palette)

    occupied = (cells.observed > 0).sum()
    observed = f"The account has {counted(cells.observed.sum(), 'such listing')}, from {counted(occupied, 'cell')}."
    predicted = "Where else the account is likely to be known for this."
    if unit == "listings":
        predicted = "How many such listings the model expects from each cell."
    return (
        TagMap(f"Observed: {tag}", observed, cells, "observed", observed_scale),
        TagMap(f"Predicted: {tag}", predicted, cells, "predicted", predicted_scale),
    )


@dataclass(frozen=True)
class PredictionMap(Figure):
    places: pd.DataFrame
    """A row for each cell: `latitude`, `longitude`, its number of `predictions`, and a `name` with its leading tag."""


def prediction_map(predictions: pd.DataFrame) -> PredictionMap:
    cell = ["latitude", "longitude"]
    pairs = predictions.groupby([*cell, "tag"]).agg(members=("rank", "size"), place=("place", "first")).reset_index()
    pairs = pairs.sort_values("members", ascending=False, kind="stable")
    places = pairs.groupby(cell).agg(predictions=("members", "sum"), tag=("tag", "first"), place=("place", "first"))
    town = places.place.astype("str").str.replace(",.*", "", regex=True)
    places["name"] = (town + ": " + places.tag).fillna(places.tag)
    return PredictionMap(
        title="Where the predictions fall",
        explanation="Each dot is a cell of the grid. A label gives the tag that is predicted there most often.",
        places=places.reset_index(),
    )
