"""Cross-fitted ridge regression: sixteen folds solved at once, one in each lane of a vector."""

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import LANES, broadcast, greatest, load, padded_zeros, prefetch, store

FOLDS = LANES
_PREFETCH_DISTANCE = 24
_TINY = 1e-30


class CrossFittedRidge:
    """Predicts each row from a model that never saw that row's fold. Each fit starts from the one before."""

    def __init__(self, features: sparse.csr_array, fold: np.ndarray, penalty: float) -> None:
        self._rows = as_rows(features)
        self._fold = fold.astype(np.uint8)
        self._penalty = np.float32(penalty)
        self._coefficients = padded_zeros(features.shape[1], FOLDS)
        self._scratch = tuple(padded_zeros(features.shape[1], FOLDS) for _ in range(3))

    def fit_predict(self, targets: np.ndarray, weights: np.ndarray, steps: int) -> np.ndarray:
        """Takes `steps` conjugate-gradient steps on sum(weights x squared error) + penalty x |coefficients|^2."""
        outside_fold = (1 - np.eye(FOLDS)).astype(np.float32)
        targets = targets.astype(np.float32)
        weights = weights.astype(np.float32)
        _conjugate_gradients(
            self._rows,
            self._fold,
            outside_fold,
            targets,
            weights,
            self._penalty,
            steps,
            self._coefficients,
            *self._scratch,
        )
        return _predict(self._rows, self._fold, self._coefficients)


@inlined
def _add_gradient(
    rows: Rows,
    fold: np.ndarray,
    outside_fold: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    point: np.ndarray,
    out: np.ndarray,
) -> None:
    """out += X' W (X point - targets), for all folds at once. Empty `targets` stand for zeros."""
    for row in range(len(fold)):
        if weights[row] > 0:
            first = np.uint64(rows.starts[row])
            last = np.uint64(rows.starts[row + 1])
            error = broadcast(-targets[row] if len(targets) else 0)
            for at in range(first, last):
                at_ahead = min(at + np.uint64(_PREFETCH_DISTANCE), np.uint64(len(rows.columns) - 1))
                ahead = np.uint32(rows.columns[at_ahead])
                prefetch(point, ahead, 0)
                prefetch(out, ahead, 0)
                error = error + load(point, np.uint32(rows.columns[at]), 0) * rows.values[at]
            error = error * load(outside_fold, fold[row], 0) * weights[row]
            for at in range(first, last):
                column = np.uint32(rows.columns[at])
                store(out, column, 0, load(out, column, 0) + error * rows.values[at])


@kernel
def _conjugate_gradients(
    rows: Rows,
    fold: np.ndarray,
    outside_fold: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    penalty: np.float32,
    steps: int,
    coefficients: np.ndarray,
    gradient: np.ndarray,
    direction: np.ndarray,
    product: np.ndarray,
) -> None:
    columns = len(coefficients)
    # The Jacobi preconditioner, the inverse of the diagonal, evens out common and rare columns.
    preconditioner = np.full(columns, penalty, np.float32)
    for row in range(len(fold)):
        if weights[row] > 0:
            for at in range(rows.starts[row], rows.starts[row + 1]):
                preconditioner[rows.columns[at]] += weights[row] * rows.values[at] ** 2
    for column in range(columns):
        preconditioner[column] = 1 / preconditioner[column]
        store(gradient, column, 0, load(coefficients, column, 0) * penalty)
        store(direction, column, 0, broadcast(0))
    _add_gradient(rows, fold, outside_fold, targets, weights, coefficients, gradient)
    squared_gradient = broadcast(0)
    beta = broadcast(0)
    for column in range(columns):
        first_gradient = load(gradient, column, 0)
        squared_gradient = squared_gradient + first_gradient * first_gradient * preconditioner[column]

    for _ in range(steps):
        for column in range(columns):
            new_direction = load(direction, column, 0) * beta - load(gradient, column, 0) * preconditioner[column]
            store(direction, column, 0, new_direction)
            store(product, column, 0, new_direction * penalty)
        _add_gradient(rows, fold, outside_fold, targets[:0], weights, direction, product)
        curvature = broadcast(0)
        for column in range(columns):
            curvature = curvature + load(direction, column, 0) * load(product, column, 0)
        alpha = squared_gradient / greatest(curvature, _TINY)
        new_squared_gradient = broadcast(0)
        for column in range(columns):
            store(coefficients, column, 0, load(coefficients, column, 0) + load(direction, column, 0) * alpha)
            new_gradient = load(gradient, column, 0) + load(product, column, 0) * alpha
            store(gradient, column, 0, new_gradient)
            new_squared_gradient = new_squared_gradient + new_gradient * new_gradient * preconditioner[column]
        beta = new_squared_gradient / greatest(squared_gradient, _TINY)
        squared_gradient = new_squared_gradient


@kernel
def _predict(rows: Rows, fold: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    predictions = np.zeros(len(fold))
    for row in range(len(fold)):
        prediction = np.float32(0)
        for at in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
            prediction += coefficients[np.uint32(rows.columns[at]), fold[row]] * rows.values[at]
        predictions[row] = prediction
    return predictions
