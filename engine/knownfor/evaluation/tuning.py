"""Tuning with the same budget for every model."""

from collections.abc import Callable
from itertools import product
from typing import TypeVar

import numpy as np

from knownfor.model import Settings
from knownfor.progress import Progress

Model = TypeVar("Model", bound=Settings)


def tune(
    model: Model, budget: int, merit: Callable[[Model], float], rng: np.random.Generator, progress: Progress
) -> Model:
    """The best of up to `budget` trials: the model as given, then distinct random points of its search space."""
    space = model.search_space
    points = [model.changed(dict(zip(space, values, strict=True))) for values in product(*space.values())]
    trials = [model, *(points[at] for at in rng.permutation(len(points)) if points[at] != model)][:budget]
    if len(trials) < 2:
        return model
    merits = []
    for number, trial in enumerate(trials):
        progress(number / len(trials), f"Tuning: trial {number + 1} of {len(trials)}")
        merits.append(merit(trial))
    return trials[int(np.argmax(merits))]
