"""From a request to a saved run. The command line, the API and the worker all come through here."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from knownfor import stand_in
from knownfor.array_cache import ArrayCache
from knownfor.errors import InputError
from knownfor.progress import Progress, portion
from knownfor.registry import TASKS
from knownfor.workspace.loading import load_dataset
from knownfor.workspace.privacy import unless_erased
from knownfor.workspace.runs import Request, Run, save_run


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


def execute(workspace: Path, request: Request, progress: Progress, afresh: bool = False) -> Run:
    """With `afresh`, nothing that an earlier fit has cached is used."""
    started = time.perf_counter()
    task = TASKS[request.task]
    model = task.model_of(request)
    options = task.options.checked(request.options)
    progress(0, "Loading the data")
    # Kernels bring their own threads, and one BLAS thread rounds the same way on every machine.
    with unless_erased(workspace), threadpool_limits(1, "blas"):
        data = load_dataset(workspace, task.parts + model.also_reads)
        data = replace(data, cache=ArrayCache()) if afresh else data
        result = task.answer(data, model, options, request.seed, portion(progress, 0.03, 0.98))
    progress(0.98, "Saving the run")
    notes = [*result.notes, stand_in.NOTE] if data.listings.stand_in and len(data.listings) else result.notes
    return save_run(workspace, request, data.fingerprint, time.perf_counter() - started, result.tables, notes)
