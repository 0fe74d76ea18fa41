"""The default executor. This process starts on the calls at once, and helpers join it if they prove worth starting."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any, ClassVar

import psutil

from knownfor.core.errors import TooLargeError
from knownfor.core.executors import attempt_here
from knownfor.core.work_queue import WorkQueue
from knownfor.numeric.compiling import thread_count
from knownfor.running.executors.helper import POLL_SECONDS, Helper, pickled_apart

_CORES_A_PROCESS = 2
# A fit's peak is still to come when helpers are counted.
_MEMORY_HEADROOM = 4
_LEAST_FREE_SHARE = 0.1


def helpers_wanted(cores: int, busy_cores: float, waiting: int, own_bytes: int, free_bytes: int) -> int:
    """How many more processes like this one have cores, memory and a call to make."""
    by_cores = int(cores / max(busy_cores, _CORES_A_PROCESS)) - 1
    by_memory = free_bytes // (_MEMORY_HEADROOM * own_bytes) - 1
    return max(min(by_cores, by_memory, waiting), 0)


@dataclass(frozen=True)
class Local:
    cores: int = field(default_factory=thread_count)
    patience: float = 4
    """Seconds for which this process works alone. A helper takes about half as long to start."""

    sees_files: ClassVar[bool] = True

    def run(self, shared: Any, queue: WorkQueue) -> None:
        can_share = queue.size > 1 and self.cores >= 2 * _CORES_A_PROCESS
        pool = _Pool(self, shared, queue) if can_share else None
        try:
            while queue.is_open:
                if call := queue.take():
                    outcome = attempt_here(call, shared, queue)
                    if isinstance(outcome, TooLargeError) and pool and pool.helpers:
                        pool.stop()  # It may fit in the memory that they had.
                        queue.put_back(call)
                    else:
                        queue.finish(call, outcome)
                else:
                    queue.report()
                    time.sleep(POLL_SECONDS)
                queue.deliver()
        finally:
            if pool:
                pool.stop()


class _Pool:
    """Watches this process work, starts helpers if it leaves cores idle, and stops them if memory runs short."""

    def __init__(self, limits: Local, shared: Any, queue: WorkQueue) -> None:
        self._limits = limits
        self._queue = queue
        self._stopping = threading.Event()
        self.helpers: list[Helper] = []
        # Pickled now, before a fit attaches what it derives. Arrays stay where they are until a helper needs them.
        self._data = pickled_apart(shared)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        self._stopping.set()
        self._watcher.join()

    def _watch(self) -> None:
        try:
            for _ in range(self._wait_for_idle_cores()):
                self.helpers.append(Helper(self._data, self._queue))
            while not self._stopping.wait(POLL_SECONDS):
                memory = psutil.virtual_memory()
                if memory.available < _LEAST_FREE_SHARE * memory.total:
                    break
        finally:
            while self.helpers:
                self.helpers.pop().stop()

    def _wait_for_idle_cores(self) -> int:
        """Gives the number of helpers to start, or 0 if the work ends first."""
        while True:
            clock_before = time.perf_counter()
            processor_before = time.process_time()
            if self._stopping.wait(self._limits.patience):
                return 0
            wanted = helpers_wanted(
                self._limits.cores,
                (time.process_time() - processor_before) / (time.perf_counter() - clock_before),
                len(self._queue.waiting),
                psutil.Process().memory_info().rss,
                psutil.virtual_memory().available,
            )
            if wanted:
                return wanted
