"""EASE: a linear model from a curator's members to every other member (Steck, 2019)."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.numeric.memory import need_memory
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import BlockScorer

_ROWS_A_BLOCK = 512
_BYTES_A_CELL = 12
"""The Gram matrix, its inverse and a copy, in float32."""


class Ease(RecommendModel):
    """With P = (X'X + penalty I)^-1, an unlisted member j scores -(XP)_ij / P_jj."""

    regularization: float = Field(200, ge=0.1, le=1e7)
    """Higher values pull the weights towards zero, so that the model trusts chance patterns less."""

    search_space: ClassVar = {"regularization": (10, 30, 100, 200, 500, 1500, 5000)}
    citation: ClassVar = "Steck, 2019"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listings = data.listings
        listed = listings.pairs[listings.curators][:, listings.members]
        curators, members = listed.shape
        need_memory(_BYTES_A_CELL * min(curators, members) ** 2, "Choose a topic, or a leaner model such as ials.")
        progress(0, "Inverting the matrix")
        if members <= curators:
            return _invert_among_members(listings, listed, self.regularization)
        return _invert_among_curators(listings, listed, self.regularization)


def _invert_among_members(listings: Listings, listed: sparse.csr_array, penalty: float) -> BlockScorer:
    inverse = _inverse_gram(listed.T.tocsr(), penalty)
    members_of = listings.pairs[:, listings.members]

    def score(curators: np.ndarray) -> np.ndarray:
        return -(members_of[curators] @ inverse) / inverse.diagonal()

    return BlockScorer(listings, "taste", score)


def _invert_among_curators(listings: Listings, listed: sparse.csr_array, penalty: float) -> BlockScorer:
    """The same scores from a smaller matrix, by Woodbury's identity: XP = (XX' + penalty I)^-1 X."""
    inverse = _inverse_gram(listed, penalty)
    by_member = listed.T.tocsr()
    leverages = []
    for start in range(0, by_member.shape[0], _ROWS_A_BLOCK):
        block = by_member[start : start + _ROWS_A_BLOCK]
        leverages.append(block.multiply(block @ inverse).sum(axis=1))
    diagonal = (1 - np.concatenate(leverages)) / penalty
    row_of_account = sparse.eye_array(listings.accounts, dtype=np.float32, format="csr")[:, listings.curators]

    def score(curators: np.ndarray) -> np.ndarray:
        inverse_rows = row_of_account[curators] @ inverse
        return -(by_member @ inverse_rows.T).T / diagonal

    return BlockScorer(listings, "taste", score)


def _inverse_gram(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(rows rows' + penalty I)^-1."""
    size = rows.shape[0]
    columns = rows.T.tocsr()
    gram = np.empty((size, size), np.float32)
    for start in range(0, size, _ROWS_A_BLOCK):
        block = slice(start, start + _ROWS_A_BLOCK)
        gram[block] = (rows[block] @ columns).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    # The transpose is in Fortran order, which LAPACK inverts in place.
    inverse = linalg.inv(gram.T, overwrite_a=True, check_finite=False, assume_a="pos")
    return np.ascontiguousarray(inverse.T)
