"""Learning how much each signal counts, from accounts whose listings are hidden fold by fold."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.memory import need_memory
from knownfor.numeric.ranker import Ranker, learn_odds
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.blend.signals import FEATURE_PARTS, SideFeatures, Signals
from knownfor.tasks.known_for.profiler import PARTS, Evidence, KnownForModel, Profiler, Ranked, filled

_ENOUGH_EXAMPLES = 12_000
_ACCOUNTS_A_BLOCK = 256
_REGIONS = 50
# Added to the log odds for each log(1 + curators) who give the tag. Hidden accounts cannot teach this weight.
_LISTING_WEIGHT = 4.0


class TagBlend(KnownForModel):
    """Scores are log odds. An account's own listings add to them as a part of their own, and bear on no other."""

    candidates: int = Field(50, ge=5, le=1000)
    """How many tags are weighed for each account."""
    folds: int = Field(5, ge=2, le=20)
    """Listed accounts are hidden in this many turns."""

    search_space: ClassVar = {"candidates": (25, 50, 100)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        rng, listings, tags = np.random.default_rng(seed), data.data.listings, data.tags
        need_memory(4 * (self.folds + 2) * len(tags) * (data.words.counts.shape[1] + 20_000), "Lower most_tags.")
        progress(0, "Reading words, follows and places")
        around = SideFeatures(data, data.regions(_REGIONS, rng))
        # Accounts that nobody lists get the last fold, which hides nothing.
        fold = np.where(listings.curator_counts > 0, rng.permutation(listings.accounts) % self.folds, self.folds)
        in_context = np.any([has for kind, has in data.kinds.items() if kind != "listings"], axis=0)
        examples = rng.permutation(tags.tagged[in_context[tags.tagged]])
        # As few folds as give enough examples: large data then holds one fold's signals at a time.
        examples = examples[np.argsort(fold[examples], kind="stable")][:_ENOUGH_EXAMPLES]
        signals: dict[int, Signals] = {}
        for turn in np.unique(fold[examples]).tolist():
            progress(0.05 + 0.6 * turn / self.folds, "Trying the signals on hidden accounts")
            signals[turn] = _hiding(around, fold, turn)

        def example(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            tag, features = signals[fold[block[0]]].candidates(block, self.candidates, tags.given[block] * 0)
            return features.reshape(tag.size, -1), np.take_along_axis(tags.given[block].toarray(), tag, 1).ravel()

        found = in_parallel(example, [block for turn in signals for block in _blocks(examples[fold[examples] == turn])])
        start = np.where(np.array(FEATURE_PARTS) == "popularity", 0.0, 0.5)
        ranker = learn_odds(found, start, seed, portion(progress, 0.7, 1))
        fitted = _Fitted(around, signals, fold, ranker, self.candidates)
        notes = [] if len(examples) else ["No tagged account has words, follows or a place to learn from."]
        return Profiler(data.any | filled(around.steps[2]), fitted.rank, notes)


def _hiding(around: SideFeatures, fold: np.ndarray, turn: int) -> Signals:
    listings = around.evidence.data.listings
    return Signals(around, listings.select(fold[listings.member] != turn))


def _blocks(accounts: np.ndarray) -> list[np.ndarray]:
    return np.array_split(accounts, len(accounts) // _ACCOUNTS_A_BLOCK + 1)


@dataclass(frozen=True)
class _Fitted:
    around: SideFeatures
    signals: dict[int, Signals]
    """Of the folds that the ranker learnt from."""
    fold: np.ndarray
    ranker: Ranker
    candidates: int

    def rank(self, accounts: np.ndarray, k: int) -> Ranked:
        fold = self.fold[accounts]
        ranked = [
            block for turn in np.unique(fold).tolist() for block in self._rank_fold(turn, accounts[fold == turn], k)
        ]
        return Ranked.joined(ranked).rows(np.argsort(np.argsort(fold, kind="stable")))

    def _rank_fold(self, turn: int, accounts: np.ndarray, k: int) -> list[Ranked]:
        signals = self.signals.pop(turn, None) or _hiding(self.around, self.fold, turn)
        return in_parallel(partial(self._rank_block, signals, k), _blocks(accounts))

    def _rank_block(self, signals: Signals, k: int, block: np.ndarray) -> Ranked:
        listed = self.around.evidence.tags.curators[block].log1p()
        tag, features = signals.candidates(block, max(self.candidates, k), listed)
        from_listings = _LISTING_WEIGHT * np.take_along_axis(listed.toarray(), tag, axis=1)
        scores = self.ranker.scores(features.reshape(tag.size, -1)).reshape(tag.shape) + from_listings
        best, _ = top_k_dense(scores, min(k, tag.shape[1]))
        chosen = np.take_along_axis(features, best[:, :, None], axis=1).reshape(best.size, -1)
        part_of = np.array(FEATURE_PARTS)
        silent = chosen * (part_of == "popularity")
        shares = self.ranker.contributions(chosen, silent)
        parts = {name: shares[:, part_of == name].sum(axis=1).reshape(best.shape) for name in PARTS}
        parts["popularity"] = self.ranker.scores(silent).reshape(best.shape)
        parts["listings"] = np.take_along_axis(from_listings, best, axis=1)
        return Ranked(np.take_along_axis(tag, best, axis=1), parts)
