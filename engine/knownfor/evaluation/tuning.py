"""Tuning by random search, with the same budget for every model."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import product
from typing import Generic

from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.core.settings import Settings, TaskOptions
from knownfor.core.task import AnyModel
from knownfor.data.dataset import Dataset
from knownfor.evaluation.splits import Stream, random_stream

ValidationScore = Callable[[AnyModel, Progress], float]
"""Fits a model, and scores it on validation data. Higher is better."""


class HoldoutOptions(TaskOptions, Generic[AnyModel]):
    """The options of a test on held-out data, which can tune its model first."""

    tune: int = Field(0, ge=0, le=200)
    """The number of settings to try on validation data, which is no part of the test."""

    @abstractmethod
    def validation_score(self, data: Dataset, model: AnyModel, seed: int) -> ValidationScore[AnyModel]:
        """Splits the data once, for all the trials of `model`."""


def trials_of(model: AnyModel, budget: int, seed: int) -> list[AnyModel]:
    """The model as given, then distinct random points of its search space. It is empty if that leaves no choice."""
    if budget < 2:
        return []
    space = model.search_space
    points = [model.changed(dict(zip(space, values, strict=True))) for values in product(*space.values())]
    order = random_stream(seed, Stream.TUNING).permutation(len(points))
    trials = [model, *(points[at] for at in order if points[at] != model)][:budget]
    return trials if len(trials) > 1 else []


def describe_changes(model: Settings, tuned: Settings) -> str:
    return " ".join(f"{name}={value}" for name, value in tuned if value != getattr(model, name)) or "as given"
