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
from knownfor.numeric.poisson import Counts, GammaFactor, gamma_divergence, jittered
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.numeric.vectors import padded_zeros
from knownfor.tasks.known_for.profiler import filled, region_matrix

Tying = Literal["friend-and-tag", "friend", "single"]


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
        holder, self.prior = row_numbers(tags), prior
        groups = {"friend-and-tag": np.arange(tags.nnz), "friend": holder, "single": np.zeros(tags.nnz, int)}[tying]
        self.group = np.unique(groups, return_inverse=True)[1]
        friends = follows[holder]
        keys, entry = holder.astype(np.int64) * tags.shape[1] + tags.indices, row_numbers(friends)
        wanted = friends.indices.astype(np.int64) * tags.shape[1] + tags.indices[entry]
        found = np.minimum(np.searchsorted(keys, wanted), tags.nnz - 1)
        shared = keys[found] == wanted
        self.sharing = np.bincount(found[shared], minlength=tags.nnz)
        """For each friend's tag, the followers who have it too."""
        self.followers = (filled(tags).astype(float) @ follows)[holder]
        """For each friend's tag, the friend's tagged followers."""
        self.exposure = np.bincount(self.group, self.followers)
        shape = (tags.nnz, len(self.exposure))
        self.matches = sparse.csr_array((np.ones(shared.sum()), (entry[shared], self.group[found[shared]])), shape)
        self.shape, self.rate = np.full(shape[1], prior[0]), np.full(shape[1], prior[1])

    @property
    def geometric(self) -> np.ndarray:
        return np.exp(digamma(self.shape)) / self.rate

    @property
    def means(self) -> np.ndarray:
        return self.shape / self.rate

    def update(self, ratios: np.ndarray, gamma: float) -> None:
        self.shape = self.prior[0] + gamma * self.geometric * (ratios @ self.matches)
        self.rate = self.prior[1] + gamma * self.exposure


class Posterior:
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
        is_tagged, size = filled(observed.tags), start[0].shape[1]
        self._tagged = np.flatnonzero(is_tagged)
        self._region = observed.region[self._tagged]
        self._residents = as_rows(region_matrix(observed.region)[self._tagged].T)
        self._sizes = np.diff(self._residents.starts)
        self._word_counts, self._tag_counts = Counts(observed.words), Counts(observed.tags[self._tagged])
        self._tag_sums = padded_zeros(len(self._tagged), size)

        rate = np.sqrt(start[0].sum(axis=0)) + prior[1]
        self.accounts = GammaFactor(prior[0] + start[0], np.tile(rate, (2, 1)), prior, is_tagged)
        self.words = GammaFactor(prior[0] + start[1], rate, prior)
        regions = len(self._sizes)
        # Regions start small, so that the words have the first say in what a component means.
        shapes = prior[0] + rng.exponential(0.2, (regions, size))
        self.regions = GammaFactor(shapes, np.tile(rate, (regions, 1)), prior, np.arange(regions))
        self.tags = jittered(observed.tags.shape[1], size, prior, rng)
        self.influence = Influence(observed.tags, observed.follows, tying, prior)

    def sweep(self) -> None:
        """Each rate takes the newest means, while the responsibilities stay as they were at the start."""
        accounts, words, regions, tags = self.accounts, self.words, self.regions, self.tags
        mixed = self._weigh()
        self._word_counts.gather(accounts.geometric, words.sums)
        self._tag_counts.gather(mixed, tags.sums)
        accounts.sums[self._tagged] += self.alpha * self._tag_sums
        regions.sums[:] = self.beta * sparse_times(self._residents, self._tag_sums)

        words.update(accounts.totals.sum(axis=0))
        accounts.update(words.totals + np.outer([0, self.alpha], tags.totals))
        regions.update(self.beta * np.outer(self._sizes, tags.totals))
        tags.update(self._tag_exposure())
        self.influence.update(self._tag_counts.ratios, self.gamma)

    def bound(self) -> float:
        self._weigh()
        influence = self.influence
        expected = self.accounts.totals.sum(axis=0) @ self.words.totals[0] + self._tag_exposure() @ self.tags.totals[0]
        expected += self.gamma * influence.exposure @ influence.means
        divergence = sum(factor.divergence() for factor in (self.accounts, self.words, self.regions, self.tags))
        divergence += gamma_divergence(influence.shape, influence.rate, influence.prior)
        return self._word_counts.log_weight() + self._tag_counts.log_weight() - expected - divergence

    def _weigh(self) -> np.ndarray:
        """Returns each tagged account's G, mixed with its region's."""
        self._word_counts.weigh(self.accounts.geometric, self.words.geometric, self.accounts.sums)
        mixed = self.alpha * self.accounts.geometric[self._tagged] + self.beta * self.regions.geometric[self._region]
        friends = self.gamma * (self.influence.matches @ self.influence.geometric)
        self._tag_counts.weigh(mixed, self.tags.geometric, self._tag_sums, friends)
        return mixed

    def _tag_exposure(self) -> np.ndarray:
        return self.alpha * self.accounts.totals[1] + self.beta * self._sizes @ self.regions.totals
