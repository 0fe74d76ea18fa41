"""AdamW: the Adam optimiser with decoupled weight decay (Loshchilov and Hutter, 2019)."""

from collections.abc import Sequence

import numpy as np

_BETA_1 = 0.9
"""How much of the gradients' running mean is kept at each step."""
_BETA_2 = 0.99
"""The same for the running mean of their squares."""
_EPSILON = 1e-4


class AdamW:
    """Updates `weights` in place. Each array has a weight decay of its own."""

    def __init__(self, weights: Sequence[np.ndarray], weight_decays: Sequence[float]) -> None:
        self._weights = weights
        self._weight_decays = weight_decays
        self._means = [np.zeros_like(array) for array in weights]
        self._mean_squares = [np.zeros_like(array) for array in weights]
        self._steps = 0

    def step(self, gradients: Sequence[np.ndarray], learning_rate: float) -> None:
        self._steps += 1
        # The running means start at zero, and these correct for that.
        mean_correction = 1 - _BETA_1**self._steps
        square_correction = 1 - _BETA_2**self._steps
        state = zip(self._weights, self._weight_decays, self._means, self._mean_squares, gradients, strict=True)
        for weight, decay, mean, mean_square, gradient in state:
            mean += (1 - _BETA_1) * (gradient - mean)
            mean_square += (1 - _BETA_2) * (gradient**2 - mean_square)
            weight -= learning_rate * mean / mean_correction / (np.sqrt(mean_square / square_correction) + _EPSILON)
            weight *= 1 - learning_rate * decay
