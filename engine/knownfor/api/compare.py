"""Comparing models on held-out data."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api.base import Base
from knownfor.errors import MissingDataError, TooLargeError
from knownfor.stand_in import NOTE, marked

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
        **protocol: Any,
    ) -> "pd.DataFrame":
        """One row a model of recommend, known-for or geo-topic, on the same held-out data, with a verdict on `metric`.

        `by` adds rows for groups of accounts: history, topic or region. `sweep` gives one setting, or `train_share`,
        several values. The `protocol` may set `train_share`, `tune` (a budget of trials for each model) and, for
        recommend, `topic`. A model that lacks the memory or the data is left out, with a note.
        """
        from knownfor.contests import find_contest

        contest = find_contest(task)
        contest.check_metric(metric)
        requests = contest.requests(models, sweep, settings or {}, seed, protocol)
        runs, declined = {}, list[str]()
        for entry, request in requests.items():
            try:
                runs[entry] = self.fit(request)
            except (TooLargeError, MissingDataError) as error:
                if len(declined) == len(requests) - 1:
                    raise
                declined.append(f"{entry[0]} is left out. {error}")
        table = contest.table(runs, metric, by)
        table.attrs["notes"] += declined
        return marked(table, NOTE in table.attrs["notes"])
