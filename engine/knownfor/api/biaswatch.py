"""Tracing a dispute."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api.base import Base
from knownfor.workspace.runs import find_run

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.biaswatch.dispute import Dispute


class BiasWatch(Base):
    def hashtags(self, pairs: bool = False, **post_filter: Any) -> "pd.DataFrame":
        """Hashtags by their number of authors or, with `pairs`, likely opposing seeds. The filter is `biaswatch`'s."""
        from knownfor.biaswatch.corpus import PostFilter
        from knownfor.biaswatch.seeds import hashtag_table, opposing_pairs

        corpus = PostFilter.checked(post_filter).corpus(self.dataset("posts"))
        return (opposing_pairs if pairs else hashtag_table)(corpus).reset_index(drop=True)

    def biaswatch(
        self,
        pro: str | Sequence[str],
        anti: str | Sequence[str],
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> "pd.DataFrame":
        """A score for every author, from 1 on the side of the hashtags `pro` to -1 on that of `anti`.

        The options `keywords`, `since` and `until` pick the topic's posts; `drop` bars hashtags from being themes.
        """
        from knownfor.fitting import make_request

        return self._result(
            self.fit(make_request("biaswatch", model, settings or {}, seed, pro=pro, anti=anti, **options))
        )

    def dispute(self, *arguments: Any, **options: Any) -> "Dispute":
        """Takes what `biaswatch` takes, and gives the themes, timeline, evidence and the rest beside the scores."""
        from knownfor.biaswatch.dispute import Dispute
        from knownfor.biaswatch.task import Options

        run = find_run(self.folder, self.biaswatch(*arguments, **options).attrs["run"])
        data = self.dataset("posts", "follows")
        if data.fingerprint != run.record.fingerprint:  # An import came between the two.
            return self.dispute(*arguments, **options)
        return Dispute(data, Options.checked(run.record.request.options).corpus(data), run)

    def stances(self) -> "pd.DataFrame":
        """Imported stances, and the labels that `label` or the dashboard saved."""
        from knownfor.workspace.stances import load_stances

        return load_stances(self.folder)

    def label(self, account_id: str, stance: int | None, topic: str = "") -> None:
        """Record an account's side: 1, -1, 0 for neutral, or None for unclear. Labels are for scoring only."""
        from knownfor.workspace.stances import save_label

        save_label(self.folder, account_id, topic, stance)

    def compare_stance(
        self, dispute: "Dispute", models: Sequence[str] | None = None, stances: str | None = None
    ) -> "pd.DataFrame":
        """Every estimator, or those named, against the known stances on the topic `stances`."""
        from knownfor.biaswatch import trials
        from knownfor.comparing import comparison_request
        from knownfor.workspace.stances import stances_on

        known = stances_on(self.stances(), stances)
        trials.compare_models(dispute, {"": dispute.run}, known)  # Refuses before the fits if there is no truth.
        fits = {(name, None): request for name, request in trials.model_requests(dispute, models).items()}
        return self._result(self.fit(comparison_request("biaswatch", fits, stances=known.name)))

    def stability(self, dispute: "Dispute", stances: str | None = None) -> "pd.DataFrame":
        """How much the sides change when other leading themes are taken as the seeds."""
        from knownfor.biaswatch import trials
        from knownfor.workspace.stances import stances_on

        known = stances_on(self.stances(), stances)
        requests = trials.seed_requests(dispute)
        runs = dict(zip(requests, self._runs(list(requests.values())), strict=True))
        return trials.compare_seeds(dispute, runs, known)
