"""Locality and expert recommendation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api.base import Base
from knownfor.stand_in import marked

if TYPE_CHECKING:
    import pandas as pd


class Recommending(Base):
    def locality(self, topic: str | None = None, grid: float = 1.0) -> "pd.DataFrame":
        """Entropy and spread of every member that a located curator lists."""
        from knownfor.locality.measures import locality

        data = self.dataset("listings")
        return marked(locality(data, topic, grid), data.listings.stand_in)

    def recommend(
        self,
        k: int = 10,
        account: str | None = None,
        topic: str | None = None,
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """The `k` best experts to add, with reasons, for every curator or for the one with this id or handle."""
        from knownfor.fitting import make_request
        from knownfor.recommend.task import find_curator, saved_depth

        request = make_request("recommend", model, settings or {}, seed, k=saved_depth(k), topic=topic)
        curator = None if account is None else find_curator(self.dataset("listings"), str(account))
        return self._result(self.fit(request), account_id=curator, depth=k)

    def find_experts(
        self,
        topic: str | None = None,
        near: str | None = None,
        like: str | Sequence[str] = (),
        k: int = 20,
        within: float = 100,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """Experts for someone who is not in the data: on a topic, near a town or "lat, lon", or like some accounts.

        Near means that they live `within` so many miles or, if unlocated, that half of their curators do.
        """
        from knownfor.fitting import make_request

        options = {"k": k, "topic": topic, "newcomer": True, "near": near, "within": within, "like": like}
        return self._result(self.fit(make_request("recommend", None, settings or {}, seed, **options)))

    def evidence(self, view: str) -> "pd.DataFrame":
        """Whether context matters here: distance-by-city, distance-by-topic, shared-topics, ties or follows."""
        from knownfor.recommend.evidence import evidence

        data = self.dataset("listings", "follows")
        return marked(evidence(data, view), data.listings.stand_in)
