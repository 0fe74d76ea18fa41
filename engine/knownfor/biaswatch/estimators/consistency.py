"""Learning with local and global consistency, LCGC (Zhou et al., 2004; dissertation 5.3.3)."""

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.biaswatch.estimators.graph import GraphEstimator, balanced_weights
from knownfor.numeric.diffusion import diffuse


class Consistency(GraphEstimator):
    """Each side's anchors spread over the normalised graph; the score is the sides' difference over their sum."""

    alpha: float = Field(0.99, gt=0, lt=1)
    """The share of a score that comes from the neighbours."""
    balanced: bool = True
    """Give both sides' anchors the same total weight."""

    def score_anchored(self, graph: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        # With F = sqrt(D) x, (I - alpha S) F = Y becomes (D / alpha - W) x = sqrt(D) Y / alpha. Factors cancel below.
        degree = graph @ np.ones(len(labels))
        degree[degree == 0] = 1
        sources = np.sqrt(degree) * (balanced_weights(labels) if self.balanced else 1)
        pro, anti = (diffuse(graph, degree / self.alpha, sources * (labels == side)).clip(min=0) for side in (1, -1))
        return (pro - anti) / np.maximum(pro + anti, 1e-300)
