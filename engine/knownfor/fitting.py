"""From requests to saved runs. The command line, the API and the worker all come through here."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor import stand_in
from knownfor.array_cache import ArrayCache
from knownfor.dataset import Dataset, Part
from knownfor.errors import InputError, KnownforError
from knownfor.evaluation.tuning import Merit, Tunable, describe_changes, trials_of
from knownfor.execution.agenda import Agenda, Call, Executor
from knownfor.execution.ambient import parts_on
from knownfor.execution.local import ALONE
from knownfor.execution.memory_cache import MemoryCache
from knownfor.model import Result, Settings
from knownfor.progress import Progress, portion
from knownfor.registry import TASKS
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.privacy import unless_erased
from knownfor.workspace.runs import Request, Run, save_run

Outcome = Run | KnownforError
"""A request's run, or why it has none."""


def make_request(task: str, model: str | None, settings: Mapping[str, Any], seed: int, **options: Any) -> Request:
    """A checked request, with every default filled in."""
    if not 0 <= seed < 2**63:
        raise InputError(f"The seed cannot be {seed}. Give a whole number from 0 up.")
    name = (model or TASKS[task].default_model).strip().lower()
    return Request(
        task=task,
        model=name,
        settings=TASKS[task].preset(name).model.changed(settings).model_dump(mode="json"),
        options=TASKS[task].options.checked(options).model_dump(mode="json"),
        seed=seed,
    )


def execute(
    workspace: Path, requests: Sequence[Request], progress: Progress, executor: Executor, afresh: bool = False
) -> list[Outcome]:
    """Fit requests of one task, saving each run as it ends. With `afresh`, nothing cached earlier is used."""
    distinct = {request.model_dump_json(): request for request in requests}
    several_seeds = len({request.seed for request in requests}) > 1
    fits = {
        key: _Fit(workspace, request, f"{request.model}, seed {request.seed}" if several_seeds else request.model)
        for key, request in distinct.items()
    }
    progress(0, "Loading the data")
    data = load_dataset(workspace, {part for fit in fits.values() for part in _parts(fit.request, fit.model)})
    data = replace(data, cache=ArrayCache()) if afresh else data
    agenda = Agenda(sum(len(fit.trials) + 1 for fit in fits.values()), portion(progress, 0.03, 0.98))
    for fit in fits.values():
        fit.enter(agenda, data)
    if agenda.size == 1:
        # A lone fit stays here, where the pages can use the arrays that it caches.
        with parts_on(executor):
            ALONE.run(_Bench(data), agenda)
    else:
        executor.run(_Bench(data if executor.sees_files else replace(data, cache=MemoryCache())), agenda)
    return [fits[request.model_dump_json()].outcome for request in requests]


class _Fit:
    """A request's way through the agenda: its tuning trials, then the best of them in earnest, then the saving."""

    outcome: Outcome

    def __init__(self, workspace: Path, request: Request, label: str) -> None:
        self.request, self._label, self.model = request, label, TASKS[request.task].model_of(request)
        self._budget = getattr(_options(request), "tune", 0)
        self.trials = trials_of(self.model, self._budget, request.seed)
        self._marks: dict[int, tuple[float, float] | KnownforError] = {}
        # Open from before the data is loaded until just before the run is saved.
        self._workspace, self._erasure_guard = workspace, ExitStack()
        self._erasure_guard.enter_context(unless_erased(workspace))

    def enter(self, agenda: Agenda, data: Dataset) -> None:
        self._agenda, self._data = agenda, data
        for at, trial in enumerate(self.trials):
            label = f"{self._label}, trial {at + 1} of {len(self.trials)}"
            agenda.add(Call(label, partial(_try, self.request, trial), partial(self._marked, at)))
        if not self.trials:
            agenda.add(self._final(self.model, 0))

    def _marked(self, at: int, mark: tuple[float, float] | KnownforError) -> None:
        self._marks[at] = mark
        if len(self._marks) < len(self.trials):
            return
        marks = [self._marks[at] for at in range(len(self.trials))]
        if refusals := [mark for mark in marks if isinstance(mark, KnownforError)]:
            self.outcome = refusals[0]
            return
        merits, seconds = np.array(marks).T
        self._agenda.add(self._final(self.trials[merits.argmax()], seconds.sum()), first=True)

    def _final(self, model: Settings, spent: float) -> Call:
        return Call(self._label, partial(_answer, self.request, model), partial(self._save, model, spent))

    def _save(self, model: Settings, spent: float, answer: tuple[Result, float] | KnownforError) -> None:
        if isinstance(answer, KnownforError):
            self.outcome = answer
            return
        (result, seconds), listings = answer, self._data.listings
        if self._budget:
            summary: pd.DataFrame = result.tables["summary"]
            summary["tuned"] = describe_changes(self.model, model)
        notes = [*result.notes, stand_in.NOTE] if listings.stand_in and len(listings) else result.notes
        self._agenda.report("Saving the run")
        self._erasure_guard.close()
        self.outcome = save_run(
            self._workspace, self.request, self._data.fingerprint, spent + seconds, result.tables, notes
        )


class _Bench:
    """What a worker keeps between calls: the data, and the validation split of the request that it last tuned."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.tuning: tuple[Request, Merit] | None = None


def _try(request: Request, trial: Settings, bench: _Bench, progress: Progress) -> tuple[float, float]:
    started = time.perf_counter()
    if bench.tuning is None or bench.tuning[0] != request:
        model, options, bench.tuning = TASKS[request.task].model_of(request), _options(request), None
        assert isinstance(options, Tunable)
        bench.tuning = request, options.merit(_only(bench.data, _parts(request, model)), model, request.seed)
    return bench.tuning[1](trial, progress), time.perf_counter() - started


def _answer(request: Request, model: Settings, bench: _Bench, progress: Progress) -> tuple[Result, float]:
    started, bench.tuning = time.perf_counter(), None
    data = _only(bench.data, _parts(request, model))
    result = TASKS[request.task].answer(data, model, _options(request), request.seed, progress)
    return result, time.perf_counter() - started


def _options(request: Request) -> Settings:
    return TASKS[request.task].options.checked(request.options)


def _parts(request: Request, model: Settings) -> tuple[Part, ...]:
    return TASKS[request.task].parts + model.also_reads


def _only(data: Dataset, parts: Collection[Part]) -> Dataset:
    """Without what was loaded for other models, so that a result does not depend on its company."""
    nothing = np.zeros(0, int)
    if "listings" not in parts and len(data.listings):
        data = replace(data, listings=data.listings.select(nothing))
    if "follows" not in parts and data.follows.nnz:
        data = replace(data, follows=sparse.csr_array(data.follows.shape, dtype=data.follows.dtype))
    if "posts" not in parts and len(data.posts):
        data = replace(data, posts=data.posts.select(np.zeros(len(data.posts), bool)))
    if "profiles" not in parts and (data.accounts.names.notna().any() or data.accounts.descriptions.notna().any()):
        unknown = data.accounts.names.where(np.zeros(len(data.accounts), bool))
        data = replace(data, accounts=replace(data.accounts, names=unknown, descriptions=unknown))
    return data
