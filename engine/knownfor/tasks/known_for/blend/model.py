"""Learning how much each signal counts, from accounts whose listings are hidden fold by fold."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion, silent
from knownfor.evaluation.splits import Stream, random_stream
from knownfor.features.signals import SignalSet
from knownfor.features.training import Examples, learn_log_odds
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.memory import need_memory
from knownfor.numeric.ranker import Ranker
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.blend.candidates import Pairs, find_candidates
from knownfor.tasks.known_for.blend.signals import SIGNALS
from knownfor.tasks.known_for.blend.sources import MOST_LINK_COLUMNS, SideFeatures, Sources
from knownfor.tasks.known_for.columns import PARTS
from knownfor.tasks.known_for.profiler import (
    MOST_TRIAL_ACCOUNTS,
    Evidence,
    KnownForModel,
    Profiler,
    Ranked,
    Trial,
    filled,
)

_WANTED_ACCOUNTS = 12_000
_ENOUGH_TRIAL_ACCOUNTS = 1000
_ACCOUNTS_PER_BLOCK = 256
_REGIONS = 50
_BYTES_PER_COEFFICIENT = 4
# Added to the log odds for each log(1 + curators) who give the tag. Hidden accounts cannot teach this weight.
_LISTING_WEIGHT = 4.0


class TagBlend(KnownForModel):
    """Scores are log odds. An account's own listings add to them as a part of their own, and bear on no other."""

    candidates: int = Field(50, ge=5, le=1000)
    """How many tags are weighed for each account."""
    folds: int = Field(5, ge=2, le=20)
    """Listed accounts are hidden in this many turns."""

    signals: ClassVar[SignalSet[Pairs]] = SIGNALS
    search_space: ClassVar = {"candidates": (25, 50, 100)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        return self._fit(data, seed, progress, np.empty(0, int))[0]

    def fit_with_trial(self, data: Evidence, seed: int, progress: Progress) -> tuple[Profiler, Trial]:
        """The signals are already made with accounts hidden, so only the ranker has to be learnt again."""
        return self._fit(data, seed, progress, data.testable)

    def _fit(self, data: Evidence, seed: int, progress: Progress, testable: np.ndarray) -> tuple[Profiler, Trial]:
        coefficients = len(data.tags) * (data.words.counts.shape[1] + MOST_LINK_COLUMNS)
        need_memory(_BYTES_PER_COEFFICIENT * (self.folds + 2) * coefficients, "Lower most_tags.")
        progress(0, "Reading words, follows and places")
        rng = np.random.default_rng(seed)
        side = SideFeatures(data, data.regions(_REGIONS, rng))
        listings = data.data.listings
        # Accounts that nobody lists get one more fold, which hides nothing.
        fold = np.where(listings.curator_counts > 0, rng.permutation(listings.accounts) % self.folds, self.folds)
        accounts = _accounts_to_learn_from(data, fold, rng)

        sources: dict[int, Sources] = {}
        blocks = []
        for number in np.unique(fold[accounts]).tolist():
            progress(0.05 + 0.6 * number / self.folds, "Trying the signals on hidden accounts")
            sources[number] = _sources_without(side, fold, number)
            blocks += _blocks(accounts[fold[accounts] == number])
        examples = in_parallel(lambda block: self._examples(data, sources[fold[block[0]]], block), blocks)

        progress(0.7, "Checking the scores on hidden accounts")
        split_rng = random_stream(seed, Stream.VALIDATION)
        in_first_half = split_rng.random(listings.accounts) < 0.5
        testable = split_rng.permutation(testable[np.isin(fold[testable], list(sources))])
        trials: list[Trial] = []
        for is_tried in (in_first_half, ~in_first_half):
            tried = testable[is_tried[testable]][:MOST_TRIAL_ACCOUNTS]
            if len(tried) and Trial.joined(trials).accounts < _ENOUGH_TRIAL_ACCOUNTS:
                others = [_about(own, ~is_tried[block]) for own, block in zip(examples, blocks, strict=True)]
                ranker = learn_log_odds(others, self.signals.start_weights, seed, silent)
                for number in np.unique(fold[tried]).tolist():
                    try_block = partial(self._trial, data, sources[number], ranker)
                    trials += in_parallel(try_block, _blocks(tried[fold[tried] == number]))
        ranker = learn_log_odds(examples, self.signals.start_weights, seed, portion(progress, 0.8, 1))

        fitted = _Fitted(self.signals, side, sources, fold, ranker, self.candidates)
        notes = [] if len(accounts) else ["No tagged account has words, follows or a place to learn from."]
        return Profiler(data.any | filled(side.follows.friend_shares), fitted.rank, notes), Trial.joined(trials)

    def _trial(self, data: Evidence, sources: Sources, ranker: Ranker, accounts: np.ndarray) -> Trial:
        tag, features = find_candidates(self.signals, sources, accounts, self.candidates)
        return Trial.of(data.tags, accounts, tag, ranker.scores(features).reshape(tag.shape))

    def _examples(self, data: Evidence, sources: Sources, accounts: np.ndarray) -> Examples:
        tag, features = find_candidates(self.signals, sources, accounts, self.candidates)
        has_tag = np.take_along_axis(data.tags.given[accounts].toarray(), tag, axis=1)
        return Examples(features, has_tag.ravel(), len(accounts))


def _about(examples: Examples, is_kept: np.ndarray) -> Examples:
    """The examples of the marked accounts. Every account has the same number of rows."""
    rows = np.repeat(is_kept, len(examples.target) // examples.accounts)
    return Examples(examples.features[rows], examples.target[rows], int(is_kept.sum()))


def _accounts_to_learn_from(data: Evidence, fold: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Tagged accounts of which more is known than their listings, from as few folds as give enough of them.

    Large data then holds only one fold's sources at a time.
    """
    accounts = rng.permutation(data.tags.tagged[data.has_context[data.tags.tagged]])
    return accounts[np.argsort(fold[accounts], kind="stable")][:_WANTED_ACCOUNTS]


def _sources_without(side: SideFeatures, fold: np.ndarray, hidden_fold: int) -> Sources:
    listings = side.evidence.data.listings
    return Sources(side, listings.select(fold[listings.member] != hidden_fold))


def _blocks(accounts: np.ndarray) -> list[np.ndarray]:
    return np.array_split(accounts, len(accounts) // _ACCOUNTS_PER_BLOCK + 1)


@dataclass(frozen=True)
class _Fitted:
    """Each account is scored from the sources that its own listings were hidden from."""

    signals: SignalSet[Pairs]
    side: SideFeatures
    sources: dict[int, Sources]
    """Of the folds that the ranker learnt from. Each is dropped once it has been used, to free its memory."""
    fold: np.ndarray
    ranker: Ranker
    candidates: int

    def rank(self, accounts: np.ndarray, k: int) -> Ranked:
        fold = self.fold[accounts]
        blocks = []
        for number in np.unique(fold).tolist():
            blocks += self._rank_fold(number, accounts[fold == number], k)
        by_fold = np.argsort(fold, kind="stable")
        return Ranked.joined(blocks).rows(np.argsort(by_fold))

    def _rank_fold(self, number: int, accounts: np.ndarray, k: int) -> list[Ranked]:
        sources = self.sources.pop(number, None) or _sources_without(self.side, self.fold, number)
        return in_parallel(partial(self._rank_block, sources, k), _blocks(accounts))

    def _rank_block(self, sources: Sources, k: int, accounts: np.ndarray) -> Ranked:
        listed = self.side.evidence.tags.curators[accounts].log1p().toarray()
        tag, features = find_candidates(self.signals, sources, accounts, max(self.candidates, k), listed)
        from_listings = _LISTING_WEIGHT * np.take_along_axis(listed, tag, axis=1)
        scores = self.ranker.scores(features).reshape(tag.shape) + from_listings
        best, _ = top_k_dense(scores, min(k, tag.shape[1]))

        rows = best + tag.shape[1] * np.arange(len(accounts))[:, None]
        chosen = np.ascontiguousarray(features[rows.ravel()])
        # Popularity is the score that a tag would get if no other signal said anything.
        baseline = np.where(self.signals.in_part("popularity"), chosen, 0)
        parts = self.signals.score_parts(self.ranker, chosen, baseline, PARTS)
        parts["popularity"] = self.ranker.scores(baseline)
        parts["listings"] = from_listings.take(rows)
        shaped = {name: values.reshape(best.shape) for name, values in parts.items()}
        return Ranked(tag.take(rows), shaped, (scores - from_listings).take(rows))
