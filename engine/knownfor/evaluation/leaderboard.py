"""One table from the tests of several models: overall, and for groups of accounts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError
from knownfor.core.request import Entry
from knownfor.core.run import Run
from knownfor.core.task import Runs
from knownfor.evaluation.paired import EVERYONE, results_table

Grouping = Literal["history", "topic", "region"]
_MOST_GROUPS = 8


def leaderboard(
    tests: Iterable[Runs], metrics: Sequence[str], metric: str, by: Grouping | None, history_groups: Mapping[str, float]
) -> pd.DataFrame:
    """A row for each entry and group, ranked by `metric` within its test. It is empty if no account has that metric."""
    tables = []
    for runs in tests:
        scores = {str(entry): _stacked(splits, "accounts") for entry, splits in runs.items()}
        summaries = pd.DataFrame([_summary(entry, splits) for entry, splits in runs.items()], list(scores))
        accounts = next(iter(scores.values()))
        for group, members in _groups(accounts, by, history_groups):
            if accounts[metric][members].notna().any():
                table = _group_table(scores, members, metrics, metric)
                table.insert(1, "group", group)
                tables.append(table.join(summaries, on="model"))
    if not tables:
        return pd.DataFrame()
    result = pd.concat(tables, ignore_index=True)
    result["model"] = result.pop("name")
    result.insert(1, "value", result.pop("value"))
    return result.dropna(axis=1, how="all")


def _group_table(
    scores: Mapping[str, pd.DataFrame], members: np.ndarray, metrics: Sequence[str], metric: str
) -> pd.DataFrame:
    """An account counts once, with its mean over the splits that test it and put it in the group."""
    accounts = next(iter(scores.values()))
    account = pd.factorize(accounts.account_id)[0]
    split = accounts.split.to_numpy()
    scored = members & accounts[metric].notna().to_numpy()
    values = {label: own[metric].to_numpy()[scored] for label, own in scores.items()}
    per_account = {label: _means(own, account[scored]) for label, own in values.items()}
    per_split = {label: _means(own, split[scored]) for label, own in values.items()}
    table = results_table(per_account, metric, per_split)
    if split.any():
        table.insert(2, "splits", len(np.unique(split[scored])))
        table["split_sd"] = [pd.Series(per_split[label]).std() for label in table.model]

    others = [name for name in metrics if name != metric]
    means = {label: own.loc[members, others].groupby(account[members]).mean().mean() for label, own in scores.items()}
    return table.join(pd.DataFrame(means).T, on="model")


def _groups(
    accounts: pd.DataFrame, by: Grouping | None, history_groups: Mapping[str, float]
) -> Iterator[tuple[str, np.ndarray]]:
    """Everyone, then accounts by how much is known of them, by their main topic, or by their city."""
    yield EVERYONE, np.ones(len(accounts), bool)
    if by == "history":
        group = pd.cut(accounts.history, [-1, *history_groups.values()], labels=list(history_groups))
        for name in history_groups:
            yield name, (group == name).to_numpy()
    elif by in ("topic", "region"):
        for name in accounts[by].value_counts().index[:_MOST_GROUPS]:
            # A topic may have the name that marks the overall rows.
            label = f"{name} ({by})" if name == EVERYONE else name
            yield label, (accounts[by] == name).to_numpy()
    elif by is not None:
        raise InputError(f"Accounts cannot be grouped by {by}. Choose history, topic or region.")


def _stacked(splits: Sequence[Run], table: str) -> pd.DataFrame:
    return pd.concat([run.table(table).assign(split=at) for at, run in enumerate(splits)], ignore_index=True)


def _means(values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """For each unit that has values, in the units' order."""
    sizes = np.bincount(unit)
    return np.bincount(unit, values)[sizes > 0] / sizes[sizes > 0]


def _summary(entry: Entry, splits: Sequence[Run]) -> dict[str, Any]:
    """Figures are means over the splits. Each split is tuned on its own, and its choice is listed."""
    summary = _stacked(splits, "summary").drop(columns="split")
    tuned = "; ".join(summary.pop("tuned").unique()) if "tuned" in summary else None
    seconds = round(float(np.mean([run.record.seconds for run in splits])), 1)
    return {"name": entry.model, "value": entry.value, "seconds": seconds, **summary.mean(), "tuned": tuned}
