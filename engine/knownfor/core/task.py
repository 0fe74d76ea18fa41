"""A task: a question that several models can answer. Everything that the product knows about it is declared here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from knownfor.core.columns import Columns
from knownfor.core.errors import InputError
from knownfor.core.progress import Progress
from knownfor.core.request import TEST_PREFIX, Entry, Request
from knownfor.core.result import Result
from knownfor.core.run import Run
from knownfor.core.settings import Model, Part, TaskOptions

if TYPE_CHECKING:
    import pandas as pd

Data = TypeVar("Data")
AnyModel = TypeVar("AnyModel", bound=Model[Any, Any])
AnyOptions = TypeVar("AnyOptions", bound=TaskOptions)

Ingredient = Literal["listings", "topics", "located curators", "locations", "follows", "posts", "hashtags", "times"]
"""Something that a workspace may have or lack."""
Runs = Mapping[Entry, Sequence[Run]]
"""For each row of a comparison, one run for each split."""
_LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class Preset(Generic[AnyModel]):
    """A model under a name of its own, with the settings that it starts from."""

    summary: str
    model: AnyModel


@dataclass(frozen=True)
class Requirements:
    """What an analysis asks of a workspace, as the Overview tells it."""

    needs: tuple[Ingredient, ...]
    gains_from: tuple[Ingredient, ...]
    """What it can do without, but does better with."""
    rests_on: str
    """A phrase with a place for any of: {curators}, {located_curators}, {members}, {topics}, {authors}, {hashtags}."""


@dataclass(frozen=True)
class WarmUp(Generic[Data]):
    """What is fitted on the sample at the first start, so that the kernels are compiled before anyone waits."""

    other_models: tuple[str, ...] = ()
    """The models to fit besides the default one."""
    options: Callable[[Data], dict[str, Any]] | None = None
    """Picks the options that have no default."""
    compare: bool = False
    """Whether to test the models that a comparison starts with, too."""


@dataclass(frozen=True)
class EvaluationProtocol(ABC):
    """How a task's models are compared."""

    description: str
    """One sentence that tells the reader of a comparison how the models were tested."""
    judged: str
    """What to call the accounts that are tested, such as "curators"."""
    metrics: Sequence[str]
    default_metric: str

    def tested(self, task: "AnyTask") -> "AnyTask":
        """The task whose runs a comparison is made of."""
        return task

    @abstractmethod
    def compare(self, workspace: Path, runs: Runs, options: Mapping[str, Any]) -> Result:
        """One table, `COMPARISON_TABLE`, with a row for each entry and group of accounts."""

    def check_metric(self, metric: str | None) -> str:
        name = (metric or self.default_metric).strip().lower().replace("-", "_")
        if name not in self.metrics:
            raise InputError(f"There is no metric {metric}. Choose one of: {', '.join(self.metrics)}.")
        return name

    def shown_with(self, metric: str) -> list[str]:
        """The metrics that belong in one table with this one."""
        return list(self.metrics)


@dataclass(frozen=True, kw_only=True)
class Task(Generic[Data, AnyModel, AnyOptions]):
    name: str
    """Its name in commands and saved runs."""
    title: str
    """Its name on screens and in reports."""
    question: str
    requirements: Requirements
    parts: tuple[Part, ...]
    """The parts of the data that every model gets."""
    options: type[AnyOptions]
    models: Mapping[str, Preset[AnyModel]]
    default_model: str
    answer: Callable[[Data, AnyModel, AnyOptions, int, Progress], Result]
    """Fits the model to the data with this seed, and makes the result tables."""
    main_table: str
    columns: Columns
    """What its tables and options hold, beyond the columns that all tasks share."""
    evaluation: EvaluationProtocol
    present_options: Callable[[Path, AnyModel, AnyOptions], dict[str, Any]] | None = None
    """Reads the options that default to the workspace's present state, so that a request records what it rests on."""
    warm_up: WarmUp[Data] = field(default_factory=WarmUp)
    account_scores: "Callable[[Run], pd.DataFrame] | None" = None
    """Sums a run up in one row for each `account_id`, for the nodes of an exported network."""

    def request(
        self, model: str | None = None, settings: Mapping[str, Any] | None = None, seed: int = 0, **options: Any
    ) -> Request:
        """A checked request, with every default filled in."""
        if not 0 <= seed <= _LARGEST_SEED:
            raise InputError(f"The seed cannot be {seed}. Give a whole number from 0 up.")
        name = (model or self.default_model).strip().lower()
        return Request(
            task=self.name,
            model=name,
            settings=self.preset(name).model.changed(settings or {}).model_dump(mode="json"),
            options=self.options.checked(options).model_dump(mode="json"),
            seed=seed,
        )

    def is_usual(self, request: Request) -> bool:
        """Whether it is what the task does when nothing is specified. Some tasks need options."""
        needs_options = any(option.is_required() for option in self.options.model_fields.values())
        return request.kind == "fit" and not needs_options and request == self.request()

    def preset(self, name: str) -> Preset[AnyModel]:
        if name not in self.models:
            task = self.name.removeprefix(TEST_PREFIX)
            raise InputError(f"There is no {task} model {name}. Choose one of: {', '.join(self.models)}.")
        return self.models[name]

    def model_of(self, request: Request) -> AnyModel:
        return self.preset(request.model).model.changed(request.settings)

    def options_of(self, request: Request) -> AnyOptions:
        return self.options.checked(request.options)


AnyTask = Task[Any, Any, Any]
