"""The executor interface: calls that share one piece of data, and the agenda from which workers take them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from knownfor.errors import KnownforError
from knownfor.execution.blas import single_threaded_blas
from knownfor.progress import Progress

Work = Callable[[Any, Progress], Any]
"""Called with the shared data. It can be pickled, changes nothing outside itself, and so may be run twice."""


class ClusterError(KnownforError):
    """The cluster cannot be reached or used. It ends all the calls, since it is the fault of none."""


@dataclass(frozen=True, eq=False)
class Call:
    label: str
    work: Work
    then: Callable[[Any], None]
    """Called at home with the result, or with the `KnownforError` that took its place. It may add calls."""


class Agenda:
    """Any thread may take, note and finish calls. Only the one that owns `progress` may report and settle."""

    def __init__(self, size: int, progress: Progress) -> None:
        """`size` also counts the calls that will be added later."""
        self.size, self._progress = size, progress
        self.waiting, self._finished = deque[Call](), deque[tuple[Call, Any]]()
        self._shares, self._step = dict[Call, float](), "Starting"
        self._added = self._settled = 0

    @property
    def is_open(self) -> bool:
        return self._settled < self._added

    def add(self, call: Call, first: bool = False) -> None:
        self._added += 1
        (self.waiting.appendleft if first else self.waiting.append)(call)

    def take(self) -> Call | None:
        with suppress(IndexError):
            return self.waiting.popleft()
        return None

    def put_back(self, call: Call) -> None:
        self._shares.pop(call, None)
        self.waiting.appendleft(call)

    def note(self, call: Call, done: float, step: str) -> None:
        self._shares[call], self._step = done, f"{call.label}: {step}" if self.size > 1 else step

    def finish(self, call: Call, outcome: Any) -> None:
        self._finished.append((call, outcome))

    def report(self, step: str | None = None) -> None:
        count = f" ({self._settled:,} of {self.size:,} done)" if self.size > 1 else ""
        self._progress((self._settled + sum(self._shares.copy().values())) / self.size, (step or self._step) + count)

    def settle(self) -> None:
        while self._finished:
            call, outcome = self._finished.popleft()
            self._shares.pop(call, None)
            self._settled += 1
            call.then(outcome)


class Executor(Protocol):
    @property
    def sees_files(self) -> bool:
        """Whether its workers can open this machine's files."""

    def run(self, shared: Any, agenda: Agenda) -> None:
        """Settle every call, giving each worker `shared` once. An exception from `progress` stops all the workers."""


def attempt(work: Work, shared: Any, progress: Progress) -> Any:
    """How every worker makes a call."""
    try:
        with single_threaded_blas():
            return work(shared, progress)
    except ClusterError:
        raise
    except KnownforError as error:
        return error.with_traceback(None)  # Its frames would keep the fit's arrays alive.
