"""The executor for a Dask cluster. Calls are handed out one at a time, so that only checked workers get the data."""

import asyncio
import logging
import operator
import pickle
import re
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from knownfor.core.errors import ClusterError, KnownforError
from knownfor.core.executors import attempt
from knownfor.core.run import current_versions
from knownfor.core.work_queue import Call, WorkQueue

if TYPE_CHECKING:
    from distributed import Client, Future

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>[0-9]{1,5})")
_TOPIC = "knownfor-progress"
_POLL_SECONDS = 0.03
_REPORT_SECONDS = 0.2
_LARGEST_PORT = 65_535
_MOST_LOSSES = 3


@dataclass(frozen=True)
class Cluster:
    address: str
    patience: float = 15
    """Seconds to wait for the scheduler, or for it to have a worker."""

    sees_files: ClassVar[bool] = False

    def run(self, shared: Any, queue: WorkQueue) -> None:
        queue.report(f"Connecting to {self.address}")
        # Closing the client releases the data and cancels the calls. So does the death of this process.
        with _without_dask_logs(), self._connect() as client:
            _Dispatch(self, client, shared, queue).run()

    def _connect(self) -> "Client":
        try:
            from distributed import Client, Security
        except ImportError:
            raise ClusterError("A cluster needs Dask. Install it with: pip install 'knownfor[cluster]'") from None
        parts = _ADDRESS.fullmatch(self.address)
        if not parts or int(parts["port"]) > _LARGEST_PORT:
            raise ClusterError(f"{self.address} is no scheduler's address. Write it as tcp://HOST:PORT.")
        if self.address.startswith("tls:") and not Security().get_connection_args("client")["ssl_context"]:
            raise ClusterError(
                "A tls:// address needs certificates. Name them in Dask's distributed.comm.tls settings."
            )
        try:
            with ThreadPoolExecutor(1) as thread:  # A notebook's own thread has an event loop already.
                thread.submit(asyncio.run, self._check_that_it_answers()).result()
            return Client(self.address, timeout=self.patience, set_as_default=False, name="knownfor")
        except OSError as error:
            raise ClusterError(
                f"No Dask scheduler answers at {self.address}. "
                "Check that it is running, and that this is its port and not its dashboard's."
            ) from error

    async def _check_that_it_answers(self) -> None:
        """A client would wait for ever on a port that accepts it and then says nothing."""
        from distributed import Security
        from distributed.comm import connect

        async with asyncio.timeout(self.patience):
            comm = await connect(self.address, self.patience, **Security().get_connection_args("client"))
            await comm.close()


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Its client logs a traceback for the same trouble that a `ClusterError` puts in one line."""
    log = logging.getLogger("distributed.client")
    was_disabled = log.disabled
    log.disabled = True
    try:
        yield
    finally:
        log.disabled = was_disabled


class _Running(NamedTuple):
    call: Call
    future: "Future"


class _Dispatch:
    def __init__(self, cluster: Cluster, client: "Client", shared: Any, queue: WorkQueue) -> None:
        self._cluster = cluster
        self._client = client
        self._shared = shared
        self._queue = queue
        # These three are by a worker's address.
        self._checked: set[str] = set()
        self._copies: dict[str, Future] = {}
        self._running: dict[str, _Running] = {}
        self._losses = Counter[Call]()
        self._reports: dict[str, tuple[float, str]] = {}
        self._last_had_a_worker = time.monotonic()
        client.subscribe_topic(_TOPIC, lambda event: self._reports.update(event[1]))

    def run(self) -> None:
        while self._queue.is_open:
            workers = self._workers()
            self._collect(workers)
            self._queue.deliver()
            for worker in workers:
                if worker in self._checked and worker not in self._running and (call := self._queue.take()):
                    self._start(call, worker)
            self._queue.report(None if workers else "Waiting for a worker")
            time.sleep(_POLL_SECONDS)

    def _workers(self) -> list[str]:
        """Those alive now. Newcomers are checked before anything is sent to them."""
        address = self._cluster.address
        try:
            if self._client.status != "running":
                raise ConnectionError
            workers = list(self._client.nthreads())
            new = [worker for worker in workers if worker not in self._checked]
            answers = self._client.run(installed, workers=new, on_error="return") if new else {}
        except (OSError, CancelledError) as error:
            raise ClusterError(f"The scheduler at {address} stopped answering. Finished fits are saved.") from error
        for worker, answer in answers.items():
            if not isinstance(answer, OSError):  # Else it has just died.
                _check(worker, answer)
                self._checked.add(worker)
        if self._checked.intersection(workers):
            self._last_had_a_worker = time.monotonic()
        elif time.monotonic() - self._last_had_a_worker > self._cluster.patience:
            raise ClusterError(f"The cluster at {address} has no workers. Start one with: dask worker {address}")
        return workers

    def _start(self, call: Call, worker: str) -> None:
        if worker not in self._copies:
            self._queue.report(f"Sending the data to {worker}")
            try:
                [self._copies[worker]] = self._client.scatter(
                    [partial(_on_worker, self._shared)],
                    [worker],
                    direct=False,
                    hash=False,
                    timeout=self._cluster.patience,
                )
            except (OSError, KeyError):  # It has died since it was listed.
                self._lose(call, worker)
                return
        # The scheduler opens neither the copy nor these bytes, so it needs no Knownfor.
        arguments = self._copies[worker], pickle.dumps(call.work)
        future = self._client.submit(operator.call, *arguments, workers=[worker], pure=False)
        self._running[worker] = _Running(call, future)

    def _collect(self, workers: list[str]) -> None:
        from distributed import KilledWorker

        for worker, (call, future) in list(self._running.items()):
            if report := self._reports.pop(str(future.key), None):
                self._queue.update(call, *report)
            if worker in workers and not future.done():
                continue
            del self._running[worker]
            try:
                if worker not in workers:
                    raise CancelledError
                self._queue.finish(call, future.result())
            except (CancelledError, KilledWorker):
                future.cancel()
                self._lose(call, worker)

    def _lose(self, call: Call, worker: str) -> None:
        self._checked.discard(worker)  # Another process may come back at its address.
        self._copies.pop(worker, None)
        self._losses[call] += 1
        if self._losses[call] == _MOST_LOSSES:
            raise ClusterError(
                f"{_MOST_LOSSES} workers died while fitting {call.label}, perhaps for lack of memory. "
                "See their logs. Finished fits are saved."
            )
        self._queue.put_back(call)


def installed() -> dict[str, str]:
    """What a run records of the code that made it, and the libraries whose objects travel."""
    return current_versions() | {name: version(name) for name in ("pandas", "pyarrow")}


def _check(worker: str, theirs: dict[str, str] | Exception) -> None:
    remedy = "Install the same on every machine, and restart the workers."
    if isinstance(theirs, Exception):
        raise ClusterError(f"The worker {worker} cannot load this Knownfor ({theirs}). {remedy}")
    for name, own in installed().items():
        if theirs.get(name) != own:
            raise ClusterError(f"The worker {worker} has {name} {theirs.get(name)}, and here it is {own}. {remedy}")


def _on_worker(shared: Any, work: bytes) -> Any:
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()
    reported_at = 0.0

    def progress(done: float, step: str) -> None:
        nonlocal reported_at
        # Dask marks a running task as cancelled, but cannot interrupt it.
        if worker.state.tasks[key].state == "cancelled":
            raise KnownforError("The fit was cancelled.")
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            worker.log_event(_TOPIC, {key: (float(done), step)})
            reported_at = time.monotonic()

    return attempt(pickle.loads(work), shared, progress)
