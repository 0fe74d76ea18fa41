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
EVERYONE = "everyone"
_GROUPS = 8
# Runs that differ in one of these were marked on other held-out data, and cannot be paired.
_DEFINES_THE_TEST = ("train_share", "grid", "min_curators", "min_accounts", "most_tags")


@dataclass(frozen=True)
class Study:
    """One of the papers' experiments."""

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
    studies: dict[str, Study]

    @property
    def task(self) -> str:
        return self.test.name.removeprefix("test-")

    def check_metric(self, metric: str | None) -> str:
        name = (metric or self.usual_metric).strip().lower().replace("-", "_")
        if name not in self.metrics:
            raise InputError(f"There is no metric {metric}. Choose one of: {', '.join(self.metrics)}.")
        return name

    def requests(
        self,
        models: Sequence[str] | None,
        sweep: Mapping[str, Sequence[Any]] | None,
        settings: Mapping[str, Any],
        seed: int,
        protocol: Mapping[str, Any],
    ) -> dict[Entry, Request]:
        """A setting applies to the models that have it, and must suit at least one."""
        names = [name.strip().lower() for name in models or self.usual_models]
        fields = {
            name: type(self.test.preset(name).model).model_fields
            for name in (self.test.models if names == ["all"] else names)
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
                request = make_request(self.test.name, name, changes, seed, **options)
                entries[name, (request.settings | request.options).get(swept)] = request
        return entries

    def table(self, runs: Mapping[Entry, Run], metric: str | None = None, by: Slicing | None = None) -> pd.DataFrame:
        """Runs are judged against the best of those that met the same test, on the same accounts."""
        metric, tests = self.check_metric(metric), dict[tuple[Any, ...], dict[Entry, Run]]()
        for entry, run in runs.items():
            values = run.record.request.settings | run.record.request.options
            tests.setdefault(tuple(values.get(name) for name in _DEFINES_THE_TEST), {})[entry] = run
        tables = [table for peers in tests.values() for table in self._tables(peers, metric, by)]
        if not tables:
            raise MissingDataError(
                f"None of the tested {self.judged} can be marked on {metric}. Choose another metric."
            )
        result, overall = pd.concat(tables, ignore_index=True), tables[0]
        verdict = f"On {metric} for {overall.accounts[0]:,} {self.judged}: {conclusion(overall)}"
        result["model"] = result.pop("name")
        result.insert(1, "value", result.pop("value"))
        result = result.dropna(axis=1, how="all")
        notes = dict.fromkeys(note for run in runs.values() for note in run.record.notes)
        result.attrs["notes"] = [verdict] * (len(tests) == 1) + list(notes)
        return result

    def _tables(self, runs: Mapping[Entry, Run], metric: str, by: Slicing | None) -> Iterator[pd.DataFrame]:
        accounts = {_label(entry): run.table("accounts") for entry, run in runs.items()}
        about = pd.DataFrame(
            [
                {"name": name, "value": value, "seconds": round(run.record.seconds, 1), **run.table("summary").iloc[0]}
                for (name, value), run in runs.items()
            ],
            list(accounts),
        )
        first = next(iter(accounts.values()))
        for group, members in self._groups(first, by):
            if (marked := members & first[metric].notna().to_numpy()).any():
                own = results_table({label: own[metric].to_numpy()[marked] for label, own in accounts.items()}, metric)
                means = pd.DataFrame(
                    {label: own[list(self.metrics)][members].mean() for label, own in accounts.items()}
                )
                own.insert(1, "group", group)
                yield own.join(means.T.drop(columns=metric), on="model").join(about, on="model")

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
            yield from ((name, (accounts[by] == name).to_numpy()) for name in names)


def _label(entry: Entry) -> str:
    return entry[0] if entry[1] is None else f"{entry[0]} at {entry[1]}"
