"""Comparing recommenders: which fits to ask for, and one table from their runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from knownfor.errors import InputError
from knownfor.evaluation.paired import conclusion, results_table
from knownfor.fitting import make_request
from knownfor.recommend.holdout import METRICS
from knownfor.registry import RECOMMENDERS, TEST_RECOMMEND
from knownfor.workspace.runs import Request, Run

Slicing = Literal["history", "topic", "region"]
Entry = tuple[str, Any]
"""A model's name, and the swept value or None."""
USUAL_MODELS = ("blend", "gtef-s", "taper", "ials", "ucf", "popularity-local", "popularity")
EVERYONE = "everyone"
_HISTORIES = {"cold start: 0-2 members": 2, "3-9 members": 9, "10-29 members": 29, "30+ members": np.inf}
_GROUPS = 8


@dataclass(frozen=True)
class Study:
    """One of the papers' experiments."""

    source: str
    models: tuple[str, ...]
    sweep: dict[str, Sequence[Any]] | None = None


STUDIES = {
    "GTEF-S and its parts": Study(
        "Dissertation, Figure 3.4", ("mf", "gef", "tef", "gtef", "mf-s1", "mf-s2", "mf-s3", "mf-s", "gtef-s")
    ),
    "TAPER and its parts": Study(
        "TAPER, Figure 6 and Table 2", ("tf", *(name for name in RECOMMENDERS if "taper" in name))
    ),
    "Number of regions": Study(
        "Dissertation, Figure 3.6", ("gef", "popularity-local"), {"regions": (1, 5, 20, 40, 80, 160)}
    ),
    "Share of training data": Study(
        "TAPER, Figure 9", ("mf", "tf", "taper"), {"train_share": (0.1, 0.3, 0.5, 0.7, 0.9)}
    ),
    "Number of negatives": Study("TAPER, Figure 8", ("taper",), {"negatives": (20, 50, 150, 350, 1000)}),
    "Weight of negatives": Study(
        "TAPER, Figure 8, in expectation", ("tf", "taper"), {"zero_weight": (0.005, 0.015, 0.04, 0.1, 0.3)}
    ),
}


def check_metric(metric: str) -> str:
    if metric.strip().lower() not in METRICS:
        raise InputError(f"There is no metric {metric}. Choose one of: {', '.join(METRICS)}.")
    return metric.strip().lower()


def requests(
    models: Sequence[str] | None,
    sweep: Mapping[str, Sequence[Any]] | None,
    settings: Mapping[str, Any],
    seed: int,
    protocol: Mapping[str, Any],
) -> dict[Entry, Request]:
    """A setting applies to the models that have it, and must suit at least one."""
    names = [name.strip().lower() for name in models or USUAL_MODELS]
    fields = {
        name: type(TEST_RECOMMEND.preset(name).model).model_fields
        for name in (RECOMMENDERS if names == ["all"] else names)
    }
    if sweep and (len(sweep) > 1 or protocol.get("tune")):
        raise InputError("A sweep varies one setting and nothing else. Give one, without tuning.")
    [(swept, values)] = (sweep or {"": [None]}).items()
    for key in {*settings, swept} - {"", "train_share"}:
        if not any(key in own for own in fields.values()):
            raise InputError(f"None of these models has the setting {key}. `knownfor models NAME` lists a model's.")

    entries = {}
    for name, own in fields.items():
        for value in values:
            changes = {key: given for key, given in {**settings, swept: value}.items() if key in own}
            options = {**protocol, **({swept: value} if swept == "train_share" else {})}
            request = make_request(TEST_RECOMMEND.name, name, changes, seed, **options)
            entries[name, (request.settings | request.options).get(swept)] = request
    return entries


def table(runs: Mapping[Entry, Run], metric: str = "ndcg@10", by: Slicing | None = None) -> pd.DataFrame:
    """Runs are judged against the best of those that met the same split, on the same curators."""
    metric, tables = check_metric(metric), []
    for share in dict.fromkeys(run.record.request.options["train_share"] for run in runs.values()):
        peers = {
            _label(entry): (entry, run)
            for entry, run in runs.items()
            if run.record.request.options["train_share"] == share
        }
        accounts = {label: run.table("accounts") for label, (_, run) in peers.items()}
        about = pd.DataFrame(
            [
                {
                    "label": label,
                    "name": name,
                    "value": value,
                    "seconds": round(run.record.seconds, 1),
                    **run.table("summary").iloc[0],
                }
                for label, ((name, value), run) in peers.items()
            ]
        ).set_index("label")
        for group, members in _groups(next(iter(accounts.values())), by):
            own = results_table({label: marks[metric].to_numpy()[members] for label, marks in accounts.items()}, metric)
            means = pd.DataFrame({label: marks[METRICS][members].mean() for label, marks in accounts.items()}).T
            own.insert(1, "curators", group)
            tables.append(own.join(means.drop(columns=metric), on="model").join(about, on="model"))

    result = pd.concat(tables, ignore_index=True)
    overall = tables[0]
    notes = (
        [f"On {metric} for {overall.accounts[0]:,} curators: {conclusion(overall)}"]
        if (result.curators == EVERYONE).sum() == len(overall)
        else []
    )
    result["model"] = result.pop("name")
    result.insert(1, "value", result.pop("value"))
    result = result.dropna(axis=1, how="all")
    result.attrs["notes"] = notes + list(dict.fromkeys(note for run in runs.values() for note in run.record.notes))
    return result


def _label(entry: Entry) -> str:
    return entry[0] if entry[1] is None else f"{entry[0]} at {entry[1]}"


def _groups(accounts: pd.DataFrame, by: Slicing | None) -> Iterator[tuple[str, np.ndarray]]:
    """Everyone, then curators by their number of training members, their main topic, or their city."""
    yield EVERYONE, np.ones(len(accounts), bool)
    if by == "history":
        group = pd.cut(accounts.history, [-1, *_HISTORIES.values()], labels=list(_HISTORIES))
        yield from ((name, (group == name).to_numpy()) for name in _HISTORIES if (group == name).any())
    elif by is not None:
        if by not in ("topic", "region"):
            raise InputError(f"Curators cannot be grouped by {by}. Choose history, topic or region.")
        yield from ((name, (accounts[by] == name).to_numpy()) for name in accounts[by].value_counts().index[:_GROUPS])
