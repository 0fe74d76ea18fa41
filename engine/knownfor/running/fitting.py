"""Fitting requests of one task: loading their data, tuning, fitting, and saving each run."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from knownfor.core.errors import KnownforError
from knownfor.core.executors import SERIAL, Executor, parts_on
from knownfor.core.progress import Progress, portion
from knownfor.core.request import Request
from knownfor.core.result import Result
from knownfor.core.run import Run
from knownfor.core.settings import Model, Part
from knownfor.core.work_queue import Call, WorkQueue
from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.data.memory_cache import MemoryCache
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore, describe_changes, trials_of
from knownfor.running.registry import task_of
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.privacy import unless_erased
from knownfor.workspace.runs import Origin, save_run

Outcome = Run | KnownforError
"""A request's run, or why it has none."""


class _Trial(NamedTuple):
    validation_score: float
    seconds: float


@dataclass
class WorkerState:
    """What a worker keeps between calls."""

    data: Dataset
    tuning: tuple[Request, ValidationScore[Any]] | None = None
    """The request that it last tuned, with its validation split."""


def execute(
    workspace: Path, requests: Sequence[Request], progress: Progress, executor: Executor, afresh: bool = False
) -> list[Outcome]:
    """Fits requests of one task, saving each run as it ends. With `afresh`, nothing cached earlier is used."""
    has_several_seeds = len({request.seed for request in requests}) > 1
    fits = {}
    for key, request in {request.model_dump_json(): request for request in requests}.items():
        label = f"{request.model}, seed {request.seed}" if has_several_seeds else request.model
        fits[key] = _Fit(workspace, request, label)

    progress(0, "Loading the data")
    data = load_dataset(workspace, {part for fit in fits.values() for part in _parts(fit.request)})
    if afresh:
        data = replace(data, cache=ArrayCache())
    queue = WorkQueue(sum(len(fit.trials) + 1 for fit in fits.values()), portion(progress, 0.03, 0.98))
    for fit in fits.values():
        fit.enqueue(queue, data)

    if queue.size == 1:
        # A lone fit stays in this process, where the pages can use the arrays that it caches.
        with parts_on(executor):
            SERIAL.run(WorkerState(data), queue)
    else:
        shared = data if executor.sees_files else replace(data, cache=MemoryCache())
        executor.run(WorkerState(shared), queue)
    return [fits[request.model_dump_json()].outcome for request in requests]


class _Fit:
    """A request's way through the queue: its tuning trials, then a fit of the best of them, then the saving."""

    outcome: Outcome

    def __init__(self, workspace: Path, request: Request, label: str) -> None:
        task = task_of(request)
        options = task.options_of(request)
        self.request = request
        self._workspace = workspace
        self._label = label
        self._model = task.model_of(request)
        self._tuning_budget = options.tune if isinstance(options, HoldoutOptions) else 0
        self.trials = trials_of(self._model, self._tuning_budget, request.seed)
        self._tried: dict[int, _Trial | KnownforError] = {}
        # Open from before the data is loaded until just before the run is saved.
        self._erasure_guard = ExitStack()
        self._erasure_guard.enter_context(unless_erased(workspace))

    def enqueue(self, queue: WorkQueue, data: Dataset) -> None:
        self._queue = queue
        self._data = data
        for at, trial in enumerate(self.trials):
            label = f"{self._label}, trial {at + 1} of {len(self.trials)}"
            queue.add(Call(label, partial(_validate, self.request, trial), partial(self._note_trial, at)))
        if not self.trials:
            queue.add(self._final_call(self._model, 0))

    def _note_trial(self, at: int, outcome: _Trial | KnownforError) -> None:
        self._tried[at] = outcome
        if len(self._tried) < len(self.trials):
            return
        tried = []
        for _, trial in sorted(self._tried.items()):
            if isinstance(trial, KnownforError):
                self.outcome = trial
                return
            tried.append(trial)
        best = max(range(len(tried)), key=lambda at: tried[at].validation_score)
        self._queue.add(self._final_call(self.trials[best], sum(trial.seconds for trial in tried)), first=True)

    def _final_call(self, model: Model[Any, Any], tuning_seconds: float) -> Call:
        return Call(self._label, partial(_answer, self.request, model), partial(self._save, model, tuning_seconds))

    def _save(
        self, model: Model[Any, Any], tuning_seconds: float, answer: tuple[Result, float] | KnownforError
    ) -> None:
        if isinstance(answer, KnownforError):
            self.outcome = answer
            return
        result, seconds = answer
        if self._tuning_budget:
            result.frame("summary")["tuned"] = describe_changes(self._model, model)
        listings = self._data.listings
        result = replace(result, stand_in=listings.stand_in and len(listings) > 0)
        self._queue.report("Saving the run")
        self._erasure_guard.close()
        task = task_of(self.request)
        version = self._data.version
        reads = version.of(_parts(self.request))
        usual_table = task.main_table if task.is_usual(self.request) else ""
        origin = Origin(self.request, version.fingerprint, reads, tuning_seconds + seconds, usual_table)
        self.outcome = save_run(self._workspace, origin, result, keep=task.options_of(self.request).covers_everyone)


def _validate(request: Request, trial: Model[Any, Any], worker: WorkerState, progress: Progress) -> _Trial:
    started = time.perf_counter()
    if worker.tuning is None or worker.tuning[0] != request:
        worker.tuning = None  # Frees the last split before the next is made.
        task = task_of(request)
        data = worker.data.only(_parts(request))
        worker.tuning = request, task.options_of(request).validation_score(data, task.model_of(request), request.seed)
    return _Trial(worker.tuning[1](trial, progress), time.perf_counter() - started)


def _answer(request: Request, model: Model[Any, Any], worker: WorkerState, progress: Progress) -> tuple[Result, float]:
    started = time.perf_counter()
    worker.tuning = None
    task = task_of(request)
    # Without what was loaded for other models, so that a result does not depend on its company.
    data = worker.data.only(_parts(request))
    result = task.answer(data, model, task.options_of(request), request.seed, progress)
    return result, time.perf_counter() - started


def _parts(request: Request) -> tuple[Part, ...]:
    task = task_of(request)
    return task.parts + task.preset(request.model).model.also_reads
