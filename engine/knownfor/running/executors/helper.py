"""A helper process and its handle, which exchange pickles over the helper's standard streams.

`multiprocessing` would run the user's script again in the child, or fork a process that has threads. loky copies the
data on its way, and its workers outlive a parent that is killed: `benchmarks/process_pool.py` measures both.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from knownfor.core.errors import TooLargeError
from knownfor.core.executors import attempt
from knownfor.core.files import code_digest
from knownfor.core.work_queue import Call, Work, WorkQueue

POLL_SECONDS = 0.05
_PROTOCOL = 5
"""The first that can leave arrays out of a pickle, and write them without a copy."""
PickledData = tuple[bytes, list[pickle.PickleBuffer]]
"""A pickle, and views of the arrays that it leaves out."""


class _Reply(NamedTuple):
    """What a helper sends while it makes a call: any number of reports of its progress, and then the outcome."""

    progress: tuple[float, str] | None = None
    outcome: Any = None


def pickled_apart(shared: Any) -> PickledData:
    arrays: list[pickle.PickleBuffer] = []
    return pickle.dumps(shared, _PROTOCOL, buffer_callback=arrays.append), arrays


class Helper:
    """Takes calls once it is ready.

    On any trouble it puts its call back and ends, so that a fault shows in the main process.
    """

    def __init__(self, data: PickledData, queue: WorkQueue) -> None:
        self._queue = queue
        self._stopping = threading.Event()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._thread = threading.Thread(target=self._feed, args=(data,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._process.kill()
        self._thread.join()

    def _feed(self, data: PickledData) -> None:
        call = None
        with suppress(OSError, EOFError, pickle.UnpicklingError, TooLargeError), self._process as process:
            assert process.stdin
            assert process.stdout
            _send(process.stdin, data)
            has_same_code = pickle.load(process.stdout) == code_digest()
            while has_same_code and not self._stopping.is_set():
                call = self._queue.take()
                if call:
                    _send(process.stdin, call.work)
                    self._queue.finish(call, self._outcome(call, process.stdout))
                    call = None
                else:
                    self._stopping.wait(POLL_SECONDS)
        if call:
            self._queue.put_back(call)

    def _outcome(self, call: Call, replies: IO[bytes]) -> Any:
        reply: _Reply = pickle.load(replies)
        while reply.progress:
            self._queue.update(call, *reply.progress)
            reply = pickle.load(replies)
        if isinstance(reply.outcome, TooLargeError):  # It may fit once this helper's memory is free.
            raise reply.outcome
        return reply.outcome


def _send(stream: IO[bytes], message: Any) -> None:
    pickle.dump(message, stream, _PROTOCOL)
    stream.flush()


def serve() -> None:
    """What the helper process runs."""
    import knownfor.running.registry  # noqa: F401  The slow imports come before a call is taken.

    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints must not get among the replies.
    calls = SimpleQueue[Work]()
    replying = threading.Lock()
    outline, arrays = pickle.load(sys.stdin.buffer)
    shared = pickle.loads(outline, buffers=arrays)

    def listen() -> None:
        """The pipe closes however the parent ends, and this process ends with it, also in mid-fit."""
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def progress(done: float, step: str) -> None:
        with replying:
            _send(replies, _Reply(progress=(done, step)))

    threading.Thread(target=listen, daemon=True).start()
    _send(replies, code_digest())
    try:
        while True:
            _send(replies, _Reply(outcome=attempt(calls.get(), shared, progress)))
    finally:
        os._exit(1)  # An orderly exit would wait for the listener's hold on standard input.
