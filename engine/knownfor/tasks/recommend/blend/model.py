"""Learning the blend from listings that are hidden from its signals."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress, portion, silent
from knownfor.data.dataset import Dataset
from knownfor.evaluation.splits import split_listings
from knownfor.features.side_features import SideFeatures
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.ranker import Ranker, train_ranker
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.recommend.blend.features import FEATURES, TASTES, Signals
from knownfor.tasks.recommend.blend.fitted import QUERIES_A_BLOCK, FittedBlend
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.recommender import RecommendModel

_KEPT_SHARE = 0.88
_NEWCOMER_SHARE = 0.03
_ENOUGH_QUERIES = 24_000
_MISSES_A_QUERY = 100
# What the ranker believes before it has learnt anything, beside a weight of 1 for each signal against its best.
_START = {"curators": 0.3, "nearness": 1.0, "topic likeness": 1.0, "text likeness": 1.0}


class Blend(RecommendModel):
    """Co-listing, follows, distance, topics and text, weighted by what predicts the user's own hidden listings."""

    candidates: int = Field(30, ge=5, le=1000)
    """How many accounts each signal may propose for a curator."""
    splits: int = Field(8, ge=1, le=20)
    """The most times that listings are hidden to learn from. Large data needs only one."""

    also_reads: ClassVar = ("posts",)
    search_space: ClassVar = {"candidates": (15, 30, 60)}

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FittedBlend:
        progress(0, "Reading follows, places and text")
        around = SideFeatures(data)

        def learn() -> Arrays:
            ranker = self._learn_ranker(data, around, seed, portion(progress, 0.05, 0.9))
            progress(0.9, "Learning tastes")
            return ranker.packed() | {f"traits{number}": traits for number, traits in enumerate(_traits(data, seed))}

        learnt = data.cache.about(self, seed, data.listings.digest).arrays("blend", learn)
        traits = [learnt.pop(f"traits{number}") for number in range(len(TASTES))]
        return FittedBlend(data, Signals(data.listings, around, traits), Ranker(**learnt), self.candidates)

    def _learn_ranker(self, data: Dataset, around: SideFeatures, seed: int, progress: Progress) -> Ranker:
        rng, examples, count = np.random.default_rng(seed), [], 0
        for split in range(self.splits):
            progress(0.75 * max(split / self.splits, count / _ENOUGH_QUERIES), "Trying the signals on hidden listings")
            for features, query, target, boost in self._examples(data, around, _ENOUGH_QUERIES - count, rng):
                group = np.unique(query, return_inverse=True)[1]
                examples.append((features, count + group, target, boost))
                count += group.max(initial=-1) + 1
            if count > 0.6 * _ENOUGH_QUERIES:
                break
        empty = (
            np.empty((0, len(FEATURES)), np.float32),
            np.empty(0, int),
            np.empty(0, np.float32),
            np.empty(0, np.float32),
        )
        features, group, target, boost = (np.concatenate(arrays) for arrays in zip(empty, *examples, strict=True))
        examples.clear()
        start = np.array([1.0 if name.endswith("best") else _START.get(name, 0.0) for name, _ in FEATURES])
        # Two starts, averaged, steady the result and keep a second core busy.
        train = partial(train_ranker, features, group, target, boost, start)
        return Ranker.mean(
            in_parallel(lambda run: train(*run), [(seed, portion(progress, 0.75, 1)), (seed + 1, silent)])
        )

    def _examples(
        self, data: Dataset, around: SideFeatures, most: int, rng: np.random.Generator
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """For up to `most` curators: the hidden members among their candidates, and a sample of the others."""
        kept, _ = split_listings(data.listings, _KEPT_SHARE, rng)
        # A few curators lose everything but their place, which teaches the ranker to serve newcomers.
        newcomer = rng.random(len(data.accounts)) < _NEWCOMER_SHARE
        kept = kept.select(~newcomer[kept.curator])
        wanted = data.listings.pairs - kept.pairs
        curators = rng.permutation(np.flatnonzero(np.diff(wanted.indptr)))[:most]
        if not len(kept) or not len(curators):
            return
        inner = replace(data, listings=kept)
        signals = Signals(kept, around, _traits(inner, int(rng.integers(2**32))))
        for block in np.array_split(curators, -(-len(curators) // QUERIES_A_BLOCK)):
            queries = Queries.of_curators(inner, block, anonymous=newcomer[block])
            itself = sparse.eye_array(len(data.accounts), dtype=np.float32, format="csr")[block]
            found = signals.candidates(queries, queries.members + itself, self.candidates)
            hit = values_at(wanted, block[found.query], found.account) > 0
            hits, sizes = (np.bincount(found.query, weights, len(block))[found.query] for weights in (hit, None))
            rate = np.minimum(_MISSES_A_QUERY / sizes, 1)
            keep = (hits > 0) & (hit | (rng.random(len(hit)) < rate))
            # A sampled miss stands for 1 / rate of them, and a curator counts by the root of their hits.
            target, boost = hit[keep] / np.sqrt(hits[keep]), np.where(hit, 0, -np.log(rate))[keep]
            yield found.features[keep], found.query[keep], target.astype(np.float32), boost.astype(np.float32)


def _traits(data: Dataset, seed: int) -> list[np.ndarray]:
    return [model.fit(data, seed, silent).traits for model in TASTES]
