"""Comparing models on held-out data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import frame_of

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.request import Request
    from knownfor.evaluation.leaderboard import Grouping


def compare(
    self: Workspace,
    task: str,
    models: Sequence[str] | None = None,
    metric: str | None = None,
    by: Grouping | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    splits: int = 1,
    **protocol: Any,
) -> pd.DataFrame:
    """Hides a part of the data, and measures how well each model finds it again.

    Args:
        task: The task's name, as `knownfor models` gives it. Stance has `compare_stance` instead.
        models: The models' names, or "all". By default it is the leading one of each kind.
        metric: What the verdict rests on, such as "ndcg@10" or "precision@5".
        by: Adds rows for groups of accounts: by "history" (how much is known of them), "topic" or "region".
        sweep: One setting, or "train_share", with the values to try.
        seed: Picks the data that is hidden.
        settings: Settings to change in each model that has them.
        splits: How many times to repeat it all with other hidden data.
        protocol: `train_share` is the share of the data that models learn from. `tune` is a number of settings that
            each model may try first. For recommend, `topic` tests one topic.

    Returns:
        A row for each model and group, best first, with the metrics, their 95% intervals and a verdict. A model that
        lacks the memory or the data is left out, with a note.
    """
    return frame_of(self.fit(self.comparison(task, models, metric, by, sweep, seed, settings, splits, **protocol)))


def comparison(self: Workspace, task: str, *arguments: Any, **options: Any) -> Request:
    """Takes what `compare` takes, and gives its request without fitting anything."""
    from knownfor.running.comparing import holdout_comparison
    from knownfor.running.registry import find_task

    return holdout_comparison(find_task(task), *arguments, **options)
