"""The most listed experts: overall, on the curator's topics, and in their region too."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.geo.regions import cluster_regions
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.sparse_rows import shares
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import BlockScorer

_UNSEEN_IN_REGION = 0.1


class Popularity(RecommendModel):
    """An expert's score is the number of curators who list them."""

    def fit(self, data: Dataset, seed: int, progress: Progress) -> "MostListed":
        return MostListed(data.listings.curator_counts)


@dataclass(frozen=True)
class MostListed:
    curator_counts: np.ndarray
    notes: list[str] = field(default_factory=list)

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        # Nobody can exclude more than this many of the top, so the rest need no look.
        counts = self.curator_counts if allowed is None else self.curator_counts * allowed
        depth = min(k + np.diff(excluded.indptr).max(initial=0), np.count_nonzero(counts))
        top = np.argsort(-counts, kind="stable")[:depth]
        score = Bilinear.plain(np.empty((len(curators), 0)), np.empty((depth, 0)), self.curator_counts[top])
        best, scores = top_k(score, k, excluded[:, top])
        return np.append(top, -1)[best], scores

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"from_popularity": self.curator_counts[experts].astype(np.float32)})


class ContextPopularity(RecommendModel):
    """An expert's share of the listings on the curator's topics, times how often the curator's region lists them."""

    regions: int = Field(80, ge=1, le=1000)
    """Regions that curators are clustered into. With 1, places are ignored."""

    search_space: ClassVar = {"regions": (1, 5, 10, 20, 40, 80, 160)}

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listings, accounts, notes = data.listings, data.accounts, []
        members, interests = listings.members, shares(listings.curator_topics)
        on_topic, overall = (
            shares(listings.member_topics[members].T.tocsr()),
            listings.curator_counts[members] / listings.pairs.nnz,
        )
        region = cluster_regions(
            accounts.latitude, accounts.longitude, listings.curators, self.regions, np.random.default_rng(seed)
        )
        placed = np.flatnonzero(region >= 0)
        in_region = indicator(region[placed], placed, (region.max() + 2, len(accounts))) @ listings.pairs[:, members]
        if not interests.nnz:
            notes.append("Topics are switched off: the lists have none.")
        if self.regions > 1 and region.max() < 1:
            notes.append("Regions are switched off: curators are not located in two or more places.")

        def score(curators: np.ndarray) -> np.ndarray:
            scores = (interests[curators] @ on_topic).toarray()
            scores[np.diff(interests.indptr)[curators] == 0] = overall
            return scores * (in_region[region[curators]].toarray() + _UNSEEN_IN_REGION) if region.max() > 0 else scores

        return BlockScorer(listings, "popularity", score, notes)
