"""Which run stands for a task, when a report, an export or a page needs one and the analyst has named none."""

from collections.abc import Iterable
from datetime import datetime

from knownfor.core.data_version import DataVersion
from knownfor.core.run import Run
from knownfor.running.registry import TASKS, task_of
from knownfor.workspace.runs import chosen_at


def by_preference(runs: Iterable[Run], data: DataVersion) -> list[Run]:
    """The fits and comparisons on the present data that answer for everyone, from the current one down.

    The run that the analyst asked for last comes first. Those that were fitted only to serve a check, such as the
    same model from other seeds, come after all that were asked for, newest first.
    """
    present = (run for run in runs if run.is_on(data) and _covers_everyone(run))
    return sorted(present, key=_preference, reverse=True)


def current_runs(runs: Iterable[Run], data: DataVersion) -> list[Run]:
    """The current fit of each task that has one, and then its current comparison."""
    current: dict[tuple[str, str], Run] = {}
    for run in by_preference(runs, data):
        current.setdefault((run.request.kind, run.request.about), run)
    return [current[kind, task] for kind in ("fit", "comparison") for task in TASKS if (kind, task) in current]


def _covers_everyone(run: Run) -> bool:
    request = run.request
    if request.kind == "fit":
        return task_of(request).options_of(request).covers_everyone
    return request.kind == "comparison"


def _preference(run: Run) -> tuple[bool, datetime]:
    chosen = chosen_at(run)
    return chosen is not None, chosen or run.record.created_at
