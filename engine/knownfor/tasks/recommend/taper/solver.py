"""Minimises the paper's Eq. 2 over non-negative factors, by block coordinate descent.

With x the model's value of a cell:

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
from knownfor.numeric.compiling import in_slices
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times
from knownfor.numeric.vectors import padded_zeros
from knownfor.tasks.recommend.taper.couplings import Coupling
from knownfor.tasks.recommend.taper.kernels import Cells, model_values, solve_rows, sum_squares
from knownfor.tasks.recommend.taper.tensor import CURATORS, EXPERTS, MODES, TOPICS

_SWEEPS = 3
"""Passes of coordinate descent over a row, each time that it is updated."""
_CHECK_EVERY = 5
_TOLERANCE = 1e-4
"""The fit stops when an iteration lowers the objective by less than this share."""


class _GraphTerm(NamedTuple):
    """A mode's weighted graph S, with degrees D, in the form of the bound on its Laplacian: L = 2D - (D + S)."""

    twice_degree: np.ndarray
    degree_plus_graph: Rows | None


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
        factors = [padded_zeros(size, rank) for size in self.shape]
        for factor in factors:  # At this scale a cell's first value does not depend on the rank.
            factor[:, :rank] = rng.random((len(factor), rank)) * rank ** (-1 / 3)
        previous_loss = np.inf
        for iteration in range(1, iterations + 1):
            for mode in MODES:
                self.update(factors, mode, rank)
            progress(iteration / iterations, "Factorising the tensor")
            if iteration % _CHECK_EVERY == 0:
                loss = self.objective(factors)
                if previous_loss - loss < _CHECK_EVERY * _TOLERANCE * loss:
                    break
                previous_loss = loss
        return factors

    def update(self, factors: list[np.ndarray], mode: int, rank: int, sweeps: int = _SWEEPS) -> None:
        """Moves each row x of a mode towards the minimum of x'Hx / 2 - g'x.

        A row's Hessian H is the sum of a `shared` matrix, some of the `extras`, and the terms of the row's own cells.
        """
        rows = factors[mode]
        width = rows.shape[1]
        grams = {other: factors[other].T @ factors[other] for other in MODES if other != mode}
        shared, linear = self._context_terms(factors, grams, mode)

        # The cells that are not stored, each with the weight `zero_weight`.
        topic_squares = self.zero_weight * factors[TOPICS][:, :, None] * factors[TOPICS][:, None, :]
        if mode == CURATORS:
            extras = grams[EXPERTS] * topic_squares
        elif mode == EXPERTS:
            extras = topic_squares[:0]
            shared += (self._curator_squares(factors[CURATORS], rank) * topic_squares).sum(axis=0)
        else:
            extras = self.zero_weight * grams[EXPERTS] * self._curator_squares(factors[CURATORS], rank)

        second, third = (factors[other] for other in MODES if other != mode)
        solve = partial(
            solve_rows,
            self._cells_by_mode[mode],
            second,
            third,
            np.float32(1 - self.zero_weight),
            shared,
            extras.reshape(-1, width),
            self._extras_of_rows[mode],
            self._graph_terms[mode].twice_degree,
            linear,
            rows,
            rank,
            sweeps,
        )
        in_slices(solve, len(rows), smallest=1 if mode == TOPICS else 500)

    def _context_terms(
        self, factors: list[np.ndarray], grams: dict[int, np.ndarray], mode: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """What the penalty, the couplings and the graph add to the shared part of H, and to each row's g."""
        rows = factors[mode]
        shared = self.penalty * np.eye(rows.shape[1], dtype=np.float32)
        linear = np.zeros_like(rows)
        for coupling in self.couplings:
            if mode in coupling.modes:
                side = coupling.modes.index(mode)
                other = coupling.modes[1 - side]
                shared += self.coupling_weight * grams[other]
                linear += self.coupling_weight * coupling.times(side, factors[other])
        graph = self._graph_terms[mode].degree_plus_graph
        if graph is not None:
            linear += sparse_times(graph, rows)
        return shared, linear

    def objective(self, factors: list[np.ndarray]) -> float:
        """2F."""
        curators, experts, topics = factors
        grams = [(factor.T @ factor).astype(float) for factor in factors]
        cells = self._cells_by_mode[CURATORS]
        values_of = partial(model_values, cells, curators, experts, topics)
        fitted = np.concatenate(in_slices(values_of, len(curators), smallest=2000))
        # The stored cells are first taken out of the sum over all cells, which follows.
        loss = np.square(cells.value - fitted).sum() - self.zero_weight * np.square(fitted).sum()
        squares = self._curator_squares(curators, curators.shape[1]) * grams[EXPERTS]
        loss += self.zero_weight * np.einsum("kr,krs,ks->", topics, squares, topics)
        for factor, gram, term in zip(factors, grams, self._graph_terms, strict=True):
            loss += self.penalty * gram.trace()
            if term.degree_plus_graph is not None:
                laplacian_times = term.twice_degree[:, None] * factor - sparse_times(term.degree_plus_graph, factor)
                loss += (factor * laplacian_times).sum(dtype=float)
        for coupling in self.couplings:
            first, second = coupling.modes
            agreement = (factors[first] * coupling.times(0, factors[second])).sum(dtype=float)
            squared_error = coupling.squared_norm - 2 * agreement + (grams[first] * grams[second]).sum()
            loss += self.coupling_weight * squared_error
        return float(loss)

    def _curator_squares(self, curators: np.ndarray, rank: int) -> np.ndarray:
        """For each topic, the sum of u u' over the curators who have it."""
        width = curators.shape[1]
        topics = self.shape[TOPICS]
        squares = padded_zeros(topics * width, width)
        in_slices(partial(sum_squares, self._curators_of_topics, curators, rank, squares), topics, smallest=4)
        return squares.reshape(-1, width, width)

    @cached_property
    def _curators_of_topics(self) -> Rows:
        return as_rows(self.interests.T)

    @cached_property
    def _extras_of_rows(self) -> list[Rows]:
        """Which extra matrices a row adds to H: a curator those of their topics, an expert none, a topic its own."""
        return [
            as_rows(self.interests),
            as_rows(sparse.csr_array((self.shape[EXPERTS], 0))),
            as_rows(sparse.eye_array(self.shape[TOPICS])),
        ]

    @cached_property
    def _graph_terms(self) -> list[_GraphTerm]:
        terms = []
        for size, graph in zip(self.shape, self.graphs, strict=True):
            if graph is None:
                terms.append(_GraphTerm(np.zeros(size, np.float32), None))
                continue
            degree = self.graph_weight * graph.sum(axis=1)
            degree_plus_graph = as_rows(self.graph_weight * graph + sparse.diags_array(degree))
            terms.append(_GraphTerm((2 * degree).astype(np.float32), degree_plus_graph))
        return terms

    @cached_property
    def _cells_by_mode(self) -> list[Cells]:
        arranged = []
        for mode, size in enumerate(self.shape):
            order = np.argsort(self.cells[:, mode], kind="stable")
            second, third = (self.cells[order, other].astype(np.uint32) for other in MODES if other != mode)
            starts = np.searchsorted(self.cells[order, mode], np.arange(size + 1))
            arranged.append(Cells(starts, second, third, self.values[order].astype(np.float32)))
        return arranged
