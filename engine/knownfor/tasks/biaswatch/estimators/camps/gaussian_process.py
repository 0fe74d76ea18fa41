"""Gaussian process classification (Rasmussen and Williams 2006, chapter 3), with Laplace's approximation.

The seeds supply the prior mean, and labels bend it towards the authors who resemble the labelled ones.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

_NEWTON_STEPS = 8
_LEAST_CURVATURE = 1e-3
_LARGEST_STEP = 4.0  # In log-odds. Newton's method overshoots where a label contradicts a confident prior.
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Kernel:
    """How alike two authors are: linear in `badges` and each of `dense`, and a Gaussian bump in `meaning`."""

    badges: sparse.csr_array
    badges_variance: float
    dense: list[tuple[np.ndarray, float]]
    """Each block of features with its variance."""
    meaning: np.ndarray
    meaning_variance: float

    def among(self, authors: np.ndarray) -> np.ndarray:
        badges = self.badges[authors]
        total = self.badges_variance * (badges @ badges.T).toarray().astype(np.float64)
        for block, variance in self.dense:
            rows = block[authors].astype(np.float64)
            total += variance * rows @ rows.T
        meaning = self.meaning[authors].astype(np.float64)
        return total + self._bump(meaning, meaning)

    def times(self, authors: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """The kernel between everyone and `authors`, times `coefficients`, without ever holding that matrix."""
        coefficients = coefficients.astype(np.float32)
        total = self.badges_variance * (self.badges @ (self.badges[authors].T @ coefficients))
        for block, variance in self.dense:
            total += variance * (block @ (block[authors].T @ coefficients))
        step = max(_CELLS_AT_ONCE // len(authors), 1)
        theirs = self.meaning[authors]
        for start in range(0, len(total), step):
            total[start : start + step] += self._bump(self.meaning[start : start + step], theirs) @ coefficients
        return total

    def _bump(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if not left.shape[1]:
            return np.zeros((len(left), len(right)), left.dtype)
        squared_distance = np.square(left).sum(axis=1)[:, None] + np.square(right).sum(axis=1) - 2 * left @ right.T
        return self.meaning_variance * np.exp(-squared_distance)


def learn(kernel: Kernel, prior: np.ndarray, authors: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Everyone's log-odds of a yes, given `prior` log-odds and the yes or no `answers` of some `authors`.

    Each of those authors gets the log-odds that the other answers predict, by approximate leave-one-out.
    """
    if not len(authors):
        return prior
    covariance = kernel.among(authors)
    mean = prior[authors]
    latent = mean.copy()
    for _ in range(_NEWTON_STEPS):
        chance = expit(latent)
        curvature = np.maximum(chance * (1 - chance), _LEAST_CURVATURE)
        working_response = latent + (answers - chance) / curvature
        factor = cho_factor(covariance + np.diag(1 / curvature))
        coefficients = cho_solve(factor, working_response - mean)
        latent += np.clip(mean + covariance @ coefficients - latent, -_LARGEST_STEP, _LARGEST_STEP)
    log_odds = prior + kernel.times(authors, coefficients)
    precision = np.diag(cho_solve(factor, np.eye(len(authors))))
    log_odds[authors] = working_response - coefficients / precision
    return log_odds
