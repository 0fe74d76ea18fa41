"""Comparing models on held-out data."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api.base import Base

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.evaluation.comparison import Slicing


class Comparing(Base):
    def compare(
        self,
        task: str,
        models: Sequence[str] | None = None,
        metric: str | None = None,
        by: "Slicing | None" = None,
        sweep: Mapping[str, Sequence[Any]] | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        splits: int = 1,
        **protocol: Any,
    ) -> "pd.DataFrame":
        """One row a model of recommend, known-for or geo-topic, on the same held-out data, with a verdict on `metric`.

        `by` adds rows for groups of accounts: history, topic or region. `sweep` gives one setting, or `train_share`,
        several values. The `protocol` may set `train_share`, `tune` (a budget of trials for each model) and, for
        recommend, `topic`. `splits` repeats it all on that many random splits, from `seed` up. A model that lacks the
        memory or the data is left out, with a note.
        """
        from knownfor.comparing import comparison_request
        from knownfor.contests import find_contest

        contest = find_contest(task)
        options = {"metric": contest.check_metric(metric), "by": by}
        fits = contest.requests(models, sweep, settings or {}, seed, protocol)
        return self._result(self.fit(comparison_request(contest.task, fits, splits, **options)))
