"""Every task that Knownfor offers. A new one is added here."""

from contextlib import suppress
from typing import Any

import pandas as pd
from pydantic.fields import FieldInfo

from knownfor.core.columns import MEASURE, Columns, with_intervals
from knownfor.core.errors import InputError, suggest, with_command
from knownfor.core.request import Request
from knownfor.core.run import COMPARISON_TABLE
from knownfor.core.task import AnyTask
from knownfor.tasks.biaswatch import task as biaswatch
from knownfor.tasks.geo_topic import task as geo_topic
from knownfor.tasks.known_for import task as known_for
from knownfor.tasks.recommend import task as recommend

_DECLARED: list[AnyTask] = [recommend.TASK, biaswatch.TASK, known_for.TASK, geo_topic.TASK]
TASKS = {task.name: task for task in _DECLARED}
_BOUND_WORDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


def find_task(name: str) -> AnyTask:
    spelt = name.strip().lower().replace("_", "-")
    if spelt not in TASKS:
        raise InputError(f"There is no task {name}. Choose one of: {', '.join(TASKS)}.")
    return TASKS[spelt]


def task_of(request: Request) -> AnyTask:
    """The task that answers a fit or a test."""
    task = TASKS[request.about]
    return task.evaluation.tested(task) if request.kind == "test" else task


def is_known(request: Request) -> bool:
    """False if damage has garbled a task's or a model's name, in a record that has no checksum."""
    try:
        return request.about in TASKS and all(fit.model in task_of(fit).models for fit in request.fits.values())
    except (KeyError, TypeError, ValueError):
        return False


def main_table(request: Request) -> str:
    return COMPARISON_TABLE if request.kind == "comparison" else task_of(request).main_table


def task_columns() -> Columns:
    """What every task's tables and options hold, with the metrics of its comparisons."""
    columns = Columns()
    for task in TASKS.values():
        columns |= task.columns | Columns({MEASURE: with_intervals(task.evaluation.metrics)})
    return columns


def options_in_effect(request: Request) -> dict[str, Any]:
    """The options that bear on the request's result."""
    if request.kind != "comparison":
        # An erasure may leave options that are no longer valid, and the run must still be listed.
        with suppress(InputError):
            return task_of(request).options_of(request).in_effect()
    return {name: value for name, value in request.options.items() if value}


def describe_options(request: Request) -> str:
    """What was asked, as in "k=20 topic=food"."""
    return _assignments(options_in_effect(request))


def describe_settings(request: Request) -> str:
    if request.kind != "comparison":
        return _assignments(request.settings)
    fits = request.fits.items()
    return "; ".join(f"{entry.model}: {describe_settings(fit)} {describe_options(fit)}" for entry, fit in fits)


def model_table() -> pd.DataFrame:
    rows = [
        (task.name, name, preset.summary, "yes" if name == task.default_model else "")
        for task in TASKS.values()
        for name, preset in task.models.items()
    ]
    return pd.DataFrame(rows, columns=["task", "model", "summary", "default"])


def settings_table(name: str) -> pd.DataFrame:
    """The settings of the models with this name, with the values that they start from."""
    models = {task.name: task.models[name].model for task in TASKS.values() if name in task.models}
    if not models:
        error = InputError(f"There is no model {name}.{suggest(name, model_table().model)}")
        raise with_command(error, "`knownfor models` lists them.")
    rows = [
        (task, setting, str(getattr(model, setting)), _range(field), field.description)
        for task, model in models.items()
        for setting, field in type(model).model_fields.items()
    ]
    return pd.DataFrame(rows, columns=["task", "setting", "value", "range", "meaning"])


def _assignments(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={_as_text(value)}" for name, value in values.items())


def _as_text(value: Any) -> str:
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)


def _range(field: FieldInfo) -> str:
    """A setting's bounds in words, as in "from 1 up to 1,000"."""
    phrases = []
    for comparison, word in _BOUND_WORDS.items():
        for constraint in field.metadata:
            bound = getattr(constraint, comparison, None)
            if bound is not None:
                phrases.append(f"{word} {bound:,.10g}")
    return " ".join(phrases)
