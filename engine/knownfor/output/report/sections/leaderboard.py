"""A comparison of models in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.core.request import Entry
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.wording import metric_name
from knownfor.evaluation.paired import conclusion, entry_names, is_worse
from knownfor.output.report import charts, html
from knownfor.output.report.methods import methods
from knownfor.output.report.sources import Sources

_INTERVALS = (
    "Intervals add two values at each end, as in Agresti and Coull (1998). Verdicts rest on paired gaps to the best "
    "model, with intervals widened for the number of comparisons."
)


def section(sources: Sources, run: Run) -> Markup:
    """Of a saved comparison, or of one model's test."""
    request = run.request
    task = sources.study.tasks()[request.about]
    protocol = task.evaluation
    if request.kind == "comparison":
        table = run.comparison()
    else:
        table = protocol.compare(sources.study.folder, {Entry(request.model): [run]}, {}).frame(COMPARISON_TABLE)
    table = sources.shown(table).rename(columns={"authors": "group"})
    table = table.assign(model=entry_names(table)).drop(columns="value", errors="ignore")
    metric = protocol.check_metric(request.options.get("metric"))
    judged = protocol.judged
    titles = {name: metric_name(name) for name in protocol.shown_with(metric)}
    is_overall = table.group == table.group.iloc[0]
    overall = table[is_overall]
    columns = {
        "model": ("Model", ""),
        **{name: (title, ".3f") for name, title in titles.items()},
        "coverage": ("Coverage", ".0%"),
        "seconds": ("Seconds", ",.1f"),
        "verdict": ("Verdict", ""),
    }
    fewest, most = overall.accounts.min(), overall.accounts.max()
    body = [
        html.figure(
            f"{titles[metric]}, on {fewest:,}{f' to {most:,}' * bool(most > fewest)} {judged}",
            "Higher is better. Lines are 95% intervals, and grey models are worse than the best by more than chance.",
            charts.intervals(overall, metric),
            html.table(overall, columns),
        ),
        _groups(table[~is_overall], metric, titles[metric]),
    ]
    # A sweep of what is held out has a best model for each of its values.
    is_one_test = overall.is_best.sum() == 1
    headline = conclusion(overall).removesuffix(".") if is_one_test else "The models under each value of a setting"
    about = methods(sources, f"{protocol.description} {_INTERVALS}", run)
    return html.section(f"Comparison: {task.name}", headline, sources.caveats(run), body, about)


def _groups(table: pd.DataFrame, metric: str, title: str) -> Markup:
    if table.empty:
        return Markup()
    best = table[table.is_best]
    leader = table.model.where(table.is_best).ffill()
    level = table.assign(leader=leader)[~table.is_best & ~is_worse(table)]
    rivals = level.groupby(["group", "leader"]).model.agg(", ".join).to_dict()
    best = best.assign(level=[rivals.get(pair) for pair in zip(best.group, best.model, strict=True)])
    columns = {
        "group": ("Group", ""),
        "accounts": ("Accounts", ",.0f"),
        "model": ("Highest", ""),
        metric: (title, ".3f"),
        "level": ("No real difference from", ""),
    }
    return html.figure("The best model for each group", "Each group is judged by itself.", html.table(best, columns))
