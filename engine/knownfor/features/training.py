"""How every blend learns: hide some of the data, propose candidates without it, and teach a ranker to find it again.

A candidate that was hidden is a hit, and any other is a miss.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from scipy.special import logit

from knownfor.core.progress import Progress, silent
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.ranker import Ranker, train_ranker

# The share of hits is estimated as if there had been one more hit among twenty more candidates.
_PRIOR_HITS = 1
_PRIOR_CANDIDATES = 20


@dataclass(frozen=True)
class Examples:
    """Some accounts' candidates, for learning the odds that each is a hit."""

    features: np.ndarray
    target: np.ndarray
    accounts: int
    """How many accounts they are about."""


@dataclass(frozen=True)
class RankingExamples(Examples):
    """Some accounts' candidates, for learning to order those of one account."""

    group: np.ndarray
    """Each row's account, numbered from 0. An account's rows are adjacent."""
    score_offset: np.ndarray
    """Added to a row's score in training, so that a sampled miss stands for those that were left out."""


AnyExamples = TypeVar("AnyExamples", bound=Examples)


def odds_examples(
    features: np.ndarray, hit: np.ndarray, accounts: int, miss_rate: float, rng: np.random.Generator
) -> Examples:
    """Every hit, and the share `miss_rate` of the misses. Add log(miss_rate) to the learnt odds to undo that."""
    keep = _hits_and_sampled_misses(hit, miss_rate, rng)
    return Examples(features[keep], hit[keep].astype(np.float32), accounts)


def ranking_examples(
    features: np.ndarray, query: np.ndarray, hit: np.ndarray, misses_per_query: int, rng: np.random.Generator
) -> RankingExamples:
    """For each query with a hit: all its hits, and about `misses_per_query` misses. `query` must be in order."""
    hits = np.bincount(query, hit)[query]
    miss_rate = np.minimum(misses_per_query / np.bincount(query)[query], 1)
    keep = (hits > 0) & _hits_and_sampled_misses(hit, miss_rate, rng)
    # A query counts by the square root of its hits, so that the largest do not decide everything.
    target = hit[keep] / np.sqrt(hits[keep])
    score_offset = np.where(hit, 0, -np.log(miss_rate))[keep]
    queries, group = np.unique(query[keep], return_inverse=True)
    return RankingExamples(
        features[keep], target.astype(np.float32), len(queries), group, score_offset.astype(np.float32)
    )


def _hits_and_sampled_misses(hit: np.ndarray, miss_rate: np.ndarray | float, rng: np.random.Generator) -> np.ndarray:
    return hit | (rng.random(len(hit)) < miss_rate)


def collect_examples(
    split: Callable[[int], Iterable[AnyExamples]],
    most_splits: int,
    wanted: int,
    report: Callable[[float], None],
) -> list[AnyExamples]:
    """Hides data again and again, until there are examples about `wanted` accounts.

    `split(n)` hides a fresh random part of the data, and gives examples about at most n accounts.
    """
    examples: list[AnyExamples] = []
    accounts = 0
    for done in range(most_splits):
        report(max(done / most_splits, accounts / wanted))
        examples.extend(split(wanted - accounts))
        accounts = sum(block.accounts for block in examples)
        if accounts >= wanted:
            break
    return examples


def learn_to_rank(examples: list[RankingExamples], start_weights: np.ndarray, seed: int, progress: Progress) -> Ranker:
    """A ranker for one account's candidates, by a softmax loss. It empties `examples`, to free their memory."""
    groups = []
    accounts = 0
    for block in examples:
        groups.append(accounts + block.group)
        accounts += block.accounts
    group = np.concatenate([np.empty(0, int), *groups])
    groups.clear()
    features = _joined([block.features for block in examples], len(start_weights))
    target = _joined([block.target for block in examples])
    score_offset = _joined([block.score_offset for block in examples])
    examples.clear()
    return _mean_of_two(partial(train_ranker, features, group, target, score_offset, start_weights), seed, progress)


def learn_log_odds(examples: list[Examples], start_weights: np.ndarray, seed: int, progress: Progress) -> Ranker:
    """A ranker whose scores are the log odds of a hit, by a logistic loss. It empties `examples`, as above."""
    features = _joined([block.features for block in examples], len(start_weights))
    target = _joined([block.target for block in examples])
    examples.clear()
    shuffled = np.random.default_rng(seed).permutation(len(target))
    features = features[shuffled]
    intercept = logit((target.sum() + _PRIOR_HITS) / (len(target) + _PRIOR_CANDIDATES))
    score_offset = np.full(len(target), intercept, np.float32)
    train = partial(train_ranker, features, None, target[shuffled], score_offset, start_weights)
    return _mean_of_two(train, seed, progress).with_intercept(intercept)


def _joined(arrays: list[np.ndarray], *row_shape: int) -> np.ndarray:
    """There may be no arrays at all."""
    return np.concatenate([np.empty((0, *row_shape), np.float32), *arrays])


def _mean_of_two(train: Callable[[int, Progress], Ranker], seed: int, progress: Progress) -> Ranker:
    """Averaging two random starts steadies the result, and keeps a second core busy."""
    runs = [(seed, progress), (seed + 1, silent)]
    return Ranker.mean(in_parallel(lambda run: train(*run), runs))
