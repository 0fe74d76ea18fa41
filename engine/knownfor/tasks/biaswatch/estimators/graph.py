"""Estimators that work on the graph of similar text and reposts (dissertation 5.2.2)."""

from abc import abstractmethod

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from knownfor.core.progress import Progress
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput


class GraphEstimator(Estimator):
    neighbours: int = Field(10, ge=1, le=200)
    """Authors with the most similar text that each author is tied to."""
    repost_weight: float = Field(1.0, ge=0, le=100)
    """Weight of a repost tie, where identical text has 1 (lambda)."""

    def estimate(self, data: StanceInput, anchors: np.ndarray, seed: int, progress: Progress) -> Estimate:
        progress(0, "Finding authors who write alike")
        graph = data.corpus.graph(self.neighbours, self.repost_weight)
        progress(0.8, "Spreading the anchors' sides")
        labels = np.pad(anchors, (0, graph.shape[0] - len(anchors))).astype(float)
        return Estimate(self.score_graph(graph, labels)[: len(anchors)])

    def score_graph(self, graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        """NaN for those whom no path joins to an anchor."""
        # In a symmetric graph the strong components are the components, and finding them needs no transpose.
        _, component = connected_components(graph, connection="strong")
        reached = np.isin(component, component[labels != 0])
        scores = np.full(len(labels), np.nan)
        anchored = graph if reached.all() else graph[reached][:, reached]
        scores[reached] = self.score_anchored(anchored, labels[reached]).clip(-1, 1)
        return scores

    @abstractmethod
    def score_anchored(self, graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        """For a graph in which every component has an anchor."""


def balanced_weights(labels: np.ndarray) -> np.ndarray:
    """0 for a non-anchor; the anchors' weights have a mean of 1, and the same sum on each side."""
    weights = np.zeros(len(labels))
    for side in (labels > 0, labels < 0):
        weights[side] = np.count_nonzero(labels) / (2 * max(side.sum(), 1))
    return weights
