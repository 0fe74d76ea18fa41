"""A helper process and its handle, which talk in pickles over its standard streams.

`multiprocessing` would run the user's script again in the child, or fork a process that has threads.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from knownfor.core.errors import TooLargeError
from knownfor.core.executors import attempt
from knownfor.core.files import code_digest
from knownfor.core.work_queue import Call, Work, WorkQueue

POLL_SECONDS = 0.05
PickledData = tuple[bytes, list[pickle.PickleBuffer]]
"""The shared data, pickled with its arrays apart."""


class Helper:
    """Takes calls once it is ready. On any trouble it puts its call back and retires, so faults surface at home."""

    def __init__(self, pickled: PickledData, queue: WorkQueue) -> None:
        self._queue, self._stopping = queue, threading.Event()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._thread = threading.Thread(target=self._serve, args=(pickled,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._process.kill()
        self._thread.join()

    def _serve(self, pickled: PickledData) -> None:
        call = None
        with suppress(OSError, EOFError, pickle.UnpicklingError, TooLargeError), self._process as process:
            assert process.stdin
            assert process.stdout
            _send(process.stdin, pickled)
            same_code = pickle.load(process.stdout) == code_digest()
            while same_code and not self._stopping.is_set():
                if call := self._queue.take():
                    _send(process.stdin, call.work)
                    self._queue.finish(call, self._outcome(call, process.stdout))
                    call = None
                else:
                    self._stopping.wait(POLL_SECONDS)
        if call:
            self._queue.put_back(call)

    def _outcome(self, call: Call, replies: IO[bytes]) -> Any:
        while True:
            is_outcome, message = pickle.load(replies)
            if isinstance(message, TooLargeError):
                raise message
            if is_outcome:
                return message
            self._queue.update(call, *message)


def _send(stream: IO[bytes], message: Any) -> None:
    pickle.dump(message, stream, 5)
    stream.flush()


def _help() -> None:
    import knownfor.running.registry  # noqa: F401  The slow imports come before a call is taken.

    replies, orders, speaking = os.fdopen(os.dup(1), "wb"), SimpleQueue[Work](), threading.Lock()
    os.dup2(2, 1)
    outline, buffers = pickle.load(sys.stdin.buffer)
    shared = pickle.loads(outline, buffers=buffers)

    def listen() -> None:
        """The pipe closes however the parent ends, and this process ends with it, also in mid-fit."""
        try:
            while True:
                orders.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def progress(done: float, step: str) -> None:
        with speaking:
            _send(replies, (False, (done, step)))

    threading.Thread(target=listen, daemon=True).start()
    _send(replies, code_digest())
    try:
        while True:
            _send(replies, (True, attempt(orders.get(), shared, progress)))
    finally:
        os._exit(1)  # An orderly exit would wait for the listener's hold on standard input.


if __name__ == "__main__":
    _help()
