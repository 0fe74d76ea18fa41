"""All the declarations of columns together, for code that is handed a table and must find out what it holds."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from knownfor import tasks
from knownfor.core.columns import ACCOUNT_ID, MEASURE, SHARED, Column, Columns
from knownfor.evaluation import columns as evaluation
from knownfor.insights import columns as insights
from knownfor.running import columns as running
from knownfor.workspace import columns as workspace

if TYPE_CHECKING:
    import pandas as pd

_NETWORKS = Columns({ACCOUNT_ID: "source_id target_id", MEASURE: "weight"})
_WITHOUT_TASKS = SHARED | workspace.COLUMNS | evaluation.COLUMNS | insights.COLUMNS | running.COLUMNS | _NETWORKS


def all_columns() -> Columns:
    from knownfor.running.registry import task_columns

    return _WITHOUT_TASKS | task_columns()


def declared_columns(table: pd.DataFrame) -> dict[str, Column]:
    """What each of the table's columns holds. Those that nobody has declared are left out."""
    # Models are slow to import, so each source is asked only if the earlier ones do not know every column.
    for source in (lambda: _WITHOUT_TASKS, _without_metrics):
        declared = source().of_table(table)
        if len(declared) == len(table.columns):
            return declared
    return all_columns().of_table(table)


def _without_metrics() -> Columns:
    columns = _WITHOUT_TASKS
    for task in iter_modules(tasks.__path__):
        columns |= import_module(f"{tasks.__name__}.{task.name}.columns").COLUMNS
    return columns
