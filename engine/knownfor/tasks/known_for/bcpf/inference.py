"""Coordinate ascent on BCPF's evidence lower bound.

An account's words are Poisson in account . word. A tagged account's tags are Poisson in
alpha account . tag + beta region . tag + gamma (the summed influence of the friends who have the tag).
Untagged accounts' tags are missing and not zero, so they count in no tag's rate.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.special import digamma

from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.poisson import Counts, GammaFactor, gamma_divergence, random_factor
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.numeric.vectors import padded_zeros
from knownfor.tasks.known_for.profiler import filled, region_matrix

Tying = Literal["friend-and-tag", "friend", "single"]
"""What has an influence of its own. An account's friends are those whom it follows."""
_INITIAL_REGION_SCALE = 0.2


@dataclass(frozen=True)
class Observed:
    """Rows are all accounts, and every one has a region."""

    words: sparse.csr_array
    tags: sparse.csr_array
    region: np.ndarray
    follows: sparse.csr_array


class Influence:
    """How much a friend's tag adds to a follower's rate. Tags that share a parameter form a `group`."""

    def __init__(
        self, tags: sparse.csr_array, follows: sparse.csr_array, tying: Tying, prior: tuple[float, float]
    ) -> None:
        self.prior = prior
        holder = row_numbers(tags)
        self.group = _groups(holder, tying)
        follower_entry, friend_entry = _tags_shared_with_friends(tags, follows)
        self.sharing = np.bincount(friend_entry, minlength=tags.nnz)
        """For each friend's tag, the followers who have it too."""
        self.followers = (filled(tags).astype(float) @ follows)[holder]
        """For each friend's tag, the friend's tagged followers."""
        self.exposure = np.bincount(self.group, self.followers)
        groups = len(self.exposure)
        cells = (follower_entry, self.group[friend_entry])
        self.matches = sparse.csr_array((np.ones(len(follower_entry)), cells), (tags.nnz, groups))
        """For each tag that an account has, the groups that may have caused it."""
        self.shape = np.full(groups, prior[0])
        self.rate = np.full(groups, prior[1])

    @property
    def geometric(self) -> np.ndarray:
        """The geometric means: exp of the expected logarithm."""
        return np.exp(digamma(self.shape)) / self.rate

    @property
    def means(self) -> np.ndarray:
        return self.shape / self.rate

    def update(self, ratios: np.ndarray, gamma: float) -> None:
        self.shape = self.prior[0] + gamma * self.geometric * (ratios @ self.matches)
        self.rate = self.prior[1] + gamma * self.exposure


def _groups(holder: np.ndarray, tying: Tying) -> np.ndarray:
    """The parameter of each stored tag, given the account that holds it."""
    if tying == "friend-and-tag":
        return np.arange(len(holder))
    if tying == "friend":
        return np.unique(holder, return_inverse=True)[1]
    return np.zeros(len(holder), int)


def _tags_shared_with_friends(tags: sparse.csr_array, follows: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of stored entries of `tags`: a follower's tag, and the same tag of one of its friends."""
    holder = row_numbers(tags)
    friends = follows[holder]
    follower_entry = row_numbers(friends)
    keys = holder.astype(np.int64) * tags.shape[1] + tags.indices
    wanted = friends.indices.astype(np.int64) * tags.shape[1] + tags.indices[follower_entry]
    friend_entry = np.minimum(np.searchsorted(keys, wanted), tags.nnz - 1)
    is_shared = keys[friend_entry] == wanted
    return follower_entry[is_shared], friend_entry[is_shared]


class Posterior:
    """Mean-field Gamma distributions over the factors of accounts, words, regions and tags, and over the influence."""

    def __init__(
        self,
        observed: Observed,
        weights: tuple[float, float, float],
        tying: Tying,
        prior: tuple[float, float],
        start: tuple[np.ndarray, np.ndarray],
        rng: np.random.Generator,
    ) -> None:
        """`start` holds each account's and each word's counts by component, from a topic model."""
        self.alpha, self.beta, self.gamma = weights
        account_counts, word_counts = start
        prior_shape, prior_rate = prior
        size = account_counts.shape[1]
        is_tagged = filled(observed.tags)
        self._tagged = np.flatnonzero(is_tagged)
        self._region = observed.region[self._tagged]
        self._residents = as_rows(region_matrix(observed.region)[self._tagged].T)
        self._region_sizes = np.diff(self._residents.starts)
        self._word_counts = Counts(observed.words)
        self._tag_counts = Counts(observed.tags[self._tagged])
        self._tag_sums = padded_zeros(len(self._tagged), size)

        rate = np.sqrt(account_counts.sum(axis=0)) + prior_rate
        # Accounts have two rates: one for the untagged, and one for the tagged, whose tags count too.
        self.accounts = GammaFactor(prior_shape + account_counts, np.tile(rate, (2, 1)), prior, is_tagged)
        self.words = GammaFactor(prior_shape + word_counts, rate, prior)
        regions = len(self._region_sizes)
        # Regions start small, so that the words have the first say in what a component means.
        shapes = prior_shape + rng.exponential(_INITIAL_REGION_SCALE, (regions, size))
        self.regions = GammaFactor(shapes, np.tile(rate, (regions, 1)), prior, np.arange(regions))
        self.tags = random_factor(observed.tags.shape[1], size, prior, rng)
        self.influence = Influence(observed.tags, observed.follows, tying, prior)

    def sweep(self) -> None:
        """Each rate takes the newest means, while the responsibilities stay as they were at the start."""
        accounts = self.accounts
        words = self.words
        regions = self.regions
        tags = self.tags
        mixed = self._update_responsibilities()
        self._word_counts.gather(accounts.geometric, words.sums)
        self._tag_counts.gather(mixed, tags.sums)
        accounts.sums[self._tagged] += self.alpha * self._tag_sums
        regions.sums[:] = self.beta * sparse_times(self._residents, self._tag_sums)

        words.update(accounts.totals.sum(axis=0))
        accounts.update(words.totals + np.outer([0, self.alpha], tags.totals))
        regions.update(self.beta * np.outer(self._region_sizes, tags.totals))
        tags.update(self._tag_exposure())
        self.influence.update(self._tag_counts.ratios, self.gamma)

    def bound(self) -> float:
        """The evidence lower bound, which no sweep can lower."""
        self._update_responsibilities()
        influence = self.influence
        expected = self.accounts.totals.sum(axis=0) @ self.words.totals[0] + self._tag_exposure() @ self.tags.totals[0]
        expected += self.gamma * influence.exposure @ influence.means
        divergence = sum(factor.divergence() for factor in (self.accounts, self.words, self.regions, self.tags))
        divergence += gamma_divergence(influence.shape, influence.rate, influence.prior)
        return self._word_counts.log_weight() + self._tag_counts.log_weight() - expected - divergence

    def _update_responsibilities(self) -> np.ndarray:
        """Splits each count among its causes. Returns tagged accounts' geometric means, mixed with their regions'."""
        self._word_counts.weigh(self.accounts.geometric, self.words.geometric, self.accounts.sums)
        mixed = self.alpha * self.accounts.geometric[self._tagged] + self.beta * self.regions.geometric[self._region]
        friends = self.gamma * (self.influence.matches @ self.influence.geometric)
        self._tag_counts.weigh(mixed, self.tags.geometric, self._tag_sums, friends)
        return mixed

    def _tag_exposure(self) -> np.ndarray:
        return self.alpha * self.accounts.totals[1] + self.beta * self._region_sizes @ self.regions.totals
