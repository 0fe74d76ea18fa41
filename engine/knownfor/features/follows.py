"""Who follows whom, as steps that a signal can take. Rows and columns are all accounts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.numeric.sparse_rows import largest_in_rows, scale_columns, scale_rows, shares
from knownfor.numeric.walks import Walks


def inverse_root(counts: np.ndarray) -> np.ndarray:
    """The weight of something that has this many links: the more it has, the less each one says."""
    return 1 / np.sqrt(counts + 1.0)


@dataclass(frozen=True)
class FollowGraph:
    followed: sparse.csr_array
    """A 1 for each account that the row's account follows."""
    followers: sparse.csr_array
    """The transpose of `followed`."""
    most_links: int
    """A step leaves any one account by at most this many of its strongest links, so that hubs cost little."""

    @classmethod
    def of(cls, data: Dataset, most_links: int) -> "FollowGraph":
        return cls(data.follows, data.followers, most_links)

    @classmethod
    def with_reposts(cls, data: Dataset, most_links: int) -> "FollowGraph":
        """Reposting someone counts as following them."""
        posts = data.posts
        reposted = (posts.repost_of >= 0) & (posts.repost_of != posts.author)
        links = (posts.author[reposted], posts.repost_of[reposted])
        reposts = sparse.csr_array((np.ones(reposted.sum(), np.float32), links), data.follows.shape)
        followed = (data.follows + reposts).sign()
        return cls(followed, followed.T.tocsr(), most_links)

    @cached_property
    def to_followed(self) -> sparse.csr_array:
        return self._bounded(self.followed)

    @cached_property
    def to_followers(self) -> sparse.csr_array:
        return self._bounded(self.followers)

    @cached_property
    def to_mutual(self) -> sparse.csr_array:
        """To the accounts that both follow an account and are followed by it."""
        return self._bounded(self.followed.multiply(self.followers).tocsr())

    @cached_property
    def ties(self) -> sparse.csr_array:
        """A follow either way, weighing less between accounts that have many: the symmetric normalised adjacency."""
        return self._bounded(scale_rows(self._damped(self.followed + self.followers), self._weights))

    def closest_ties(self, start: sparse.csr_array, count: int, excluded: sparse.csr_array) -> sparse.csr_array:
        """For each row of `start`, the `count` accounts that are most strongly tied to the accounts in it."""
        return self._along_ties.best(start, count, excluded)

    @cached_property
    def damped_followed(self) -> sparse.csr_array:
        """As `to_followed`, but a step to an account with many links weighs less."""
        return self._bounded(self._damped(self.followed))

    @cached_property
    def damped_followers(self) -> sparse.csr_array:
        return self._bounded(self._damped(self.followers))

    @cached_property
    def friend_shares(self) -> sparse.csr_array:
        """The damped steps either way, scaled so that each account's sum to 1."""
        return shares(self._bounded(self._damped(self.followed + self.followers)))

    @cached_property
    def _weights(self) -> np.ndarray:
        return inverse_root(self.followed.sum(axis=1) + self.followers.sum(axis=1))

    @cached_property
    def _along_ties(self) -> Walks:
        return Walks([self.ties])

    def _damped(self, links: sparse.csr_array) -> sparse.csr_array:
        return scale_columns(links, self._weights)

    def _bounded(self, links: sparse.csr_array) -> sparse.csr_array:
        return largest_in_rows(links, self.most_links)
