"""The worker process: `python -m knownfor.workspace.worker JOB_FOLDER`."""

import sys
import time
from pathlib import Path

from knownfor.api import Workspace
from knownfor.errors import KnownforError
from knownfor.progress import portion
from knownfor.workspace.jobs import Job, Status

_REPORT_SECONDS = 0.1


def work(job: Job) -> None:
    reported_at, reported_step = 0.0, ""

    def progress(done: float, step: str) -> None:
        nonlocal reported_at, reported_step
        if step != reported_step or time.monotonic() - reported_at > _REPORT_SECONDS:
            job.report(Status(state="running", done=done, message=step))
            reported_at, reported_step = time.monotonic(), step

    requests, refusals = job.requests(), []
    for at, request in enumerate(requests):
        try:
            Workspace(job.workspace, portion(progress, at / len(requests), (at + 1) / len(requests))).fit(request)
        except KnownforError as error:  # The other fits may still be possible.
            refusals.append(str(error))
    message = " ".join(dict.fromkeys(refusals))
    job.report(Status(state="refused", message=message) if refusals else Status(state="finished", done=1))


if __name__ == "__main__":
    work(Job(Path(sys.argv[1])))
