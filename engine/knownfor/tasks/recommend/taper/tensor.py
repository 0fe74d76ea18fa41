"""The listings as a tensor. Curators and members are numbered among those who have a listing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset

CURATORS = 0
EXPERTS = 1
TOPICS = 2
MODES = (CURATORS, EXPERTS, TOPICS)
"""The three axes of the tensor."""


@dataclass(frozen=True)
class Tensor:
    data: Dataset
    topics: pd.Index
    """The largest topics. One more slice holds the listings that have none of them."""
    cells: np.ndarray
    """Distinct rows of (curator, member, slice)."""

    @classmethod
    def of(cls, data: Dataset, most_topics: int) -> "Tensor":
        listings = data.listings
        topics = listings.topic_sizes.index[:most_topics]
        listing, topic = listings.by_topic()
        topic_slice = topics.get_indexer(listings.topics)[topic]
        has_slice = topic_slice >= 0
        listing = listing[has_slice]
        topic_slice = topic_slice[has_slice]

        remaining = np.flatnonzero(np.bincount(listing, minlength=len(listings)) == 0)
        listing = np.concatenate([listing, remaining])
        topic_slice = np.pad(topic_slice, (0, len(remaining)), constant_values=len(topics))

        curator = np.searchsorted(listings.curators, listings.curator[listing])
        member = np.searchsorted(listings.members, listings.member[listing])
        shape = (len(listings.curators), len(listings.members), len(topics) + 1)
        distinct = np.unique(np.ravel_multi_index((curator, member, topic_slice), shape))
        return cls(data, topics, np.column_stack(np.unravel_index(distinct, shape)))

    @property
    def accounts(self) -> tuple[np.ndarray, np.ndarray]:
        """The dataset's positions of the first two modes' rows."""
        return self.data.listings.curators, self.data.listings.members

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        return len(self.accounts[CURATORS]), len(self.accounts[EXPERTS]), len(self.topics) + 1

    def counts(self, rows: int, columns: int) -> sparse.csr_array:
        """A matrix of one mode by another: the number of cells, summed over the remaining mode."""
        ones = np.ones(len(self.cells), np.float32)
        shape = (self.shape[rows], self.shape[columns])
        return sparse.csr_array((ones, (self.cells[:, rows], self.cells[:, columns])), shape=shape)
