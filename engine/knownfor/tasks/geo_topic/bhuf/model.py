"""bHUF's settings, and the context that it gives each member (dissertation 6.3.2.3)."""

from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field, model_validator
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.geo.distance import unit_vectors
from knownfor.numeric.matrices import Arrays, indicator
from knownfor.numeric.memory import need_memory
from knownfor.numeric.vectors import LANES
from knownfor.tasks.geo_topic import gibbs
from knownfor.tasks.geo_topic.bhuf.context import nearest_others, states
from knownfor.tasks.geo_topic.bhuf.sampler import OneLayer, TwoLayers
from knownfor.tasks.geo_topic.components import Components
from knownfor.tasks.geo_topic.model import GeoTopicInput

_MOST_FEATURES = 20_000


class Bhuf(gibbs.Sampled):
    upper_factors: int = Field(50, ge=0, le=1000)
    """How many groups of components a second layer finds. 0 leaves that layer out."""
    use_places: bool = False
    """Let members learn from their five nearest members and their state or country."""
    use_follows: bool = False
    """Let members learn from those who have the same followers."""
    epsilon: float = Field(0.1, ge=0.001, le=100)
    """Lower values leave more to the data (the shape and rate of the Gamma priors)."""

    search_space: ClassVar = {"factors": (50, 100, 200, 400), "eta": (0.01, 0.03, 0.1)}
    citation: ClassVar = "Lu, 2017, section 6.3"

    @model_validator(mode="after")
    def _context_needs_two_layers(self) -> "Bhuf":
        if (self.use_places or self.use_follows) and not self.upper_factors:
            raise ValueError("Places and follows enter through the second layer, so upper_factors cannot be 0")
        return self

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Components:
        tensor = data.tensor
        features, notes = self._context(data.context, tensor.members)

        def sample() -> Arrays:
            rows = 3 * len(tensor.members) + 2 * features.shape[1] + 6 * (len(tensor.tags) + len(tensor.cells))
            need_memory(4 * (self.factors + LANES) * rows, "Lower the setting factors, or raise grid.")
            shared = gibbs.Entries.of(tensor), len(tensor.tags), len(tensor.cells), self.factors, self.eta, self.epsilon
            start: gibbs.Start = partial(OneLayer, *shared)
            if self.upper_factors:
                start = partial(TwoLayers, *shared, self.upper_factors, features)
            return gibbs.run_chains(start, tensor, self, seed, progress)

        return Components.unpacked(tensor, data.context.cache.about(self, seed).arrays("samples", sample), notes)

    def _context(self, data: Dataset, members: np.ndarray) -> tuple[sparse.csr_array, list[str]]:
        """Members by the features that they share, and a note for each kind of feature that the data lacks."""
        blocks = [sparse.csr_array((len(members), 0))]
        notes = []
        if self.use_places:
            places = _place_features(data, members)
            blocks.append(places)
            if not places.nnz:
                notes.append("Members' places are switched off, because too few members are located.")
        if self.use_follows:
            followers = _shared(data.followers[members])
            blocks.append(followers)
            if not followers.nnz:
                notes.append("Follows are switched off, because no two members share a follower.")
        return sparse.hstack(blocks, format="csr"), notes


def _place_features(data: Dataset, members: np.ndarray) -> sparse.csr_array:
    """One for each of a member's nearest members, and one for the state or country of the nearest town."""
    row = np.flatnonzero(data.accounts.located[members])
    if len(row) < 2:
        return sparse.csr_array((len(members), 0), dtype=np.float32)
    points = unit_vectors(data.accounts.latitude[members[row]], data.accounts.longitude[members[row]])
    at, nearest = nearest_others(points)
    columns = np.append(nearest, len(row) + states(points))
    return _shared(indicator(np.append(row[at], row), columns, (len(members), columns.max() + 1)))


def _shared(features: sparse.csr_array) -> sparse.csr_array:
    """The commonest of the features that two members or more have."""
    holders = np.bincount(features.indices, minlength=features.shape[1])
    count = min((holders > 1).sum(), _MOST_FEATURES)
    commonest = np.argsort(-holders, kind="stable")[:count]
    return features[:, np.sort(commonest)]
