"""Weighted draws for many rows at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def draw_in_groups(rng: np.random.Generator, group: np.ndarray, weight: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each of `wanted`, an item of that group, by weight; -1 if the group has none."""
    order = np.argsort(group, kind="stable")
    reach = np.concatenate([[0], np.cumsum(weight[order])])
    bounds = np.searchsorted(group[order], np.arange(max(group.max(initial=0), wanted.max(initial=0)) + 2))
    first, last = bounds[wanted], bounds[wanted + 1]
    point = reach[first] + rng.random(len(wanted)) * (reach[last] - reach[first])
    drawn = np.minimum(np.searchsorted(reach, point, side="right") - 1, last - 1)
    return np.where(last > first, np.append(order, -1)[drawn], -1)


def pick(rng: np.random.Generator, choices: Sequence[Sequence[str]], row: np.ndarray) -> pd.Index:
    """For each of `row`, any one of the texts `choices[row]`."""
    sizes = np.array([len(texts) for texts in choices])
    flat = pd.Index([text for texts in choices for text in texts], dtype="str")
    return flat.take((np.cumsum(sizes) - sizes)[row] + rng.integers(sizes[row]))


def shares(weights: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.asarray(weights) / np.sum(weights)
