"""From paths and uploads to sheets: walks folders, unpacks archives, and picks each file's reader by its content."""

import gzip
import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, TypeAlias

import chardet
import pyarrow as pa
from python_calamine import CalamineError

from knownfor.errors import InputError
from knownfor.ingest.columnar import read_frame, read_parquet
from knownfor.ingest.delimited import read_delimited
from knownfor.ingest.excel import read_excel
from knownfor.ingest.json_lines import read_json_lines
from knownfor.ingest.sheet import Sheet
from knownfor.ingest.tables import UnrecognisedError
from knownfor.workspace.database import FILE_NAME

if TYPE_CHECKING:
    import pandas as pd

MAX_FILE_BYTES = 4 << 30
_MAX_NESTING = 4
_TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".parquet", ".xlsx", ".xls", ".jsonl", ".ndjson"}
_POSSIBLE_ENDINGS = _TABLE_ENDINGS | {".txt", ".json", ".zip", ".gz"}
# Left open, the guess takes short Western European files for Baltic or Central European ones.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp1256 cp932 cp949 gb18030"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


Source: TypeAlias = "str | os.PathLike[str] | Upload | pd.DataFrame"


@dataclass
class Opener:
    """Opens the sources of one import, and remembers what it met on the way."""

    encoding: str | None = None
    passed_over: list[str] = field(default_factory=list)
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)

    def sheets(self, sources: Iterable[Source]) -> Iterator[Sheet]:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no encoding {self.encoding}. Give one such as utf-8 or cp1250.") from None
        for number, source in enumerate(sources, start=1):
            if isinstance(source, Upload):
                yield from self._file(source.name, source.content)
            elif isinstance(source, str | os.PathLike):
                yield from self._path(Path(source).expanduser())
            else:
                self.digest.update(source.to_csv(index=False).encode(errors="replace"))
                yield from read_frame(f"frame {number}", source)

    def _path(self, path: Path) -> Iterator[Sheet]:
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}. Check the path.")
        if not path.is_dir():
            yield from self._file(path.name, _read_path(path))
            return
        for file in sorted(path.rglob("*")):
            name = file.relative_to(path).as_posix()
            if file.is_file() and not _in_workspace(file, path) and self._worth_opening(name):
                yield from self._found_file(name, _read_path(file), 0)

    def _worth_opening(self, name: str) -> bool:
        if any(part.startswith((".", "~$", "__MACOSX")) for part in PurePath(name).parts):
            return False
        if PurePath(name).suffix.lower() not in _POSSIBLE_ENDINGS:
            self.passed_over.append(name)
            return False
        return True

    def _found_file(self, name: str, content: bytes, depth: int) -> Iterator[Sheet]:
        """A file inside a folder or archive, where notes may lie beside the data."""
        try:
            yield from self._file(name, content, depth)
        except UnrecognisedError:
            if _TABLE_ENDINGS & {ending.lower() for ending in PurePath(name).suffixes}:
                raise
            self.passed_over.append(name)

    def _file(self, name: str, content: bytes, depth: int = 0) -> Iterator[Sheet]:
        if depth > _MAX_NESTING:
            raise InputError(f"{name} is packed more than {_MAX_NESTING} archives deep. Unpack it first.")
        with _naming_damage(name):
            if content.startswith(b"\x1f\x8b"):
                unpacked = _read_limited(name, gzip.GzipFile(fileobj=io.BytesIO(content)))
                yield from self._file(name, unpacked, depth + 1)
            elif content.startswith(b"PK\x03\x04") and not _is_workbook(content):
                archive = zipfile.ZipFile(io.BytesIO(content))
                for member in sorted(archive.namelist()):
                    if not member.endswith("/") and self._worth_opening(member):
                        inner = f"{name}/{member}"
                        yield from self._found_file(inner, _read_limited(inner, archive.open(member)), depth + 1)
            else:
                self.digest.update(content)
                for sheet in self._read(name, content):
                    yield replace(sheet, batches=_guarded(name, sheet.batches))

    def _read(self, name: str, content: bytes) -> Iterator[Sheet]:
        if content.startswith(b"PAR1"):
            yield from read_parquet(name, content)
        elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            yield from read_excel(name, content)
        else:
            yield from self._read_text(name, content)

    def _read_text(self, name: str, content: bytes) -> Iterator[Sheet]:
        guess = partial(
            chardet.detect, max_bytes=len(content) + 1, include_encodings=_ENCODINGS.split(), compat_names=False
        )
        encoding = self.encoding or guess(content)["encoding"]
        if encoding is None:
            raise UnrecognisedError(f"{name} is not a table or text. Save it as CSV, Parquet, xlsx or JSON Lines.")
        stream = io.TextIOWrapper(io.BytesIO(content), encoding=encoding)
        opening = stream.read(10_000).lstrip("\ufeff \t\n")
        if not opening:
            raise UnrecognisedError(f"{name} is empty. It needs a header and at least one row.")
        stream.seek(0)
        for sheet in (read_json_lines if opening.startswith(("{", "[{", "[\n")) else read_delimited)(name, stream):
            if not self.encoding and not encoding.lower().startswith(("utf", "ascii")):
                sheet.notes.append(f"Read as {encoding}. If letters look wrong, give the file's encoding.")
            yield sheet


def _in_workspace(file: Path, root: Path) -> bool:
    """Whether a file is a saved result of a workspace that lies inside the folder being imported."""
    runs = (folder for folder in file.parents if folder.name in ("runs", "jobs") and folder.is_relative_to(root))
    return any((folder.parent / FILE_NAME).exists() for folder in runs)


def _is_workbook(content: bytes) -> bool:
    return "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


def _read_path(path: Path) -> bytes:
    with _naming_damage(path.name):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path.name)
        return _read_limited(path.name, path.open("rb"))


def _read_limited(name: str, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    with stream:
        while chunk := stream.read(1 << 24):
            content.write(chunk)
            if content.tell() > MAX_FILE_BYTES:
                raise _too_large(name)
    return content.getvalue()


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is over {MAX_FILE_BYTES >> 30} GB unpacked. Split it into smaller files.")


def _guarded(name: str, batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
    with _naming_damage(name):
        yield from batches


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name} is not all in one encoding ({error}). Save it as UTF-8, or give its encoding."
        ) from error
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, CalamineError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read ({cause}). Check that it is whole, or save it again.") from error
