"""What an executor of a work queue is, the simplest one, and the one on which a model may run its own parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from knownfor.core.blas import single_threaded_blas
from knownfor.core.errors import ClusterError, KnownforError
from knownfor.core.progress import Progress
from knownfor.core.work_queue import Call, Work, WorkQueue


class Executor(Protocol):
    @property
    def sees_files(self) -> bool:
        """Whether its workers can open this machine's files."""

    def run(self, shared: Any, queue: WorkQueue) -> None:
        """Makes every call, giving each worker `shared` once. An exception from `progress` stops all the workers."""


def attempt(work: Work, shared: Any, progress: Progress) -> Any:
    """How every worker makes a call. A refusal is returned, so that it does not stop the other calls."""
    try:
        with single_threaded_blas():
            return work(shared, progress)
    except ClusterError:
        raise
    except KnownforError as error:
        return error.with_traceback(None)  # Its frames would keep the fit's arrays alive.


def attempt_here(call: Call, shared: Any, queue: WorkQueue) -> Any:
    def progress(done: float, step: str) -> None:
        queue.update(call, done, step)
        queue.report()

    return attempt(call.work, shared, progress)


class Serial:
    """Makes the calls in this process, one after another."""

    sees_files = True

    def run(self, shared: Any, queue: WorkQueue) -> None:
        while call := queue.take():
            queue.finish(call, attempt_here(call, shared, queue))
            queue.deliver()


SERIAL = Serial()
_FOR_PARTS = ContextVar[Executor]("executor", default=SERIAL)


def executor_for_parts() -> Executor:
    """For a model's independent parts, such as a sampler's chains. A fit that is one of many gets `SERIAL`."""
    return _FOR_PARTS.get()


@contextmanager
def parts_on(executor: Executor) -> Iterator[None]:
    token = _FOR_PARTS.set(executor)
    try:
        yield
    finally:
        _FOR_PARTS.reset(token)
