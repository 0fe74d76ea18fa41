"""From paths and uploads to streams of bytes: walks folders and unpacks archives, without holding a file in memory."""

import bz2
import gzip
import io
import lzma
import mimetypes
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeAlias

from knownfor.core.errors import InputError
from knownfor.core.files import DATABASE_FILE
from knownfor.ingest import limits
from knownfor.ingest.sources.files import ZIP_SIGNATURE, File, UnpackingBudget, naming_damage

if TYPE_CHECKING:
    import pandas as pd

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ\0": lzma.open}
# A zip that has one of these is an xlsx, xlsb or ods file.
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_NEVER_DATA = ("image/", "video/", "audio/", "font/", "text/html", "text/markdown", "text/x-python", "application/pdf")


@dataclass(frozen=True)
class Upload:
    """A file that is given as bytes, as the dashboard gives it."""

    name: str
    content: bytes


Source: TypeAlias = "str | os.PathLike[str] | Upload | pd.DataFrame"


@dataclass
class Walk:
    """Finds the files of an import, and knows how far through them it is."""

    passed_over: list[str] = field(default_factory=list)
    span: tuple[float, float] = (0, 1)
    """The share of the whole import that was done before the present source, and will be after it."""
    _share_of_source: Callable[[], float] = lambda: 0.0

    @property
    def share(self) -> float:
        """How much of the whole import has been read, from 0 to 1."""
        start, end = self.span
        with suppress(ValueError, OSError):  # The file has just been closed, or is a pipe.
            return start + (end - start) * min(self._share_of_source(), 1)
        return end

    def files(self, source: "str | os.PathLike[str] | Upload") -> Iterator[File]:
        if isinstance(source, Upload):
            yield from self._outermost(source.name, "", False, io.BufferedReader(io.BytesIO(source.content)))
            return
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}. Check the path.")
        in_folder = path.is_dir()
        files = [file for file in sorted(path.rglob("*")) if file.is_file()] if in_folder else [path]
        starts = [0, *accumulate(file.stat().st_size for file in files)]
        for file, start in zip(files, starts, strict=False):
            name = file.relative_to(path).as_posix() if in_folder else path.name
            if not in_folder or (not _in_workspace(file, path) and self._worth_opening(name)):
                with naming_damage(name), file.open("rb") as stream:
                    self._share_of_source = partial(_share, stream, start, starts[-1])
                    yield from self._outermost(name, str(file.absolute().parent), in_folder, stream)

    def _worth_opening(self, name: str) -> bool:
        """A member's name is only ever a label, so one that leads out of its archive is read like any other."""
        if any(part.startswith((".", "~$", "__MACOSX")) for part in re.split(r"[/\\]", name) if part.strip(".")):
            return False
        if (mimetypes.guess_type(name)[0] or "").startswith(_NEVER_DATA):
            self.passed_over.append(name)
            return False
        return True

    def _outermost(self, name: str, folder: str, in_folder: bool, stream: io.BufferedReader) -> Iterator[File]:
        # A pipe has no size, and is allowed what a file of `FREE_BYTES` is.
        budget = UnpackingBudget(name, stream.tell if stream.seekable() else lambda: limits.FREE_BYTES)
        yield from self._unpacked(File(name, folder, in_folder, stream, budget, packed=not stream.seekable()), 0)

    def _unpacked(self, file: File, depth: int) -> Iterator[File]:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(f"{file.name} is packed more than {limits.ARCHIVE_DEPTH} archives deep. Unpack it first.")
        with naming_damage(file.name), ExitStack() as stack:
            opening = file.opening()
            unpack = next((opener for mark, opener in _UNPACKERS.items() if opening.startswith(mark)), None)
            if unpack:
                stream = stack.enter_context(io.BufferedReader(unpack(file.stream)))
                inner = File(file.name, file.folder, file.in_folder, stream, file.budget, packed=True)
                yield from self._unpacked(inner, depth + 1)
            elif opening.startswith(ZIP_SIGNATURE):
                yield from self._zipped(file, stack.enter_context(file.seekable()), depth)
            else:
                yield file

    def _zipped(self, file: File, stream: "io.BufferedReader[Any]", depth: int) -> Iterator[File]:
        if not depth:  # Its members may be read in any order.
            size = stream.seek(0, os.SEEK_END)
            file.budget.packed = lambda: size
        archive = zipfile.ZipFile(stream)
        if not all(0 <= member.header_offset <= archive.start_dir for member in archive.infolist()):
            raise zipfile.BadZipFile("a part of it is missing")
        if _WORKBOOK_MEMBERS & set(archive.namelist()):
            file.budget.spend(sum(member.file_size for member in archive.infolist()))
            stream.seek(0)
            yield File(file.name, file.folder, file.in_folder, stream, file.budget)
            return
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = f"{file.name}/{member.filename}"
            if not member.is_dir() and self._worth_opening(member.filename):
                UnpackingBudget(name, partial(int, member.compress_size)).spend(member.file_size)
                with naming_damage(name), io.BufferedReader(archive.open(member)) as inner:  # type: ignore[type-var]
                    folder = f"{file.folder}/{PurePath(name).parent}"
                    yield from self._unpacked(File(name, folder, True, inner, file.budget, packed=True), depth + 1)


def _share(stream: io.BufferedReader, before: int, total: int) -> float:
    return (before + stream.tell()) / max(total, 1)


def _in_workspace(file: Path, root: Path) -> bool:
    """Whether a file belongs to a workspace that lies inside the folder being imported."""
    names = ("runs", "jobs", "cache", "collections")
    own = (part for part in file.parents if part.name in names and part.is_relative_to(root))
    # Opening the database would drop this process's lock on it.
    return file.name.startswith(DATABASE_FILE) or any((folder.parent / DATABASE_FILE).exists() for folder in own)
