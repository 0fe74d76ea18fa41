"""The figure of a comparison: each model's result with its interval, and the table beside it."""

from dataclasses import dataclass

import pandas as pd

from knownfor.core.task import EvaluationProtocol
from knownfor.core.wording import metric_name
from knownfor.evaluation.paired import CONFIDENCE, conclusion, is_worse, lead
from knownfor.output.figures.columns import Column, with_values
from knownfor.output.figures.figure import Swatch, TableFigure
from knownfor.output.figures.palette import Palette

_METRIC_MEANINGS = {
    "ndcg": "How near the top of the first {depth} the hidden answers come. It is 1 if they lead the list.",
    "precision": "The share of the first {depth} that are among the hidden answers.",
    "recall": "The share of the hidden answers that are among the first {depth}.",
}


@dataclass(frozen=True)
class Leaderboard(TableFigure):
    """The table has `<metric>`, `<metric>_low` and `<metric>_high`, and the best model first."""

    metric: str
    leading: Swatch
    worse: Swatch

    @property
    def swatches(self) -> list[Swatch]:
        """One for each row."""
        return [self.worse if worse else self.leading for worse in is_worse(self.table)]


def leaderboard(overall: pd.DataFrame, protocol: EvaluationProtocol, metric: str, palette: Palette) -> Leaderboard:
    """`overall` holds a comparison's rows for all the tested accounts."""
    fewest = overall.accounts.min()
    most = overall.accounts.max()
    tested = f"the same {most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    splits = f" over {overall.splits.max():.0f} splits" if "splits" in overall and overall.splits.max() > 1 else ""
    explanation = (
        f"The dots are {metric_name(metric)} for {tested} {protocol.judged}{splits}, and the lines are "
        f"{CONFIDENCE:.0%} intervals. Higher is better."
    )
    if overall.is_best.sum() == 1:
        title = conclusion(overall).removesuffix(".")
        explanation = f"{explanation} {lead(overall)}".strip()
    else:  # A sweep of what is held out has a best model for each of its values.
        title = "The models under each value of a setting"
    leading, worse = verdict_key(palette)
    return Leaderboard(
        title=title,
        explanation=explanation,
        table=overall,
        columns=leaderboard_columns(overall, protocol, metric),
        metric=metric,
        leading=leading,
        worse=worse,
    )


def verdict_key(palette: Palette) -> tuple[Swatch, Swatch]:
    """For the models that are level with the best, and for the others."""
    return Swatch("Best, or no real difference from it", palette.accent), Swatch(
        "Worse, by more than chance", palette.muted
    )


def leaderboard_columns(table: pd.DataFrame, protocol: EvaluationProtocol, metric: str) -> dict[str, Column]:
    """Those that this comparison has."""
    columns = {
        "model": Column("Model"),
        "value": Column("Value"),
        **{name: metric_column(name) for name in protocol.shown_with(metric)},
        "split_sd": Column("Split SD", 3, f"How much {metric_name(metric)} varies between splits."),
        "coverage": Column("Coverage", 1, "The share of the experts or tags in someone's top ten.", percent=True),
        "rmse": Column("RMSE", 2, "The typical error on the hidden counts, for models that predict counts."),
        "seconds": Column("Seconds", 1, "The time to fit and rank one split. A model's first fit also compiles it."),
        "verdict": Column("Verdict"),
        "tuned": Column("Tuned to"),
    }
    return with_values(table, columns)


def metric_column(metric: str) -> Column:
    """A ranking metric's depth, as in recall@10, moves from its heading to its meaning."""
    name, _, depth = metric.partition("@")
    meaning = _METRIC_MEANINGS.get(name.split("_")[-1])
    if meaning and depth:
        return Column(metric_name(name), 3, meaning.format(depth=depth))
    return Column(metric_name(metric), 3)
