"""Ridge and logistic regression of many targets at once on sparse features, by conjugate gradients."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.sparse_rows import Rows, as_rows, sparse_times
from knownfor.numeric.vectors import padded, padded_zeros

_TARGETS_PER_BLOCK = 64
_INTERCEPT_PENALTY = 1e-3
_NEWTON_STEPS = 8
_BACKTRACKING_STEPS = 6
_BACKTRACKING_DIVISOR = 3
_LOSS_TOLERANCE = 1e-6
# Conjugate gradients stop at this squared residual: a share of the first, plus a floor.
_RELATIVE_TOLERANCE = 1e-7
_ABSOLUTE_TOLERANCE = 1e-20
_TINY = 1e-30


def ridge(features: sparse.csr_array, targets: sparse.csr_array, penalty: float, steps: int) -> np.ndarray:
    """Padded coefficients for the targets less their means. It solves the dual problem: one unknown for each row."""
    rows = as_rows(features)
    columns = as_rows(features.T)

    def gram_times(duals: np.ndarray) -> np.ndarray:
        return sparse_times(rows, sparse_times(columns, duals)) + penalty * duals

    def solve(block: np.ndarray) -> np.ndarray:
        duals = _conjugate_gradients(gram_times, block - block.mean(axis=0), steps)
        return sparse_times(columns, duals)

    return _by_blocks(solve, targets, features.shape[1])


def logistic(features: sparse.csr_array, targets: sparse.csr_array, penalty: float, steps: int) -> np.ndarray:
    """Padded coefficients, and last a row of intercepts, which have almost no penalty."""
    features = sparse.hstack([features, np.ones((features.shape[0], 1), np.float32)], format="csr")
    penalties = np.full((features.shape[1], 1), penalty, np.float32)
    penalties[-1] = _INTERCEPT_PENALTY
    solver = _NewtonSolver(as_rows(features), as_rows(features.T), penalties, steps)
    return _by_blocks(solver.solve, targets, features.shape[1])


@dataclass(frozen=True)
class _NewtonSolver:
    """Logistic regression by the truncated Newton method (Newton-CG), with a backtracking line search."""

    rows: Rows
    columns: Rows
    penalties: np.ndarray
    steps: int
    """Of conjugate gradients, for each Newton step."""

    def solve(self, targets: np.ndarray) -> np.ndarray:
        coefficients = padded_zeros(len(self.penalties), targets.shape[1])
        coefficients[-1] = logit((targets.sum(axis=0) + 0.5) / (len(targets) + 1))
        loss = self._loss(coefficients, targets)
        for _ in range(_NEWTON_STEPS):
            chance = expit(sparse_times(self.rows, coefficients))
            descent = sparse_times(self.columns, targets - chance) - self.penalties * coefficients
            step = _conjugate_gradients(partial(self._hessian_times, chance * (1 - chance)), descent, self.steps)
            coefficients, loss = self._line_search(coefficients, step, loss, targets)
        return coefficients

    def _loss(self, coefficients: np.ndarray, targets: np.ndarray) -> np.ndarray:
        log_odds = sparse_times(self.rows, coefficients)
        log_loss = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds))) - targets * log_odds
        return log_loss.sum(axis=0, dtype=float) + (self.penalties * coefficients**2).sum(axis=0, dtype=float) / 2

    def _hessian_times(self, variance: np.ndarray, direction: np.ndarray) -> np.ndarray:
        return sparse_times(self.columns, variance * sparse_times(self.rows, direction)) + self.penalties * direction

    def _line_search(
        self, coefficients: np.ndarray, step: np.ndarray, loss: np.ndarray, targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The new coefficients and their loss. A whole step can overshoot on a rare target."""
        length = np.ones(targets.shape[1], np.float32)
        for _ in range(_BACKTRACKING_STEPS):
            new_loss = self._loss(coefficients + step * length, targets)
            worse = new_loss > loss * (1 + _LOSS_TOLERANCE)
            if not worse.any():
                break
            length[worse] /= _BACKTRACKING_DIVISOR
        length[worse] = 0
        return coefficients + step * length, np.where(worse, loss, new_loss)


def _by_blocks(solve: Callable[[np.ndarray], np.ndarray], targets: sparse.csr_array, features: int) -> np.ndarray:
    coefficients = padded_zeros(features, targets.shape[1])
    by_target = targets.tocsc()

    def solve_block(start: int) -> None:
        block = slice(start, start + _TARGETS_PER_BLOCK)
        coefficients[:, block] = solve(padded(by_target[:, block].toarray()))

    if targets.shape[0]:
        in_parallel(solve_block, range(0, targets.shape[1], _TARGETS_PER_BLOCK))
    return coefficients


def _conjugate_gradients(times: Callable[[np.ndarray], np.ndarray], right_side: np.ndarray, steps: int) -> np.ndarray:
    """Solves times(x) = right_side for each column. A column that has converged stays as it is."""
    solution = np.zeros_like(right_side)
    residual = right_side.copy()
    direction = right_side.copy()
    squared_residual = _column_dots(residual, residual)
    tolerance = _RELATIVE_TOLERANCE * squared_residual + _ABSOLUTE_TOLERANCE
    for _ in range(steps):
        unsolved = squared_residual > tolerance
        if not unsolved.any():
            break
        product = times(direction)
        alpha = np.where(unsolved, squared_residual, 0) / np.maximum(_column_dots(direction, product), _TINY)
        solution += direction * alpha
        residual -= product * alpha
        previous = squared_residual
        squared_residual = _column_dots(residual, residual)
        beta = np.where(unsolved, squared_residual, 0) / np.maximum(previous, _TINY)
        direction *= beta
        direction += residual
    return solution


def _column_dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)
