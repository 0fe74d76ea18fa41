"""The coordinate-ascent variational inference that every Poisson factorisation shares.

It follows Gopalan, Hofman and Blei (2015). The responsibilities of a count are never stored: with the geometric means
G = exp(E[log factor]) and Q = count / (G_row . G_column), a row's expected counts are G_row x (Q G_column).
"""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.draws import SMALLEST
from knownfor.numeric.functions import exp_digamma
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times
from knownfor.numeric.vectors import (
    LANES,
    add_scaled,
    broadcast,
    dot,
    greatest,
    load,
    padded,
    padded_zeros,
    prefetch,
    store,
)

_PREFETCH_DISTANCE = 6
_FIRST_SHAPE = 0.5
"""The prior's shape at the start of annealing."""
_DIRICHLET_PRIOR = 0.1
_FEWEST_ROWS_PER_THREAD = 500
_FEWEST_ENTRIES_PER_THREAD = 100_000
# The cuts between threads change the rounding of sums, so their number is the same on every machine.
_UPDATE_SLICES = {"smallest": 1000, "parts": 8}
_DIVERGENCE_SLICES = {"smallest": 1000, "parts": 16}


class Counts:
    """A sparse matrix of counts, with its Q for the factors that were last given."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.rows = as_rows(matrix)
        self.ratios = np.zeros_like(self.rows.values)
        # Transposing the entries' positions tells where each entry of Q goes in Q'.
        places = sparse.csr_array((np.arange(matrix.nnz), self.rows.columns, self.rows.starts), matrix.shape).T.tocsr()
        self._order = places.data
        self._columns = as_rows(places)
        self._no_offsets = np.zeros(0, np.float32)

    def weigh(self, left: np.ndarray, right: np.ndarray, out: np.ndarray, offsets: np.ndarray | None = None) -> None:
        """Sets Q = count / (left . right + offset), and out = Q right."""
        offsets = self._no_offsets if offsets is None else offsets.astype(np.float32)
        weigh = partial(_weigh, self.rows, left, right, offsets, self.ratios, out)
        in_slices(weigh, len(left), _FEWEST_ROWS_PER_THREAD)

    def gather(self, left: np.ndarray, out: np.ndarray) -> None:
        """out = Q' left."""
        values = self._columns.values

        def transpose(start: int, stop: int) -> None:
            self.ratios.take(self._order[start:stop], out=values[start:stop], mode="clip")

        in_slices(transpose, len(values), _FEWEST_ENTRIES_PER_THREAD)
        sparse_times(self._columns, left, out)

    def log_weight(self) -> float:
        """The counts' part of the evidence lower bound: the sum of count x log(count / Q) - log(count!)."""
        counts = self.rows.values.astype(float)
        return float(counts @ np.log(counts / self.ratios) - gammaln(counts[counts > 1] + 1).sum())


class GammaFactor:
    """A matrix of Gamma(shape, rate) posteriors. Rows of one `kind` share their rates."""

    def __init__(
        self, shape: np.ndarray, rate: np.ndarray, prior: tuple[float, float], kind: np.ndarray | None = None
    ) -> None:
        """`rate` has a row for each kind, and `prior` is a shape and a rate."""
        rows, self.size = shape.shape
        self.prior = prior
        self.kind = np.zeros(rows, np.int32) if kind is None else kind.astype(np.int32)
        self.shape = padded(shape)
        self.geometric = padded_zeros(rows, self.size)
        """G, the geometric means."""
        self.sums = padded(shape - prior[0])
        """Where the next update's Q G is put."""
        self.geometric[:, : self.size] = 1
        self._kinds = len(np.atleast_2d(rate))
        self.update(np.atleast_2d(rate) - prior[1])

    def update(self, exposure: np.ndarray, prior_shape: float | None = None) -> None:
        """shape = prior + G x sums, and rate = prior + exposure, which has a row for each kind."""
        self.rate = self.prior[1] + np.broadcast_to(exposure, (self._kinds, self.size))
        arrays = self.shape, self.geometric, self.sums, padded(1 / self.rate), self.kind
        update = partial(_update, *arrays, np.float32(prior_shape or self.prior[0]))
        parts = in_slices(update, len(self.shape), **_UPDATE_SLICES)
        self.totals = np.sum(parts, axis=0)[:, : self.size] / self.rate
        """The sum of the means of each kind's rows."""

    @property
    def means(self) -> np.ndarray:
        return self.shape[:, : self.size] / self.rate.astype(np.float32)[self.kind]

    def divergence(self) -> float:
        def part(start: int, stop: int) -> float:
            return gamma_divergence(self.shape[start:stop, : self.size], self.rate[self.kind[start:stop]], self.prior)

        return sum(in_slices(part, len(self.shape), **_DIVERGENCE_SLICES))


def gamma_divergence(shape: np.ndarray, rate: np.ndarray, prior: tuple[float, float]) -> float:
    """The summed Kullback-Leibler divergence from the prior."""
    shape = shape.astype(float)
    a, b = prior
    terms = (shape - a) * digamma(shape) - gammaln(shape) + a * np.log(rate / b) + shape * (b - rate) / rate
    return float(terms.sum() + shape.size * gammaln(a))


def random_factor(rows: int, size: int, prior: tuple[float, float], rng: np.random.Generator) -> GammaFactor:
    """A nearly level start. The jitter is what lets components differ."""
    return GammaFactor(1 + rng.random((rows, size), np.float32), np.full(size, prior[1] + 1), prior)


def annealed_shapes(shape: float, iterations: int) -> np.ndarray:
    """Annealing: a prior's shape for each iteration, reaching `shape` half way.

    A small shape from the start would commit each row to whichever component the jitter favoured.
    """
    return np.interp(np.arange(iterations), [0, iterations // 2], [max(shape, _FIRST_SHAPE), shape])


def factorise_counts(
    counts: sparse.csr_array, size: int, prior: float, iterations: int, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Poisson factorisation of a matrix: the posterior means of its rows' and its columns' factors."""
    weighed = Counts(counts)
    rows = random_factor(counts.shape[0], size, (prior, prior), rng)
    columns = random_factor(counts.shape[1], size, (prior, prior), rng)
    for done, shape in enumerate(annealed_shapes(prior, iterations)):
        progress(done / iterations, "Factorising the counts")
        weighed.weigh(rows.geometric, columns.geometric, rows.sums)
        weighed.gather(rows.geometric, columns.sums)
        rows.update(columns.totals, shape)
        columns.update(rows.totals, shape)
    return rows.means, columns.means


def latent_topics(
    counts: sparse.csr_array, size: int, iterations: int, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Latent Dirichlet allocation (Blei, Ng and Jordan, 2003): each row's and each column's expected counts by topic.

    A Dirichlet is a normalised Gamma, so only the rates differ from those of a Poisson factorisation.
    """
    words = Counts(counts)
    prior = _DIRICHLET_PRIOR
    rows = random_factor(counts.shape[0], size, (prior, 1), rng)
    columns = random_factor(counts.shape[1], size, (prior, 0), rng)
    for done, shape in enumerate(annealed_shapes(prior, iterations)):
        progress(done / iterations, "Finding themes in the words")
        words.weigh(rows.geometric, columns.geometric, rows.sums)
        words.gather(rows.geometric, columns.sums)
        rows.update(np.zeros(size), shape)
        mass = np.einsum("ij,ij->j", columns.geometric, columns.sums)[:size] + shape * max(counts.shape[1], 1)
        columns.update(np.exp(digamma(mass)), shape)
    return np.maximum(rows.shape[:, :size] - prior, 0), np.maximum(columns.shape[:, :size] - prior, 0)


@kernel
def _weigh(
    counts: Rows,
    left: np.ndarray,
    right: np.ndarray,
    offsets: np.ndarray,
    ratios: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    last = len(counts.columns) - 1
    for row in range(start, stop):
        for column in range(0, out.shape[1], LANES):
            store(out, row, column, broadcast(0))
        for at in range(counts.starts[row], counts.starts[row + 1]):
            other = np.uint32(counts.columns[at])
            ahead = np.uint32(counts.columns[min(at + _PREFETCH_DISTANCE, last)])
            for column in range(0, out.shape[1], LANES):
                prefetch(right, ahead, column)
            ratios[at] = counts.values[at] / (dot(left, row, right, other) + (offsets[at] if len(offsets) else 0))
        for at in range(counts.starts[row], counts.starts[row + 1]):
            add_scaled(out, row, ratios[at], right, np.uint32(counts.columns[at]))


@kernel
def _update(
    shape: np.ndarray,
    geometric: np.ndarray,
    sums: np.ndarray,
    scale: np.ndarray,
    kind: np.ndarray,
    prior: np.float32,
    start: int,
    stop: int,
) -> np.ndarray:
    """Returns each kind's summed shapes. The padding's scale is 0, which keeps its G at 0."""
    totals = np.zeros(scale.shape)
    for row in range(start, stop):
        for column in range(0, shape.shape[1], LANES):
            value = load(geometric, row, column) * load(sums, row, column) + prior
            store(shape, row, column, value)
            store(geometric, row, column, greatest(exp_digamma(value), SMALLEST) * load(scale, kind[row], column))
        row_shapes = shape[row]
        kind_totals = totals[kind[row]]
        for column in range(len(row_shapes)):
            kind_totals[column] += row_shapes[column]
    return totals
