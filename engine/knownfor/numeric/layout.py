"""A drawing of a small graph, by forces (Fruchterman and Reingold, 1991)."""

import numpy as np
from scipy import sparse

_STEPS = 150


def force_layout(ties: sparse.csr_array, seed: int = 0) -> np.ndarray:
    """A point for each node, turned so that the drawing is widest from left to right. Costs nodes squared a step."""
    size = ties.shape[0]
    joined = (ties + ties.T).sign().toarray().astype(np.float32)
    points = np.random.default_rng(seed).normal(size=(size, 2)).astype(np.float32)
    ideal = np.float32(2 / np.sqrt(max(size, 1)))
    for heat in np.geomspace(0.5, 0.005, _STEPS, dtype=np.float32):
        squares = np.square(points).sum(axis=1)
        distance = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 1e-5))
        push = ideal**2 / distance**2 - joined * np.log1p(distance / ideal) * ideal / distance
        np.fill_diagonal(push, 0)
        force = points * push.sum(axis=1, keepdims=True) - push @ points - 0.5 * points
        points += force * np.minimum(heat / (np.linalg.norm(force, axis=1, keepdims=True) + 1e-9), 1)
    points -= points.mean(axis=0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
