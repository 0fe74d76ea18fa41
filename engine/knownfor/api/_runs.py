"""Requests, and the runs that answer them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import frame_of
from knownfor.core import stand_in
from knownfor.core.run_files import DamagedRunError
from knownfor.workspace import runs as stored
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.data_version import DataVersion
    from knownfor.core.request import Request
    from knownfor.core.run import Run
    from knownfor.core.task import AnyTask
    from knownfor.running.fitting import Outcome
    from knownfor.running.runner import Runner

_RUN_COLUMNS = "run task model options seed seconds data created_at settings fingerprint versions"


def tasks(self: Workspace) -> Mapping[str, AnyTask]:
    """Gives every task by its name, with its `title`, its `models` and how they are compared."""
    from knownfor.running.registry import TASKS

    return TASKS


def request(
    self: Workspace,
    task: str,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    **options: Any,
) -> Request:
    """Checks a question to a task and fills in every default, without fitting anything.

    Args:
        task: The task's name.
        model: The model's name. The default is the task's best one.
        settings: The model's settings that are to be changed.
        seed: The same seed gives the same result.
        options: What is asked, such as `k`, `topic`, or `pro` and `anti`.
    """
    from knownfor.running.registry import find_task

    asked = find_task(task)
    checked = asked.request(model, settings, seed, **options)
    if asked.present_options is None:
        return checked
    present = asked.present_options(self.folder, asked.model_of(checked), asked.options_of(checked))
    return asked.request(model, settings, seed, **present | options)


def fit(self: Workspace, request: Request, afresh: bool = False) -> Run:
    """Gives the run that answers a request on the present data, and makes it its task's current run.

    Args:
        request: From `request` or `comparison`.
        afresh: Fit it even if a saved run answers it.
    """
    return runner_of(self).fit(request, afresh)


def fit_all(self: Workspace, requests: Sequence[Request], afresh: bool = False) -> list[Outcome]:
    """Fits several requests side by side.

    Returns:
        For each request its run, or the error that says why the data cannot answer it.
    """
    return runner_of(self).fit_all(requests, afresh)


def saved_run(self: Workspace, request: Request) -> Run | None:
    """Gives the saved run that answers a request on the present data, or None. It fits nothing."""
    version = self.data_version()
    runs = self.saved_runs() + stored.passing_runs(self.folder)
    return next((run for run in runs if run.answers(request, version)), None)


def saved_runs(self: Workspace) -> list[Run]:
    """Gives every saved run whose record can be read, newest first. `runs` gives them as a table."""
    from knownfor.running.registry import is_known

    return [run for run in stored.list_runs(self.folder) if is_known(run.request)]


def current_runs(self: Workspace) -> list[Run]:
    """Gives the fit, and then the comparison, that stand for each task in a report or an export.

    Each is the one that you asked for last, among those on the present data that answer for everyone.
    """
    from knownfor.running.current import current_runs

    return current_runs(self.saved_runs(), self.data_version())


def choose_run(self: Workspace, run: Run) -> None:
    """Makes a saved run its task's current one, as asking for it through `fit` would."""
    stored.mark_chosen(run)


def keep_run(self: Workspace, run_id: str) -> Run:
    """Saves a passing answer, such as one of `find_experts`, as a run. Otherwise only the latest few can be opened."""
    return stored.keep_run(self.folder, self.run(run_id))


def run(self: Workspace, run_id: str) -> Run:
    """Gives the saved run with this id, with its `request`, its `notes` and its `tables`."""
    from knownfor.running.registry import is_known

    found = stored.find_run(self.folder, run_id)
    if not is_known(found.request):
        raise DamagedRunError(run_id)
    return found


def runs(self: Workspace) -> pd.DataFrame:
    """Lists every saved fit and comparison, newest first.

    Returns:
        The `run`'s id, what was asked, and the versions that answered. `data` is "current", or "older" if a
        table that it reads has changed since, or "damaged" if the run's files have. A run whose record cannot be
        read comes last, with nothing but its id.
    """
    import pandas as pd

    from knownfor.running.registry import describe_options, describe_settings

    version = self.data_version()
    folders = stored.run_folders(self.folder)  # Listed first, so that a run saved meanwhile is not called damaged.
    saved = self.saved_runs()
    rows: list[dict[str, Any]] = [
        {
            "run": run.id,
            "task": run.request.task,
            "model": run.request.model,
            "options": describe_options(run.request),
            "seed": run.request.seed,
            "seconds": round(run.record.seconds, 1),
            "data": _state_of(run, version),
            "created_at": run.record.created_at.replace(tzinfo=None, microsecond=0),
            "settings": describe_settings(run.request),
            "fingerprint": run.record.fingerprint,
            "versions": ", ".join(f"{name} {version}" for name, version in run.record.versions.items()),
        }
        for run in saved
    ]
    readable = {run.folder for run in saved}
    unreadable = [folder for folder in folders if folder not in readable and not stored.is_newer(folder)]
    rows += [{"run": folder.name, "data": "damaged"} for folder in unreadable if folder.exists()]
    table = pd.DataFrame(rows, columns=_RUN_COLUMNS.split())
    if unreadable:
        table["seed"] = pd.array([row.get("seed") for row in rows], "Int64")
    if standing_in := [run.id for run in saved if run.record.stand_in]:
        table[stand_in.COLUMN] = [stand_in.SOURCE if run_id in standing_in else None for run_id in table.run]
    return table


def _state_of(run: Run, version: DataVersion) -> str:
    if run.is_damaged:
        return "damaged"
    return "current" if run.is_on(version) else "older"


def result(self: Workspace, run_id: str, table: str | None = None) -> pd.DataFrame:
    """Gives a table of a saved run, also if the data has changed since.

    Args:
        run_id: From `runs`, or from a result's `attrs["run"]`.
        table: The table's name. By default it is the run's main one.
    """
    saved = self.run(run_id)
    frame = frame_of(saved, table)
    if not saved.is_on(self.data_version()):
        frame.attrs["notes"].append("This run is out of date: the data has changed since it was fitted.")
    return frame


def rerun(self: Workspace, run_id: str) -> pd.DataFrame:
    """Fits a saved run or comparison again, from nothing but the data and its request.

    Returns:
        The new run's main table. `attrs["identical"]` says whether the result is the same, and the last of
        `attrs["notes"]` says what has changed if it is not.
    """
    again, reproduction = runner_of(self).rerun(self.run(run_id).id)
    frame = frame_of(again)
    frame.attrs["identical"] = reproduction.identical
    frame.attrs["notes"].append(str(reproduction))
    return frame


def delete_run(self: Workspace, run_id: str) -> None:
    """Removes a saved run for good, also a damaged one. The data is untouched."""
    database.check_version(self.folder)
    stored.delete_run(self.folder, run_id)


def runner_of(study: Workspace) -> Runner:
    from knownfor.running.runner import Runner

    return Runner(study.folder, study.progress, study.cluster)
