"""A small network that learns to rank candidates, and whose scores can be split exactly among its inputs."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from knownfor.core.progress import Progress, silent
from knownfor.numeric.compiling import in_parallel, kernel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.vectors import LANES, broadcast, greatest, lanes_above, load, store, total, where

_HIDDEN = 64
_ROWS_A_STEP = 2000
_ROWS_A_PART = 1024
_FEWEST_BATCHES = 40
_MOST_STEPS = 4000
_PASSES = 12
_STEP_SIZE = 0.006
_DECAY = 0.3


@dataclass(frozen=True)
class Ranker:
    """score = x . direct + relu(x into + offset) . out, where x is the features, centred and scaled."""

    centre: np.ndarray
    scale: np.ndarray
    direct: np.ndarray
    into: np.ndarray
    offset: np.ndarray
    out: np.ndarray

    @classmethod
    def mean(cls, rankers: list["Ranker"]) -> "Ranker":
        """Of rankers that were trained on the same features: one wider network."""
        return cls(
            rankers[0].centre,
            rankers[0].scale,
            np.mean([ranker.direct for ranker in rankers], axis=0),
            np.hstack([ranker.into for ranker in rankers]),
            np.concatenate([ranker.offset for ranker in rankers]),
            np.concatenate([ranker.out for ranker in rankers]) / len(rankers),
        )

    def packed(self) -> Arrays:
        return dict(vars(self))

    def scores(self, features: np.ndarray) -> np.ndarray:
        into, direct = self.into / self.scale[:, None], self.direct / self.scale
        offset, scores = self.offset - self.centre @ into, np.empty(len(features), np.float32)
        # relu(h + offset) = max(h, -offset) + offset, which saves a pass. A part stays in the cache.
        hidden, constant = np.empty((_ROWS_A_PART, len(offset)), np.float32), offset @ self.out - self.centre @ direct
        for start in range(0, len(features), _ROWS_A_PART):
            x = features[start : start + _ROWS_A_PART]
            own = np.matmul(x, into, out=hidden[: len(x)])
            scores[start : start + len(x)] = x @ direct + np.maximum(own, -offset, out=own) @ self.out + constant
        return scores

    def contributions(self, features: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """Each feature's share of scores(features) - scores(reference), by integrating the gradient between them."""
        here, there = (((rows - self.centre) / self.scale) @ self.into + self.offset for rows in (features, reference))
        rise, run = np.maximum(here, 0) - np.maximum(there, 0), here - there
        active = np.divide(rise, run, out=(here > 0).astype(np.float32), where=np.abs(run) > 1e-6)
        return (features - reference) / self.scale * (self.direct + (active * self.out) @ self.into.T)


def train_ranker(
    features: np.ndarray,
    group: np.ndarray | None,
    target: np.ndarray,
    boost: np.ndarray,
    start: np.ndarray,
    seed: int,
    progress: Progress,
) -> Ranker:
    """Minimises cross-entropy between `target` and the softmax of score + `boost` within each group of rows.

    Without groups it is the sigmoid of score + `boost`, so that scores are log odds; rows must then come shuffled.
    It begins as the linear ranker `start`, and moves from it only as far as there are examples to learn from.
    """
    rng, width = np.random.default_rng(seed), features.shape[1]
    centre, scale = _centre_and_scale(features)
    # A feature that never varied was never tested, so it keeps its starting weight and no more.
    into = rng.normal(0, width**-0.5, (width, _HIDDEN)) * (scale > 0.0201)[:, None]
    weights = [array.astype(np.float32) for array in (start * scale, into, np.zeros(_HIDDEN), np.zeros(_HIDDEN))]
    if not len(features):
        return Ranker(centre, scale, *weights)

    count = len(features)
    starts = np.arange(count + 1) if group is None else np.append(np.flatnonzero(np.diff(group, prepend=-1)), count)
    rows_a_step = min(count // _FEWEST_BATCHES + 16, _ROWS_A_STEP) if group is None else _ROWS_A_STEP
    batches = np.unique(np.append(np.searchsorted(starts, np.arange(0, count, rows_a_step)), len(starts) - 1))
    steps = min(_PASSES * (len(batches) - 1), _MOST_STEPS)
    order = np.concatenate([rng.permutation(len(batches) - 1) for _ in range(_PASSES)])[:steps]
    momentum, energy = [np.zeros_like(w) for w in weights], [np.zeros_like(w) for w in weights]
    for step, batch in enumerate(order, start=1):
        if step % 100 == 0:
            progress(step / steps, "Learning how much each signal counts")
        bounds = starts[batches[batch] : batches[batch + 1] + 1]
        rows = slice(bounds[0], bounds[-1])
        gradients = _gradients(
            weights,
            _standardised(features[rows], centre, 1 / scale),
            None if group is None else bounds - bounds[0],
            target[rows],
            boost[rows],
        )
        size = _STEP_SIZE * min(step / 20, 1) * (1 - step / (steps + 1))
        for number, (weight, gradient, mean, square) in enumerate(
            zip(weights, gradients, momentum, energy, strict=True)
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= size * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-4)
            weight *= 1 - size * _DECAY * (number > 0)
    return Ranker(centre, scale, *weights)


@kernel
def _standardised(features: np.ndarray, centre: np.ndarray, factor: np.ndarray) -> np.ndarray:
    x = np.empty_like(features)
    for row in range(len(x)):
        for column in range(x.shape[1]):
            x[row, column] = (features[row, column] - centre[column]) * factor[column]
    return x


def _centre_and_scale(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not len(features):
        return np.zeros(features.shape[1], np.float32), np.ones(features.shape[1], np.float32)
    sample = features[:: len(features) // 100_000 + 1]
    return sample.mean(axis=0, dtype=float).astype(np.float32), (sample.std(axis=0, dtype=float) + 0.02).astype(
        np.float32
    )


def learn_odds(
    examples: list[tuple[np.ndarray, np.ndarray]], start: np.ndarray, seed: int, progress: Progress
) -> Ranker:
    """A ranker whose scores are the log odds of the target, from blocks of features and targets of 0 or 1."""
    nothing = np.empty((0, len(start)), np.float32), np.empty(0, np.float32)
    features, target = (np.concatenate(arrays) for arrays in zip(nothing, *examples, strict=True))
    order, usual = np.random.default_rng(seed).permutation(len(target)), logit((target.sum() + 1) / (len(target) + 20))
    train = partial(train_ranker, features[order], None, target[order], np.full(len(target), usual, np.float32), start)
    mean = Ranker.mean(in_parallel(lambda run: train(*run), [(seed, progress), (seed + 1, silent)]))
    # One more unit, which is always on, carries the intercept.
    return replace(
        mean,
        into=np.pad(mean.into, ((0, 0), (0, 1))),
        offset=np.append(mean.offset, np.float32(1)),
        out=np.append(mean.out, np.float32(usual)),
    )


def _gradients(
    weights: list[np.ndarray], x: np.ndarray, bounds: np.ndarray | None, target: np.ndarray, boost: np.ndarray
) -> list[np.ndarray]:
    direct, into, offset, out = weights
    hidden = x @ into
    scores = x @ direct + _activate(hidden, offset[None], out[None]) + boost
    if bounds is None:
        error = expit(scores) - target
    else:
        starts, sizes = bounds[:-1], np.diff(bounds)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        error = odds * np.repeat(np.add.reduceat(target, starts) / np.add.reduceat(odds, starts), sizes) - target
    by_offset, by_out = _pass_back(hidden, error)
    return [error @ x, (x.T @ hidden) * out, by_offset * out, by_out]


@kernel
def _activate(hidden: np.ndarray, offset: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Makes `hidden` relu(hidden + offset), and gives its product with `out`."""
    scores = np.empty(len(hidden), np.float32)
    for row in range(len(hidden)):
        sums = broadcast(0)
        for unit in range(0, _HIDDEN, LANES):
            active = greatest(load(hidden, row, unit) + load(offset, 0, unit), 0)
            store(hidden, row, unit, active)
            sums = sums + active * load(out, 0, unit)
        scores[row] = total(sums)
    return scores


@kernel
def _pass_back(hidden: np.ndarray, error: np.ndarray) -> np.ndarray:
    """Puts each row's error in its active units, and gives their sums and `error @ hidden` as it was."""
    sums = np.zeros((2, _HIDDEN), np.float32)
    for row in range(len(hidden)):
        for unit in range(0, _HIDDEN, LANES):
            active = load(hidden, row, unit)
            back = where(lanes_above(active, 0), error[row], 0)
            store(hidden, row, unit, back)
            store(sums, 0, unit, load(sums, 0, unit) + back)
            store(sums, 1, unit, load(sums, 1, unit) + active * back)
    return sums
