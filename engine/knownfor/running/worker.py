"""The process that does a background job: `python -m knownfor.running.worker JOB_FOLDER`."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import psutil

from knownfor.core.errors import OUT_OF_MEMORY, ClusterError, KnownforError, WorkspaceError
from knownfor.core.progress import Progress, portion
from knownfor.core.request import Request
from knownfor.insights.locality.measures import locality
from knownfor.running.comparing import holdout_comparison
from knownfor.running.fitting import Outcome
from knownfor.running.jobs import CollectOrder, FitOrder, Job, RerunOrder, Status, WarmUpOrder, jobs_cluster
from knownfor.running.registry import TASKS
from knownfor.running.runner import Runner
from knownfor.workspace.imports import collecting
from knownfor.workspace.imports.importing import import_once
from knownfor.workspace.loading import load_dataset

_REPORT_SECONDS = 0.1
_WATCH_SECONDS = 0.5
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def work(job: Job, secrets: Mapping[str, str] | None = None) -> None:
    runner = Runner(job.workspace, _reporting_to(job), jobs_cluster())
    try:
        match job.order:
            case FitOrder(requests=requests):
                status = _status_of(runner.fit_all(requests))
            case RerunOrder(run_id=run_id):
                _, reproduction = runner.rerun(run_id)
                status = Status(state="finished", done=1, message=str(reproduction), identical=reproduction.identical)
            case WarmUpOrder(files=files):
                status = _status_of(_warm_up(runner, files))
            case CollectOrder(number=number):
                collecting.run(job.workspace, number, secrets or {}, runner.progress)
                status = Status(state="finished", done=1)
    except (ClusterError, WorkspaceError) as error:
        status = Status(state="failed", message=str(error))
    except KnownforError as error:
        status = Status(state="refused", message=str(error))
    except MemoryError:
        status = Status(state="failed", message=OUT_OF_MEMORY)
    job.report(status)


def _reporting_to(job: Job) -> Progress:
    reported_at = 0.0
    reported_step = ""

    def progress(done: float, step: str) -> None:
        nonlocal reported_at, reported_step
        if step != reported_step or time.monotonic() - reported_at > _REPORT_SECONDS:
            job.report(Status(state="running", done=done, message=step))
            reported_at = time.monotonic()
            reported_step = step

    return progress


def _status_of(outcomes: Sequence[Outcome]) -> Status:
    refusals = dict.fromkeys(str(outcome) for outcome in outcomes if isinstance(outcome, KnownforError))
    if refusals:
        return Status(state="refused", message=" ".join(refusals))
    return Status(state="finished", done=1)


def _warm_up(runner: Runner, files: Sequence[Path]) -> list[Outcome]:
    """Fits what the pages open on. That compiles the kernels, and must not slow whoever is waiting."""
    psutil.Process().nice(_LOWEST_PRIORITY)
    import_once(runner.workspace, files)
    locality(load_dataset(runner.workspace, ["listings"]))
    requests = list(warm_up_requests(runner.workspace))
    outcomes = []
    for at, request in enumerate(requests):  # One at a time, so that they stay in this process.
        progress = portion(runner.progress, at / len(requests), (at + 1) / len(requests))
        outcomes += replace(runner, progress=progress).fit_all([request])
    return outcomes


def warm_up_requests(workspace: Path) -> Iterator[Request]:
    """Every default first, since those are what a first visit waits for."""
    options = {}
    for task in TASKS.values():
        pick = task.warm_up.options
        options[task.name] = pick(load_dataset(workspace, task.parts)) if pick else {}
        yield task.request(**options[task.name])
    for task in TASKS.values():
        yield from (task.request(model, **options[task.name]) for model in task.warm_up.other_models)
    for task in TASKS.values():
        if task.warm_up.compare:
            yield from holdout_comparison(task).fits.values()


def _end_when_unseen(job: Job) -> None:
    """As when the job's folder is deleted, or a second server has started the same job."""
    while job.names_this_process():
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


def main(folder: str) -> None:
    secrets = sys.stdin.read()  # It closes once the job names its worker.
    job = Job.stored(Path(folder))
    if job and job.names_this_process():
        threading.Thread(target=_end_when_unseen, args=(job,), daemon=True).start()
        work(job, json.loads(secrets or "{}"))


if __name__ == "__main__":
    main(sys.argv[1])
