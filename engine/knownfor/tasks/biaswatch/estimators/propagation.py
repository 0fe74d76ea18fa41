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
    """How strongly authors who are tied are pulled towards one score."""
    anchor_trust: float = Field(0.2, ge=0, le=100)
    """How far its neighbours may disagree with a seed's user before that author's side gives way."""
    iterations: int = Field(2, ge=0, le=100)
    """How many times the sides of the seeds' users are reconsidered. Many let the larger side take everyone."""
    balanced: bool = True
    """Whether the users of each side's seeds weigh the same in all."""

    citation: ClassVar = "Lu, 2017, section 5.2.3"

    def score_anchored(self, graph: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
        """Minimises Eq. 5.6 by turns. Each turn's Eq. 5.5 is a linear system, whose solution is inside its bounds."""
        weights = (balanced_weights(anchors) if self.balanced else np.abs(anchors)) / self.smoothing
        diagonal = weights + graph @ np.ones(len(anchors))
        bias = None
        targets = anchors
        for _ in range(self.iterations):
            bias = diffuse(graph, diagonal, weights * targets, bias)
            targets = soft_threshold(anchors, bias, self.anchor_trust)
        return diffuse(graph, diagonal, weights * targets, bias)


def soft_threshold(anchors: np.ndarray, bias: np.ndarray, trust: float) -> np.ndarray:
    """The y that minimises (bias - y)^2 + trust |y - anchor| (Eq. 5.7)."""
    gap = bias - anchors
    return anchors + np.sign(gap) * np.maximum(np.abs(gap) - trust / 2, 0)
