"""Tuning with the same budget for every model."""

from collections.abc import Callable
from itertools import product
from typing import TypeVar

import numpy as np

from knownfor.model import Settings
from knownfor.progress import Progress, portion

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


def tuned_with(
    model: Model, budget: int, merit: Callable[[Model], float], seed: int, progress: Progress
) -> tuple[Model, str | None, Progress]:
    """The tuned model, what was changed, and where the final fit reports. A budget of 0 means no tuning."""
    spent = budget / (budget + 1) if budget > 1 else 0
    tuned = tune(model, budget, merit, np.random.default_rng([seed, 2]), portion(progress, 0, spent))
    changes = " ".join(f"{name}={value}" for name, value in tuned if value != getattr(model, name))
    return tuned, (changes or "as given") if budget else None, portion(progress, spent, 1)
