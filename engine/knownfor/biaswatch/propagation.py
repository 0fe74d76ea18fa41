"""User-guided opinion propagation, UOP (dissertation 5.2.2-5.2.3)."""

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.sparse.linalg import cg

from knownfor.biaswatch.corpus import Corpus
from knownfor.model import Settings
from knownfor.progress import Progress


class Propagation(Settings):
    """Anchors' sides spread over ties by text and reposts, and an anchor whose neighbours disagree may be doubted."""

    themes: int = Field(10, ge=1, le=200)
    """Hashtags kept for each side, seeds included (m)."""
    neighbours: int = Field(10, ge=1, le=200)
    """Authors with the most similar text that each author is tied to."""
    repost_weight: float = Field(1.0, ge=0, le=100)
    """Weight of a repost tie, where identical text has 1 (lambda)."""
    smoothing: float = Field(0.1, gt=0, le=100)
    """How strongly tied authors are pulled together (mu 1)."""
    anchor_trust: float = Field(0.2, ge=0, le=100)
    """How far neighbours may disagree with an anchor before its label gives way (mu 2)."""
    iterations: int = Field(2, ge=0, le=100)
    """Rounds of doubting the anchors. Many rounds let the larger side take everyone."""
    balanced: bool = True
    """Give both sides' anchors the same total weight."""

    def fit(self, corpus: Corpus, anchors: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        progress(0, "Finding authors who write alike")
        graph = corpus.graph(self.neighbours, self.repost_weight)
        progress(0.8, "Spreading the anchors' sides")
        labels = np.pad(anchors, (0, graph.shape[0] - len(anchors))).astype(float)
        return self.propagate(graph, labels)[: len(anchors)]

    def propagate(self, graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        """Minimises Eq. 5.6 by turns. NaN for those whom no path joins to an anchor."""
        _, component = connected_components(graph, directed=False)
        reached = np.isin(component, component[labels != 0])
        graph, labels = graph[reached][:, reached], labels[reached]
        weights = np.abs(labels)
        if self.balanced:
            for side in (labels > 0, labels < 0):
                weights[side] = np.count_nonzero(labels) / (2 * side.sum())

        system = (sparse.diags_array(weights) + self.smoothing * laplacian(graph)).tocsr()
        jacobi = sparse.diags_array(1 / system.diagonal())
        bias, targets = np.zeros(len(labels)), labels
        for _ in range(self.iterations + 1):
            bias, _ = cg(system, weights * targets, x0=bias, rtol=1e-8, M=jacobi)
            targets = doubted(labels, bias, self.anchor_trust)
        scores = np.full(len(reached), np.nan)
        scores[reached] = bias.clip(-1, 1)
        return scores


def doubted(labels: np.ndarray, bias: np.ndarray, trust: float) -> np.ndarray:
    """The y that minimises (bias - y)^2 + trust |y - label| (Eq. 5.7)."""
    gap = bias - labels
    return labels + np.sign(gap) * np.maximum(np.abs(gap) - trust / 2, 0)
