"""What a model and a task are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from knownfor.dataset import Dataset, Part
from knownfor.errors import InputError, suggest
from knownfor.packed_table import PackedTable
from knownfor.progress import Progress

if TYPE_CHECKING:
    from knownfor.workspace.runs import Request


class Settings(BaseModel):
    """Frozen, validated values. Forms, `--set`, the docs' tables and saved runs all derive from the fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    also_reads: ClassVar[tuple[Part, ...]] = ()
    """For a model: the parts of the data that it needs beyond its task's."""
    search_space: ClassVar[dict[str, tuple[Any, ...]]] = {}
    """For a model: the values that tuning may try."""

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]) if fault["loc"] else ""
            if fault["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields) or "none"
                remedy = suggest(name, cls.model_fields) or f" This model's settings are: {known}."
                raise InputError(f"There is no setting {name}.{remedy}") from None
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            reason = "write a date as 2020-04-03" if fault["type"].startswith("date") else reason
            raise InputError(f"{name} cannot be {fault['input']}: {reason}." if name else f"{reason}.") from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.checked({**self.model_dump(), **changes})


@dataclass(frozen=True)
class Preset:
    """A named model: a settings class with `fit(data, seed, progress)`, and the values it starts from."""

    summary: str
    model: Settings


@dataclass(frozen=True)
class Result:
    tables: dict[str, pd.DataFrame | PackedTable]
    notes: list[str] = field(default_factory=list)
    """What the reader of the result must know, such as a signal that was switched off."""


@dataclass(frozen=True)
class Task:
    """A question that several models can answer."""

    name: str
    parts: tuple[Part, ...]
    options: type[Settings]
    models: dict[str, Preset]
    default_model: str
    main_table: str
    answer: Callable[[Dataset, Any, Any, int, Progress], Result]
    """Called with the data, a model, the options, the seed and where to report progress."""

    def preset(self, name: str) -> Preset:
        if name not in self.models:
            raise InputError(
                f"There is no {self.name.removeprefix('test-')} model {name}. Choose one of: {', '.join(self.models)}."
            )
        return self.models[name]

    def model_of(self, request: "Request") -> Any:
        return self.preset(request.model).model.changed(request.settings)
