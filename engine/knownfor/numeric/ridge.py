"""Cross-fitted ridge regression: sixteen folds solved at once, one in each lane of a vector."""

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows
from knownfor.numeric.vectors import LANES, broadcast, greatest, load, padded_zeros, prefetch, store

FOLDS = LANES
_AHEAD = 24


class CrossFittedRidge:
    """Predicts each row from a model that never saw that row's fold. Each fit starts from the one before."""

    def __init__(self, features: sparse.csr_array, fold: np.ndarray, penalty: float) -> None:
        self._rows, self._fold, self._penalty = as_rows(features), fold.astype(np.uint8), np.float32(penalty)
        self._coefficients = padded_zeros(features.shape[1], FOLDS)
        self._scratch = tuple(padded_zeros(features.shape[1], FOLDS) for _ in range(3))

    def fit_predict(self, targets: np.ndarray, weights: np.ndarray, steps: int) -> np.ndarray:
        """Takes `steps` conjugate-gradient steps on sum(weights x squared error) + penalty x |coefficients|^2."""
        outside_fold = (1 - np.eye(FOLDS)).astype(np.float32)
        targets, weights = targets.astype(np.float32), weights.astype(np.float32)
        _descend(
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
    at_point: np.ndarray,
    out: np.ndarray,
) -> None:
    """out += X' W (X at_point - targets), where no targets stand for zeros."""
    for row in range(len(fold)):
        if weights[row] > 0:
            first, last = np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])
            error = broadcast(-targets[row] if len(targets) else 0)
            for at in range(first, last):
                ahead = np.uint32(rows.columns[min(at + np.uint64(_AHEAD), np.uint64(len(rows.columns) - 1))])
                prefetch(at_point, ahead, 0)
                prefetch(out, ahead, 0)
                error = error + load(at_point, np.uint32(rows.columns[at]), 0) * rows.values[at]
            error = error * load(outside_fold, fold[row], 0) * weights[row]
            for at in range(first, last):
                column = np.uint32(rows.columns[at])
                store(out, column, 0, load(out, column, 0) + error * rows.values[at])


@kernel
def _descend(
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
    curvature: np.ndarray,
) -> None:
    columns, tiny = len(coefficients), 1e-30
    # The preconditioner evens out common and rare columns.
    scale = np.full(columns, penalty, np.float32)
    for row in range(len(fold)):
        if weights[row] > 0:
            for at in range(rows.starts[row], rows.starts[row + 1]):
                scale[rows.columns[at]] += weights[row] * rows.values[at] ** 2
    for column in range(columns):
        scale[column] = 1 / scale[column]
        store(gradient, column, 0, load(coefficients, column, 0) * penalty)
        store(direction, column, 0, broadcast(0))
    _add_gradient(rows, fold, outside_fold, targets, weights, coefficients, gradient)
    size, carried = broadcast(0), broadcast(0)
    for column in range(columns):
        size = size + load(gradient, column, 0) * load(gradient, column, 0) * scale[column]

    for _ in range(steps):
        for column in range(columns):
            heading = load(direction, column, 0) * carried - load(gradient, column, 0) * scale[column]
            store(direction, column, 0, heading)
            store(curvature, column, 0, heading * penalty)
        _add_gradient(rows, fold, outside_fold, targets[:0], weights, direction, curvature)
        bend = broadcast(0)
        for column in range(columns):
            bend = bend + load(direction, column, 0) * load(curvature, column, 0)
        length, new_size = size / greatest(bend, tiny), broadcast(0)
        for column in range(columns):
            store(coefficients, column, 0, load(coefficients, column, 0) + load(direction, column, 0) * length)
            slope = load(gradient, column, 0) + load(curvature, column, 0) * length
            store(gradient, column, 0, slope)
            new_size = new_size + slope * slope * scale[column]
        carried, size = new_size / greatest(size, tiny), new_size


@kernel
def _predict(rows: Rows, fold: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    predictions = np.zeros(len(fold))
    for row in range(len(fold)):
        prediction = np.float32(0)
        for at in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + 1])):
            prediction += coefficients[np.uint32(rows.columns[at]), fold[row]] * rows.values[at]
        predictions[row] = prediction
    return predictions
