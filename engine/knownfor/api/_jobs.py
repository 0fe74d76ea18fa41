"""Fitting in a background process, as the dashboard does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knownfor.core.request import Request
from knownfor.running.jobs import Job, Status, jobs_of

if TYPE_CHECKING:
    from knownfor.api.workspace import Workspace


def job(self: Workspace, requests: Sequence[Request]) -> Job:
    """Gives the background job for these requests on the present data, whether or not anyone has started it.

    Returns:
        An object with `start()`, `status()` and `cancel()`. When it has finished, `saved_run` finds each run.
    """
    return Job.fitting(self.folder, requests, self.fingerprint())


def rerun_job(self: Workspace, run_id: str) -> Job:
    """Gives the background job that does what `rerun` does."""
    return Job.repeating(self.folder, run_id)


def unfinished_jobs(self: Workspace) -> list[tuple[Job, Status]]:
    """Gives the jobs that are running or have failed, also if their settings or the data have changed since."""
    statuses = ((job, job.status()) for job in jobs_of(self.folder) if job.order.kind in ("fit", "rerun"))
    return [(job, status) for job, status in statuses if status and status.state in ("running", "failed")]
