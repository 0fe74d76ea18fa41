"""A comparison as a run of its own. Its request spells out every fit, so it can be repeated like any other."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from knownfor.biaswatch import trials
from knownfor.biaswatch.dispute import Dispute
from knownfor.biaswatch.task import Options
from knownfor.contests import find_contest
from knownfor.errors import MissingDataError, TooLargeError
from knownfor.evaluation.comparison import Entry
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.runs import COMPARE, Request, Run, answering, list_runs, same_table, save_run
from knownfor.workspace.stances import load_stances, stances_on

TABLE = "comparison"


def comparison_request(task: str, fits: Mapping[Entry, Request], **options: Any) -> Request:
    """The `options` are `metric` and `by` or, for biaswatch, the topic of the known `stances`."""
    spelt = [{"name": name, "value": value, "request": fit.model_dump()} for (name, value), fit in fits.items()]
    models, seed = list(dict.fromkeys(name for name, _ in fits)), next(iter(fits.values())).seed
    return Request(task=COMPARE, model=task, settings={"fits": spelt}, options={"models": models, **options}, seed=seed)


def compare(workspace: Path, request: Request, run_of: Callable[[Request], Run], afresh: bool = False) -> Run:
    """A model that lacks the memory or the data is left out, with a note."""
    runs, declined, fits = dict[Entry, Run](), list[str](), request.settings["fits"]
    for fit in fits:
        try:
            runs[fit["name"], fit["value"]] = run_of(Request.model_validate(fit["request"]))
        except (TooLargeError, MissingDataError) as error:
            if len(declined) == len(fits) - 1:
                raise
            declined.append(f"{fit['name']} is left out. {error}")
    fingerprints = {run.record.fingerprint for run in runs.values()}
    if len(fingerprints) > 1:  # An import came between two fits.
        return compare(workspace, request, run_of, afresh)
    table, fingerprint = _table(workspace, request, runs), fingerprints.pop()
    notes = [*table.attrs.pop("notes"), *declined]
    # Stance labels are no part of the fingerprint, so the table itself is checked.
    saved = answering(list_runs(workspace), request, fingerprint)
    if saved and not afresh and same_table(saved.table(TABLE), table):
        return saved
    seconds = sum(run.record.seconds for run in runs.values())
    return save_run(workspace, request, fingerprint, seconds, {TABLE: table}, notes)


def _table(workspace: Path, request: Request, runs: dict[Entry, Run]) -> pd.DataFrame:
    options = request.options
    if request.model != "biaswatch":
        return find_contest(request.model).table(runs, options["metric"], options["by"])
    data, first = load_dataset(workspace, ("posts", "follows")), next(iter(runs.values()))
    dispute = Dispute(data, Options.checked(first.record.request.options).corpus(data), first)
    known = stances_on(load_stances(workspace), options["stances"])
    return trials.compare_models(dispute, {name: run for (name, _), run in runs.items()}, known)
