"""What the data itself says of one account, without any model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.cities import coordinates_name
from knownfor.tasks.known_for.search import given_topics


def _links(data: Dataset) -> Iterator[tuple[str, tuple[sparse.csr_array, sparse.csr_array]]]:
    """From accounts to what they may share, and back."""
    yield "curators", (data.listings.audiences, data.listings.pairs)
    yield "followers", (data.followers, data.follows)
    yield "followed accounts", (data.follows, data.followers)


@dataclass(frozen=True)
class AccountSummary:
    data: Dataset
    position: int

    @property
    def id(self) -> str:
        return str(self.data.accounts.ids[self.position])

    @cached_property
    def facts(self) -> dict[str, Any]:
        """Who it is, where, and how much the workspace holds on it. What is unknown is None."""
        data = self.data
        at = self.position
        accounts = self.data.accounts
        texts = {"handle": accounts.handles[at], "name": accounts.names[at], "description": accounts.descriptions[at]}
        return {
            "account_id": self.id,
            **{name: None if pd.isna(text) else text for name, text in texts.items()},
            "city": self._city(),
            "curators": int(data.listings.curator_counts[at]),
            "members": data.listings.pairs[[at]].nnz,
            "followers": data.followers[[at]].nnz,
            "following": data.follows[[at]].nnz,
            "posts": int((data.posts.author == at).sum()),
            "reposted": int((data.posts.repost_of == at).sum()),
        }

    @cached_property
    def topics(self) -> pd.DataFrame:
        """Every topic that curators give it, and how many do."""
        return given_topics(self.data, self.position)

    @cached_property
    def listed_by(self) -> pd.DataFrame:
        """Its curators, and what their lists are called."""
        own = self.data.listings.select(self.data.listings.member == self.position)
        return self._with_lists(*own.wordings_by(own.curator))

    @cached_property
    def members(self) -> pd.DataFrame:
        """Whom it lists, and on which lists."""
        own = self.data.listings.select(self.data.listings.curator == self.position)
        return self._with_lists(*own.wordings_by(own.member))

    def posts(self, most: int = 200) -> pd.DataFrame:
        """Newest first."""
        posts = self.data.posts
        own = np.flatnonzero(posts.author == self.position)[::-1][:most]
        return pd.DataFrame({"created_at": posts.created_at[own], "text": posts.text.array.take(own)})

    def similar(self, count: int = 10) -> pd.DataFrame:
        """By the cosine of their curators or, if that finds nobody, of their followers, or of whom they follow."""
        basis, sizes, shared = self._shared_links()
        others = np.flatnonzero(shared)
        likeness = shared[others] / np.sqrt(sizes[others] * sizes[self.position])
        best = np.argsort(-likeness, kind="stable")[:count]
        table = self.data.accounts.describe(others[best])
        return table.assign(likeness=likeness[best], shared=shared[others[best]].astype(int), basis=basis)

    def standing(self, experts: pd.DataFrame) -> dict[str, float]:
        """Given a locality table: its measures, and the share of the others whose values are lower."""
        own = experts[experts.account_id == self.id]
        others = experts[experts.account_id != self.id]
        figures = {}
        for name in experts.columns.intersection(["locality", "entropy", "spread_miles"]):
            figures[name] = value = own[name].mean()
            figures[f"{name}_above"] = np.nan if np.isnan(value) else (others[name].dropna() < value).mean()
        return figures

    def _city(self) -> str | None:
        """Far from any city, its coordinates."""
        accounts = self.data.accounts
        if not accounts.located[self.position]:
            return None
        point = coordinates_name(accounts.latitude[self.position], accounts.longitude[self.position])
        return str(accounts.cities(np.array([self.position])).fillna(point)[0])

    def _shared_links(self) -> tuple[str, np.ndarray, np.ndarray]:
        """The first kind of link that it shares with anyone, each account's number of those, and how many it shares."""
        for kind, (links, backwards) in _links(self.data):
            shared = backwards[links[[self.position]].indices].sum(axis=0)
            shared[self.position] = 0
            found = kind, np.diff(links.indptr).astype(float), shared
            if shared.any():
                break
        return found

    def _with_lists(self, positions: np.ndarray, lists: list[str]) -> pd.DataFrame:
        accounts = self.data.accounts
        return accounts.describe(positions).assign(city=accounts.cities(positions), lists=pd.array(lists, dtype="str"))
