"""How kernels are compiled, cached and spread over the cores."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")

# Everything but the assumption that no value is infinite or NaN.
_FAST_MATH = {"contract", "reassoc", "nsz", "arcp", "afn"}
_UNUSED_SECONDS = 7 * 24 * 3600
_THREAD_NAME = "kernels"
_SLICES_PER_THREAD = 8
"""More slices than threads even out the load when some slices take longer."""


@cache
def _cache_folder() -> str:
    """numba notices edits to a kernel's own file only, so the folder's name covers the shared files."""
    shared = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(numba.config.CACHE_DIR or user_cache_path("knownfor", appauthor=False))
    folder = root / f"kernels-{hashlib.sha256(shared).hexdigest()[:12]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        clear_unused_kernels(root)
    return str(folder)


def clear_unused_kernels(root: Path) -> None:
    """Deletes the machine code of other versions, once nothing has used it for a while."""
    for folder in root.glob("kernels-" + "[0-9a-f]" * 12):
        if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder)


def kernel(function: Function) -> Function:
    """Compile on first use, release the interpreter lock, and keep the machine code between processes."""
    options = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    folder = _cache_folder()
    previous_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder
    try:
        return cast(Function, _surviving_damage(numba.njit(cache=True, **options)(function)))
    except RuntimeError:  # No folder is writable.
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = previous_folder


def _surviving_damage(dispatcher: Any) -> Any:
    """Makes a kernel compile again if its cached files cannot be read. numba would raise the error at every call."""
    stored = dispatcher._cache
    load = stored.load_overload

    def load_or_forget(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except Exception:  # Unpickling a broken file can raise anything.
            stored.flush()
            return None

    stored.load_overload = load_or_forget
    return dispatcher


def inlined(function: Function) -> Function:
    """A helper for kernels' inner loops. It allocates nothing, so it needs no reference counting."""
    return numba.njit(forceinline=True, fastmath=_FAST_MATH, error_model="numpy", _nrt=False)(function)


def thread_count() -> int:
    return int(numba.config.NUMBA_NUM_THREADS)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(threads, _THREAD_NAME)


def in_parallel(function: Callable[[Any], Item], items: Sequence[Any]) -> list[Item]:
    """A `map` over all cores, unless it is called from inside another.

    It uses plain threads, because numba's own can abort a server that has several sessions.
    """
    return list(each_in_parallel(function, items))


def each_in_parallel(function: Callable[[Any], Item], items: Sequence[Any]) -> Iterator[Item]:
    """The same, giving each result in order as soon as it is ready."""
    if len(items) == 1 or threading.current_thread().name.startswith(_THREAD_NAME):
        return map(function, items)
    return _pool(thread_count(), os.getpid()).map(function, items)


def in_slices(function: Callable[[int, int], Item], size: int, smallest: int = 256, parts: int = 0) -> list[Item]:
    """Calls `function(start, stop)` on consecutive parts of `range(size)`, on all cores.

    No part is shorter than `smallest`. Where the cuts could change the rounding, `parts` fixes their number
    whatever the machine.
    """
    parts = max(1, min(parts or _SLICES_PER_THREAD * thread_count(), size // smallest))
    bounds = list(pairwise(size * part // parts for part in range(parts + 1)))
    return in_parallel(lambda part: function(*part), bounds)
