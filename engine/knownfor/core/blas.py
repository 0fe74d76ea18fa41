"""BLAS on one thread: kernels bring their own, and a fit then rounds the same way wherever it is made."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock = threading.Lock()
_limits = ExitStack()
_holders: list[int] = []


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last of overlapping fits ends."""
    with _lock:
        _limits.enter_context(threadpool_limits(1, "blas"))
        _holders.append(threading.get_ident())
    try:
        yield
    finally:
        with _lock:
            _holders.remove(threading.get_ident())
            if not _holders:
                _limits.close()
