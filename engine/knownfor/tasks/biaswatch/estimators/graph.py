"""Estimators that work on the graph of similar text and reposts (dissertation 5.2.2)."""

from abc import abstractmethod

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from knownfor.core.progress import Progress
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput, forced_choice


class GraphEstimator(Estimator):
    neighbours: int = Field(10, ge=1, le=200)
    """How many authors with the most similar text each author is tied to."""
    repost_weight: float = Field(1.0, ge=0, le=100)
    """The weight of a tie by a repost, where a tie by identical text has 1."""

    def estimate(self, data: StanceInput, seed: int, progress: Progress) -> Estimate:
        progress(0, "Finding authors who write alike")
        graph = data.corpus.graph(self.neighbours, self.repost_weight)
        progress(0.8, "Spreading the sides of the seeds' users")
        anchors = data.anchors
        # The graph also has the accounts that were only reposted.
        padded = np.pad(anchors, (0, graph.shape[0] - len(anchors))).astype(float)
        return forced_choice(data, self.score_graph(graph, padded)[: len(anchors)])

    def score_graph(self, graph: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
        """Gives NaN to those whom no path joins to an anchor."""
        # In a symmetric graph the strong components are the components, and finding them needs no transpose.
        _, component = connected_components(graph, connection="strong")
        reached = np.isin(component, component[anchors != 0])
        scores = np.full(len(anchors), np.nan)
        anchored = graph if reached.all() else graph[reached][:, reached]
        scores[reached] = self.score_anchored(anchored, anchors[reached]).clip(-1, 1)
        return scores

    @abstractmethod
    def score_anchored(self, graph: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
        """For a graph in which every component has an anchor."""


def balanced_weights(anchors: np.ndarray) -> np.ndarray:
    """The anchors' weights have a mean of 1, and the same sum on each side. Everyone else has 0."""
    weights = np.zeros(len(anchors))
    for side in (anchors > 0, anchors < 0):
        weights[side] = np.count_nonzero(anchors) / (2 * max(side.sum(), 1))
    return weights
