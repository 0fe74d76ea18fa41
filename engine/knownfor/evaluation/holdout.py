"""Comparing a task's models by hiding a part of the data from all of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knownfor.core.errors import InputError, MissingDataError, with_command
from knownfor.core.progress import Progress
from knownfor.core.request import TEST_PREFIX, Entry, Request
from knownfor.core.result import Result
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.core.task import AnyTask, EvaluationProtocol, Runs
from knownfor.data.dataset import Dataset
from knownfor.evaluation.leaderboard import leaderboard
from knownfor.evaluation.paired import conclusion
from knownfor.evaluation.tuning import HoldoutOptions

_TRAIN_SHARE = "train_share"
"""The one option that can be swept like a setting."""


@dataclass(frozen=True)
class Experiment:
    """One of the papers' studies, which can be repeated on any data."""

    source: str
    models: tuple[str, ...]
    sweep: dict[str, Sequence[Any]] | None = None
    metric: str | None = None


@dataclass(frozen=True, kw_only=True)
class HoldoutProtocol(EvaluationProtocol):
    options: type[HoldoutOptions[Any]]
    evaluate: Callable[[Dataset, Any, Any, int, Progress], Result]
    """Tests one model. The result has the tables `accounts`, with each account's metrics, and `summary`."""
    default_models: tuple[str, ...]
    history_groups: Mapping[str, float]
    """Groups by how much a model knows of an account, each with the most that its accounts may have."""
    experiments: Mapping[str, Experiment]
    defining_settings: tuple[str, ...] = ()
    """Runs that differ in one of these met other held-out data, and cannot be paired."""

    def tested(self, task: AnyTask) -> AnyTask:
        name = TEST_PREFIX + task.name
        return replace(task, name=name, options=self.options, answer=self.evaluate, main_table="accounts")

    def shown_with(self, metric: str) -> list[str]:
        """The metrics that judge the same ranking to the same depth."""

        def ranking_and_depth(name: str) -> tuple[str, str]:
            return name.rpartition("_")[0], name.partition("@")[2]

        return [name for name in self.metrics if ranking_and_depth(name) == ranking_and_depth(metric)]

    def requests(
        self,
        task: AnyTask,
        models: Sequence[str] | None = None,
        sweep: Mapping[str, Sequence[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
        **options: Any,
    ) -> dict[Entry, Request]:
        """One test for each model and swept value. A setting applies to the models that have it, and one must."""
        test = self.tested(task)
        fields = {name: type(test.preset(name).model).model_fields for name in self._model_names(task, models)}
        swept, values = _checked_sweep(sweep, is_tuned=bool(options.get("tune")))
        settings = settings or {}
        for key in {*settings, swept} - {"", _TRAIN_SHARE}:
            if not any(key in own for own in fields.values()):
                error = InputError(f"None of these models has the setting {key}.")
                raise with_command(error, "`knownfor models NAME` lists a model's.")

        requests = {}
        for name, own_fields in fields.items():
            for value in values:
                changes = {key: given for key, given in {**settings, swept: value}.items() if key in own_fields}
                asked = options | {swept: value} if swept == _TRAIN_SHARE else options
                request = test.request(name, changes, seed, **asked)
                # The checked value, since a command gives text. A model without the setting is tested once.
                requests[Entry(name, _value_in(request, swept))] = request
        return requests

    def compare(self, workspace: Path, runs: Runs, options: Mapping[str, Any]) -> Result:
        """Each run is judged against the best of those that met the same test, on the same accounts."""
        metric = self.check_metric(options.get("metric"))
        tests: dict[tuple[Any, ...], dict[Entry, Sequence[Run]]] = {}
        for entry, splits in runs.items():
            test = tuple(_value_in(splits[0].request, name) for name in (_TRAIN_SHARE, *self.defining_settings))
            tests.setdefault(test, {})[entry] = splits
        table = leaderboard(tests.values(), self.metrics, metric, options.get("by"), self.history_groups)
        if table.empty:
            raise MissingDataError(f"None of the tested {self.judged} has a {metric}. Choose another metric.")

        headline = ""
        if len(tests) == 1:
            overall = table[table.group == table.group[0]]
            over = f" over {overall.splits[0]} splits" if "splits" in overall else ""
            headline = f"On {metric} for {overall.accounts[0]:,} {self.judged}{over}: {conclusion(overall)}"
        # Notes count things in their split, and the first split's stand for the rest.
        firsts = [splits[0].record for splits in runs.values()]
        notes = list(dict.fromkeys(note for record in firsts for note in record.notes))
        return Result({COMPARISON_TABLE: table}, notes, headline, firsts[0].stand_in)

    def _model_names(self, task: AnyTask, models: Sequence[str] | None) -> list[str]:
        given = models.split(",") if isinstance(models, str) else models
        names = [name.strip().lower() for name in given or self.default_models]
        return list(task.models) if names == ["all"] else names


def _checked_sweep(sweep: Mapping[str, Sequence[Any]] | None, is_tuned: bool) -> tuple[str, Sequence[Any]]:
    """The setting and its values. Without a sweep, there is one value of no setting."""
    if not sweep:
        return "", [None]
    if len(sweep) > 1 or is_tuned:
        raise InputError("A sweep varies one setting and nothing else. Give one, without tuning.")
    [(name, values)] = sweep.items()
    if not len(values):
        raise InputError(f"The sweep of {name} has no values. Give some.")
    return name, values


def _value_in(request: Request, name: str) -> Any:
    return (request.settings | request.options).get(name)
