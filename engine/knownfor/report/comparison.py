"""A comparison of models in a report, from the saved runs that met the same test."""

from collections.abc import Sequence

from markupsafe import Markup

from knownfor.contests import CONTESTS
from knownfor.evaluation.comparison import _DEFINES_THE_TEST, Entry
from knownfor.evaluation.paired import conclusion
from knownfor.report import charts, html
from knownfor.report.methods import methods
from knownfor.report.sources import Sources
from knownfor.workspace.runs import Run

CONTEST_OF = {contest.test.name: name for name, contest in CONTESTS.items()}


def trial_of(run: Run) -> tuple[object, ...]:
    """Equal for runs that were marked on the same held-out data."""
    request = run.record.request
    values = request.settings | request.options
    return request.task, run.record.fingerprint, request.seed, *map(values.get, ("topic", *_DEFINES_THE_TEST))


def entries(runs: Sequence[Run]) -> dict[Entry, Run]:
    """The first run of each model and settings. Runs of one model are told apart by the values in which they differ."""
    found = dict[Entry, Run]()
    for run in runs:
        own = _values(run)
        same_model = [_values(other) for other in runs if other.record.request.model == run.record.request.model]
        differences = [
            f"{name}={value}" for name, value in own.items() if any(o.get(name) != value for o in same_model)
        ]
        found.setdefault((run.record.request.model, " ".join(differences) or None), run)
    return found


def section(sources: Sources, chosen: Sequence[Run]) -> Markup:
    """One run alone brings every saved run that met the same test."""
    first = chosen[0]
    rivals = [run for run in sources.runs if trial_of(run) == trial_of(first)] if len(chosen) == 1 else []
    task, runs = CONTEST_OF[first.record.request.task], entries([*chosen, *rivals])
    contest = CONTESTS[task]
    metric, table = contest.usual_metric, sources.shown(contest.table(runs))
    table["model"] += (" " + table.value).fillna("") if "value" in table else ""
    depth = metric.partition("@")[2]
    columns = {
        "model": ("Model", ""),
        **{f"{name}@{depth}": (f"{title} at {depth}", ".3f") for name, title in _METRICS.items()},
        "coverage": ("Coverage", ".0%"),
        "seconds": ("Seconds", ",.1f"),
        "verdict": ("Verdict", ""),
    }
    body = [
        html.figure(
            f"{columns[metric][0]}, on {table.accounts[0]:,} held-out {contest.judged}",
            "Higher is better. Lines are 95% intervals, and grey models are worse than the best by more than chance.",
            charts.intervals(table, metric, list(table.model)),
            html.table(table, columns),
        )
    ]
    approach = (
        f"{contest.protocol} Intervals add two values at each end, as in Agresti and Coull (1998). Verdicts rest on "
        "paired gaps to the best model, with intervals widened for the number of comparisons."
    )
    headline = conclusion(table).removesuffix(".")
    return html.section(
        f"Comparison of {task} models",
        headline,
        sources.caveats(first),
        body,
        methods(sources, approach, list(runs.values())),
    )


_METRICS = {"ndcg": "nDCG", "precision": "Precision", "recall": "Recall"}


def _values(run: Run) -> dict[str, object]:
    return run.record.request.settings | {
        "tune": run.record.request.options.get("tune"),
        "seed": run.record.request.seed,
    }
