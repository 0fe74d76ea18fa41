"""Other processes on a workspace: killed, short of disk or memory, or busy. Each is forked from one warm Python."""

import contextlib
import io
import multiprocessing
import os
import resource
import sys
import tempfile
import threading
import time
import traceback
from types import ModuleType

import psutil
import pytest

from knownfor.cli import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",
        *(
            f"knownfor.{name}"
            for name in ("cli", "api", "running.runner", "ingest.staging.stage", "output.export.content")
        ),
    ]
)
_PATIENCE_SECONDS = 180


class Child:
    """Calls `work(*arguments)` in another process, whose temporary folder is `temporary`."""

    def __init__(self, temporary, work, *arguments):
        self._pipe, theirs = _FORKS.Pipe(duplex=False)
        self._process = _FORKS.Process(target=_main, args=(theirs, temporary, work, arguments), daemon=True)
        # A page's test leaves the dashboard's script as the main module, which the child would run.
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
            self._process.start()
        theirs.close()

    def heard(self):
        """What it next gives to `tell`, or returns."""
        assert self._pipe.poll(_PATIENCE_SECONDS)
        message = self._pipe.recv()
        if isinstance(message, ChildProcessError):
            raise message
        return message

    def kill_after(self, seconds):
        time.sleep(seconds)
        self._process.kill()
        self._process.join()


def _main(pipe, temporary, work, arguments):
    global _parent
    _parent, tempfile.tempdir, os.environ["KNOWNFOR_HOME"] = pipe, str(temporary), str(temporary)
    try:
        tell(work(*arguments))
    except Exception:
        tell(ChildProcessError(traceback.format_exc()))


def tell(message):
    _parent.send(message)


def command(*words):
    """The command line's status and standard error."""
    sys.argv, said = ["knownfor", *map(str, words)], io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
        try:
            main()
        except SystemExit as ended:
            return ended.code or 0, said.getvalue()


def command_with_room(size, *words):
    """No file can be written beyond `size` bytes, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return command(*words)


def command_with_memory(size, *words):
    """It is killed if it takes `size` bytes more than it has now."""
    process = psutil.Process()
    most = process.memory_info().rss + size

    def watch():
        while process.memory_info().rss < most:
            time.sleep(0.01)
        process.kill()

    threading.Thread(target=watch, daemon=True).start()
    return command(*words)
