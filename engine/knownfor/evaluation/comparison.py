"""Comparing the models of one task: which fits to ask for, and one table from their runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from knownfor.errors import InputError, MissingDataError
from knownfor.evaluation.paired import conclusion, results_table
from knownfor.fitting import make_request
from knownfor.model import Task
from knownfor.workspace.runs import Request, Run

Slicing = Literal["history", "topic", "region"]
Entry = tuple[str, Any]
"""A model's name, and the swept value or None."""
Runs = Mapping[Entry, Sequence[Run]]
"""One run for each split."""
EVERYONE = "everyone"
_GROUPS = 8
# Runs that differ in one of these were marked on other held-out data, and cannot be paired.
_DEFINES_THE_TEST = ("train_share", "grid", "min_curators", "min_accounts", "most_tags")


@dataclass(frozen=True)
class Experiment:
    """One of the papers' studies."""

    source: str
    models: tuple[str, ...]
    sweep: dict[str, Sequence[Any]] | None = None
    metric: str | None = None


@dataclass(frozen=True)
class Contest:
    """How a task's models are compared. A run of `test` has the tables `accounts` and `summary`."""

    test: Task
    protocol: str
    """In a sentence, for the reader."""
    judged: str
    """What the accounts that are tested are called."""
    metrics: Sequence[str]
    usual_metric: str
    usual_models: tuple[str, ...]
    histories: dict[str, float]
    """Groups by how much a model knows of an account, with the most that each may have."""
    studies: dict[str, Experiment]

    @property
    def task(self) -> str:
        return self.test.name.removeprefix("test-")

    def check_metric(self, metric: str | None) -> str:
        name = (metric or self.usual_metric).strip().lower().replace("-", "_")
        if name not in self.metrics:
            raise InputError(f"There is no metric {metric}. Choose one of: {', '.join(self.metrics)}.")
        return name

    def beside(self, metric: str) -> list[str]:
        """The metrics that judge the same ranking to the same depth."""
        way, depth = metric.rpartition("_")[0], metric.partition("@")[2]
        return [name for name in self.metrics if (name.rpartition("_")[0], name.partition("@")[2]) == (way, depth)]

    def requests(
        self,
        models: Sequence[str] | None,
        sweep: Mapping[str, Sequence[Any]] | None,
        settings: Mapping[str, Any],
        seed: int,
        protocol: Mapping[str, Any],
    ) -> dict[Entry, Request]:
        """A setting applies to the models that have it, and must suit at least one."""
        models = models.split(",") if isinstance(models, str) else models
        names = [name.strip().lower() for name in models or self.usual_models]
        fields = {
            name: type(self.test.preset(name).model).model_fields
            for name in (self.test.models if names == ["all"] else names)
        }
        if sweep and (len(sweep) > 1 or protocol.get("tune")):
            raise InputError("A sweep varies one setting and nothing else. Give one, without tuning.")
        [(swept, values)] = (sweep or {"": [None]}).items()
        if not len(values):
            raise InputError(f"The sweep of {swept} has no values. Give some.")
        for key in {*settings, swept} - {"", "train_share"}:
            if not any(key in own for own in fields.values()):
                raise InputError(f"None of these models has the setting {key}. `knownfor models NAME` lists a model's.")

        entries = {}
        for name, own in fields.items():
            for value in values:
                changes = {key: given for key, given in {**settings, swept: value}.items() if key in own}
                options = {**protocol, **({swept: value} if swept == "train_share" else {})}
                request = make_request(self.test.name, name, changes, seed, **options)
                entries[name, (request.settings | request.options).get(swept)] = request
        return entries

    def table(self, runs: Runs, metric: str | None = None, by: Slicing | None = None) -> pd.DataFrame:
        """Runs are judged against the best of those that met the same test, on the same accounts."""
        metric, tests = self.check_metric(metric), dict[tuple[Any, ...], dict[Entry, Sequence[Run]]]()
        for entry, own in runs.items():
            values = own[0].record.request.settings | own[0].record.request.options
            tests.setdefault(tuple(values.get(name) for name in _DEFINES_THE_TEST), {})[entry] = own
        tables = [table for peers in tests.values() for table in self._tables(peers, metric, by)]
        if not tables:
            raise MissingDataError(
                f"None of the tested {self.judged} can be marked on {metric}. Choose another metric."
            )
        result, overall = pd.concat(tables, ignore_index=True), tables[0]
        over = f" over {overall.splits[0]} splits" if "splits" in overall else ""
        verdict = f"On {metric} for {overall.accounts[0]:,} {self.judged}{over}: {conclusion(overall)}"
        result["model"] = result.pop("name")
        result.insert(1, "value", result.pop("value"))
        result = result.dropna(axis=1, how="all")
        # Notes count things in their split, and the first split's stand for the rest.
        notes = dict.fromkeys(note for own in runs.values() for note in own[0].record.notes)
        result.attrs["notes"] = [verdict] * (len(tests) == 1) + list(notes)
        return result

    def _tables(self, runs: Runs, metric: str, by: Slicing | None) -> Iterator[pd.DataFrame]:
        """An account counts once, with its mean over the splits that test it and put it in the group."""
        first = _stacked(next(iter(runs.values())), "accounts")
        account, split = pd.factorize(first.account_id)[0], first.split.to_numpy()
        marks = {entry_name(entry): _stacked(own, "accounts")[list(self.metrics)] for entry, own in runs.items()}
        about = pd.DataFrame([_about(entry, own) for entry, own in runs.items()], list(marks))
        for group, members in self._groups(first, by):
            if (marked := members & first[metric].notna().to_numpy()).any():
                per_account, per_split = (
                    {label: _means(own[metric].to_numpy()[marked], unit[marked]) for label, own in marks.items()}
                    for unit in (account, split)
                )
                table = results_table(per_account, metric, per_split)
                means = {label: own[members].groupby(account[members]).mean().mean() for label, own in marks.items()}
                table.insert(1, "group", group)
                if split.any():
                    table.insert(3, "splits", len(np.unique(split[marked])))
                    table["split_sd"] = [pd.Series(per_split[label]).std() for label in table.model]
                yield table.join(pd.DataFrame(means).T.drop(columns=metric), on="model").join(about, on="model")

    def _groups(self, accounts: pd.DataFrame, by: Slicing | None) -> Iterator[tuple[str, np.ndarray]]:
        """Everyone, then accounts by how much is known of them, by their main topic, or by their city."""
        yield EVERYONE, np.ones(len(accounts), bool)
        if by == "history":
            group = pd.cut(accounts.history, [-1, *self.histories.values()], labels=list(self.histories))
            yield from ((name, (group == name).to_numpy()) for name in self.histories)
        elif by is not None:
            if by not in ("topic", "region"):
                raise InputError(f"Accounts cannot be grouped by {by}. Choose history, topic or region.")
            names = accounts[by].value_counts().index[:_GROUPS]
            # A topic may have the name that marks the overall rows.
            yield from (
                (f"{name} ({by})" if name == EVERYONE else name, (accounts[by] == name).to_numpy()) for name in names
            )


def _stacked(runs: Sequence[Run], table: str) -> pd.DataFrame:
    return pd.concat([run.table(table).assign(split=at) for at, run in enumerate(runs)], ignore_index=True)


def _means(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each unit that has values, in the units' order."""
    sizes = np.bincount(unit)
    return np.bincount(unit, values)[sizes > 0] / sizes[sizes > 0]


def _about(entry: Entry, runs: Sequence[Run]) -> dict[str, Any]:
    """Figures are means over the splits. Each split is tuned on its own, and its choice is listed."""
    summary = _stacked(runs, "summary").drop(columns="split")
    tuned = "; ".join(summary.pop("tuned").unique()) if "tuned" in summary else None
    seconds = round(float(np.mean([run.record.seconds for run in runs])), 1)
    return {"name": entry[0], "value": entry[1], "seconds": seconds, **summary.mean(), "tuned": tuned}


def entry_name(entry: Entry) -> str:
    return entry[0] if entry[1] is None else f"{entry[0]} at {entry[1]}"
