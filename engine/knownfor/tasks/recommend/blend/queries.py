"""Whom recommendations are for. A curator and someone who is not in the data take the same form."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.places import town_places
from knownfor.numeric.matrices import indicator
from knownfor.numeric.sparse_rows import shares


@dataclass(frozen=True)
class Queries:
    """Each field has a row for each query."""

    identity: sparse.csr_array
    """Marks their own account. It is empty for a newcomer."""
    members: sparse.csr_array
    topics: sparse.csr_array
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.places)

    @classmethod
    def of_curators(cls, data: Dataset, curators: np.ndarray, anonymous: np.ndarray | None = None) -> "Queries":
        """Those marked `anonymous` get no identity, as if they were newcomers."""
        rows = np.arange(len(curators)) if anonymous is None else np.flatnonzero(~anonymous)
        identity = indicator(rows, curators[rows], (len(curators), len(data.accounts)))
        places = town_places(data.accounts.latitude[curators], data.accounts.longitude[curators])
        return cls(identity, data.listings.pairs[curators], data.listings.curator_topics[curators], places)

    @classmethod
    def of_newcomer(cls, data: Dataset, examples: np.ndarray, latitude: float, longitude: float) -> "Queries":
        """Their topics are those of their examples."""
        members = indicator(np.zeros(len(examples), int), examples, (1, len(data.accounts)))
        topics = members @ shares(data.listings.member_topics)
        no_identity = sparse.csr_array(members.shape, dtype=np.float32)
        return cls(no_identity, members, topics, town_places(np.array([latitude]), np.array([longitude])))
