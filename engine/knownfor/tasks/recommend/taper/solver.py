"""Minimises the paper's Eq. 2 over non-negative factors, one mode at a time. With x the model's value of a cell:

    2F = sum over stored cells of (y - x)^2 + sum over the others of c x^2 + penalty |factors|^2
         + graph_weight sum of tr(X' L X) + coupling_weight sum of |A - U V'|^2

c is `zero_weight` where the curator has a listing on the topic, and otherwise 0. Each Laplacian is bounded by twice its
degrees, which makes a mode's rows independent and keeps F from rising.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times
from knownfor.numeric.vectors import LANES, broadcast, load, padded_zeros, store, total
from knownfor.tasks.recommend.taper.couplings import Coupling

_SWEEPS = 3
_CHECK_EVERY = 5
_TOLERANCE = 1e-4


class _Cells(NamedTuple):
    """The stored cells in order of one mode's rows, with their rows in the other two modes."""

    starts: np.ndarray
    second: np.ndarray
    third: np.ndarray
    value: np.ndarray


@dataclass(frozen=True)
class Problem:
    shape: tuple[int, int, int]
    cells: np.ndarray
    values: np.ndarray
    interests: sparse.csr_array
    """1 for each curator's topics. Every stored cell lies on one."""
    zero_weight: float
    graphs: list[sparse.csr_array | None]
    couplings: list[Coupling]
    penalty: float
    graph_weight: float
    coupling_weight: float

    def solve(self, rank: int, iterations: int, rng: np.random.Generator, progress: Progress) -> list[np.ndarray]:
        factors, before = [padded_zeros(size, rank) for size in self.shape], np.inf
        for factor in factors:
            factor[:, :rank] = rng.random((len(factor), rank)) * rank ** (-1 / 3)
        for iteration in range(1, iterations + 1):
            for mode in range(3):
                self.update(factors, mode, rank)
            progress(iteration / iterations, "Factorising the tensor")
            if iteration % _CHECK_EVERY == 0:
                now = self.objective(factors)
                if before - now < _CHECK_EVERY * _TOLERANCE * now:
                    break
                before = now
        return factors

    def update(self, factors: list[np.ndarray], mode: int, rank: int, sweeps: int = _SWEEPS) -> None:
        """Moves each row x of a mode towards the minimum of x'Hx / 2 - g'x. H is shared + its extras + its cells'."""
        own, width = factors[mode], factors[mode].shape[1]
        grams = {other: factor.T @ factor for other, factor in enumerate(factors) if other != mode}
        shared, pull = self.penalty * np.eye(width, dtype=np.float32), np.zeros_like(own)
        for coupling in self.couplings:
            if mode in coupling.modes:
                side = coupling.modes.index(mode)
                shared += self.coupling_weight * grams[coupling.modes[1 - side]]
                pull += self.coupling_weight * coupling.times(side, factors[coupling.modes[1 - side]])
        degree, ties = self._ties[mode]
        if ties is not None:
            pull += sparse_times(ties, own)

        topic_squares = self.zero_weight * factors[2][:, :, None] * factors[2][:, None, :]
        if mode == 0:
            extras = grams[1] * topic_squares
        elif mode == 1:
            extras = topic_squares[:0]
            shared += (self._curator_squares(factors[0], rank) * topic_squares).sum(axis=0)
        else:
            extras = self.zero_weight * grams[1] * self._curator_squares(factors[0], rank)
        second, third = (factor for other, factor in enumerate(factors) if other != mode)
        systems = (shared, extras.reshape(-1, width), self._extras[mode], degree, pull)
        solve = partial(
            _solve_rows,
            self._by_mode[mode],
            second,
            third,
            np.float32(1 - self.zero_weight),
            *systems,
            own,
            rank,
            sweeps,
        )
        in_slices(solve, len(own), smallest=500 if mode < 2 else 1)

    def objective(self, factors: list[np.ndarray]) -> float:
        """2F."""
        grams = [(factor.T @ factor).astype(float) for factor in factors]
        fitted = np.concatenate(
            in_slices(partial(_model_values, self._by_mode[0], factors[0], factors[1], factors[2]), self.shape[0], 2000)
        )
        loss = np.square(self._by_mode[0].value - fitted).sum() - self.zero_weight * np.square(fitted).sum()
        squares = self._curator_squares(factors[0], factors[0].shape[1]) * grams[1]
        loss += self.zero_weight * np.einsum("kr,krs,ks->", factors[2], squares, factors[2])
        for factor, gram, (degree, ties) in zip(factors, grams, self._ties, strict=True):
            loss += self.penalty * gram.trace()
            if ties is not None:  # `ties` is D + S and `degree` is 2D, so their difference is the Laplacian.
                loss += (factor * (degree[:, None] * factor - sparse_times(ties, factor))).sum(dtype=float)
        for coupling in self.couplings:
            first, second = coupling.modes
            agreement = (factors[first] * coupling.times(0, factors[second])).sum(dtype=float)
            loss += self.coupling_weight * (
                coupling.squared_norm - 2 * agreement + (grams[first] * grams[second]).sum()
            )
        return float(loss)

    def _curator_squares(self, curators: np.ndarray, rank: int) -> np.ndarray:
        """For each topic, the sum of u u' over the curators who have it."""
        width = curators.shape[1]
        squares = padded_zeros(self.shape[2] * width, width)
        in_slices(partial(_sum_squares, self._interested, curators, rank, squares), self.shape[2], smallest=4)
        return squares.reshape(-1, width, width)

    @cached_property
    def _interested(self) -> Rows:
        return as_rows(self.interests.T)

    @cached_property
    def _extras(self) -> list[Rows]:
        """Which of a mode's extra matrices each of its rows adds to H."""
        return [
            as_rows(self.interests),
            as_rows(sparse.csr_array((self.shape[1], 0))),
            as_rows(sparse.eye_array(self.shape[2])),
        ]

    @cached_property
    def _ties(self) -> list[tuple[np.ndarray, Rows | None]]:
        ties = []
        for size, graph in zip(self.shape, self.graphs, strict=True):
            degree = np.zeros(size, np.float32) if graph is None else self.graph_weight * graph.sum(axis=1)
            rows = None if graph is None else as_rows(self.graph_weight * graph + sparse.diags_array(degree))
            ties.append(((2 * degree).astype(np.float32), rows))
        return ties

    @cached_property
    def _by_mode(self) -> list[_Cells]:
        arranged = []
        for mode, size in enumerate(self.shape):
            order = np.argsort(self.cells[:, mode], kind="stable")
            second, third = (self.cells[order, other].astype(np.uint32) for other in range(3) if other != mode)
            starts = np.searchsorted(self.cells[order, mode], np.arange(size + 1))
            arranged.append(_Cells(starts, second, third, self.values[order].astype(np.float32)))
        return arranged


@inlined
def _add_squares(
    target: np.ndarray, first_row: int, rank: int, vectors: np.ndarray, count: int, weight: np.float32
) -> None:
    """Adds weight x z z' for the first `count` rows z of `vectors`, four rows of the target at a time."""
    for column in range(0, target.shape[1], LANES):
        for row in range(0, rank, 4):
            a = b = c = d = broadcast(0)
            for at in range(count):
                z = load(vectors, at, column)
                a, b = a + z * vectors[at, row], b + z * vectors[at, row + 1]
                c, d = c + z * vectors[at, row + 2], d + z * vectors[at, row + 3]
            for offset, sums in enumerate((a, b, c, d)):
                store(
                    target,
                    first_row + row + offset,
                    column,
                    load(target, first_row + row + offset, column) + sums * weight,
                )


@kernel
def _sum_squares(groups: Rows, vectors: np.ndarray, rank: int, squares: np.ndarray, start: int, stop: int) -> None:
    batch = np.empty((64, vectors.shape[1]), np.float32)
    for group in range(start, stop):
        for first in range(groups.starts[group], groups.starts[group + 1], len(batch)):
            count = min(len(batch), groups.starts[group + 1] - first)
            for at in range(count):
                for column in range(0, vectors.shape[1], LANES):
                    store(batch, at, column, load(vectors, groups.columns[first + at], column))
            _add_squares(squares, group * vectors.shape[1], rank, batch, count, np.float32(1))


@kernel
def _model_values(
    cells: _Cells, first: np.ndarray, second: np.ndarray, third: np.ndarray, start: int, stop: int
) -> np.ndarray:
    values = np.empty(cells.starts[stop] - cells.starts[start])
    for row in range(start, stop):
        for at in range(cells.starts[row], cells.starts[row + 1]):
            sums = broadcast(0)
            for column in range(0, first.shape[1], LANES):
                sums = sums + load(first, row, column) * load(second, cells.second[at], column) * load(
                    third, cells.third[at], column
                )
            values[at - cells.starts[start]] = total(sums)
    return values


@kernel
def _solve_rows(
    cells: _Cells,
    second: np.ndarray,
    third: np.ndarray,
    cell_weight: np.float32,
    shared: np.ndarray,
    extras: np.ndarray,
    extras_of_row: Rows,
    degree: np.ndarray,
    pull: np.ndarray,
    rows: np.ndarray,
    rank: int,
    sweeps: int,
    start: int,
    stop: int,
) -> None:
    width = rows.shape[1]
    hessian, batch = np.zeros((width, width), np.float32), np.empty((64, width), np.float32)
    inverse = np.empty(width, np.float32)
    for row in range(start, stop):
        for column in range(0, width, LANES):
            for r in range(rank):
                entry = load(shared, r, column)
                for at in range(extras_of_row.starts[row], extras_of_row.starts[row + 1]):
                    entry = entry + load(extras, extras_of_row.columns[at] * width + r, column)
                store(hessian, r, column, entry)
        for first in range(cells.starts[row], cells.starts[row + 1], len(batch)):
            count = min(len(batch), cells.starts[row + 1] - first)
            for column in range(0, width, LANES):
                gained = load(pull, row, column)
                for at in range(count):
                    z = load(second, cells.second[first + at], column) * load(third, cells.third[first + at], column)
                    store(batch, at, column, z)
                    gained = gained + z * cells.value[first + at]
                store(pull, row, column, gained)
            _add_squares(hessian, 0, rank, batch, count, cell_weight)

        # From here `pull` holds g - Hx, so that a coordinate's step needs no dot product.
        for column in range(0, width, LANES):
            slope = load(pull, row, column) - load(rows, row, column) * degree[row]
            for r in range(rank):
                slope = slope - load(hessian, r, column) * rows[row, r]
            store(pull, row, column, slope)
        for r in range(rank):
            hessian[r, r] += degree[row]
            inverse[r] = np.float32(1) / hessian[r, r]
        for _ in range(sweeps):
            for r in range(rank):
                step = max(pull[row, r] * inverse[r], -rows[row, r])
                rows[row, r] += step
                for column in range(0, width, LANES):
                    store(pull, row, column, load(pull, row, column) - load(hessian, r, column) * step)
