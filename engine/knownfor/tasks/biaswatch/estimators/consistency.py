"""Learning with local and global consistency, LCGC (Zhou et al., 2004; dissertation 5.3.3)."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.numeric.diffusion import diffuse
from knownfor.tasks.biaswatch.estimators.graph import GraphEstimator


class Consistency(GraphEstimator):
    """Each side's anchors spread over the normalised graph; the score is the sides' difference over their sum."""

    alpha: float = Field(0.99, gt=0, lt=1)
    """The share of a score that comes from the neighbours."""
    balanced: bool = True
    """Whether the users of each side's seeds weigh the same in all."""

    citation: ClassVar = "Zhou et al., 2004"

    def score_anchored(self, graph: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
        # With F = sqrt(D) x, (I - alpha S) F = Y becomes (D / alpha - W) x = sqrt(D) Y / alpha. Factors cancel below.
        degree = graph @ np.ones(len(anchors))
        degree[degree == 0] = 1
        sources = [np.sqrt(degree) * (anchors == side) for side in (1, -1)]
        if self.balanced:
            sources = [source / source.sum() for source in sources]
        pro, anti = (diffuse(graph, degree / self.alpha, source).clip(min=0) for source in sources)
        return (pro - anti) / np.maximum(pro + anti, 1e-300)
