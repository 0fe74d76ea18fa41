"""A comparison of models in a report."""

from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from knownfor.core.request import Entry
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.wording import metric_name
from knownfor.evaluation.paired import entry_names, is_worse
from knownfor.output.figures.columns import Column
from knownfor.output.figures.figure import TableFigure
from knownfor.output.figures.leaderboard import leaderboard
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import PALETTE, Sources

_INTERVALS = (
    "Intervals follow Agresti and Coull (1998), so that a few accounts give no certainty. A verdict compares a model "
    "with the best on the same accounts, and allows for the number of models that were compared."
)


def section(sources: Sources, run: Run) -> Markup:
    """Of a saved comparison, or of one model's test."""
    request = run.request
    protocol = sources.task(run).evaluation
    metric = protocol.check_metric(request.options.get("metric"))
    if request.kind == "comparison":
        table = run.comparison()
    else:
        table = protocol.compare(sources.study.folder, {Entry(request.model): [run]}, {}).frame(COMPARISON_TABLE)
    table = sources.shown(table).rename(columns={"authors": "group"})
    table = table.assign(model=entry_names(table)).drop(columns="value", errors="ignore")
    is_overall = table.group == table.group.iloc[0]

    board = leaderboard(table[is_overall], protocol, metric, PALETTE)
    body = [
        html.figure(
            replace(board, title="How each model did"),
            html.key(dict.fromkeys(board.swatches)),
            charts.intervals(board),
            html.table(board.table, board.columns),
            html.definitions(board.columns.values()),
        ),
        html.table_figure(_best_by_group(table[~is_overall], metric)),
    ]
    about = methods(sources, f"{protocol.description} {_INTERVALS}", run)
    return html.section(f"Comparison: {sources.title(run)}", board.title, sources.caveats(run), body, about)


def _best_by_group(table: pd.DataFrame, metric: str) -> TableFigure:
    # Each best model is followed by those that were measured against it.
    table = table.assign(leader=table.model.where(table.is_best).ffill())
    level = table[~table.is_best & ~is_worse(table)]
    rivals = level.groupby(["group", "leader"]).model.agg(", ".join).rename("rivals")
    columns = {
        "group": Column("Group"),
        "accounts": Column("Accounts", 0),
        "model": Column("Highest"),
        metric: Column(metric_name(metric), 3),
        "rivals": Column("No real difference from"),
    }
    best = table[table.is_best].merge(rivals.reset_index(), how="left")
    return TableFigure("The best model for each group", "Each group is judged by itself.", best, columns)
