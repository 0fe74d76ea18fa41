"""A run of a task that has no section of its own: its first rows, and its methods."""

import pandas as pd
from markupsafe import Markup
from pandas.api.types import is_float_dtype, is_integer_dtype

from knownfor.core.run import Run
from knownfor.core.wording import counted
from knownfor.output.figures.columns import Column
from knownfor.output.figures.figure import TableFigure
from knownfor.output.report import html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources, first_rows

_ROWS = 20


def section(sources: Sources, run: Run) -> Markup:
    task = sources.task(run)
    first, rows = first_rows(run, _ROWS)
    shown = sources.shown(first)
    figure = TableFigure(
        title="The first rows",
        explanation=f"The whole result has {counted(rows, 'row')}.",
        table=shown,
        columns={name: _column(name, values) for name, values in shown.items()},
    )
    about = methods(sources, f"To save the whole result, run: knownfor export {run.id} --out result.csv.", run)
    return html.section(task.title, task.question, sources.caveats(run), [html.table_figure(figure)], about)


def _column(name: str, values: pd.Series) -> Column:
    heading = name.replace("_", " ").capitalize()
    if is_float_dtype(values):
        return Column(heading, 2)
    return Column(heading, 0) if is_integer_dtype(values) else Column(heading)
