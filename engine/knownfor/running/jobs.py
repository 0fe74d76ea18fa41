"""Fits in a worker process. A job is a folder, so every tab sees it and it outlives a reload or the server."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import psutil
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from knownfor.core.errors import WorkspaceError, naming_disk_faults
from knownfor.core.files import code_digest, write_text
from knownfor.core.request import Request
from knownfor.core.windows import detached, when_free

CLUSTER_VARIABLE = "KNOWNFOR_CLUSTER"
_starting = threading.Lock()


def jobs_cluster() -> str | None:
    """Where jobs send independent fits. Only whoever starts the server can say: a link to a page must not."""
    return os.environ.get(CLUSTER_VARIABLE, "").strip() or None


class Status(BaseModel):
    state: Literal["running", "finished", "refused", "failed", "cancelled"]
    """`refused` is a request that the data cannot answer; `failed` is a fault or a worker that died."""
    done: float = 0
    message: str = ""
    identical: bool = False
    """Whether a rerun gave the same result."""


class FitOrder(BaseModel):
    kind: Literal["fit"] = "fit"
    requests: list[Request]

    def __str__(self) -> str:
        models = dict.fromkeys(request.model for request in self.requests)
        return f"{', '.join(models)} ({self.requests[0].task})"


class RerunOrder(BaseModel):
    kind: Literal["rerun"] = "rerun"
    run_id: str

    def __str__(self) -> str:
        return f"run {self.run_id} again"


class WarmUpOrder(BaseModel):
    """Imports these files if the workspace is empty, and fits every task's default on them."""

    kind: Literal["warm-up"] = "warm-up"
    files: list[Path]


class CollectOrder(BaseModel):
    kind: Literal["collect"] = "collect"
    number: int


Order = FitOrder | RerunOrder | WarmUpOrder | CollectOrder
"""What a job is to do. `str` gives it as the words after "Fitting"."""
_ORDER = TypeAdapter[Order](Annotated[Order, Field(discriminator="kind")])


@dataclass(frozen=True)
class Job:
    folder: Path
    order: Order

    @classmethod
    def fitting(cls, workspace: Path, requests: Sequence[Request], fingerprint: str) -> "Job":
        order = FitOrder(requests=list(requests))
        key = hashlib.sha256(order.model_dump_json().encode()).hexdigest()[:16]
        return cls(workspace.resolve() / "jobs" / f"{key}-{fingerprint}", order)

    @classmethod
    def repeating(cls, workspace: Path, run_id: str) -> "Job":
        return cls(workspace.resolve() / "jobs" / f"rerun-{run_id}", RerunOrder(run_id=run_id))

    @classmethod
    def warming_up(cls, workspace: Path, files: Sequence[Path]) -> "Job":
        """There is one for each version of the code, since each has its own kernels to compile."""
        return cls(workspace.resolve() / "jobs" / f"warm-up-{code_digest()}", WarmUpOrder(files=list(files)))

    @classmethod
    def collecting(cls, workspace: Path, number: int) -> "Job":
        return cls(workspace.resolve() / "jobs" / f"collect-{number}", CollectOrder(number=number))

    @classmethod
    def stored(cls, folder: Path) -> "Job | None":
        try:
            return cls(folder, _ORDER.validate_json((folder / "order.json").read_bytes()))
        except (FileNotFoundError, ValidationError):
            return None

    @property
    def workspace(self) -> Path:
        return self.folder.parents[1]

    def start(self, secrets: Mapping[str, str] | None = None) -> None:
        """Starts the worker, unless one is at it already. Secrets go through a pipe, which no process list shows."""
        with _starting, naming_disk_faults(f"start a fit in {self.folder.parent}"):
            if self._worker():
                return
            self.forget()
            self.folder.mkdir(parents=True, exist_ok=True)
            write_text(self.folder / "order.json", self.order.model_dump_json())
            with (self.folder / "log.txt").open("wb") as log:
                # -P keeps a user's own files in the current folder from shadowing modules.
                command = [sys.executable, "-P", "-m", "knownfor.running.worker", os.fspath(self.folder)]
                process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, **detached())
            threading.Thread(target=process.wait, daemon=True).start()
            assert process.stdin
            with process.stdin:  # The worker waits until this closes, and ends unless the job names it by then.
                write_text(self.folder / "pid", str(process.pid))
                self.report(Status(state="running", message="Starting"))
                process.stdin.write(json.dumps(dict(secrets or {})).encode())

    def names_this_process(self) -> bool:
        """If not, nobody could see or cancel it. On Windows a launcher may stand between the job and its worker."""
        worker = self._worker()
        return worker is not None and worker.pid in (os.getpid(), os.getppid())

    def report(self, status: Status) -> None:
        with naming_disk_faults(f"record the fit's progress in {self.folder.parent}"):
            write_text(self.folder / "status.json", status.model_dump_json())

    def status(self) -> Status | None:
        """None if the job was never started."""
        with _starting:
            alive = self._worker() is not None
            try:
                status = Status.model_validate_json(when_free((self.folder / "status.json").read_bytes))
            except (FileNotFoundError, ValidationError):  # A power cut may leave the file empty.
                return None
        if status.state == "running" and not alive:
            cause = "The worker stopped before it finished, perhaps for lack of memory or disk space."
            return Status(state="failed", message=f"{cause} Its log is {self.folder / 'log.txt'}.")
        return status

    def cancel(self) -> None:
        """Stop the worker. That is safe at any moment: a run appears by one rename, an import by one commit.

        Its helpers, and its fits on a cluster, end when they see that it has gone.
        """
        with _starting:
            if worker := self._worker():
                with suppress(psutil.Error):
                    worker.kill()
                    worker.wait(10)
                with suppress(WorkspaceError):  # On a full disk it shows as failed.
                    self.report(Status(state="cancelled"))

    def forget(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _worker(self) -> psutil.Process | None:
        """The job's live process. Its command line tells it from a later one that was given the same number."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int(when_free((self.folder / "pid").read_bytes)))
            if process.cmdline()[-1:] == [os.fspath(self.folder)]:
                return process
        return None


def jobs_of(workspace: Path) -> list[Job]:
    stored = (Job.stored(path.parent) for path in sorted(workspace.resolve().glob("jobs/*/status.json")))
    return [job for job in stored if job]


def cancel_jobs(workspace: Path) -> None:
    for job in jobs_of(workspace):
        job.cancel()
