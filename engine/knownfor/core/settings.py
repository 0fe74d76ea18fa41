"""Settings, a task's options, and the one shape that every model has."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from knownfor.core.errors import InputError, suggest
from knownfor.core.progress import Progress

Part = Literal["listings", "follows", "posts", "profiles", "labels"]
"""A part of a workspace's data that can be loaded without the others."""

Input_contra = TypeVar("Input_contra", contravariant=True)
Fitted_co = TypeVar("Fitted_co", covariant=True)


class Settings(BaseModel):
    """Frozen, validated values. Forms, `--set`, the docs' tables and saved runs all derive from the fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validates the values, and turns the first fault into an `InputError` of one line."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(cls._explain(error.errors()[0])) from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.checked({**self.model_dump(), **changes})

    @classmethod
    def _explain(cls, fault: ErrorDetails) -> str:
        name = str(fault["loc"][0]) if fault["loc"] else ""
        if fault["type"] == "extra_forbidden":
            known = ", ".join(cls.model_fields) or "none"
            remedy = suggest(name, cls.model_fields) or f" This model's settings are: {known}."
            return f"There is no setting {name}.{remedy}"
        if fault["type"].startswith("date"):
            reason = "write a date as 2020-04-03"
        else:
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        return f"{name} cannot be {fault['input']}: {reason}." if name else f"{reason}."


class TaskOptions(Settings):
    """What is asked of a task, whichever model answers: a topic, a number of results, two seeds."""

    @property
    def covers_everyone(self) -> bool:
        """False for a question about one case, whose answer is not kept unasked, and cannot stand for the task."""
        return True

    def in_effect(self) -> dict[str, Any]:
        """The options that bear on the result, for telling a reader what was asked."""
        return {name: value for name, value in self.model_dump(mode="json").items() if value}


class Model(Settings, Generic[Input_contra, Fitted_co]):
    """Settings that can be fitted. All the models of one task take the same input, and give the same kind of thing."""

    also_reads: ClassVar[tuple[Part, ...]] = ()
    """The parts of the data that it needs beyond its task's."""
    search_space: ClassVar[dict[str, tuple[Any, ...]]] = {}
    """The values that tuning may try."""
    citation: ClassVar[str] = ""
    """Where the method was published, as a report cites it. Knownfor's own methods have none."""

    def __class_getitem__(cls, _: Any) -> Any:
        """The type arguments are for type checkers. pydantic would read source files to build a class for each."""
        return cls

    @abstractmethod
    def fit(self, data: Input_contra, seed: int, progress: Progress) -> Fitted_co:
        """The same data and seed give the same result, with any number of threads."""
