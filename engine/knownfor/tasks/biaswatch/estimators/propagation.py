"""User-guided opinion propagation, UOP (dissertation 5.2.3)."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.numeric.diffusion import diffuse
from knownfor.tasks.biaswatch.estimators.graph import GraphEstimator, balanced_weights


class Propagation(GraphEstimator):
    """Anchors' sides spread over the ties, and an anchor whose neighbours disagree may be doubted."""

    smoothing: float = Field(0.1, ge=1e-6, le=100)
    """How strongly tied authors are pulled together (mu 1)."""
    anchor_trust: float = Field(0.2, ge=0, le=100)
    """How far neighbours may disagree with an anchor before its label gives way (mu 2)."""
    iterations: int = Field(2, ge=0, le=100)
    """Rounds of doubting the anchors. Many rounds let the larger side take everyone."""
    balanced: bool = True
    """Give both sides' anchors the same total weight."""

    citation: ClassVar = "Lu, 2017, section 5.2.3"

    def score_anchored(self, graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        """Minimises Eq. 5.6 by turns. Each turn's Eq. 5.5 is a linear system, whose solution is inside its bounds."""
        weights = (balanced_weights(labels) if self.balanced else np.abs(labels)) / self.smoothing
        diagonal = weights + graph @ np.ones(len(labels))
        bias, targets = None, labels
        for _ in range(self.iterations):
            bias = diffuse(graph, diagonal, weights * targets, bias)
            targets = doubted(labels, bias, self.anchor_trust)
        return diffuse(graph, diagonal, weights * targets, bias)


def doubted(labels: np.ndarray, bias: np.ndarray, trust: float) -> np.ndarray:
    """The y that minimises (bias - y)^2 + trust |y - label| (Eq. 5.7)."""
    gap = bias - labels
    return labels + np.sign(gap) * np.maximum(np.abs(gap) - trust / 2, 0)
