"""Learning the blend from listings that are hidden from its signals."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion, silent
from knownfor.data.dataset import Dataset
from knownfor.evaluation.splits import split_listings
from knownfor.features.signals import SignalSet
from knownfor.features.training import RankingExamples, collect_examples, learn_to_rank, ranking_examples
from knownfor.numeric.matrices import Arrays, indicator, row_sizes
from knownfor.numeric.ranker import Ranker
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.recommend.blend.candidates import CandidateFinder, Pairs
from knownfor.tasks.recommend.blend.fitted import QUERIES_PER_BLOCK, FittedBlend
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.blend.signals import SIGNALS
from knownfor.tasks.recommend.blend.sources import SideFeatures, Sources
from knownfor.tasks.recommend.blend.tastes import Taste
from knownfor.tasks.recommend.recommender import RecommendModel

_KEPT_SHARE = 0.88
"""Of the listings, in each split. The rest are hidden."""
_NEWCOMER_SHARE = 0.03
"""These curators lose everything but their place, which teaches the ranker to serve newcomers."""
_WANTED_CURATORS = 24_000
_ENOUGH_SHARE = 0.6
"""With examples about this share of the wanted curators, another split is not worth its time."""
_MISSES_PER_CURATOR = 100


class Blend(RecommendModel):
    """Co-listing, follows, distance, topics and text, weighted by what predicts the user's own hidden listings."""

    candidates: int = Field(30, ge=5, le=1000)
    """How many accounts each signal may propose for a curator."""
    splits: int = Field(8, ge=1, le=20)
    """The most times that listings are hidden to learn from. Large data needs only one."""

    signals: ClassVar[SignalSet[Pairs]] = SIGNALS
    also_reads: ClassVar = ("posts",)
    search_space: ClassVar = {"candidates": (15, 30, 60)}

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FittedBlend:
        progress(0, "Reading follows, places and text")
        side = SideFeatures(data)

        def learn() -> Arrays:
            ranker = self._learn_ranker(data, side, seed, portion(progress, 0.05, 0.9))
            progress(0.9, "Learning tastes")
            return ranker.packed() | self._member_vectors(data, seed)

        learnt = data.cache.about(self, self.signals.names, seed, data.listings.digest).arrays("blend", learn)
        member_vectors = {name: learnt.pop(name) for name in self.signals.recipes(Taste)}
        finder = CandidateFinder(self.signals, Sources(data.listings, side), member_vectors)
        return FittedBlend(data, finder, Ranker(**learnt), self.candidates)

    def _member_vectors(self, data: Dataset, seed: int) -> Arrays:
        tastes = self.signals.recipes(Taste)
        return {name: taste.model.fit(data, seed, silent).traits for name, taste in tastes.items()}

    def _learn_ranker(self, data: Dataset, side: SideFeatures, seed: int, progress: Progress) -> Ranker:
        def report(done: float) -> None:
            progress(0.75 * done, "Trying the signals on hidden listings")

        split = partial(self._split_examples, data, side, np.random.default_rng(seed))
        examples = collect_examples(split, self.splits, _WANTED_CURATORS, report, _ENOUGH_SHARE)
        return learn_to_rank(examples, self.signals.start_weights, seed, portion(progress, 0.75, 1))

    def _split_examples(
        self, data: Dataset, side: SideFeatures, rng: np.random.Generator, most_curators: int
    ) -> Iterator[RankingExamples]:
        """Hides some listings, and finds candidates for the curators who lost any."""
        kept, _ = split_listings(data.listings, _KEPT_SHARE, rng)
        newcomer = rng.random(len(data.accounts)) < _NEWCOMER_SHARE
        kept = kept.select(~newcomer[kept.curator])
        hidden = data.listings.pairs - kept.pairs
        curators = rng.permutation(np.flatnonzero(row_sizes(hidden)))[:most_curators]
        if not len(kept) or not len(curators):
            return

        visible = replace(data, listings=kept)
        member_vectors = self._member_vectors(visible, int(rng.integers(2**32)))
        finder = CandidateFinder(self.signals, Sources(kept, side), member_vectors)
        for block in np.array_split(curators, math.ceil(len(curators) / QUERIES_PER_BLOCK)):
            queries = Queries.of_curators(visible, block, anonymous=newcomer[block])
            themselves = indicator(np.arange(len(block)), block, queries.members.shape)
            found = finder.find(queries, queries.members + themselves, self.candidates)
            hit = values_at(hidden, block[found.query], found.account) > 0
            yield ranking_examples(found.features, found.query, hit, _MISSES_PER_CURATOR, rng)
