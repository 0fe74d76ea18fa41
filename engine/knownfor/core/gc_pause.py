"""Pausing Python's search for cycles, while a loop builds millions of objects that have none."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def gc_paused() -> Iterator[None]:
    if not gc.isenabled():  # Whoever paused it resumes it, perhaps on another thread.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
