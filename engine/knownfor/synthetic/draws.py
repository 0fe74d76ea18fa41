"""Weighted draws for many rows at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def draw_in_groups(rng: np.random.Generator, group: np.ndarray, weight: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each group in `wanted`, the position of one of its items, drawn by weight. It is -1 if the group has none.

    This is inverse transform sampling, on one running total of the weights in the order of the groups.
    """
    order = np.argsort(group, kind="stable")
    running_total = np.concatenate([[0], np.cumsum(weight[order])])
    groups = max(group.max(initial=0), wanted.max(initial=0)) + 1
    group_starts = np.searchsorted(group[order], np.arange(groups + 1))
    start = group_starts[wanted]
    end = group_starts[wanted + 1]
    point = running_total[start] + rng.random(len(wanted)) * (running_total[end] - running_total[start])
    drawn = np.searchsorted(running_total, point, side="right") - 1
    drawn = np.minimum(drawn, end - 1)  # Rounding may carry a point past its group's last item.
    has_items = end > start
    positions = np.full(len(wanted), -1)
    positions[has_items] = order[drawn[has_items]]
    return positions


def pick(rng: np.random.Generator, choices: Sequence[Sequence[str]], row: np.ndarray) -> pd.Index:
    """For each number in `row`, any one of the texts in that row of `choices`."""
    sizes = np.array([len(texts) for texts in choices])
    starts = np.cumsum(sizes) - sizes
    every_text = pd.Index([text for texts in choices for text in texts], dtype="str")
    return every_text.take(starts[row] + rng.integers(sizes[row]))


def shares(weights: Sequence[float] | np.ndarray) -> np.ndarray:
    """The weights, scaled to add up to 1."""
    return np.asarray(weights) / np.sum(weights)
