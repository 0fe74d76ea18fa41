"""One file being read: its stream of bytes, the limit on unpacking it, and the messages for a damaged one."""

import errno
import hashlib
import io
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError

from knownfor.core.errors import InputError, disk_fault
from knownfor.ingest import limits

ZIP_SIGNATURE = b"PK\x03\x04"
_OPENING_BYTES = 1024


@dataclass
class UnpackingBudget:
    """Stops a zip bomb, by comparing how much has come out of a file on disk with how much of it has been read."""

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
    in_folder: bool
    """It lay in a folder or archive, where other things may lie beside the data."""
    stream: "io.BufferedReader[Any]"
    budget: UnpackingBudget
    packed: bool = False
    """It comes out of an archive or a pipe, and so cannot seek."""
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)

    def opening(self) -> bytes:
        """The first bytes, which stay to be read."""
        return self.stream.peek(_OPENING_BYTES)[:_OPENING_BYTES]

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


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Turns whatever a damaged file makes a library raise into one line that names the file."""
    damage = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, CalamineError)
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name} is not valid text in the encoding that it was read in. Save it as UTF-8, or give its encoding."
        ) from error
    except (*damage, pa.ArrowException) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_fault(f"unpack {name} into {tempfile.gettempdir()}", "there is no room") from error
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read ({cause}). Check that it is whole, or save it again.") from error
