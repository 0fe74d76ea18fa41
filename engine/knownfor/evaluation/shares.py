"""Means and shares with 95% intervals, from a sample that was drawn one by one with known, unequal chances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

_Z = 1.96
_TINY = 1e-9


@dataclass(frozen=True)
class SequentialSample:
    chances: np.ndarray
    """The chance that each draw had of picking what it picked, given the draws before it."""
    frame_size: int
    """How many there were to draw from at first."""

    @cached_property
    def importance(self) -> np.ndarray:
        """Each draw's part in the average (Farquhar, Gal and Rainforth, 2021). Later draws leave less to guess."""
        left = self.frame_size - np.arange(len(self.chances), dtype=float)
        importance = 1 / (left * np.maximum(left - 1, _TINY))
        return importance / importance.sum()

    def importance_from(self, first: np.ndarray) -> np.ndarray:
        """The summed importance of the draws from each of these places on."""
        before = np.append(0, np.cumsum(self.importance))
        return 1 - before[first.clip(0, len(self.chances))]

    @property
    def weights(self) -> np.ndarray:
        """For how many each drawn one stands, itself included."""
        return self.importance / self.chances + 1 - np.cumsum(self.importance)


def estimate_mean(sample: SequentialSample, values: np.ndarray, population: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each column over the population, and that estimate's variance, by Des Raj's estimator.

    Each draw gives an estimate of its own: the earlier draws' values, plus its value over its chance. These are
    uncorrelated, however the chances were chosen, so their scatter gives the variance. The values are errors from -1
    to 1. A sample without any does not prove that there are none, so the variance allows for one of the greatest
    weight.
    """
    importance = sample.importance
    earlier = np.cumsum(values, axis=0) - values
    estimates = (earlier + values / sample.chances[:, None]) / population
    mean = importance @ estimates
    scatter = np.square(importance) @ np.square(estimates - mean) * len(values) / (len(values) - 1)
    return mean, scatter + np.square(importance / sample.chances / population).max()


def share_interval(estimate: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The wider, at each end, of the normal interval and Wilson's, which allows for the skew of a small share."""
    estimate = estimate.clip(0, 1)
    margin = _Z * np.sqrt(variance)
    off_the_ends = estimate.clip(np.minimum(margin / 2, 0.5), np.maximum(1 - margin / 2, 0.5))
    low, high = wilson_interval(estimate, off_the_ends * (1 - off_the_ends) / variance)
    return np.minimum(low, estimate - margin).clip(min=0), np.maximum(high, estimate + margin).clip(max=1)


def wilson_interval(share: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a share of a simple random sample of this size."""
    pull = _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return centre - margin, centre + margin
