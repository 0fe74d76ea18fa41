"""What every known-for model gets, and what it gives."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress, portion
from knownfor.core.settings import Model
from knownfor.data.accounts import Accounts
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.evaluation.splits import Stream, random_stream
from knownfor.features.account_words import AccountWords
from knownfor.geo.regions import cluster_regions
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranking import top_k_dense
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.known_for.tags import TagRules, Tags

MOST_TRIAL_ACCOUNTS = 3000
_ENOUGH_TRIAL_ACCOUNTS = 150
_TRIAL_FOLDS = 5
_TRIAL_DEPTH = 50
_ACCOUNTS_A_BLOCK = 512


def filled(matrix: sparse.csr_array) -> np.ndarray:
    """Marks the rows that hold anything."""
    return np.diff(matrix.indptr) > 0


@dataclass(frozen=True)
class Evidence:
    """The tags to learn from, and all that is known of accounts besides. Rows are all accounts."""

    data: Dataset
    tags: Tags
    words: AccountWords

    @property
    def accounts(self) -> Accounts:
        return self.data.accounts

    @property
    def listings(self) -> Listings:
        return self.data.listings

    @property
    def follows(self) -> sparse.csr_array:
        return self.data.follows

    @cached_property
    def kinds(self) -> dict[str, np.ndarray]:
        """Which accounts have each kind of evidence."""
        data = self.data
        return {
            "words": filled(self.words.counts),
            "mentions": filled(self.words.naming_texts),
            "place": data.accounts.located,
            "follows": filled(data.follows) | filled(data.followers),
            "own lists": filled(data.listings.pairs),
            "listings": filled(self.tags.curators),
        }

    @cached_property
    def any(self) -> np.ndarray:
        """Marks the accounts that have evidence of any kind."""
        return np.any(list(self.kinds.values()), axis=0)

    @cached_property
    def has_context(self) -> np.ndarray:
        """Marks the accounts of which more is known than their listings."""
        return np.any([has for kind, has in self.kinds.items() if kind != "listings"], axis=0)

    @cached_property
    def testable(self) -> np.ndarray:
        """The accounts on which a prediction can be tried: enough curators list them that they could have a tag."""
        return np.flatnonzero(self.has_context & (self.listings.curator_counts >= self.tags.min_curators))

    def hiding(self, accounts: np.ndarray) -> "Evidence":
        """The same evidence and tags, as if nobody had listed these accounts."""
        kept = self.listings.select(~np.isin(self.listings.member, accounts))
        return Evidence(replace(self.data, listings=kept), self.tags.given_by(kept), self.words)

    def examples(self) -> np.ndarray:
        """The accounts that have both tags and words."""
        tagged = self.tags.tagged[self.kinds["words"][self.tags.tagged]]
        if not len(tagged):
            raise MissingDataError(
                "This model learns from the words of tagged accounts, and none has any. "
                "Import their posts or descriptions, or choose the model blend."
            )
        return tagged

    def regions(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Each account's region, or -1. Regions are drawn around the tagged accounts, if any is located."""
        accounts = self.accounts
        among = self.tags.tagged if accounts.located[self.tags.tagged].any() else np.arange(len(accounts))
        return cluster_regions(accounts.latitude, accounts.longitude, among, count, rng)


def region_matrix(region: np.ndarray) -> sparse.csr_array:
    """Accounts by regions, with a 1 where an account lies. Region -1 is none."""
    placed = np.flatnonzero(region >= 0)
    return indicator(placed, region[placed], (len(region), region.max(initial=0) + 1))


@dataclass(frozen=True)
class Ranked:
    """A row an account and a column a rank. `tag` is padded with -1, and the parts add up to the score."""

    tag: np.ndarray
    parts: dict[str, np.ndarray]
    strength: np.ndarray
    """The score as it is calibrated: comparable between accounts, and owing nothing to their own listings."""

    @classmethod
    def in_blocks(cls, accounts: np.ndarray, rank: Callable[[np.ndarray], "Ranked"]) -> "Ranked":
        blocks = np.array_split(accounts, len(accounts) // _ACCOUNTS_A_BLOCK + 1)
        return cls.joined([rank(block) for block in blocks])

    @classmethod
    def joined(cls, blocks: list["Ranked"]) -> "Ranked":
        parts = {name: np.vstack([block.parts[name] for block in blocks]) for name in blocks[0].parts}
        return cls(np.vstack([block.tag for block in blocks]), parts, np.vstack([block.strength for block in blocks]))

    def rows(self, chosen: np.ndarray) -> "Ranked":
        parts = {name: values[chosen] for name, values in self.parts.items()}
        return Ranked(self.tag[chosen], parts, self.strength[chosen])


@dataclass(frozen=True)
class Profiler:
    """A fitted model."""

    reach: np.ndarray
    """Marks the accounts that it has evidence for."""
    rank: Callable[[np.ndarray, int], Ranked]
    """The best tags of each of these accounts."""
    notes: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """A model's scores for accounts whose listings it has not seen. Each array has an entry for each scored tag."""

    account: np.ndarray
    score: np.ndarray
    hit: np.ndarray
    """Whether curators did give the account that tag."""

    @classmethod
    def of(cls, tags: Tags, accounts: np.ndarray, tag: np.ndarray, score: np.ndarray) -> "Trial":
        """`tag` and `score` have a row for each account."""
        row, rank = np.nonzero(tag >= 0)
        return cls(accounts[row], score[row, rank], values_at(tags.given, accounts[row], tag[row, rank]) > 0)

    @classmethod
    def joined(cls, trials: list["Trial"]) -> "Trial":
        """There may be none."""
        return cls(
            np.concatenate([np.empty(0, int), *(trial.account for trial in trials)]),
            np.concatenate([np.empty(0, np.float32), *(trial.score for trial in trials)]),
            np.concatenate([np.empty(0, bool), *(trial.hit for trial in trials)]),
        )

    @cached_property
    def accounts(self) -> int:
        return len(np.unique(self.account))


class KnownForModel(TagRules, Model[Evidence, Profiler]):
    """A model that ranks tags for accounts."""

    def fit_with_trial(self, data: Evidence, seed: int, progress: Progress) -> tuple[Profiler, Trial]:
        """Also fits it with some accounts hidden, and again with others until enough have been tried."""
        shuffled = random_stream(seed, Stream.VALIDATION).permutation(data.testable)
        fold_size = min(len(shuffled) // _TRIAL_FOLDS + 1, MOST_TRIAL_ACCOUNTS)
        starts = range(0, min(len(shuffled), _ENOUGH_TRIAL_ACCOUNTS), fold_size)
        share = 1 / (len(starts) + 1)
        trials = []
        for done, start in enumerate(starts):
            hidden = shuffled[start : start + fold_size]
            with suppress(MissingDataError):  # Nothing was left to learn from.
                trials.append(self._try_on(data, hidden, seed, portion(progress, done * share, (done + 1) * share)))
        return self.fit(data, seed, portion(progress, 1 - share, 1)), Trial.joined(trials)

    def _try_on(self, data: Evidence, hidden: np.ndarray, seed: int, progress: Progress) -> Trial:
        fitted = self.fit(data.hiding(hidden), seed, progress)
        reached = hidden[fitted.reach[hidden]]
        if not len(reached):
            return Trial.joined([])
        ranked = fitted.rank(reached, _TRIAL_DEPTH)
        return Trial.of(data.tags, reached, ranked.tag, ranked.strength)


def ranking_by(
    parts_of: Callable[[np.ndarray], dict[str, np.ndarray]], centred: bool = False
) -> Callable[[np.ndarray, int], Ranked]:
    """For a model that gives each part of every tag's score for a block of accounts.

    With `centred`, only what a score has over the account's mean is evidence. Counts and votes need that, since bland
    words can raise every tag at once.
    """

    def rank_block(accounts: np.ndarray, k: int) -> Ranked:
        parts = {name: values.astype(np.float32) for name, values in parts_of(accounts).items()}
        scores = np.sum(list(parts.values()), axis=0)
        level = scores.mean(axis=1, keepdims=True) if centred else 0
        tag, _ = top_k_dense(scores, k)
        chosen = {name: np.take_along_axis(values, tag, axis=1) for name, values in parts.items()}
        return Ranked(tag, chosen, np.take_along_axis(scores, tag, axis=1) - level)

    def rank(accounts: np.ndarray, k: int) -> Ranked:
        return Ranked.in_blocks(accounts, lambda block: rank_block(block, k))

    return rank
