"""Files of cached arrays. One that cannot be written, or has been damaged since, is simply not there."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np

from knownfor.core import checksums
from knownfor.core.files import replacing


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            with scratch.open("wb") as file:
                np.savez(file, allow_pickle=False, **arrays)
                # A zip's own checksums cover neither its directory nor an array that is not read to its end.
                file.write(checksums.BLANK.encode())
            checksums.seal(scratch)


@contextmanager
def saved_arrays(path: Path) -> Iterator[Mapping[str, np.ndarray] | None]:
    """Each array is read when it is asked for."""
    stored = None
    with ExitStack() as stack:
        if checksums.is_intact(path):
            with suppress(OSError):  # Another process may have just cleared the cache.
                stored = stack.enter_context(np.load(path))
        yield stored
