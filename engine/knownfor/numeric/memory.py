"""Declining work that cannot fit, before it starts."""

from contextlib import suppress
from pathlib import Path

import psutil

from knownfor.core.errors import TooLargeError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def need_memory(size_bytes: float, remedy: str) -> None:
    """Raises `TooLargeError` unless that much memory is free. `remedy` is a sentence that says what to change."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # psutil sees the whole machine, even from inside a container.
        free = min(free, int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    if size_bytes > free:
        raise TooLargeError(
            f"This fit needs about {size_bytes / 2**30:,.1f} GB, and {free / 2**30:,.1f} GB are free. {remedy}"
        )
