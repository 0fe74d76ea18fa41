"""A comparison as a run of its own. Its request spells out every fit, so it can be repeated like any other."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from knownfor.biaswatch import trials
from knownfor.biaswatch.dispute import Dispute
from knownfor.biaswatch.task import Options
from knownfor.contests import find_contest
from knownfor.errors import InputError, KnownforError, MissingDataError, TooLargeError
from knownfor.evaluation.comparison import Entry, entry_name
from knownfor.fitting import Outcome
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.runs import COMPARE, Request, Run, answering, list_runs, same_table, save_run
from knownfor.workspace.stances import load_stances, stances_on

TABLE = "comparison"
MOST_SPLITS = 100


def comparison_request(task: str, fits: Mapping[Entry, Request], splits: int = 1, **options: Any) -> Request:
    """The `fits` are the first split's. The `options` are `metric` and `by` or, for biaswatch, the `stances`' topic."""
    if not (isinstance(splits, int) and 1 <= splits <= MOST_SPLITS):
        raise InputError(f"splits cannot be {splits}. Give a whole number from 1 to {MOST_SPLITS}.")
    spelt = [{"name": name, "value": value, "request": fit.model_dump()} for (name, value), fit in fits.items()]
    models, seed = list(dict.fromkeys(name for name, _ in fits)), next(iter(fits.values())).seed
    options = {"models": models, **options} | ({"splits": splits} if splits > 1 else {})
    return Request(task=COMPARE, model=task, settings={"fits": spelt}, options=options, seed=seed)


def on_splits(fits: Mapping[Entry, Request], splits: int) -> dict[tuple[Entry, int], Request]:
    """Each further split takes the next seed, so its runs also serve a comparison with that seed."""
    return {
        (entry, split): fit.model_copy(update={"seed": fit.seed + split})
        for split in range(splits)
        for entry, fit in fits.items()
    }


def compare(
    workspace: Path, request: Request, fit_all: Callable[[Sequence[Request]], list[Outcome]], afresh: bool = False
) -> Run:
    """A model that lacks the memory or the data, on any split, is left out with a note."""
    fits = {(fit["name"], fit["value"]): Request.model_validate(fit["request"]) for fit in request.settings["fits"]}
    wanted = on_splits(fits, request.options.get("splits", 1))
    runs, declined = {entry: list[Run]() for entry in fits}, dict[Entry, KnownforError]()
    for (entry, _), outcome in zip(wanted, fit_all(list(wanted.values())), strict=True):
        if isinstance(outcome, Run):
            runs[entry].append(outcome)
        elif isinstance(outcome, TooLargeError | MissingDataError):
            declined[entry] = outcome
        else:
            raise outcome
    if not (runs := {entry: own for entry, own in runs.items() if entry not in declined}):
        raise declined.popitem()[1]
    records = [run.record for own in runs.values() for run in own]
    fingerprints = {record.fingerprint for record in records}
    if len(fingerprints) > 1:  # An import came between two fits.
        return compare(workspace, request, fit_all, afresh)
    table, fingerprint = _table(workspace, request, runs), fingerprints.pop()
    notes = [
        *table.attrs.pop("notes"),
        *(f"{entry_name(entry)} is left out. {error}" for entry, error in declined.items()),
    ]
    # Stance labels are no part of the fingerprint, so the table itself is checked.
    saved = answering(list_runs(workspace), request, fingerprint)
    if saved and not afresh and same_table(saved.table(TABLE), table):
        return saved
    return save_run(workspace, request, fingerprint, sum(record.seconds for record in records), {TABLE: table}, notes)


def _table(workspace: Path, request: Request, runs: dict[Entry, list[Run]]) -> pd.DataFrame:
    options = request.options
    if request.model != "biaswatch":
        return find_contest(request.model).table(runs, options["metric"], options["by"])
    data, [first] = load_dataset(workspace, ("posts", "follows")), next(iter(runs.values()))
    dispute = Dispute(data, Options.checked(first.record.request.options).corpus(data), first)
    known = stances_on(load_stances(workspace), options["stances"])
    return trials.compare_models(dispute, {name: run for (name, _), [run] in runs.items()}, known)
