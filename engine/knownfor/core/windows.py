"""What Windows does differently: it renames no file that is open, and ends a console's processes with it."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

IS_WINDOWS = sys.platform == "win32"
PATIENCE_SECONDS = 5.0
_RETRY_SECONDS = 0.005
_SHARING_VIOLATION = 32
_LOCK_VIOLATION = 33

T = TypeVar("T")


def when_free(action: Callable[[], T]) -> T:
    """Does something to a file, and on Windows waits while a reader or a virus scanner has it open for a moment."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if not IS_WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def busy_file_messages() -> list[str]:
    """How Windows says, in the user's language, that another process has a file. Empty on other systems."""
    if sys.platform == "win32":
        import ctypes

        return [ctypes.FormatError(code).rstrip(". ") for code in (_SHARING_VIOLATION, _LOCK_VIOLATION)]
    return []


def detached() -> dict[str, Any]:
    """Options for `Popen` with which the process outlives this terminal, and ignores its Ctrl-C."""
    if sys.platform == "win32":
        # A hidden console of its own. With none at all, each of its helpers would open a window.
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}
