"""What accounts are known for, and where."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from knownfor.api.base import Base
from knownfor.errors import MissingDataError
from knownfor.stand_in import marked

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.geo_topic.inspection import Inspection


class Profiles(Base):
    def known_for(
        self,
        k: int = 5,
        account: str | None = None,
        tag: str | None = None,
        unlisted: bool = False,
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """The `k` likeliest tags of every account with any evidence, or of the one with this id or handle.

        `tag` gives the accounts with that tag among their first ten (or `k`, if that is more), the likeliest first.
        `unlisted` keeps the accounts that are on no list.
        """
        from knownfor.known_for.search import holders
        from knownfor.known_for.task import USUAL_DEPTH

        table = self._profiles("known-for", k if tag is None else max(k, USUAL_DEPTH), account, model, seed, settings)
        table = table if tag is None else holders(table, tag)
        return table[table.curators == 0].reset_index(drop=True) if unlisted else table

    def geo_topic(
        self,
        k: int = 10,
        account: str | None = None,
        model: str | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """For every member, or for one: the `k` likeliest pairs of a tag and a grid cell that nobody has given it."""
        return self._profiles("geo-topic", k, account, model, seed, settings)

    def inspect_geo_topic(
        self, model: str | None = None, seed: int = 0, settings: Mapping[str, Any] | None = None
    ) -> "Inspection":
        """A fitted geo-topic model, to ask about any account, tag or place."""
        from knownfor.fitting import make_request
        from knownfor.geo_topic.inspection import Inspection
        from knownfor.registry import GEO_TOPIC

        request = make_request(GEO_TOPIC.name, model, settings or {}, seed)
        return Inspection.of(self.dataset(*GEO_TOPIC.parts), GEO_TOPIC.model_of(request), seed, self.progress)

    def profile_similarity(self, view: str = "distance", grid: float = 2.5) -> "pd.DataFrame":
        """How alike members' geo-topic profiles are by distance, by nearness (groups) or by shared followers."""
        from knownfor.geo_topic.similarity import similarity

        data = self.dataset("listings", "follows")
        return marked(similarity(data, view, grid), data.listings.stand_in)

    def _profiles(
        self, task: str, k: int, account: str | None, model: str | None, seed: int, settings: Mapping[str, Any] | None
    ) -> "pd.DataFrame":
        from knownfor.fitting import make_request
        from knownfor.registry import TASKS

        # Runs go at least as deep as the dashboard's, so that one run serves both.
        depth = max(TASKS[task].options.checked(given).model_dump()["k"] for given in ({"k": k}, {}))
        request = make_request(task, model, settings or {}, seed, k=depth)
        if account is None:
            return self._result(self.fit(request), depth=k)
        accounts = self.dataset().accounts
        account_id = accounts.ids[accounts.find(str(account))]
        if (table := self._result(self.fit(request), account_id=account_id, depth=k)).empty:
            raise MissingDataError(f"The model {request.model} has no evidence on {account}. Import more about it.")
        return table
