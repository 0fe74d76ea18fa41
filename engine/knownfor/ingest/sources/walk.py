"""From paths and uploads to streams of bytes: walks folders and unpacks archives, without holding a file in memory."""

import bz2
import errno
import gzip
import hashlib
import io
import lzma
import mimetypes
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeAlias

import pyarrow as pa
from python_calamine import CalamineError

from knownfor.core.errors import InputError, disk_fault
from knownfor.core.files import DATABASE_FILE
from knownfor.ingest import limits

if TYPE_CHECKING:
    import pandas as pd

ZIP = b"PK\x03\x04"
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ\0": lzma.open}
_NEVER_DATA = ("image/", "video/", "audio/", "font/", "text/html", "text/markdown", "text/x-python", "application/pdf")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source: TypeAlias = "str | os.PathLike[str] | Upload | pd.DataFrame"


@dataclass
class Budget:
    """How far one file on disk has been read, and how much has come out of it."""

    name: str
    packed: Callable[[], int]
    unpacked: int = 0

    def spend(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > limits.FREE_BYTES and self.unpacked > limits.EXPANSION * self.packed():
            raise InputError(
                f"{self.name} unpacks to over {limits.EXPANSION} times its size, which real data never does. "
                "If it is sound, unpack it first, or save it as CSV."
            )


@dataclass
class File:
    """An unpacked file, to be read once."""

    name: str
    folder: str
    """The same for files that lie side by side."""
    found: bool
    """It lay in a folder or archive, where other things may lie beside the data."""
    stream: "io.BufferedReader[Any]"
    budget: Budget
    packed: bool = False
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)

    def opening(self) -> bytes:
        return self.stream.peek(1024)[:1024]

    def read(self, size: int) -> bytes:
        chunk = self.stream.read(size)
        self.budget.spend(len(chunk))
        self.digest.update(chunk)
        return chunk

    @contextmanager
    def seekable(self) -> Iterator[Any]:
        """For the formats that are read from their end. A packed one is unpacked to disk."""
        if not self.packed:
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            copy.writelines(iter(partial(self.read, 1 << 20), b""))
            copy.seek(0)
            yield copy


@dataclass
class Walk:
    passed_over: list[str] = field(default_factory=list)
    span: tuple[float, float] = (0, 1)
    """The share of the whole import that was done before the present source, and will be after it."""
    _done: Callable[[], float] = float

    @property
    def share(self) -> float:
        with suppress(ValueError, OSError):  # The file has just been closed, or is a pipe.
            return self.span[0] + (self.span[1] - self.span[0]) * min(self._done(), 1)
        return self.span[1]

    def files(self, source: "str | os.PathLike[str] | Upload") -> Iterator[File]:
        if isinstance(source, Upload):
            yield from self._outermost(source.name, "", False, io.BufferedReader(io.BytesIO(source.content)))
            return
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}. Check the path.")
        found = path.is_dir()
        files = [file for file in sorted(path.rglob("*")) if file.is_file()] if found else [path]
        starts = [0, *accumulate(file.stat().st_size for file in files)]
        for file, start in zip(files, starts, strict=False):
            name = file.relative_to(path).as_posix() if found else path.name
            if not found or (not _in_workspace(file, path) and self._worth_opening(name)):
                with naming_damage(name), file.open("rb") as stream:
                    self._done = partial(_share, stream, start, starts[-1])
                    yield from self._outermost(name, str(file.absolute().parent), found, stream)

    def _worth_opening(self, name: str) -> bool:
        """A member's name is only ever a label, so one that leads out of its archive is read like any other."""
        if any(part.startswith((".", "~$", "__MACOSX")) for part in re.split(r"[/\\]", name) if part.strip(".")):
            return False
        if (mimetypes.guess_type(name)[0] or "").startswith(_NEVER_DATA):
            self.passed_over.append(name)
            return False
        return True

    def _outermost(self, name: str, folder: str, found: bool, stream: io.BufferedReader) -> Iterator[File]:
        budget = Budget(name, stream.tell if stream.seekable() else lambda: limits.FREE_BYTES)
        yield from self._unpacked(File(name, folder, found, stream, budget, packed=not stream.seekable()), 0)

    def _unpacked(self, file: File, depth: int) -> Iterator[File]:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(f"{file.name} is packed more than {limits.ARCHIVE_DEPTH} archives deep. Unpack it first.")
        with naming_damage(file.name), ExitStack() as stack:
            opening = file.opening()
            if unpack := next((opener for mark, opener in _UNPACKERS.items() if opening.startswith(mark)), None):
                stream = stack.enter_context(io.BufferedReader(unpack(file.stream)))
                yield from self._unpacked(
                    File(file.name, file.folder, file.found, stream, file.budget, True), depth + 1
                )
            elif opening.startswith(ZIP):
                yield from self._zipped(file, stack.enter_context(file.seekable()), depth)
            else:
                yield file

    def _zipped(self, file: File, stream: Any, depth: int) -> Iterator[File]:
        if not depth:  # Its members may be read in any order.
            size = stream.seek(0, os.SEEK_END)
            file.budget.packed = lambda: size
        archive = zipfile.ZipFile(stream)
        if not all(0 <= member.header_offset <= archive.start_dir for member in archive.infolist()):
            raise zipfile.BadZipFile("a part of it is missing")
        if {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"} & set(archive.namelist()):
            file.budget.spend(sum(member.file_size for member in archive.infolist()))
            stream.seek(0)
            yield File(file.name, file.folder, file.found, stream, file.budget)
            return
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = f"{file.name}/{member.filename}"
            if not member.is_dir() and self._worth_opening(member.filename):
                Budget(name, partial(int, member.compress_size)).spend(member.file_size)
                with naming_damage(name), io.BufferedReader(archive.open(member)) as inner:  # type: ignore[type-var]
                    folder = f"{file.folder}/{PurePath(name).parent}"
                    yield from self._unpacked(File(name, folder, True, inner, file.budget, True), depth + 1)


def _share(stream: io.BufferedReader, before: int, total: int) -> float:
    return (before + stream.tell()) / max(total, 1)


def _in_workspace(file: Path, root: Path) -> bool:
    """Whether a file belongs to a workspace that lies inside the folder being imported."""
    own = (part for part in file.parents if part.name in ("runs", "jobs", "cache") and part.is_relative_to(root))
    # Opening the database would drop this process's lock on it.
    return file.name.startswith(DATABASE_FILE) or any((folder.parent / DATABASE_FILE).exists() for folder in own)


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    damage = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, CalamineError)
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name} has bytes that are no letters in the encoding it was read in. Save it as UTF-8, "
            "or give its encoding."
        ) from error
    except (*damage, pa.ArrowException) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_fault(f"unpack {name} into {tempfile.gettempdir()}", "there is no room") from error
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read ({cause}). Check that it is whole, or save it again.") from error
