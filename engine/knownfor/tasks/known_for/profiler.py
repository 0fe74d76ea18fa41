"""What every known-for model gets, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.settings import Model
from knownfor.data.accounts import Accounts
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.features.account_words import AccountWords
from knownfor.geo.regions import cluster_regions
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.tags import TagRules, Tags

PARTS = ("popularity", "words", "region", "friends", "own_lists", "listings")
"""The signals that a score can be made of."""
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

    @classmethod
    def in_blocks(cls, accounts: np.ndarray, rank: Callable[[np.ndarray], "Ranked"]) -> "Ranked":
        blocks = np.array_split(accounts, len(accounts) // _ACCOUNTS_A_BLOCK + 1)
        return cls.joined([rank(block) for block in blocks])

    @classmethod
    def joined(cls, blocks: list["Ranked"]) -> "Ranked":
        parts = {name: np.vstack([block.parts[name] for block in blocks]) for name in blocks[0].parts}
        return cls(np.vstack([block.tag for block in blocks]), parts)

    def rows(self, chosen: np.ndarray) -> "Ranked":
        return Ranked(self.tag[chosen], {name: values[chosen] for name, values in self.parts.items()})


@dataclass(frozen=True)
class Profiler:
    """A fitted model."""

    reach: np.ndarray
    """Marks the accounts that it has evidence for."""
    rank: Callable[[np.ndarray, int], Ranked]
    """The best tags of each of these accounts."""
    notes: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


class KnownForModel(TagRules, Model[Evidence, Profiler]):
    """A model that ranks tags for accounts."""


def ranking_by(parts_of: Callable[[np.ndarray], dict[str, np.ndarray]]) -> Callable[[np.ndarray, int], Ranked]:
    """For a model that gives each part of every tag's score for a block of accounts."""

    def rank_block(accounts: np.ndarray, k: int) -> Ranked:
        parts = {name: values.astype(np.float32) for name, values in parts_of(accounts).items()}
        tag, _ = top_k_dense(np.sum(list(parts.values()), axis=0), k)
        return Ranked(tag, {name: np.take_along_axis(values, tag, axis=1) for name, values in parts.items()})

    def rank(accounts: np.ndarray, k: int) -> Ranked:
        return Ranked.in_blocks(accounts, lambda block: rank_block(block, k))

    return rank
