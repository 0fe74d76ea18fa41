"""Whom recommendations are for. A curator and someone who is not in the data take the same form."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.distance import unit_vectors
from knownfor.numeric.matrices import indicator
from knownfor.numeric.sparse_rows import shares

_TOWN_DEGREES = 0.25


def _towns(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """Places to the nearest town or so. A home that was estimated from someone's activity would otherwise give away
    their hidden listings, and the ranker would learn to trust a precision that new listings do not have."""
    return unit_vectors(
        *((np.floor(degrees / _TOWN_DEGREES) + 0.5) * _TOWN_DEGREES for degrees in (latitude, longitude))
    )


@dataclass(frozen=True)
class Queries:
    """A row each. `identity` marks their own account, and is empty for a newcomer."""

    identity: sparse.csr_array
    members: sparse.csr_array
    topics: sparse.csr_array
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.places)

    @classmethod
    def of_curators(cls, data: Dataset, curators: np.ndarray, anonymous: np.ndarray | None = None) -> "Queries":
        rows = np.arange(len(curators)) if anonymous is None else np.flatnonzero(~anonymous)
        identity = indicator(rows, curators[rows], (len(curators), len(data.accounts)))
        places = _towns(data.accounts.latitude[curators], data.accounts.longitude[curators])
        return cls(identity, data.listings.pairs[curators], data.listings.curator_topics[curators], places)

    @classmethod
    def of_newcomer(cls, data: Dataset, examples: np.ndarray, latitude: float, longitude: float) -> "Queries":
        """Their topics are those of their examples."""
        members = indicator(np.zeros(len(examples), int), examples, (1, len(data.accounts)))
        topics = members @ shares(data.listings.member_topics)
        return cls(
            sparse.csr_array(members.shape, dtype=np.float32),
            members,
            topics,
            _towns(np.array([latitude]), np.array([longitude])),
        )
