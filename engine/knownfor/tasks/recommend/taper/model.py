"""The model's settings, and ranking with its factors."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.errors import InputError
from knownfor.core.progress import Progress, portion
from knownfor.data.dataset import Dataset
from knownfor.numeric.memory import need_memory
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import FactorScorer
from knownfor.tasks.recommend.taper import graphs
from knownfor.tasks.recommend.taper.couplings import couplings
from knownfor.tasks.recommend.taper.solver import Problem
from knownfor.tasks.recommend.taper.tensor import Tensor


class Taper(RecommendModel):
    """A curator's liking for an expert on a topic is the sum over factors of the three's values."""

    factors: int = Field(20, ge=1, le=256)
    """The rank of the factorisation."""
    iterations: int = Field(50, ge=1, le=10_000)
    """The most turns through the three modes. It stops sooner once the loss settles."""
    regularization: float = Field(0.1, gt=0, le=10_000)
    """Pull of the factors towards zero (lambda)."""
    graph_weight: float = Field(0.1, ge=0, le=10_000)
    """Weight of context between things of one kind (gamma)."""
    coupling_weight: float = Field(0.01, ge=0, le=10_000)
    """Weight of context between things of different kinds (beta)."""
    zero_weight: float = Field(0.04, gt=0, le=1)
    """Weight of each expert whom a curator does not list on one of their topics."""
    negatives: int = Field(0, ge=0, le=10_000)
    """If above 0: this many such experts are sampled for each curator instead, as in the paper."""
    max_topics: int = Field(100, ge=1, le=2000)
    """How many of the largest topics get a slice of their own."""
    reach_miles: float = Field(20, gt=0, le=20_000)
    """The distance over which two places stop being alike (alpha)."""
    context: Literal["both", "homogeneous", "heterogeneous"] = "both"
    """Use likeness within curators, experts and topics; or the matrices between them; or both."""
    combine: Literal["mean", "product"] = "mean"
    """How a mode's graphs are joined. The paper's product needs a pair to be alike in every way."""
    use_places: bool = False
    """Geo-spatial context."""
    use_topics: bool = False
    """Topical context."""
    use_follows: bool = False
    """Social context."""

    search_space: ClassVar = {
        "factors": (20, 48, 96),
        "regularization": (0.1, 0.5, 2),
        "zero_weight": (0.01, 0.04, 0.15),
        "graph_weight": (0.03, 0.1, 0.5),
    }

    citation: ClassVar = "Ge, Caverlee and Lu, 2016"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> "FittedTaper":
        progress(0, "Building the context")
        rng, tensor = np.random.default_rng(seed), Tensor.of(data, self.max_topics)
        zeros = self.negatives * tensor.shape[0]
        need_memory(120 * zeros + 16 * tensor.shape[2] * self.factors**2, "Lower negatives, factors or max_topics.")
        factors = self.problem(tensor, rng).solve(self.factors, self.iterations, rng, portion(progress, 0.2, 1))
        lacking = {
            "Places are switched off: no curator or expert is located.": self.use_places
            and not data.accounts.located.any(),
            "Topics are switched off: the lists have none.": not len(tensor.topics),
            "Follows are switched off: there are none.": self.use_follows and not data.follows.nnz,
        }
        return FittedTaper(tensor, factors, [note for note, applies in lacking.items() if applies])

    def problem(self, tensor: Tensor, rng: np.random.Generator) -> Problem:
        likenesses: list[list[graphs.Likeness]] = [[], [], []]
        if self.context != "heterogeneous":
            for mode in (0, 1):
                likenesses[mode] += [graphs.by_place(tensor, mode, self.reach_miles)] if self.use_places else []
                likenesses[mode] += [graphs.by_topics(tensor, mode)] if self.use_topics else []
                likenesses[mode] += [graphs.by_follows(tensor, mode)] if self.use_follows else []
            likenesses[2] += [graphs.topics_by_reach(tensor)] if self.use_places else []
        interests = tensor.counts(0, 2).sign()
        zeros = _sample_zeros(tensor, interests, self.negatives, rng)
        return Problem(
            shape=tensor.shape,
            cells=np.vstack([tensor.cells, zeros]),
            values=np.pad(np.ones(len(tensor.cells)), (0, len(zeros))),
            interests=interests,
            zero_weight=0.0 if self.negatives else self.zero_weight,
            graphs=[graphs.combine(own, self.combine == "product") for own in likenesses],
            couplings=[]
            if self.context == "homogeneous"
            else couplings(tensor, self.use_places, self.use_topics, self.use_follows),
            penalty=self.regularization,
            graph_weight=self.graph_weight,
            coupling_weight=self.coupling_weight,
        )


def _sample_zeros(tensor: Tensor, interests: sparse.csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """Cells of random experts, each on one of the curator's own topics, that are not listings."""
    curator = np.repeat(np.arange(tensor.shape[0]), count)
    topic = interests.indices[interests.indptr[curator] + rng.integers(np.diff(interests.indptr)[curator])]
    drawn = np.ravel_multi_index((curator, rng.integers(tensor.shape[1], size=len(curator)), topic), tensor.shape)
    empty = np.setdiff1d(drawn, np.ravel_multi_index(tuple(tensor.cells.T), tensor.shape))
    return np.column_stack(np.unravel_index(empty, tensor.shape))


@dataclass(frozen=True)
class FittedTaper:
    """Ranks on one `topic` or, without one, by the sum over each curator's own topics."""

    tensor: Tensor
    factors: list[np.ndarray]
    notes: list[str]
    topic: str | None = None

    def on_topic(self, topic: str) -> "FittedTaper":
        if topic not in self.tensor.topics:
            raise InputError(f"{topic} is not among the {len(self.tensor.topics)} largest topics. Raise max_topics.")
        return replace(self, topic=topic)

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        return self._scorer().rank(curators, k, excluded, allowed)

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        return self._scorer().explain(curators, experts)

    def _scorer(self) -> FactorScorer:
        curators, experts, topics = self.factors
        asked = (
            self.tensor.counts(0, 2).sign() @ topics
            if self.topic is None
            else topics[self.tensor.topics.get_loc(self.topic)]
        )
        return FactorScorer(self.tensor.data.listings, curators * asked, experts)
