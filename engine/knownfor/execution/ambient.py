"""The executor on which a model may run its own independent parts, such as a sampler's chains."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from knownfor.execution.agenda import Executor
from knownfor.execution.local import ALONE

_EXECUTOR = ContextVar[Executor]("executor", default=ALONE)


def for_parts() -> Executor:
    """A fit that is one of many keeps its parts to itself, since the workers have the other fits."""
    return _EXECUTOR.get()


@contextmanager
def parts_on(executor: Executor) -> Iterator[None]:
    token = _EXECUTOR.set(executor)
    try:
        yield
    finally:
        _EXECUTOR.reset(token)
