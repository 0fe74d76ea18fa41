"""Learning the blend from listings that are hidden from its signals."""

import math
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress, portion, silent
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.evaluation.splits import split_listings
from knownfor.features.signals import SignalSet
from knownfor.features.training import RankingExamples, learn_to_rank, ranking_examples
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays, indicator, packed, unpacked
from knownfor.numeric.ranker import Ranker
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.recommend.blend.candidates import CandidateFinder, Pairs
from knownfor.tasks.recommend.blend.fitted import QUERIES_PER_BLOCK, FittedBlend
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.blend.signals import SIGNALS, supported
from knownfor.tasks.recommend.blend.sources import SideFeatures, Sources, lacking_parts, listed_with
from knownfor.tasks.recommend.blend.tastes import Taste, for_members
from knownfor.tasks.recommend.recommender import RecommendModel

_KEPT_SHARE = 0.88
"""Of the listings, in each split. The rest are hidden."""
_NEWCOMER_SHARE = 0.03
"""These curators lose everything but their place, which teaches the ranker to serve newcomers."""
_WANTED_CURATORS = 24_000
"""Over all splits, about so many curators lose listings."""
_MOST_IN_A_SPLIT = 16_000
_MISSES_PER_CURATOR = 100
_NEARLY_ALL = 0.95
"""If a split keeps this share of the listings, what was learnt from it serves for all of them."""


class Blend(RecommendModel):
    """Co-listing, follows, distance, topics and text, weighted by what predicts the user's own hidden listings."""

    candidates: int = Field(30, ge=5, le=1000)
    """How many accounts each signal may propose for a curator. On large data fewer are, if that changes nothing."""
    splits: int = Field(8, ge=1, le=20)
    """The most times that listings are hidden to learn from. Large data needs only one."""

    signals: ClassVar[SignalSet[Pairs]] = SIGNALS
    also_reads: ClassVar = ("posts",)
    search_space: ClassVar = {"candidates": (15, 30, 60)}

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FittedBlend:
        progress(0, "Reading follows, places and text")
        side = SideFeatures(data)
        lacking = lacking_parts(side)
        signals = supported(self.signals, lacking)
        learn = partial(_Training(self, signals, side).learn, seed, portion(progress, 0.05, 1))
        learnt = data.cache.about(self, signals.names, seed, data.listings.digest).arrays("blend", learn)
        member_vectors = {name: learnt.pop(name) for name in signals.recipes(Taste)}
        ranker = Ranker(**{field.name: learnt.pop(field.name) for field in fields(Ranker)})
        finder = CandidateFinder(signals, Sources(data.listings, side, unpacked(learnt)), member_vectors)
        return FittedBlend(data, finder, ranker, self.candidates, lacking)


class _Factors(NamedTuple):
    """The slow things that signals derive from one set of listings."""

    listings: Listings
    listed_with: sparse.csr_array
    member_vectors: Arrays


class _Hiding(NamedTuple):
    kept: Listings
    lost: sparse.csr_array
    """Curators by the members that they lost."""
    curators: np.ndarray
    """Those who lost any, shuffled."""
    newcomer: np.ndarray
    """Marks those who lost all."""


def _hide(listings: Listings, rng: np.random.Generator) -> _Hiding:
    """Only as many curators lose listings as the ranker needs, so that a split of large data is nearly whole."""
    _, held_out = split_listings(listings, _KEPT_SHARE, rng)
    newcomer = rng.random(listings.accounts) < _NEWCOMER_SHARE
    curators = rng.permutation(np.union1d(held_out.curators, listings.curators[newcomer[listings.curators]]))
    curators = curators[:_MOST_IN_A_SPLIT]
    of_tested = np.flatnonzero(np.isin(listings.curator, curators, kind="table"))
    curator, member = listings.curator[of_tested], listings.member[of_tested]
    is_lost = newcomer[curator] | (values_at(held_out.pairs, curator, member) > 0)
    kept = listings.select(np.delete(np.arange(len(listings)), of_tested[is_lost]))
    return _Hiding(kept, indicator(curator[is_lost], member[is_lost], listings.pairs.shape), curators, newcomer)


@dataclass(frozen=True)
class _Training:
    model: Blend
    signals: SignalSet[Pairs]
    side: SideFeatures

    def learn(self, seed: int, progress: Progress) -> Arrays:
        listings = self.side.data.listings
        splits = min(math.ceil(_WANTED_CURATORS / len(listings.curators)), self.model.splits)
        # Each split and block has its own random numbers, so that the threads' order cannot change them.
        last_rng, *rngs = np.random.default_rng(seed).spawn(splits + 1)
        reusable: list[_Factors] = []

        def examples_of(split: int) -> list[RankingExamples]:
            progress(0.7 * split / splits, "Trying the signals on hidden listings")
            hiding = _hide(listings, rngs[split])
            if not len(hiding.kept) or not len(hiding.curators):
                return []
            factors = self._factors(hiding.kept, rngs[split])
            if split == 0 and len(hiding.kept) >= _NEARLY_ALL * len(listings):
                reusable.append(factors)
            return self._examples(hiding, factors, rngs[split])

        examples = list(chain.from_iterable(in_parallel(examples_of, range(splits))))
        ranker = learn_to_rank(examples, self.signals.start_weights, seed, portion(progress, 0.7, 0.9))
        progress(0.9, "Learning tastes")
        factors = reusable[0] if reusable else self._factors(listings, last_rng)
        vectors = {name: for_members(listings, factors.listings, own) for name, own in factors.member_vectors.items()}
        return ranker.packed() | vectors | packed(factors.listed_with)

    def _factors(self, listings: Listings, rng: np.random.Generator) -> _Factors:
        visible = replace(self.side.data, listings=listings)
        seed = int(rng.integers(2**32))
        tastes = self.signals.recipes(Taste)
        vectors = {name: taste.model.fit(visible, seed, silent).traits for name, taste in tastes.items()}
        return _Factors(listings, listed_with(listings), vectors)

    def _examples(self, hiding: _Hiding, factors: _Factors, rng: np.random.Generator) -> list[RankingExamples]:
        visible = replace(self.side.data, listings=hiding.kept)
        sources = Sources(hiding.kept, self.side, factors.listed_with)
        finder = CandidateFinder(self.signals, sources, factors.member_vectors)

        def block_examples(job: tuple[np.ndarray, np.random.Generator]) -> RankingExamples:
            block, block_rng = job
            queries = Queries.of_curators(visible, block, anonymous=hiding.newcomer[block])
            themselves = indicator(np.arange(len(block)), block, queries.members.shape)
            found = finder.find(queries, queries.members + themselves, self.model.candidates)
            hit = values_at(hiding.lost, block[found.query], found.account) > 0
            return ranking_examples(found.features, found.query, hit, _MISSES_PER_CURATOR, block_rng)

        blocks = np.array_split(hiding.curators, math.ceil(len(hiding.curators) / QUERIES_PER_BLOCK))
        first, *others = zip(blocks, rng.spawn(len(blocks)), strict=True)
        # The first block derives what all of them share.
        return [block_examples(first), *in_parallel(block_examples, others)]
