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
_MIN_CURATORS_TRIED = (3, 2, 1)
_MIN_ACCOUNTS_TRIED = (20, 10, 5, 3, 2, 1)
_ENOUGH_TAGS = 30
_ENOUGH_TAGGED_SHARE = 0.25
_ENOUGH_TAGGED_ACCOUNTS = 1000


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
        min_accounts = rules.min_accounts or _usual_min_accounts(holders)
        count = min((holders >= min_accounts).sum(), rules.most_tags)
        topic = np.sort(np.argsort(-holders, kind="stable")[:count])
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
            f"A topic counts as an account's tag if it comes from at least {counted(self.min_curators, 'curator')}, "
            f"and a tag is used if it is found on at least {counted(self.min_accounts, 'account')}."
        )


def curators_by_topic(listings: Listings) -> sparse.csr_array:
    """How many distinct curators give each account each topic."""
    listing, topic = listings.by_topic()
    accounts = listings.accounts
    topics = len(listings.topics)
    # With a column for each topic and curator, a curator who gives a topic twice counts once.
    topic_and_curator = topic.astype(np.int64) * accounts + listings.curator[listing]
    distinct = indicator(listings.member[listing], topic_and_curator, (accounts, topics * accounts))
    topic_of_entry = distinct.indices // max(accounts, 1)
    counts = sparse.csr_array((distinct.data, topic_of_entry, distinct.indptr), shape=(accounts, topics))
    counts.sum_duplicates()
    return counts


def _usual_min_curators(curators: sparse.csr_array) -> int:
    """The strictest threshold that still tags enough of the accounts that have a topic."""
    most_curators = curators.max(axis=1).toarray()
    enough = min(_ENOUGH_TAGGED_SHARE * (most_curators > 0).sum(), _ENOUGH_TAGGED_ACCOUNTS)
    return next(threshold for threshold in _MIN_CURATORS_TRIED if (most_curators >= threshold).sum() >= enough)


def _usual_min_accounts(holders: np.ndarray) -> int:
    """The strictest threshold that still leaves enough tags. `holders` counts the accounts that have each topic."""
    shared_topics = (holders > 1).sum()
    enough = np.clip(shared_topics, 1, _ENOUGH_TAGS)
    return next((threshold for threshold in _MIN_ACCOUNTS_TRIED if (holders >= threshold).sum() >= enough), 1)
