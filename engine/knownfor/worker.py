"""The worker process: `python -m knownfor.worker ERRAND JOB_FOLDER`."""

import os
import sys
import threading
import time
from pathlib import Path

import psutil

from knownfor.api import Workspace
from knownfor.contests import CONTESTS
from knownfor.errors import OUT_OF_MEMORY, KnownforError, WorkspaceError
from knownfor.execution.agenda import ClusterError
from knownfor.fitting import make_request
from knownfor.progress import portion
from knownfor.synthetic.sample import sample_workspace
from knownfor.workspace.jobs import FIT, WARM_UP, Job, Status, jobs_cluster
from knownfor.workspace.runs import Request

_REPORT_SECONDS = 0.1
_WATCH_SECONDS = 0.5
_PROFILE_FITS = (("known-for", None), ("geo-topic", None), ("known-for", "bcpf"), ("geo-topic", "bhuf-2"))


def work(job: Job, errand: str = FIT) -> None:
    reported_at, reported_step = 0.0, ""

    def progress(done: float, step: str) -> None:
        nonlocal reported_at, reported_step
        if step != reported_step or time.monotonic() - reported_at > _REPORT_SECONDS:
            job.report(Status(state="running", done=done, message=step))
            reported_at, reported_step = time.monotonic(), step

    workspace = Workspace(job.workspace, progress, jobs_cluster())
    try:
        if errand == WARM_UP:
            # One at a time, so that they stay in this process.
            status = _fit(workspace, [[request] for request in _warm_up_requests()])
        elif errand == FIT:
            status = _fit(workspace, [job.requests()])
        else:
            status = Status(state="finished", done=1, message=workspace.rerun(errand).attrs["notes"][-1])
    except (ClusterError, WorkspaceError) as error:
        status = Status(state="failed", message=str(error))
    except KnownforError as error:
        status = Status(state="refused", message=str(error))
    except MemoryError:
        status = Status(state="failed", message=OUT_OF_MEMORY)
    job.report(status)


def _fit(workspace: Workspace, batches: list[list[Request]]) -> Status:
    """A refusal of one request does not stop the others."""
    refusals = []
    for at, batch in enumerate(batches):
        progress = portion(workspace.progress, at / len(batches), (at + 1) / len(batches))
        outcomes = Workspace(workspace.folder, progress, workspace.cluster).fit_all(batch)
        refusals += [str(outcome) for outcome in outcomes if isinstance(outcome, KnownforError)]
    message = " ".join(dict.fromkeys(refusals))
    return Status(state="refused", message=message) if refusals else Status(state="finished", done=1)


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


def _end_when_unseen(job: Job) -> None:
    """As when the job's folder is deleted, or a second server has started the same job."""
    while job.names_this_process():
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


def main(errand: str, folder: str) -> None:
    job = Job(Path(folder))
    sys.stdin.read()
    if job.names_this_process():
        threading.Thread(target=_end_when_unseen, args=(job,), daemon=True).start()
        work(job, errand)


if __name__ == "__main__":
    main(*sys.argv[1:])
