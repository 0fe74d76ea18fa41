"""EASE: a linear model from a curator's members to every other member (Steck, 2019)."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.numeric.memory import need_memory
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import BlockScorer

_BLOCK = 512


class Ease(RecommendModel):
    """With P = (X'X + penalty I)^-1, an unlisted member j scores -(XP)_ij / P_jj."""

    regularization: float = Field(200, ge=0.1, le=1e7)
    """Pull of the weights towards zero."""

    search_space: ClassVar = {"regularization": (10, 30, 100, 200, 500, 1500, 5000)}
    citation: ClassVar = "Steck, 2019"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listings, penalty = data.listings, self.regularization
        listed = listings.pairs[listings.curators][:, listings.members]
        need_memory(
            12 * min(listed.shape) ** 2, "EASE inverts a dense matrix: choose a topic, or a model such as ials."
        )
        progress(0, "Inverting the matrix")
        if listed.shape[1] <= listed.shape[0]:
            inverse, rows = _inverse(listed.T.tocsr(), penalty), listings.pairs[:, listings.members]
            return BlockScorer(listings, "taste", lambda curators: -(rows[curators] @ inverse) / inverse.diagonal())

        # Woodbury's identity inverts on the curators' side instead: XP = (XX' + penalty I)^-1 X.
        inverse, by_member = _inverse(listed, penalty), listed.T.tocsr()
        blocks = (by_member[start : start + _BLOCK] for start in range(0, listed.shape[1], _BLOCK))
        diagonal = (1 - np.concatenate([block.multiply(block @ inverse).sum(axis=1) for block in blocks])) / penalty
        own_row = sparse.eye_array(listings.accounts, dtype=np.float32, format="csr")[:, listings.curators]
        return BlockScorer(
            listings, "taste", lambda curators: -(by_member @ (own_row[curators] @ inverse).T).T / diagonal
        )


def _inverse(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(rows rows' + penalty I)^-1."""
    gram, columns = np.empty((rows.shape[0],) * 2, np.float32), rows.T.tocsr()
    for start in range(0, len(gram), _BLOCK):
        gram[start : start + _BLOCK] = (rows[start : start + _BLOCK] @ columns).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    return np.ascontiguousarray(linalg.inv(gram.T, overwrite_a=True, check_finite=False, assume_a="pos").T)
