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
from knownfor.tasks.recommend.recommender import Recommender, RecommendModel
from knownfor.tasks.recommend.scorers import FactorScorer
from knownfor.tasks.recommend.taper import graphs
from knownfor.tasks.recommend.taper.couplings import couplings
from knownfor.tasks.recommend.taper.solver import Problem
from knownfor.tasks.recommend.taper.tensor import CURATORS, EXPERTS, MODES, TOPICS, Tensor

_BYTES_A_NEGATIVE = 120
_BYTES_A_HESSIAN_CELL = 16


class Taper(RecommendModel):
    """A curator's liking for an expert on a topic is a sum over factors of curator x expert x topic."""

    factors: int = Field(20, ge=1, le=256)
    """How many numbers describe each curator, expert and topic. More can capture finer tastes, and take longer."""
    iterations: int = Field(50, ge=1, le=10_000)
    """The most rounds of fitting. The fit stops sooner once it no longer improves."""
    regularization: float = Field(0.1, gt=0, le=10_000)
    """Higher values make the model trust chance patterns less (the paper's lambda)."""
    graph_weight: float = Field(0.1, ge=0, le=10_000)
    """How strongly similar curators, experts or topics are drawn together (the paper's gamma)."""
    coupling_weight: float = Field(0.01, ge=0, le=10_000)
    """How much the links between curators, experts and topics count (the paper's beta)."""
    zero_weight: float = Field(0.04, gt=0, le=1)
    """How much it counts that a curator does not list an expert on one of their topics. A listing counts 1."""
    negatives: int = Field(0, ge=0, le=10_000)
    """Above 0, this many unlisted experts are sampled for each curator, as in the paper, and zero_weight is unused."""
    max_topics: int = Field(100, ge=1, le=2000)
    """How many of the largest topics are learnt separately. All the others are treated as one."""
    reach_miles: float = Field(20, gt=0, le=20_000)
    """The distance over which two places stop counting as near (the paper's alpha)."""
    context: Literal["both", "homogeneous", "heterogeneous"] = "both"
    """Homogeneous uses similarity within curators, experts and topics. Heterogeneous uses the links between them."""
    combine: Literal["mean", "product"] = "mean"
    """How the kinds of similarity are joined. The paper's product needs a pair to be alike in every way."""
    use_places: bool = False
    """Use where curators and experts are located."""
    use_topics: bool = False
    """Use the topics that curators and experts have in common."""
    use_follows: bool = False
    """Use who follows whom."""

    search_space: ClassVar = {
        "factors": (20, 48, 96),
        "regularization": (0.1, 0.5, 2),
        "zero_weight": (0.01, 0.04, 0.15),
        "graph_weight": (0.03, 0.1, 0.5),
    }

    citation: ClassVar = "Ge, Caverlee and Lu, 2016"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> "FittedTaper":
        progress(0, "Building the context")
        rng = np.random.default_rng(seed)
        tensor = Tensor.of(data, self.max_topics)
        for_negatives = _BYTES_A_NEGATIVE * self.negatives * tensor.shape[CURATORS]
        for_hessians = _BYTES_A_HESSIAN_CELL * tensor.shape[TOPICS] * self.factors**2
        need_memory(for_negatives + for_hessians, "Lower one of the settings negatives, factors and max_topics.")
        factors = self.problem(tensor, rng).solve(self.factors, self.iterations, rng, portion(progress, 0.2, 1))
        return FittedTaper(tensor, factors, self._notes(data, tensor))

    def fit_for_topic(self, data: Dataset, topic: str | None, seed: int, progress: Progress) -> Recommender:
        """Learns from all topics, since what the others say about this one is the point of the model."""
        if topic is None:
            return self.fit(data, seed, progress)
        topic = data.listings.find_topic(topic)
        return self.fit(data, seed, progress).on_topic(topic)

    def problem(self, tensor: Tensor, rng: np.random.Generator) -> Problem:
        interests = tensor.counts(CURATORS, TOPICS).sign()
        zeros = _sample_zeros(tensor, interests, self.negatives, rng)
        links = []
        if self.context != "homogeneous":
            links = couplings(tensor, self.use_places, self.use_topics, self.use_follows)
        return Problem(
            shape=tensor.shape,
            cells=np.vstack([tensor.cells, zeros]),
            values=np.concatenate([np.ones(len(tensor.cells)), np.zeros(len(zeros))]),
            interests=interests,
            zero_weight=0.0 if self.negatives else self.zero_weight,
            graphs=[graphs.combine(self._similarities(tensor, mode), self.combine == "product") for mode in MODES],
            couplings=links,
            penalty=self.regularization,
            graph_weight=self.graph_weight,
            coupling_weight=self.coupling_weight,
        )

    def _similarities(self, tensor: Tensor, mode: int) -> list[graphs.Similarity]:
        if self.context == "heterogeneous":
            return []
        if mode == TOPICS:
            return [graphs.topics_by_reach(tensor)] if self.use_places else []
        similarities = []
        if self.use_places:
            similarities.append(graphs.by_place(tensor, mode, self.reach_miles))
        if self.use_topics:
            similarities.append(graphs.by_topics(tensor, mode))
        if self.use_follows:
            similarities.append(graphs.by_follows(tensor, mode))
        return similarities

    def _notes(self, data: Dataset, tensor: Tensor) -> list[str]:
        notes = []
        if self.use_places and not data.accounts.located.any():
            notes.append("Places are switched off, because no curator or expert is located.")
        if not len(tensor.topics):
            notes.append("Topics are switched off, because the lists have none.")
        if self.use_follows and not data.follows.nnz:
            notes.append("Follows are switched off, because the data has none.")
        return notes


def _sample_zeros(tensor: Tensor, interests: sparse.csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """Cells of random experts, each on one of the curator's own topics, that are not listings."""
    curator = np.repeat(np.arange(tensor.shape[CURATORS]), count)
    topic_counts = np.diff(interests.indptr)[curator]
    topic = interests.indices[interests.indptr[curator] + rng.integers(topic_counts)]
    expert = rng.integers(tensor.shape[EXPERTS], size=len(curator))
    drawn = np.ravel_multi_index((curator, expert, topic), tensor.shape)
    listed = np.ravel_multi_index(tuple(tensor.cells.T), tensor.shape)
    return np.column_stack(np.unravel_index(np.setdiff1d(drawn, listed), tensor.shape))


@dataclass(frozen=True)
class FittedTaper:
    """Ranks on one `topic` or, without one, by the sum over each curator's own topics."""

    tensor: Tensor
    factors: list[np.ndarray]
    notes: list[str]
    topic: str | None = None

    def on_topic(self, topic: str) -> "FittedTaper":
        if topic not in self.tensor.topics:
            raise InputError(
                f"{topic} is not among the {len(self.tensor.topics)} largest topics. Raise the setting max_topics."
            )
        return replace(self, topic=topic)

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        return self._scorer().rank(curators, k, excluded, allowed)

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        return self._scorer().explain(curators, experts)

    def _scorer(self) -> FactorScorer:
        curators, experts, topics = self.factors
        if self.topic is None:
            asked = self.tensor.counts(CURATORS, TOPICS).sign() @ topics
        else:
            asked = topics[self.tensor.topics.get_loc(self.topic)]
        return FactorScorer(self.tensor.data.listings, curators * asked, experts)
