"""Independent calls that share one piece of data, and the queue from which workers take them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from knownfor.core.progress import Progress

Work = Callable[[Any, Progress], Any]
"""Called with the shared data. It can be pickled, changes nothing outside itself, and so may be run twice."""


@dataclass(frozen=True, eq=False)
class Call:
    label: str
    work: Work
    on_done: Callable[[Any], None]
    """Called in the queue's process with the result, or the `KnownforError` in its place. It may add calls."""


class WorkQueue:
    """Any thread may take, update and finish calls. Only the one that owns `progress` may report and deliver."""

    def __init__(self, size: int, progress: Progress) -> None:
        """`size` also counts the calls that will be added later."""
        self.size = size
        self.waiting = deque[Call]()
        self._progress = progress
        self._finished = deque[tuple[Call, Any]]()
        self._share_done: dict[Call, float] = {}
        self._step = "Starting"
        self._added = 0
        self._delivered = 0

    @property
    def is_open(self) -> bool:
        return self._delivered < self._added

    def add(self, call: Call, first: bool = False) -> None:
        self._added += 1
        if first:
            self.waiting.appendleft(call)
        else:
            self.waiting.append(call)

    def take(self) -> Call | None:
        with suppress(IndexError):
            return self.waiting.popleft()
        return None

    def put_back(self, call: Call) -> None:
        self._share_done.pop(call, None)
        self.waiting.appendleft(call)

    def update(self, call: Call, done: float, step: str) -> None:
        self._share_done[call] = done
        self._step = f"{call.label}: {step}" if self.size > 1 else step

    def finish(self, call: Call, outcome: Any) -> None:
        self._finished.append((call, outcome))

    def report(self, step: str | None = None) -> None:
        count = f" ({self._delivered:,} of {self.size:,} done)" if self.size > 1 else ""
        done = self._delivered + sum(self._share_done.copy().values())
        self._progress(done / self.size, (step or self._step) + count)

    def deliver(self) -> None:
        """Hands each finished call's outcome to its `on_done`."""
        while self._finished:
            call, outcome = self._finished.popleft()
            self._share_done.pop(call, None)
            self._delivered += 1
            call.on_done(outcome)
