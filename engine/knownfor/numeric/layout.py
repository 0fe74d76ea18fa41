"""A drawing of a small graph, by forces (Fruchterman and Reingold, 1991)."""

import numpy as np
from scipy import sparse

_STEPS = 150
# The temperature is the furthest that a node may move in one step.
_FIRST_TEMPERATURE = 0.5
_LAST_TEMPERATURE = 0.005
_GRAVITY = 0.5
"""The pull towards the centre, which keeps unconnected parts in the picture."""
_SMALLEST_SQUARED_DISTANCE = 1e-5
_SMALLEST_FORCE = 1e-9


def force_layout(ties: sparse.csr_array, seed: int = 0) -> np.ndarray:
    """A point for each node, turned so that the drawing is widest from left to right. Costs nodes squared a step."""
    size = ties.shape[0]
    joined = (ties + ties.T).sign().toarray().astype(np.float32)
    points = np.random.default_rng(seed).normal(size=(size, 2)).astype(np.float32)
    ideal_length = np.float32(2 / np.sqrt(max(size, 1)))
    for temperature in np.geomspace(_FIRST_TEMPERATURE, _LAST_TEMPERATURE, _STEPS, dtype=np.float32):
        squares = np.square(points).sum(axis=1)
        distance = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, _SMALLEST_SQUARED_DISTANCE))
        repulsion = ideal_length**2 / distance**2
        attraction = joined * np.log1p(distance / ideal_length) * ideal_length / distance
        push = repulsion - attraction
        np.fill_diagonal(push, 0)
        force = points * push.sum(axis=1, keepdims=True) - push @ points - _GRAVITY * points
        strength = np.linalg.norm(force, axis=1, keepdims=True) + _SMALLEST_FORCE
        points += force * np.minimum(temperature / strength, 1)
    points -= points.mean(axis=0)
    principal_axes = np.linalg.eigh(points.T @ points).eigenvectors[:, ::-1]
    return points @ principal_axes
