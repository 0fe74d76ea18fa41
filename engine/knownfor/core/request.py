"""A request: everything but the data that decides a result."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

COMPARE = "compare"
"""The task of a request that compares models. Its `model` is the name of their task."""
TEST_PREFIX = "test-"
"""Before a task's name, it names the task of testing one of its models on held-out data."""


class Entry(NamedTuple):
    """One row of a comparison."""

    model: str
    value: Any = None
    """The value of the setting that is swept, if one is."""

    def __str__(self) -> str:
        return self.model if self.value is None else f"{self.model} at {self.value}"


class Request(BaseModel):
    """Every setting is spelt out, so that a later change of a default cannot alter it."""

    model_config = ConfigDict(frozen=True)

    task: str
    model: str
    settings: dict[str, Any]
    options: dict[str, Any]
    seed: int

    @classmethod
    def comparing(cls, task: str, fits: Mapping[Entry, "Request"], **options: Any) -> "Request":
        """A comparison holds the request of each fit, so that it can be repeated like any other run."""
        stored = [
            {"name": entry.model, "value": entry.value, "request": fit.model_dump()} for entry, fit in fits.items()
        ]
        models = list(dict.fromkeys(entry.model for entry in fits))
        seed = next(iter(fits.values())).seed
        return cls(
            task=COMPARE, model=task, settings={"fits": stored}, options={"models": models, **options}, seed=seed
        )

    @property
    def kind(self) -> Literal["fit", "test", "comparison"]:
        if self.task == COMPARE:
            return "comparison"
        return "test" if self.task.startswith(TEST_PREFIX) else "fit"

    @property
    def about(self) -> str:
        """The task that it fits, tests or compares."""
        return self.model if self.task == COMPARE else self.task.removeprefix(TEST_PREFIX)

    @property
    def fits(self) -> dict[Entry, "Request"]:
        """The fits that a comparison is made of, on its first split. Any other request is its own one fit."""
        if self.task != COMPARE:
            return {Entry(self.model): self}
        return {Entry(fit["name"], fit["value"]): Request(**fit["request"]) for fit in self.settings["fits"]}
