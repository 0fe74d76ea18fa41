"""The listings as a tensor. Curators and members are numbered among those who have a listing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset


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
        topic = topics.get_indexer(listings.topics)[topic]
        listing, topic = listing[topic >= 0], topic[topic >= 0]
        other = np.flatnonzero(np.bincount(listing, minlength=len(listings)) == 0)
        listing, topic = np.concatenate([listing, other]), np.pad(topic, (0, len(other)), constant_values=len(topics))
        shape = (len(listings.curators), len(listings.members), len(topics) + 1)
        index = (
            np.searchsorted(listings.curators, listings.curator[listing]),
            np.searchsorted(listings.members, listings.member[listing]),
            topic,
        )
        return cls(
            data, topics, np.column_stack(np.unravel_index(np.unique(np.ravel_multi_index(index, shape)), shape))
        )

    @property
    def accounts(self) -> tuple[np.ndarray, np.ndarray]:
        """The dataset's positions of the first two modes' rows."""
        return self.data.listings.curators, self.data.listings.members

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        return len(self.accounts[0]), len(self.accounts[1]), len(self.topics) + 1

    def counts(self, rows: int, columns: int) -> sparse.csr_array:
        """The number of cells, summed over the third mode."""
        entries = np.ones(len(self.cells), np.float32), (self.cells[:, rows], self.cells[:, columns])
        return sparse.csr_array(entries, shape=(self.shape[rows], self.shape[columns]))
