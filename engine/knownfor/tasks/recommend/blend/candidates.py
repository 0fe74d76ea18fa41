"""Proposing candidates for a block of queries."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.features.places import Nearness, nearness
from knownfor.features.selection import commonest
from knownfor.features.signals import SignalSet
from knownfor.features.walks import NamedWalks, Walk, Walked
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.blend.sources import FirstSteps, SecondSteps, Sources
from knownfor.tasks.recommend.blend.tastes import FittedTaste, Taste

SEARCHED_A_CANDIDATE = 300
"""Taste proposes among the most listed members: so many for each that it is to propose. The walks reach the others."""
_MOST_SEARCHED = 30_000
_POPULARITY_TIE_BREAK = 1e-6


@dataclass(frozen=True)
class Pairs:
    """Pairs of a query and a candidate account, in order of query, with all that signals need to describe them."""

    sources: Sources
    queries: Queries
    walked: Walked
    taste_scores: Mapping[str, np.ndarray]

    @property
    def query(self) -> np.ndarray:
        return self.walked.query

    @property
    def account(self) -> np.ndarray:
        return self.walked.item

    @cached_property
    def nearness(self) -> Nearness:
        places = self.sources.side.data.accounts.points
        homes = self.queries.places
        return nearness(self.query, self.account, homes, self.queries.members, places, self.sources.audience_centres)


@dataclass(frozen=True)
class Candidates:
    """Pairs of a query and an account, in order of query, and their features."""

    query: np.ndarray
    account: np.ndarray
    features: np.ndarray


@dataclass(frozen=True)
class _Shortlist:
    """The members among whom taste looks for candidates, and their vectors under each taste."""

    members: np.ndarray
    vectors: dict[str, np.ndarray]


class CandidateFinder:
    def __init__(self, signals: SignalSet[Pairs], sources: Sources, member_vectors: Mapping[str, np.ndarray]) -> None:
        """`member_vectors` has a matrix for each signal that is a `Taste`."""
        self.signals = signals
        self.sources = sources
        self._shortlists: dict[int, _Shortlist] = {}
        self._tastes = {
            name: FittedTaste(taste, sources.listings, member_vectors[name])
            for name, taste in signals.recipes(Taste).items()
        }

    def find(
        self, queries: Queries, excluded: sparse.csr_array, depth: int, allowed: np.ndarray | None = None
    ) -> Candidates:
        """The best `depth` by each walk, by taste and by popularity. `allowed` marks the accounts that may be found."""
        query_vectors = {name: taste.query_vectors(queries.members) for name, taste in self._tastes.items()}
        searched = min(SEARCHED_A_CANDIDATE * depth, _MOST_SEARCHED)
        shortlist = self._usual_shortlist(searched) if allowed is None else self._shortlist(searched, allowed)
        proposed = self._by_taste_and_popularity(query_vectors, shortlist, excluded, depth)
        first_steps = self._walks.first_steps(FirstSteps(queries, self.sources))
        walked = self._walks.reach(first_steps, depth, excluded, proposed)
        if allowed is not None:
            walked = walked.select(allowed[walked.item])

        taste_scores = {
            name: taste.scores(query_vectors[name], walked.query, walked.item) for name, taste in self._tastes.items()
        }
        pairs = Pairs(self.sources, queries, walked, taste_scores)
        return Candidates(pairs.query, pairs.account, self.signals.matrix(pairs, len(pairs.query)))

    def _by_taste_and_popularity(
        self, query_vectors: dict[str, np.ndarray], shortlist: _Shortlist, excluded: sparse.csr_array, depth: int
    ) -> sparse.csr_array:
        popularity = np.log1p(self.sources.listings.curator_counts[shortlist.members])
        excluded_members = excluded[:, shortlist.members]
        rankings = []
        for name, taste in self._tastes.items():
            score = Bilinear.plain(query_vectors[name], shortlist.vectors[name], _POPULARITY_TIE_BREAK * popularity)
            rankings.append(top_k(score, taste.recipe.proposals * depth, excluded_members)[0])
        by_popularity = Bilinear.plain(np.empty((excluded.shape[0], 0)), np.empty((len(popularity), 0)), popularity)
        rankings.append(top_k(by_popularity, depth, excluded_members)[0])

        best = np.hstack(rankings)
        query, rank = np.nonzero(best >= 0)
        return indicator(query, shortlist.members[best[query, rank]], excluded.shape)

    def _usual_shortlist(self, size: int) -> _Shortlist:
        if size not in self._shortlists:
            self._shortlists[size] = self._shortlist(size)
        return self._shortlists[size]

    def _shortlist(self, size: int, allowed: np.ndarray | bool = True) -> _Shortlist:
        members = commonest(np.where(allowed, self.sources.listings.curator_counts, 0), size)
        return _Shortlist(members, {name: taste.vectors_of(members) for name, taste in self._tastes.items()})

    @cached_property
    def _walks(self) -> NamedWalks[FirstSteps, SecondSteps]:
        return NamedWalks(self.signals.recipes(Walk), SecondSteps(self.sources))
