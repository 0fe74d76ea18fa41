"""Ridge and logistic regression of many targets at once on sparse features, by conjugate gradients."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.numeric.vectors import padded, padded_zeros

_TARGETS_A_BLOCK = 64
_NEWTON_STEPS = 8


def ridge(features: sparse.csr_array, targets: sparse.csr_array, penalty: float, steps: int) -> np.ndarray:
    """Padded coefficients for the targets less their means, found through one unknown for each row."""
    rows, columns = as_rows(features), as_rows(features.T)

    def solve(wanted: np.ndarray) -> np.ndarray:
        def curvature(duals: np.ndarray) -> np.ndarray:
            return sparse_times(rows, sparse_times(columns, duals)) + penalty * duals

        return sparse_times(columns, _conjugate_gradients(curvature, wanted - wanted.mean(axis=0), steps))

    return _by_blocks(solve, targets, features.shape[1])


def logistic(features: sparse.csr_array, targets: sparse.csr_array, penalty: float, steps: int) -> np.ndarray:
    """Padded coefficients by Newton's method, and last a row of intercepts, which have almost no penalty."""
    features = sparse.hstack([features, np.ones((features.shape[0], 1), np.float32)], format="csr")
    rows, columns = as_rows(features), as_rows(features.T)
    penalties = np.append(np.full(features.shape[1] - 1, penalty), 1e-3).astype(np.float32)[:, None]

    def solve(wanted: np.ndarray) -> np.ndarray:
        def losses(point: np.ndarray) -> np.ndarray:
            odds = sparse_times(rows, point)
            misfit = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - wanted * odds
            return misfit.sum(axis=0, dtype=float) + (penalties * point**2).sum(axis=0, dtype=float) / 2

        point = padded_zeros(features.shape[1], wanted.shape[1])
        point[-1] = logit((wanted.sum(axis=0) + 0.5) / (len(wanted) + 1))
        loss, length = losses(point), np.ones(wanted.shape[1], np.float32)
        for _ in range(_NEWTON_STEPS):
            chance = expit(sparse_times(rows, point))
            variance = chance * (1 - chance)

            def curvature(heading: np.ndarray, variance: np.ndarray = variance) -> np.ndarray:
                return sparse_times(columns, variance * sparse_times(rows, heading)) + penalties * heading

            step = _conjugate_gradients(curvature, sparse_times(columns, wanted - chance) - penalties * point, steps)
            length[:] = 1
            for _ in range(6):  # A whole step can overshoot on a rare target.
                trial = losses(point + step * length)
                if not (worse := trial > loss * (1 + 1e-6)).any():
                    break
                length[worse] /= 3
            point, loss = point + step * (length * ~worse), np.where(worse, loss, trial)
        return point

    return _by_blocks(solve, targets, features.shape[1])


def _by_blocks(solve: Callable[[np.ndarray], np.ndarray], targets: sparse.csr_array, features: int) -> np.ndarray:
    coefficients, by_target = padded_zeros(features, targets.shape[1]), targets.tocsc()

    def block(start: int) -> None:
        own = slice(start, start + _TARGETS_A_BLOCK)
        coefficients[:, own] = solve(padded(by_target[:, own].toarray()))

    if targets.shape[0]:
        in_parallel(block, range(0, targets.shape[1], _TARGETS_A_BLOCK))
    return coefficients


def _conjugate_gradients(curvature: Callable[[np.ndarray], np.ndarray], wanted: np.ndarray, steps: int) -> np.ndarray:
    """Solves curvature(x) = wanted for each column."""
    solution, residual, heading = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    size = np.einsum("ij,ij->j", residual, residual)
    enough = 1e-7 * size + 1e-20
    for _ in range(steps):
        unsolved = size > enough
        if not unsolved.any():
            break
        bent = curvature(heading)
        length = unsolved * size / np.maximum(np.einsum("ij,ij->j", heading, bent), 1e-30)
        solution += heading * length
        residual -= bent * length
        before, size = size, np.einsum("ij,ij->j", residual, residual)
        heading *= unsolved * size / np.maximum(before, 1e-30)
        heading += residual
    return solution
