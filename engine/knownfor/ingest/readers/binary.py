"""The binary formats. To add one, write a module with a function that yields a file's sheets, and name it here."""

from collections.abc import Callable, Iterator
from typing import IO

from knownfor.ingest.readers.columnar import read_parquet
from knownfor.ingest.readers.excel import read_excel
from knownfor.ingest.readers.sheet import Sheet
from knownfor.ingest.sources.files import ZIP_SIGNATURE

Reader = Callable[[str, IO[bytes]], Iterator[Sheet]]
"""Takes the file's name, and its content as a stream that can seek."""

READERS: dict[bytes, Reader] = {b"PAR1": read_parquet, ZIP_SIGNATURE: read_excel, b"\xd0\xcf\x11\xe0": read_excel}
"""By the bytes with which a file opens."""


def reader_for(opening: bytes) -> Reader | None:
    return next((reader for signature, reader in READERS.items() if opening.startswith(signature)), None)
