"""Declining work that cannot fit, before it starts."""

import psutil

from knownfor.errors import TooLargeError


def need_memory(size_bytes: float, remedy: str) -> None:
    free = psutil.virtual_memory().available
    if size_bytes > free:
        raise TooLargeError(
            f"This fit needs about {size_bytes / 2**30:,.1f} GB, and {free / 2**30:,.1f} GB are free. {remedy}"
        )
