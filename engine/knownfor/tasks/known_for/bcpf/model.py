"""BCPF's settings, its fit and its predictions."""

from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress, portion
from knownfor.numeric.memory import need_memory
from knownfor.numeric.poisson import latent_topics
from knownfor.numeric.vectors import LANES
from knownfor.tasks.known_for.bcpf.inference import Observed, Posterior, Tying
from knownfor.tasks.known_for.bcpf.tables import influence_table, region_table
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, filled, ranking_by

_LDA_ITERATIONS = 60
_TRACE_POINTS = 8
_BYTES_A_FACTOR = 28


class Bcpf(KnownForModel):
    factors: int = Field(100, ge=1, le=1000)
    """How many components (groups of words and tags that go together) the model finds."""
    iterations: int = Field(60, ge=1, le=100_000)
    """How many rounds of fitting follow the first grouping of the words."""
    alpha: float = Field(1.0, ge=0.001, le=1000)
    """How much an account's words count."""
    beta: float = Field(1.2, ge=0, le=1000)
    """How much its region counts. 0 leaves regions out."""
    gamma: float = Field(0.2, ge=0, le=1000)
    """How much the tags of those whom it follows count. 0 leaves them out."""
    influence: Tying = "friend-and-tag"
    """Learn a weight for each tag of each followed account (friend), one for each friend, or a single one."""
    regions: int = Field(50, ge=1, le=2000)
    """How many regions the located accounts are grouped into."""
    prior: float = Field(0.3, ge=0.05, le=100)
    """Lower values give each account, word and tag fewer components (the shape and rate of the Gamma priors)."""

    search_space: ClassVar = {"factors": (50, 100, 200), "alpha": (1.0, 3.0, 10.0), "regions": (10, 50, 200)}
    citation: ClassVar = "Lu, 2017, section 4.3"

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        counts = data.words.counts
        rows = sum(counts.shape) + len(data.tags)
        need_memory(_BYTES_A_FACTOR * (self.factors + LANES) * rows, "Lower the setting factors.")
        rng = np.random.default_rng(seed)
        region = data.regions(self.regions, rng)
        beta = self.beta if (region >= 0).any() else 0.0
        gamma = self.gamma if data.follows.nnz else 0.0

        region_of_all = np.where(region < 0, region.max() + 1, region)  # The unlocated form a region of their own.
        observed = Observed(counts, data.tags.given, region_of_all, data.follows)
        start = latent_topics(counts, self.factors, _LDA_ITERATIONS, rng, portion(progress, 0, 0.3))
        weights = (self.alpha, float(beta), float(gamma))
        posterior = Posterior(observed, weights, self.influence, (self.prior, self.prior), start, rng)
        tables = {"trace": self._infer(posterior, portion(progress, 0.3, 1))}

        scorer = _Scorer(observed, posterior)
        reach = filled(counts) | filled(observed.tags)
        if beta:
            tables["regions"] = region_table(data, region, scorer.affinity)
            reach |= region >= 0
        if gamma:
            tables["influence"] = influence_table(data, posterior.influence)
            reach |= data.follows @ filled(observed.tags).astype(np.float32) > 0
        return Profiler(reach, ranking_by(scorer.parts, centred=True), self._notes(observed, posterior), tables)

    def _infer(self, posterior: Posterior, progress: Progress) -> pd.DataFrame:
        """Runs the sweeps, and returns the bound after a few of them."""
        traced = np.geomspace(1, self.iterations, _TRACE_POINTS).round()
        trace = []
        for sweep in range(1, self.iterations + 1):
            progress(sweep / self.iterations, "Learning from words, regions and follows")
            posterior.sweep()
            if sweep in traced:
                trace.append((sweep, posterior.bound()))
        return pd.DataFrame(trace, columns=["iteration", "bound"])

    def _notes(self, observed: Observed, posterior: Posterior) -> list[str]:
        notes = []
        if not observed.words.nnz:
            notes.append("Words are switched off, because the data has none.")
        if self.beta and not posterior.beta:
            notes.append("Regions are switched off, because no account is located.")
        if self.gamma and not posterior.gamma:
            notes.append("Follows are switched off, because the data has none.")
        return notes


class _Scorer:
    """Expected tag counts, by the posterior means."""

    def __init__(self, observed: Observed, posterior: Posterior) -> None:
        self._observed = observed
        self._alpha = posterior.alpha
        self._beta = np.float64(posterior.beta)  # So that its product with float32 is rounded only once.
        self._gamma = posterior.gamma
        self._accounts = posterior.accounts.means
        self._by_tag = posterior.tags.means.T
        self.affinity = posterior.regions.means @ self._by_tag
        """Regions by tags."""
        given = observed.tags
        influence = posterior.influence.means[posterior.influence.group]
        self._influence = sparse.csr_array((influence, given.indices, given.indptr), given.shape)

    def parts(self, accounts: np.ndarray) -> dict[str, np.ndarray]:
        parts = {"words": self._alpha * self._accounts[accounts] @ self._by_tag}
        if self._beta:
            parts["region"] = self._beta * self.affinity[self._observed.region[accounts]]
        if self._gamma:
            parts["friends"] = self._gamma * (self._observed.follows[accounts] @ self._influence).toarray()
        return parts
