"""Context between things of different kinds: the matrices A, B and C of the paper's 3.2, never held dense."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times, values_at
from knownfor.tasks.recommend.taper.graphs import curator_cells
from knownfor.tasks.recommend.taper.tensor import CURATORS, EXPERTS, TOPICS, Tensor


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
        """|G + O|^2 = |G|^2 + 2 <G, O> + |O|^2, where G is the grouped term and O is `own`."""
        group_of_row = np.full(self.groups.shape[0], -1)
        group_of_row[row_numbers(self.groups)] = self.groups.indices
        own = self.own.tocoo()
        group = group_of_row[own.row]
        is_grouped = group >= 0
        grouped_norm = self.groups.sum(axis=0) @ self.by_group.power(2).sum(axis=1)
        cross = own.data[is_grouped] @ values_at(self.by_group, group[is_grouped], own.col[is_grouped])
        return float(grouped_norm + 2 * cross + own.data @ own.data)


def couplings(tensor: Tensor, places: bool, topics: bool, follows: bool) -> list[Coupling]:
    """A = A_G + A_S, B = B_G + B_T and C = C_T, each term scaled to a maximum of 1. An empty matrix is left out."""
    cells = curator_cells(tensor)
    without_last_slice = sparse.diags_array(np.append(np.ones(len(tensor.topics), np.float32), 0))
    listed = tensor.counts(CURATORS, EXPERTS).sign()
    interests = tensor.counts(CURATORS, TOPICS).sign() @ without_last_slice
    expertise = tensor.counts(EXPERTS, TOPICS) @ without_last_slice
    followed = tensor.data.follows[tensor.accounts[CURATORS]][:, tensor.accounts[EXPERTS]]
    no_groups = sparse.csr_array((tensor.shape[EXPERTS], 0))
    nothing_by_group = sparse.csr_array((0, tensor.shape[TOPICS]))
    every = [
        Coupling((CURATORS, EXPERTS), cells, _scaled(cells.T @ listed, places), _scaled(followed, follows)),
        Coupling((CURATORS, TOPICS), cells, _scaled(cells.T @ interests, places), _scaled(interests, topics)),
        Coupling((EXPERTS, TOPICS), no_groups, nothing_by_group, _scaled(expertise, topics)),
    ]
    return [coupling for coupling in every if coupling.by_group.nnz or coupling.own.nnz]


def _scaled(matrix: sparse.sparray, is_used: bool) -> sparse.csr_array:
    if not is_used or not matrix.count_nonzero():
        return sparse.csr_array(matrix.shape, dtype=np.float32)
    return (matrix / matrix.max()).tocsr().astype(np.float32)
