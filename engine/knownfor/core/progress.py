"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share of the work that is done, from 0 to 1, and the current step in plain words."""


def silent(done: float, step: str) -> None:
    """Report to nobody."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part of the work that spans `start` to `end` of the whole."""
    return lambda done, step: progress(start + done * (end - start), step)
