"""Beta-negative binomial CP decomposition (Hu, Rai, Chen, Harding and Carin, 2015), by Gibbs sampling."""

from functools import partial
from typing import ClassVar

import numpy as np

from knownfor.core.progress import Progress
from knownfor.numeric.draws import SMALLEST
from knownfor.numeric.matrices import Arrays
from knownfor.tasks.geo_topic import gibbs
from knownfor.tasks.geo_topic.components import Components
from knownfor.tasks.geo_topic.model import GeoTopicInput

_SHAPE = 0.1


class Bnbcp(gibbs.Sampled):
    """Members, too, have Dirichlet shares of each component, whose size is Gamma(0.1, (1 - p) / p) with a Beta p."""

    search_space: ClassVar = {"factors": (50, 100, 200, 400), "eta": (0.01, 0.03, 0.1)}
    citation: ClassVar = "Hu, Rai, Chen, Harding and Carin, 2015"

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Components:
        tensor = data.tensor

        def sample() -> Arrays:
            start = partial(
                _Sampler, gibbs.Entries.of(tensor), len(tensor.tags), len(tensor.cells), self.factors, self.eta
            )
            return gibbs.run_chains(start, tensor, self, seed, progress)

        return Components.unpacked(tensor, data.context.cache.about(self, seed).arrays("samples", sample), [])


class _Sampler(gibbs.Sampler):
    def sweep(self) -> None:
        self.assign()
        self.draw_shares()
        self.draw_columns(self.weights, self.member_counts, self.eta)
        counts = self.tag_counts.sum(axis=0, dtype=float)[: self.size]
        chance = self.rng.beta(1 / self.size + counts, 1 - 1 / self.size + _SHAPE)
        sizes = self.rng.gamma(_SHAPE + counts, chance).astype(np.float32)
        weights = self.weights[:, : self.size]
        np.maximum(weights * sizes, SMALLEST, out=weights)
