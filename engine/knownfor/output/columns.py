"""All the declarations of columns together, for code that is handed a table and must find out what it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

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
    # The tasks are slow to import, so they are asked only if the others do not know every column.
    declared = _WITHOUT_TASKS.of_table(table)
    return declared if len(declared) == len(table.columns) else all_columns().of_table(table)
