"""Context between things of different kinds: the matrices A, B and C of the paper's 3.2, never held dense."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times, values_at
from knownfor.tasks.recommend.taper.graphs import curator_cells
from knownfor.tasks.recommend.taper.tensor import Tensor


@dataclass(frozen=True)
class Coupling:
    """The matrix `groups @ by_group + own` between two modes, which their factors' product should approach."""

    modes: tuple[int, int]
    groups: sparse.csr_array
    by_group: sparse.csr_array
    own: sparse.csr_array

    @cached_property
    def _rows(self) -> list[list[Rows]]:
        """For each side: the first factor, then the rest beside `own`, so that one product adds both terms."""
        forward = [self.by_group, sparse.hstack([self.groups, self.own])]
        backward = [self.groups.T, sparse.hstack([self.by_group.T, self.own.T])]
        return [[as_rows(matrix) for matrix in side] for side in (forward, backward)]

    def times(self, side: int, other: np.ndarray) -> np.ndarray:
        """The matrix (`side` 0) or its transpose (1), times the other side's factors."""
        first, second = self._rows[side]
        return sparse_times(second, np.vstack([sparse_times(first, other), other]))

    @cached_property
    def squared_norm(self) -> float:
        group = np.full(self.groups.shape[0], -1)
        group[row_numbers(self.groups)] = self.groups.indices
        own = self.own.tocoo()
        grouped = group[own.row] >= 0
        cross = own.data[grouped] @ values_at(self.by_group, group[own.row[grouped]], own.col[grouped])
        return float(self.groups.sum(axis=0) @ self.by_group.power(2).sum(axis=1) + 2 * cross + own.data @ own.data)


def couplings(tensor: Tensor, places: bool, topics: bool, follows: bool) -> list[Coupling]:
    """A = A_G + A_S, B = B_G + B_T and C = C_T, each term scaled to a maximum of 1. An empty matrix is left out."""
    cells, named = curator_cells(tensor), sparse.diags_array(np.append(np.ones(len(tensor.topics), np.float32), 0))
    lists, interests = tensor.counts(0, 1).sign(), tensor.counts(0, 2).sign() @ named
    followed = tensor.data.follows[tensor.accounts[0]][:, tensor.accounts[1]]
    no_groups = sparse.csr_array((tensor.shape[1], 0)), sparse.csr_array((0, tensor.shape[2]))
    every = [
        Coupling((0, 1), cells, _scaled(cells.T @ lists, places), _scaled(followed, follows)),
        Coupling((0, 2), cells, _scaled(cells.T @ interests, places), _scaled(interests, topics)),
        Coupling((1, 2), *no_groups, _scaled(tensor.counts(1, 2) @ named, topics)),
    ]
    return [coupling for coupling in every if coupling.by_group.nnz or coupling.own.nnz]


def _scaled(matrix: sparse.sparray, wanted: bool) -> sparse.csr_array:
    if not wanted or not matrix.count_nonzero():
        return sparse.csr_array(matrix.shape, dtype=np.float32)
    return (matrix / matrix.max()).tocsr().astype(np.float32)
