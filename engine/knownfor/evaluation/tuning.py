"""Tuning with the same budget for every model."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

import numpy as np
from pydantic import Field

from knownfor.dataset import Dataset
from knownfor.model import Settings
from knownfor.progress import Progress

Model = TypeVar("Model", bound=Settings)
Merit = Callable[[Any, Progress], float]
"""Fits a model, and marks it on validation data. More is better."""


class Tunable(Settings):
    """The options of a test that can tune its model first."""

    tune: int = Field(0, ge=0, le=200)
    """Trials on validation data, which is no part of the test."""

    @abstractmethod
    def merit(self, data: Dataset, model: Any, seed: int) -> Merit:
        """For the trials of `model`."""


def trials_of(model: Model, budget: int, seed: int) -> list[Model]:
    """The model as given, then distinct random points of its search space. None if that leaves no choice."""
    if budget < 2:
        return []
    space, rng = model.search_space, np.random.default_rng([seed, 2])
    points = [model.changed(dict(zip(space, values, strict=True))) for values in product(*space.values())]
    trials = [model, *(points[at] for at in rng.permutation(len(points)) if points[at] != model)][:budget]
    return trials if len(trials) > 1 else []


def describe_changes(model: Settings, tuned: Settings) -> str:
    return " ".join(f"{name}={value}" for name, value in tuned if value != getattr(model, name)) or "as given"
