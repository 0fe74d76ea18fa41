"""A comparison of models as a run of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from knownfor.core.errors import InputError, KnownforError, MissingDataError, TooLargeError
from knownfor.core.request import Entry, Request
from knownfor.core.run import COMPARISON_TABLE, Run, same_table
from knownfor.core.task import AnyTask
from knownfor.evaluation.holdout import HoldoutProtocol
from knownfor.evaluation.leaderboard import Grouping
from knownfor.running.fitting import Outcome
from knownfor.running.registry import TASKS
from knownfor.workspace.runs import Origin, list_runs, save_run
from knownfor.workspace.summary import read_version

MOST_SPLITS = 100


def holdout_comparison(
    task: AnyTask,
    models: Sequence[str] | None = None,
    metric: str | None = None,
    by: Grouping | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    splits: int = 1,
    **options: Any,
) -> Request:
    """The request that `Workspace.compare` makes of its arguments."""
    protocol = task.evaluation
    if not isinstance(protocol, HoldoutProtocol):
        others = [name for name, own in TASKS.items() if isinstance(own.evaluation, HoldoutProtocol)]
        raise InputError(
            f"The models of {task.name} are not compared on hidden data. Choose one of: {', '.join(others)}."
        )
    if not (isinstance(splits, int) and 1 <= splits <= MOST_SPLITS):
        raise InputError(f"splits cannot be {splits}. Give a whole number from 1 to {MOST_SPLITS}.")
    asked: dict[str, Any] = {"metric": protocol.check_metric(metric), "by": by}
    if splits > 1:
        asked["splits"] = splits
    return Request.comparing(task.name, protocol.requests(task, models, sweep, settings, seed, **options), **asked)


def fits_of(comparison: Request) -> dict[tuple[Entry, int], Request]:
    """By entry and split. Each further split takes the next seed, so its runs also serve a comparison with that."""
    return {
        (entry, split): fit.model_copy(update={"seed": fit.seed + split})
        for split in range(comparison.options.get("splits", 1))
        for entry, fit in comparison.fits.items()
    }


def compare(
    workspace: Path, request: Request, fit_all: Callable[[Sequence[Request]], list[Outcome]], afresh: bool = False
) -> Run:
    """A model that lacks the memory or the data, on any split, is left out with a note."""
    runs, left_out = _fit_entries(request, fit_all)
    fits = [run for splits in runs.values() for run in splits]
    version = read_version(workspace)
    if not all(run.is_on(version) for run in fits):  # An import has come since one of the fits.
        return compare(workspace, request, fit_all, afresh)

    result = TASKS[request.about].evaluation.compare(workspace, runs, request.options)
    omissions = [f"{entry} is left out. {error}" for entry, error in left_out.items()]
    result = replace(result, notes=[*result.notes, *omissions])
    saved = next((run for run in list_runs(workspace) if run.answers(request, version)), None)
    # Labels can serve as known stances, and are no part of the version, so the table itself is checked.
    if saved and not afresh and same_table(saved.comparison(), result.frame(COMPARISON_TABLE)):
        return saved
    tables = {table for run in fits for table in run.record.reads} | ({"stances"} & request.options.keys())
    seconds = sum(run.record.seconds for run in fits)
    return save_run(workspace, Origin(request, version.fingerprint, version.of(tables), seconds), result)


def _fit_entries(
    request: Request, fit_all: Callable[[Sequence[Request]], list[Outcome]]
) -> tuple[dict[Entry, list[Run]], dict[Entry, KnownforError]]:
    """The runs of the entries that could be fitted on every split, and why the others could not."""
    wanted = fits_of(request)
    runs: dict[Entry, list[Run]] = {}
    left_out: dict[Entry, KnownforError] = {}
    for (entry, _), outcome in zip(wanted, fit_all(list(wanted.values())), strict=True):
        if isinstance(outcome, Run):
            runs.setdefault(entry, []).append(outcome)
        elif isinstance(outcome, TooLargeError | MissingDataError):
            left_out[entry] = outcome
        else:
            raise outcome
    complete = {entry: splits for entry, splits in runs.items() if entry not in left_out}
    if not complete:
        raise left_out.popitem()[1]
    return complete, left_out
