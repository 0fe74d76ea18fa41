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
from knownfor.tasks.recommend.scorers import BlockScorer, accounts_at

_REGION_SMOOTHING = 0.1
"""Added to each count, so that an expert whom a region has not listed can still be ranked there."""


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
        counts = self.curator_counts if allowed is None else self.curator_counts * allowed
        # No ranking reaches further down than k plus the longest row of exclusions.
        most_excluded = np.diff(excluded.indptr).max(initial=0)
        depth = min(k + most_excluded, np.count_nonzero(counts))
        top = np.argsort(-counts, kind="stable")[:depth]
        score = Bilinear.plain(np.empty((len(curators), 0)), np.empty((depth, 0)), self.curator_counts[top])
        best, scores = top_k(score, k, excluded[:, top])
        return accounts_at(top, best), scores

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"from_popularity": self.curator_counts[experts].astype(np.float32)})


class ContextPopularity(RecommendModel):
    """An expert's share of the listings on the curator's topics, times how often the curator's region lists them."""

    regions: int = Field(80, ge=1, le=1000)
    """How many regions the curators are grouped into. With 1, places are ignored."""

    search_space: ClassVar = {"regions": (1, 5, 10, 20, 40, 80, 160)}

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listings = data.listings
        accounts = data.accounts
        members = listings.members
        interests = shares(listings.curator_topics)
        has_no_topic = np.diff(interests.indptr) == 0
        share_of_topic = shares(listings.member_topics[members].T.tocsr())
        share_overall = listings.curator_counts[members] / listings.pairs.nnz

        rng = np.random.default_rng(seed)
        region = cluster_regions(accounts.latitude, accounts.longitude, listings.curators, self.regions, rng)
        has_regions = region.max() > 0
        placed = np.flatnonzero(region >= 0)
        # One more row stays empty, for the unlocated, whose region is -1.
        residents = indicator(region[placed], placed, (region.max() + 2, len(accounts)))
        listings_in_region = residents @ listings.pairs[:, members]

        def score(curators: np.ndarray) -> np.ndarray:
            scores = (interests[curators] @ share_of_topic).toarray()
            scores[has_no_topic[curators]] = share_overall
            if not has_regions:
                return scores
            return scores * (listings_in_region[region[curators]].toarray() + _REGION_SMOOTHING)

        notes = []
        if not interests.nnz:
            notes.append("Topics are switched off, because the lists have none.")
        if self.regions > 1 and not has_regions:
            notes.append("Regions are switched off, because curators are not located in two or more places.")
        return BlockScorer(listings, "popularity", score, notes)
