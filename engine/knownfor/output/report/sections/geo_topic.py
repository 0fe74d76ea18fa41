"""A geo-topic run in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures.columns import labelled
from knownfor.output.figures.figure import TableFigure
from knownfor.output.figures.geo_topic import prediction_columns, prediction_map
from knownfor.output.maps.dot_maps import dot_map
from knownfor.output.report import html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import PALETTE, Sources
from knownfor.output.report.svg import MAP_SIZE

_MEMBERS = 10
_APPROACH = (
    "Listings are counted by member, tag and the curator's place on a grid. For each member, the model ranks the pairs "
    "of a tag and a place that no listing has yet (Lu, 2017, chapter 6)."
)


def section(sources: Sources, run: Run) -> Markup:
    predictions = sources.shown(run.table("predictions"))
    figure = prediction_map(predictions)
    body = [
        html.headline_numbers(
            (f"{len(predictions):,}", "pairs of a tag and a place are predicted"),
            (f"{predictions.tag.nunique():,}", "tags are among them"),
            (f"{len(figure.places):,}", "places are among them"),
        ),
        html.map_figure(dot_map(figure, figure.places, "predictions", PALETTE, MAP_SIZE, words="name")),
        html.table_figure(_strongest(predictions)),
    ]
    headline = f"Where else {counted(predictions.account_id.nunique(), 'member')} may be known, and for what"
    return html.section(sources.title(run), headline, sources.caveats(run), body, methods(sources, _APPROACH, run))


def _strongest(predictions: pd.DataFrame) -> TableFigure:
    ranked = predictions.sort_values("score", ascending=False, kind="stable")
    return TableFigure(
        title="The strongest predictions",
        explanation="Each member appears once. No curator from the place has given them the tag yet.",
        table=labelled(ranked.drop_duplicates("account_id").head(_MEMBERS)),
        columns=prediction_columns(),
    )
