"""A small neural network that ranks candidates, and whose scores can be split exactly among its inputs.

It is a linear model plus one hidden layer of rectified linear units (ReLU), trained by AdamW on mini-batches.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import expit

from knownfor.core.progress import Progress
from knownfor.numeric.adamw import AdamW
from knownfor.numeric.compiling import kernel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.vectors import LANES, broadcast, greatest, lanes_above, load, store, total, where

_HIDDEN_UNITS = 4 * LANES
_EPOCHS = 12
_MOST_STEPS = 4000
_BATCH_ROWS = 2000
# Small data gets smaller batches, so that an epoch still has about this many steps.
_FEWEST_BATCHES = 40
_FEWEST_BATCH_ROWS = 16
_LEARNING_RATE = 0.006
_WARM_UP_STEPS = 20
_WEIGHT_DECAY = 0.3
_STEPS_PER_REPORT = 100

_STANDARDISING_ROWS = 100_000
_SCALE_FLOOR = 0.02
"""Added to each feature's standard deviation, so that a nearly constant feature is not blown up."""
_CONSTANT_UP_TO = _SCALE_FLOOR + 0.0001
_SCORING_ROWS = 1024
"""Rows are scored this many at a time, so that their hidden units stay in the processor's cache."""
_EXPLAINED_ROWS = 512
_SMALLEST_CHANGE = 1e-6


@dataclass(frozen=True)
class Ranker:
    """score = x . linear + relu(x hidden_weights + hidden_bias) . output, where x = (features - centre) / scale."""

    centre: np.ndarray
    scale: np.ndarray
    linear: np.ndarray
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray

    @classmethod
    def mean(cls, rankers: list["Ranker"]) -> "Ranker":
        """The average of rankers that were trained on the same features, as one wider network."""
        return cls(
            rankers[0].centre,
            rankers[0].scale,
            np.mean([ranker.linear for ranker in rankers], axis=0),
            np.hstack([ranker.hidden_weights for ranker in rankers]),
            np.concatenate([ranker.hidden_bias for ranker in rankers]),
            np.concatenate([ranker.output for ranker in rankers]) / len(rankers),
        )

    def with_intercept(self, intercept: float) -> "Ranker":
        """Adds a constant to every score, through one more hidden unit that is always on."""
        return replace(
            self,
            hidden_weights=np.pad(self.hidden_weights, ((0, 0), (0, 1))),
            hidden_bias=np.append(self.hidden_bias, np.float32(1)),
            output=np.append(self.output, np.float32(intercept)),
        )

    def packed(self) -> Arrays:
        return dict(vars(self))

    def scores(self, features: np.ndarray) -> np.ndarray:
        # Standardising is folded into the weights, which saves a pass over the features.
        weights = self.hidden_weights / self.scale[:, None]
        linear = self.linear / self.scale
        bias = self.hidden_bias - self.centre @ weights
        # relu(h + bias) = max(h, -bias) + bias, which saves a pass over the hidden units.
        constant = bias @ self.output - self.centre @ linear

        scores = np.empty(len(features), np.float32)
        buffer = np.empty((_SCORING_ROWS, len(bias)), np.float32)
        for start in range(0, len(features), _SCORING_ROWS):
            x = features[start : start + _SCORING_ROWS]
            hidden = np.matmul(x, weights, out=buffer[: len(x)])
            np.maximum(hidden, -bias, out=hidden)
            scores[start : start + len(x)] = x @ linear + hidden @ self.output + constant
        return scores

    def contributions(self, features: np.ndarray, baseline: np.ndarray) -> np.ndarray:
        """Each feature's share of scores(features) - scores(baseline), by integrated gradients.

        With one ReLU layer the integral is exact: each unit counts for the share of the path on which it is active.
        """
        cuts = range(_EXPLAINED_ROWS, len(features), _EXPLAINED_ROWS)
        return np.vstack(list(map(self._contributions, np.split(features, cuts), np.split(baseline, cuts))))

    def _contributions(self, features: np.ndarray, baseline: np.ndarray) -> np.ndarray:
        end = self._hidden_inputs(features)
        start = self._hidden_inputs(baseline)
        mean_gradient = self.linear + _active_shares(start, end) @ (self.hidden_weights * self.output).T
        return (features - baseline) / self.scale * mean_gradient

    def _hidden_inputs(self, features: np.ndarray) -> np.ndarray:
        return ((features - self.centre) / self.scale) @ self.hidden_weights + self.hidden_bias


def train_ranker(
    features: np.ndarray,
    group: np.ndarray | None,
    target: np.ndarray,
    score_offset: np.ndarray,
    start_weights: np.ndarray,
    seed: int,
    progress: Progress,
) -> Ranker:
    """Minimises the cross-entropy between `target` and the softmax of score + `score_offset` within each group.

    A group's rows must be adjacent. Without groups the softmax becomes a sigmoid, so that scores are log odds, and the
    rows must come shuffled. Training begins at the linear model `start_weights`, and moves away from it only as far as
    there are examples to learn from.
    """
    rng = np.random.default_rng(seed)
    centre, scale = _centre_and_scale(features)
    weights = _initial_weights(start_weights, scale, rng)
    if not len(features):
        return Ranker(centre, scale, *weights)

    batches = _batches(len(features), group)
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(_EPOCHS)])[:_MOST_STEPS]
    # The linear weights do not decay, so that they keep their starting values where the data says nothing.
    optimiser = AdamW(weights, weight_decays=[0, _WEIGHT_DECAY, _WEIGHT_DECAY, _WEIGHT_DECAY])
    for step, batch in enumerate(order, start=1):
        if step % _STEPS_PER_REPORT == 0:
            progress(step / len(order), "Learning how much each signal counts")
        bounds = batches[batch]
        rows = slice(bounds[0], bounds[-1])
        x = _standardised(features[rows], centre, 1 / scale)
        group_bounds = None if group is None else bounds - bounds[0]
        gradients = _gradients(weights, x, group_bounds, target[rows], score_offset[rows])
        optimiser.step(gradients, _learning_rate(step, len(order)))
    return Ranker(centre, scale, *weights)


def _centre_and_scale(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not len(features):
        return np.zeros(features.shape[1], np.float32), np.ones(features.shape[1], np.float32)
    sample = features[:: len(features) // _STANDARDISING_ROWS + 1]
    centre = sample.mean(axis=0, dtype=float)
    scale = sample.std(axis=0, dtype=float) + _SCALE_FLOOR
    return centre.astype(np.float32), scale.astype(np.float32)


def _initial_weights(start_weights: np.ndarray, scale: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """In the order of `Ranker`'s fields. The output weights are zero, so that the network begins as a linear model."""
    width = len(scale)
    hidden_weights = rng.normal(0, width**-0.5, (width, _HIDDEN_UNITS))
    # A feature that never varied was never tested, so it keeps its starting weight and gets no other.
    hidden_weights *= (scale > _CONSTANT_UP_TO)[:, None]
    weights = [start_weights * scale, hidden_weights, np.zeros(_HIDDEN_UNITS), np.zeros(_HIDDEN_UNITS)]
    return [array.astype(np.float32) for array in weights]


def _batches(rows: int, group: np.ndarray | None) -> list[np.ndarray]:
    """For each mini-batch, the rows at which its groups start, and its end. No group is cut in two."""
    if group is None:
        group_starts = np.arange(rows + 1)
        batch_rows = min(rows // _FEWEST_BATCHES + _FEWEST_BATCH_ROWS, _BATCH_ROWS)
    else:
        group_starts = np.append(np.flatnonzero(np.diff(group, prepend=-1)), rows)
        batch_rows = _BATCH_ROWS
    first_groups = np.searchsorted(group_starts, np.arange(0, rows, batch_rows))
    cuts = np.unique(np.append(first_groups, len(group_starts) - 1))
    return [group_starts[first : last + 1] for first, last in pairwise(cuts)]


def _learning_rate(step: int, steps: int) -> float:
    """A linear warm-up, then a linear decay to zero."""
    return _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1) * (1 - step / (steps + 1))


def _gradients(
    weights: list[np.ndarray],
    x: np.ndarray,
    group_bounds: np.ndarray | None,
    target: np.ndarray,
    score_offset: np.ndarray,
) -> list[np.ndarray]:
    linear, hidden_weights, hidden_bias, output = weights
    hidden = x @ hidden_weights
    scores = x @ linear + _forward(hidden, hidden_bias[None], output[None]) + score_offset
    error = expit(scores) - target if group_bounds is None else _softmax_error(scores, target, group_bounds)
    bias_sums, output_gradient = _backward(hidden, error)
    return [error @ x, (x.T @ hidden) * output, bias_sums * output, output_gradient]


def _softmax_error(scores: np.ndarray, target: np.ndarray, group_bounds: np.ndarray) -> np.ndarray:
    """The gradient of the cross-entropy by each score. A group's targets need not sum to 1."""
    starts = group_bounds[:-1]
    sizes = np.diff(group_bounds)
    highest = np.maximum.reduceat(scores, starts)
    odds = np.exp(scores - np.repeat(highest, sizes))
    normaliser = np.add.reduceat(target, starts) / np.add.reduceat(odds, starts)
    return odds * np.repeat(normaliser, sizes) - target


@kernel
def _active_shares(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each unit, the share of the straight path between two inputs on which it is above 0."""
    shares = np.empty_like(end)
    zero = np.float32(0)
    for row in range(len(end)):
        for unit in range(end.shape[1]):
            change = end[row, unit] - start[row, unit]
            share = (max(end[row, unit], zero) - max(start[row, unit], zero)) / change
            shares[row, unit] = share if abs(change) > _SMALLEST_CHANGE else np.float32(end[row, unit] > 0)
    return shares


@kernel
def _standardised(features: np.ndarray, centre: np.ndarray, inverse_scale: np.ndarray) -> np.ndarray:
    x = np.empty_like(features)
    for row in range(len(x)):
        for column in range(x.shape[1]):
            x[row, column] = (features[row, column] - centre[column]) * inverse_scale[column]
    return x


@kernel
def _forward(hidden: np.ndarray, bias: np.ndarray, output: np.ndarray) -> np.ndarray:
    """Turns `hidden` into relu(hidden + bias), and returns its product with `output`."""
    scores = np.empty(len(hidden), np.float32)
    for row in range(len(hidden)):
        sums = broadcast(0)
        for unit in range(0, _HIDDEN_UNITS, LANES):
            active = greatest(load(hidden, row, unit) + load(bias, 0, unit), 0)
            store(hidden, row, unit, active)
            sums = sums + active * load(output, 0, unit)
        scores[row] = total(sums)
    return scores


@kernel
def _backward(hidden: np.ndarray, error: np.ndarray) -> np.ndarray:
    """Back-propagation: replaces each row's active units in `hidden` by the row's error.

    Returns two rows: each unit's sum of those errors, and `error @ hidden` as `hidden` was before.
    """
    sums = np.zeros((2, _HIDDEN_UNITS), np.float32)
    for row in range(len(hidden)):
        for unit in range(0, _HIDDEN_UNITS, LANES):
            active = load(hidden, row, unit)
            unit_error = where(lanes_above(active, 0), error[row], 0)
            store(hidden, row, unit, unit_error)
            store(sums, 0, unit, load(sums, 0, unit) + unit_error)
            store(sums, 1, unit, load(sums, 1, unit) + active * unit_error)
    return sums
