"""Taste: what a matrix factorisation of the listings says about a curator and a member."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.listings import Listings
from knownfor.numeric.least_squares import Solver
from knownfor.numeric.sparse_rows import as_rows, scale_columns
from knownfor.numeric.vectors import padded_zeros, pair_dots
from knownfor.tasks.recommend.ials import Ials

_FOLD_IN_STEPS = 8


@dataclass(frozen=True)
class Taste:
    """A signal's recipe: the dot product of a query's and a member's vectors under this model."""

    model: Ials
    proposals: int = 1
    """How many times as many candidates it proposes as a walk does."""


def for_members(listings: Listings, learnt_from: Listings, vectors: np.ndarray) -> np.ndarray:
    """A row for each member of `listings`. One who is not in the part that they were learnt from gets zeros."""
    rows = padded_zeros(len(listings.members), vectors.shape[1])
    rows[np.searchsorted(listings.members, learnt_from.members)] = vectors
    return rows


@dataclass(frozen=True)
class FittedTaste:
    recipe: Taste
    listings: Listings
    member_vectors: np.ndarray
    """A row for each account that is on a list."""

    def query_vectors(self, members: sparse.csr_array) -> np.ndarray:
        """Folds in each row of `members`: solves for its vector while the members' vectors stay as they are."""
        listed = as_rows(scale_columns(members, self._row >= 0))
        listed = listed._replace(columns=self._row[listed.columns].astype(np.int32))
        vectors = padded_zeros(members.shape[0], self.recipe.model.factors)
        self._solver.improve(listed, vectors, steps=_FOLD_IN_STEPS)
        return vectors

    def vectors_of(self, members: np.ndarray) -> np.ndarray:
        return self.member_vectors[self._row[members]]

    def scores(self, query_vectors: np.ndarray, query: np.ndarray, account: np.ndarray) -> np.ndarray:
        """For each pair of a query and an account. One that nobody lists has no vector, and scores 0."""
        row = self._row[account]
        products = pair_dots(query_vectors, query.astype(np.int64), self.member_vectors, row.clip(min=0))
        return np.where(row >= 0, products, 0)

    @cached_property
    def _row(self) -> np.ndarray:
        """Each account's row of `member_vectors`, or -1."""
        listed = self.listings.curator_counts > 0
        return np.where(listed, np.cumsum(listed) - 1, -1)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self.member_vectors, self.recipe.model.confidence, self.recipe.model.regularization)
