"""A comparison of models in a report."""

import pandas as pd
from markupsafe import Markup

from knownfor.comparing import TABLE
from knownfor.contests import find_contest
from knownfor.evaluation.paired import conclusion
from knownfor.report import charts, html
from knownfor.report.methods import methods
from knownfor.report.sources import Sources
from knownfor.wording import metric_name
from knownfor.workspace.runs import COMPARE, Run

_STANCE = {"accuracy": "Accuracy", "auc": "AUC", "three_class_recall": "Three-class recall"}
_INTERVALS = (
    "Intervals add two values at each end, as in Agresti and Coull (1998). Verdicts rest on paired gaps to the best "
    "model, with intervals widened for the number of comparisons."
)


def section(sources: Sources, run: Run) -> Markup:
    """Of a saved comparison, or of one model's test."""
    request = run.record.request
    task = request.model if request.task == COMPARE else request.task.removeprefix("test-")
    if task == "biaswatch":
        table = sources.shown(run.table(TABLE)).rename(columns={"authors": "group"})
        metric, titles, judged = "accuracy", _STANCE, "authors whose side is known"
        protocol = "Each estimator is marked against known stances, which none of them has seen."
    else:
        contest = find_contest(task)
        table = sources.shown(
            run.table(TABLE) if request.task == COMPARE else contest.table({(request.model, None): [run]})
        )
        metric, judged, protocol = contest.check_metric(request.options.get("metric")), contest.judged, contest.protocol
        titles = {name: metric_name(name) for name in contest.beside(metric)}
    if "value" in table:
        table["model"] += table.value.map(lambda value: "" if pd.isna(value) else f" at {value}")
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
    is_one_test = (overall.verdict.isin(["best", ""])).sum() == 1
    headline = conclusion(overall).removesuffix(".") if is_one_test else "The models under each value of a setting"
    about = methods(sources, f"{protocol} {_INTERVALS}", run)
    return html.section(f"Comparison: {task}", headline, sources.caveats(run), body, about)


def _groups(table: pd.DataFrame, metric: str, title: str) -> Markup:
    if table.empty:
        return Markup()
    best = table[table.verdict.isin(["best", ""])]
    level = table[table.verdict.str.startswith("no real")].assign(
        leader=lambda own: own.verdict.str.split(" from ").str[1]
    )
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
