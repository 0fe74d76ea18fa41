"""How a run's table becomes the frame that the API returns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from knownfor.core.stand_in import marked

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.core.request import Request
    from knownfor.core.run import Run
    from knownfor.core.task import AnyTask


def frame_of(
    run: Run, table: str | None = None, account_id: str | None = None, depth: int | None = None
) -> pd.DataFrame:
    """By default the run's main table, with the run's id and notes."""
    from knownfor.running.registry import main_table

    frame = run.table(table or main_table(run.request), account_id, depth)
    frame.attrs = {"run": run.id, "notes": run.notes}
    return marked(frame, run.record.stand_in)


def ranking_request(
    task: AnyTask, k: int, model: str | None, settings: Mapping[str, Any] | None, seed: int, **options: Any
) -> Request:
    """It goes at least as deep as the task's default, so that one run serves the pages and most questions."""
    depth = max(task.options.checked({"k": k}).k, task.options().k)
    return task.request(model, settings, seed, k=depth, **options)
