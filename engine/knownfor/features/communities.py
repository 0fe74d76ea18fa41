"""The communities of a workspace's accounts: those who repost, mention or follow one another more than the rest.

They are found in all the data, whichever posts are chosen, so that one can serve as a filter or a seed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.features.modularity import by_size, louvain, membership
from knownfor.numeric.matrices import Arrays, indicator, row_sizes
from knownfor.numeric.sparse_rows import unit_rows

Network = Literal["reposts", "mentions", "follows"]
_NETWORKS: tuple[Network, ...] = ("reposts", "mentions", "follows")
_FEWEST_ACCOUNTS = 5
_LEAST_SHARE = 0.005
_ENOUGH_AUTHORS = 0.2
_REPEATS = 4
_MIXED_UP_FROM = 0.25


@dataclass(frozen=True)
class Communities:
    data: Dataset
    """With its posts and follows."""

    @cached_property
    def network(self) -> Network:
        """The first that ties a fifth of the authors to somebody or, if none does, the one that ties most."""
        authors = self._corpus.authors
        tied = {}
        for network in _NETWORKS:
            links = self._links(network)
            tied[network] = np.isin(authors, np.concatenate(links.nonzero())).mean()
            if tied[network] >= _ENOUGH_AUTHORS:
                return network
        if not any(tied.values()):
            raise MissingDataError("Communities need reposts, mentions or follows, and this workspace has none.")
        return max(tied, key=lambda network: tied[network])

    @cached_property
    def links(self) -> sparse.csr_array:
        """A 1 from each account to those whom it points to. After the accounts come names that are only mentioned."""
        return self._links(self.network)

    @cached_property
    def ties(self) -> sparse.csr_array:
        return (self.links + self.links.T).tocsr()

    @cached_property
    def of_account(self) -> np.ndarray:
        """Each account's community, numbered from 0 by size, or -1 if it has no ties or is in a very small group."""

        def find() -> Arrays:
            tied = np.flatnonzero(row_sizes(self.ties))
            community = np.full(self.ties.shape[0], -1)
            community[tied] = _lasting_groups(self.ties[tied][:, tied])
            # One busy author and everyone whom they repost are no community, so only those who link count here.
            size = len(self.data.accounts)
            links_out = np.sign(row_sizes(self.links)[:size])
            return {"communities": by_size(by_size(community[:size], _FEWEST_ACCOUNTS, links_out))}

        return self.data.cache.arrays(f"communities-by-{self.network}", find)["communities"]

    def around(self, name: str) -> np.ndarray:
        """Marks the accounts in the same community as the one with this id or handle."""
        community = self.of_account[self.data.accounts.find(name)]
        if community < 0:
            raise InputError(f"{name} is in no community of the network of {self.network}. Name an account that is.")
        return self.of_account == community

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus.of(self.data)

    def _links(self, network: Network) -> sparse.csr_array:
        if network == "follows":
            return self.data.follows
        posts = self.data.posts
        size = len(self.data.accounts)
        source, target = (posts.author, posts.repost_of) if network == "reposts" else self._mentions()
        kept = (target >= 0) & (target != source)
        size = max(size, target.max(initial=0) + 1)
        return indicator(source[kept], target[kept], (size, size))

    def _mentions(self) -> tuple[np.ndarray, np.ndarray]:
        tokens = self._corpus.tokens
        accounts = self.data.accounts
        mentions = np.flatnonzero(tokens.vocabulary.str.startswith("@"))
        names = accounts.labels.str.lower().str.removeprefix("@")
        known = np.flatnonzero(~names.duplicated(keep=False))
        account = np.append(known, -1)[names[known].get_indexer(tokens.vocabulary[mentions].str[1:])]
        account = np.where(account >= 0, account, len(accounts) + np.arange(len(mentions)))
        uses = tokens.counts(mentions).tocoo()
        return self.data.posts.author[uses.row], account[uses.col]


def _lasting_groups(ties: sparse.csr_array) -> np.ndarray:
    """Louvain cuts up even a crowd that has no parts, but differently when its ties vary. Such pieces are joined."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    rng = np.random.default_rng(0)
    fewest = max(_FEWEST_ACCOUNTS, _LEAST_SHARE * ties.shape[0])
    group = by_size(louvain(ties, rng), fewest)
    if group.max() < 1:
        return group
    members = membership(group)
    repeats = (membership(louvain(_resampled(ties, rng), rng)) for _ in range(_REPEATS))
    fates = unit_rows(sparse.hstack([members @ repeat.T for repeat in repeats], "csr"))
    unlikeness = squareform((1 - (fates @ fates.T).toarray()).clip(min=0), checks=False)
    joined = fcluster(linkage(unlikeness, "average"), 1 - _MIXED_UP_FROM, "distance")
    return np.append(joined, -1)[group]


def _resampled(ties: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """The Bayesian bootstrap: each tie gets a random weight, so that none is lost."""
    upper = sparse.triu(ties, format="csr")
    upper.data = upper.data * rng.exponential(size=upper.nnz).astype(np.float32)
    return (upper + upper.T).tocsr()
