"""Arrays that are slow to derive from the data, kept between processes. Losing them loses nothing."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy import sparse

from knownfor.core.array_files import save_arrays, saved_arrays
from knownfor.core.files import code_digest
from knownfor.numeric.matrices import Arrays, packed, unpacked

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")
_KEPT_FOLDERS = 8
_SUBJECT_FOLDER = "[0-9a-f]" * 16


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
        with saved_arrays(path) as stored:
            if stored is not None:
                return dict(stored)
        arrays = compute()
        save_arrays(path, arrays)
        with suppress(OSError):
            oldest_first = sorted(self.root.glob(_SUBJECT_FOLDER), key=lambda folder: folder.stat().st_mtime)
            for stale in oldest_first[:-_KEPT_FOLDERS]:
                shutil.rmtree(stale)
        return arrays

    def matrix(self, name: str, compute: Callable[[], sparse.csr_array]) -> sparse.csr_array:
        return unpacked(self.arrays(name, lambda: packed(compute())))

    def record(self, kind: type[Record], compute: Callable[[], Record], *subject: object) -> Record:
        """A dataclass whose fields are all arrays or sparse matrices."""
        name = f"{kind.__name__}-{self.about(*subject).subject}"
        arrays = self.arrays(name, lambda: _flattened(compute()))
        return kind(**{field.name: _restored(arrays, field.name) for field in fields(kind)})


def _flattened(record: "DataclassInstance") -> Arrays:
    arrays: Arrays = {}
    for field in fields(record):
        value = getattr(record, field.name)
        if sparse.issparse(value):
            arrays |= {f"{field.name}.{part}": array for part, array in packed(value).items()}
        else:
            arrays[field.name] = value
    return arrays


def _restored(arrays: Arrays, name: str) -> np.ndarray | sparse.csr_array:
    if name in arrays:
        return arrays[name]
    prefix = f"{name}."
    return unpacked({key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)})
