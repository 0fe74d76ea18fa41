"""Arrays that are slow to derive from the data, kept between processes. Losing them loses nothing."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np
from scipy import sparse

from knownfor.core.array_files import save_arrays, saved_arrays
from knownfor.core.files import DATABASE_FILE, code_digest
from knownfor.numeric.matrices import Arrays, packed, unpacked

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")
_DATA_FOLDER = "[0-9a-f]" * 16
_TEXTS = "texts"
_SECONDS = "seconds to compute"
_KEPT_LONGER_A_SECOND = 600
"""When room is needed, each second that arrays took to compute counts as having used them ten minutes later."""
LEAST_ROOM = 2**30
_ROOM_A_DATABASE_BYTE = 12


@dataclass(frozen=True)
class ArrayCache:
    """Without a `root`, nothing is kept. Under it is a folder for the data, and in that one for each subject."""

    root: Path | None = None
    subject: str = ""
    data: str = ""
    room: int = LEAST_ROOM
    """In bytes."""
    text_files: tuple[Path, ...] = ()
    """One for each import so far. The latest that exists holds what is known of texts."""

    @classmethod
    def of_workspace(cls, workspace: Path, data: object, history: Sequence[str]) -> "ArrayCache":
        """What was cached for other `data`, or by other code, is deleted. `history` names it after each import."""
        root = workspace / "cache"
        name = _key(code_digest(), data)
        for folder in root.glob(_DATA_FOLDER):
            if folder.name != name:
                shutil.rmtree(folder, ignore_errors=True)
        text_files = tuple(root / _TEXTS / f"{_key(code_digest(), state)}.npz" for state in history)
        _delete(path for path in root.glob(f"{_TEXTS}/*.npz") if path not in text_files)
        database_bytes = sum(file.stat().st_size for file in workspace.glob(DATABASE_FILE))
        return cls(root, name, name, max(LEAST_ROOM, _ROOM_A_DATABASE_BYTE * database_bytes), text_files)

    def read_texts(self) -> Arrays | None:
        """What was last written about single texts. It outlives further imports, but no undo or erasure."""
        for path in reversed(self.text_files):
            with saved_arrays(path) as stored:
                if stored is not None:
                    return dict(stored)
        return None

    def write_texts(self, arrays: Arrays) -> None:
        *earlier, present = self.text_files
        save_arrays(present, arrays)
        _delete(earlier)

    def texts_only(self) -> "ArrayCache":
        """For work whose other arrays are not worth keeping."""
        return ArrayCache(text_files=self.text_files)

    def about(self, *subject: object) -> Self:
        """A narrower cache, for arrays that also depend on `subject`."""
        return replace(self, subject=_key(self.subject, subject))

    def arrays(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays saved under this name, or else those that `compute` gives, which are then saved."""
        if self.root is None:
            return compute()
        path = self.root / self.data / self.subject / f"{name}.npz"
        with saved_arrays(path) as stored:
            if stored is not None:
                arrays = dict(stored)
                _mark_used(path, float(arrays.pop(_SECONDS)))
                return arrays
        started = time.perf_counter()
        arrays = compute()
        seconds = time.perf_counter() - started
        save_arrays(path, arrays | {_SECONDS: np.array(seconds)})
        _mark_used(path, seconds)
        with suppress(OSError):  # Another process may be making room too.
            _make_room(self.root / self.data, self.room, path.parent)
        return arrays

    def matrix(self, name: str, compute: Callable[[], sparse.csr_array]) -> sparse.csr_array:
        return unpacked(self.arrays(name, lambda: packed(compute())))

    def record(self, kind: type[Record], compute: Callable[[], Record], *subject: object) -> Record:
        """A dataclass whose fields are all arrays or sparse matrices."""
        name = f"{kind.__name__}-{self.about(*subject).subject}"
        arrays = self.arrays(name, lambda: _flattened(compute()))
        return kind(**{field.name: _restored(arrays, field.name) for field in fields(kind)})


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _mark_used(path: Path, seconds: float) -> None:
    """The time of a file is when it is due to go, as in the GreedyDual policy."""
    due = time.time() + _KEPT_LONGER_A_SECOND * seconds
    with suppress(OSError):
        os.utime(path, (due, due))


def _make_room(folder: Path, room: int, in_use: Path) -> None:
    """The subject that is `in_use` stays whole, even if it is larger than the room."""
    files = {path: path.stat() for path in folder.glob("*/*.npz")}
    excess = sum(file.st_size for file in files.values()) - room
    for path in sorted(files, key=lambda path: files[path].st_mtime):
        if excess > 0 and path.parent != in_use:
            path.unlink()
            excess -= files[path].st_size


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
