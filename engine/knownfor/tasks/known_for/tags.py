"""Tags: the topics that enough curators agree on, and that enough accounts have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.settings import Settings
from knownfor.core.wording import counted
from knownfor.data.listings import Listings
from knownfor.numeric.matrices import indicator

# From the dissertation's thresholds (4.4) down to what a handful of lists can meet.
_CURATORS = (3, 2, 1)
_ACCOUNTS = (20, 10, 5, 3, 2, 1)
_ENOUGH_TAGS = 30
_ENOUGH_TAGGED = 0.25


class TagRules(Settings):
    """The settings that every known-for model has."""

    min_curators: int = Field(0, ge=0, le=10_000)
    """How many curators must give an account a topic to make it a tag. 0 picks 3, or fewer on small data."""
    min_accounts: int = Field(0, ge=0, le=1_000_000)
    """How many accounts must have a tag. 0 picks 20, or fewer on small data."""
    most_tags: int = Field(2000, ge=1, le=20_000)
    """Beyond this number, the tags with the fewest accounts are left out."""


@dataclass(frozen=True)
class Tags:
    names: pd.Index
    topic: np.ndarray
    """Each tag's place among the listings' topics."""
    min_curators: int
    min_accounts: int
    curators: sparse.csr_array
    """How many curators give each account each tag, whether or not they are enough."""

    @classmethod
    def of(cls, listings: Listings, rules: TagRules) -> "Tags":
        listings.need_topics()
        curators = curators_by_topic(listings)
        min_curators = rules.min_curators or _usual_min_curators(curators)
        holders = np.bincount(curators.indices[curators.data >= min_curators], minlength=curators.shape[1])
        wanted = min(_ENOUGH_TAGS, max((holders > 1).sum(), 1))
        min_accounts = rules.min_accounts or next((n for n in _ACCOUNTS if (holders >= n).sum() >= wanted), 1)
        topic = np.sort(np.argsort(-holders, kind="stable")[: min((holders >= min_accounts).sum(), rules.most_tags)])
        if not len(topic):
            raise MissingDataError(
                f"No topic is given by {counted(min_curators, 'curator')} to {counted(min_accounts, 'account')}, "
                "so there are no tags. Lower min_curators or min_accounts."
            )
        return cls(listings.topics.take(topic), topic, min_curators, min_accounts, curators[:, topic].sorted_indices())

    def __len__(self) -> int:
        return len(self.names)

    def given_by(self, listings: Listings) -> "Tags":
        """The same tags, as other listings give them."""
        curators = curators_by_topic(listings)[:, self.topic].sorted_indices()
        return Tags(self.names, self.topic, self.min_curators, self.min_accounts, curators)

    @cached_property
    def given(self) -> sparse.csr_array:
        """A 1 where an account has a tag."""
        return (self.curators >= self.min_curators).astype(np.float32)

    @cached_property
    def tagged(self) -> np.ndarray:
        """The accounts that have a tag. The others' tags are unknown, which is not the same as none."""
        return np.flatnonzero(np.diff(self.given.indptr))

    @cached_property
    def shares(self) -> np.ndarray:
        """The share of tagged accounts that have each tag."""
        return (np.bincount(self.given.indices, minlength=len(self)) / max(len(self.tagged), 1)).astype(np.float32)

    @property
    def rule(self) -> str:
        return (
            f"A tag is a topic that {counted(self.min_curators, 'curator')} or more give an account, "
            f"kept if {counted(self.min_accounts, 'account')} or more have it."
        )


def curators_by_topic(listings: Listings) -> sparse.csr_array:
    """How many distinct curators give each account each topic."""
    listing, topic = listings.by_topic()
    size, topics = listings.accounts, len(listings.topics)
    by_curator = topic.astype(np.int64) * size + listings.curator[listing]
    distinct = indicator(listings.member[listing], by_curator, (size, topics * size))
    counts = sparse.csr_array((distinct.data, distinct.indices // max(size, 1), distinct.indptr), shape=(size, topics))
    counts.sum_duplicates()
    return counts


def _usual_min_curators(curators: sparse.csr_array) -> int:
    """The strictest threshold that still tags a fair share of those who have a topic, or a thousand of them."""
    most = curators.max(axis=1).toarray()
    return next(n for n in _CURATORS if (most >= n).sum() >= min(_ENOUGH_TAGGED * (most > 0).sum(), 1000))
