"""Bayesian Poisson tensor factorisation (Schein, Paisley, Blei and Wallach, 2015), by variational inference."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.numeric.matrices import Arrays, indicator
from knownfor.numeric.memory import need_memory
from knownfor.numeric.poisson import Counts, annealed_shapes, random_factor
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.numeric.vectors import LANES, padded
from knownfor.tasks.geo_topic.components import Components
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.tensor import Tensor


class Variational(GeoTopicModel):
    factors: int = Field(200, ge=1, le=1000)
    """How many components (groups of tags and places that go together) the model finds."""
    iterations: int = Field(150, ge=1, le=100_000)
    """How many rounds of fitting the model runs."""
    prior: float = Field(0.1, ge=0.05, le=100)
    """Lower values give each member, tag and place fewer components (the shape of the Gamma priors)."""

    search_space: ClassVar = {"factors": (25, 50, 100, 200), "prior": (0.05, 0.1, 0.3)}

    citation: ClassVar = "Schein, Paisley, Blei and Wallach, 2015"


class Bptf(Variational):
    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Components:
        tensor = data.tensor

        def infer() -> Arrays:
            rows = 3 * (tensor.pair_counts.shape[1] + len(tensor.members) + len(tensor.tags))
            need_memory(4 * (self.factors + LANES) * rows, "Lower the setting factors, or raise grid.")
            posterior = Posterior(tensor, self.factors, self.prior, np.random.default_rng(seed))
            trace = []
            for sweep, shape in enumerate(annealed_shapes(self.prior, self.iterations), start=1):
                progress(sweep / self.iterations, "Factorising the counts")
                trace.append((sweep, posterior.sweep(shape)))
            names = ("by_member", "by_tag", "by_cell")
            means = {name: padded(factor.means)[None] for name, factor in zip(names, posterior.factors, strict=True)}
            return means | {"trace": np.array(trace)}

        return Components.unpacked(tensor, data.context.cache.about(self, seed).arrays("means", infer), [])


class Posterior:
    """Sees a matrix of members by the pairs that occur, a pair's factor being its tag's times its cell's."""

    def __init__(self, tensor: Tensor, size: int, prior: float, rng: np.random.Generator) -> None:
        self._tag, self._cell, counts = tensor.pairs
        self._counts = Counts(counts[tensor.members])
        sizes = (len(tensor.members), len(tensor.tags), len(tensor.cells))
        self.factors = tuple(random_factor(rows, size, (prior, prior), rng) for rows in sizes)
        pairs = np.arange(len(self._tag))
        self._of_tag = as_rows(indicator(self._tag, pairs, (len(tensor.tags), len(pairs))))
        self._of_cell = as_rows(indicator(self._cell, pairs, (len(tensor.cells), len(pairs))))

    def sweep(self, shape: float) -> float:
        """Takes `shape` for the priors'. Returns a bound on the expected log likelihood before the sweep."""
        members, tags, cells = self.factors
        by_tag = tags.geometric[self._tag]
        by_cell = cells.geometric[self._cell]
        by_pair = by_tag * by_cell
        self._counts.weigh(members.geometric, by_pair, members.sums)
        likelihood = self._counts.log_weight() - float((members.totals * tags.totals * cells.totals).sum())
        self._counts.gather(members.geometric, by_pair)
        sparse_times(self._of_tag, np.multiply(by_pair, by_cell, out=by_cell), tags.sums)
        sparse_times(self._of_cell, np.multiply(by_pair, by_tag, out=by_tag), cells.sums)
        for factor in self.factors:  # Each prior's mean follows its factor's, as in the paper.
            factor.prior = shape, shape * len(factor.shape) * factor.size / factor.totals.sum()
        members.update(tags.totals * cells.totals)
        tags.update(members.totals * cells.totals)
        cells.update(members.totals * tags.totals)
        return likelihood
