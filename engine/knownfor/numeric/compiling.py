"""How kernels are compiled, cached and spread over the cores."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")

# Everything but the assumption that no value is infinite or NaN.
_FAST_MATH = {"contract", "reassoc", "nsz", "arcp", "afn"}


@cache
def _cache_folder() -> str:
    """numba notices edits to a kernel's own file only, so the folder's name covers the shared files."""
    shared = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(numba.config.CACHE_DIR or user_cache_path("knownfor", appauthor=False))
    return str(root / f"kernels-{hashlib.sha256(shared).hexdigest()[:12]}")


def kernel(function: Function) -> Function:
    """Compile on first use, release the interpreter lock, and keep the machine code between processes."""
    options = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    folder, usual = _cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No folder is writable.
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = usual


def inlined(function: Function) -> Function:
    """A helper for kernels' inner loops. It allocates nothing, so it needs no reference counting."""
    return numba.njit(forceinline=True, fastmath=_FAST_MATH, error_model="numpy", _nrt=False)(function)


def thread_count() -> int:
    return int(numba.config.NUMBA_NUM_THREADS)


@contextmanager
def workers() -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]]:
    """A `map` over all cores. Plain threads, since numba's own can abort a server that calls them from two sessions."""
    pool = ThreadPoolExecutor(thread_count())
    try:
        yield lambda function, items: list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_slices(function: Callable[[int, int], Item], size: int, smallest: int = 256) -> list[Item]:
    """Calls `function(start, stop)` on consecutive parts of `range(size)`, on all cores."""
    parts = max(1, min(8 * thread_count(), size // smallest))
    if parts == 1:
        return [function(0, size)]
    with workers() as each:
        return each(lambda bounds: function(*bounds), pairwise(size * part // parts for part in range(parts + 1)))
