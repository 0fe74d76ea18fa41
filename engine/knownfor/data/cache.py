"""Arrays that are slow to derive from the data, kept between processes. Losing them loses nothing."""

import hashlib
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from knownfor.core.files import code_digest, replacing
from knownfor.numeric.matrices import Arrays, packed, unpacked

_KEPT_FOLDERS = 8


@dataclass(frozen=True)
class ArrayCache:
    """Without a `root`, nothing is kept."""

    root: Path | None = None
    subject: str = ""

    def about(self, *subject: object) -> "ArrayCache":
        """A narrower cache, for arrays that also depend on `subject`. A change to the code empties every cache."""
        key = repr((code_digest(), self.subject, subject))
        return ArrayCache(self.root, hashlib.sha256(key.encode()).hexdigest()[:16])

    def arrays(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays saved under this name, or else those that `compute` gives, which are then saved."""
        if self.root is None:
            return compute()
        path = self.root / self.subject / f"{name}.npz"
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as stored:
            return dict(stored)
        arrays = compute()
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.savez(file, allow_pickle=False, **arrays)
            oldest_first = sorted(self.root.iterdir(), key=lambda folder: folder.stat().st_mtime)
            for stale in oldest_first[:-_KEPT_FOLDERS]:
                shutil.rmtree(stale)
        return arrays

    def matrix(self, name: str, compute: Callable[[], sparse.csr_array]) -> sparse.csr_array:
        return unpacked(self.arrays(name, lambda: packed(compute())))
