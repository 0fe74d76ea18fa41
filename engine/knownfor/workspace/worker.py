"""The worker process: `python -m knownfor.workspace.worker ERRAND JOB_FOLDER`."""

import sys
import time
from pathlib import Path

import psutil

from knownfor.api import Workspace
from knownfor.contests import CONTESTS
from knownfor.errors import KnownforError
from knownfor.fitting import make_request
from knownfor.progress import portion
from knownfor.synthetic.sample import sample_workspace
from knownfor.workspace.jobs import FIT, WARM_UP, Job, Status
from knownfor.workspace.runs import Request

_REPORT_SECONDS = 0.1
_PROFILE_FITS = (("known-for", None), ("geo-topic", None), ("known-for", "bcpf"), ("geo-topic", "bhuf-2"))


def work(job: Job, errand: str = FIT) -> None:
    reported_at, reported_step = 0.0, ""

    def progress(done: float, step: str) -> None:
        nonlocal reported_at, reported_step
        if step != reported_step or time.monotonic() - reported_at > _REPORT_SECONDS:
            job.report(Status(state="running", done=done, message=step))
            reported_at, reported_step = time.monotonic(), step

    if errand not in (FIT, WARM_UP):
        job.report(_rerun(Workspace(job.workspace, progress), errand))
        return
    requests, refusals = _warm_up_requests() if errand == WARM_UP else job.requests(), []
    for at, request in enumerate(requests):
        try:
            Workspace(job.workspace, portion(progress, at / len(requests), (at + 1) / len(requests))).fit(request)
        except KnownforError as error:  # The other fits may still be possible.
            refusals.append(str(error))
    message = " ".join(dict.fromkeys(refusals))
    job.report(Status(state="refused", message=message) if refusals else Status(state="finished", done=1))


def _rerun(workspace: Workspace, run_id: str) -> Status:
    try:
        return Status(state="finished", done=1, message=workspace.rerun(run_id).attrs["notes"][-1])
    except KnownforError as error:
        return Status(state="refused", message=str(error))


def _warm_up_requests() -> list[Request]:
    """What the sample's pages open on. Fitting it compiles the kernels, and must not slow whoever is waiting."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    sample = sample_workspace()
    sample.locality()
    pair = sample.hashtags(pairs=True).iloc[0]
    wanted = [
        make_request("recommend", None, {}, 0),
        make_request("biaswatch", None, {}, 0, pro=pair.pro, anti=pair.anti),
    ]
    wanted += [make_request(task, model, {}, 0) for task, model in _PROFILE_FITS]
    return [*wanted, *CONTESTS["recommend"].requests(None, None, {}, 0, {}).values()]


if __name__ == "__main__":
    work(Job(Path(sys.argv[2])), sys.argv[1])
