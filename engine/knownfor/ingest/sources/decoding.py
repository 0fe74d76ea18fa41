"""A text file as chunks of UTF-8 with plain line breaks."""

import codecs
from collections.abc import Iterator

import chardet

from knownfor.ingest.batch import Origin
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.sources.files import File

CHUNK_BYTES = 8 << 20
# Left open, the guess takes short Western European files for Baltic or Central European ones.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp1256 cp932 cp949 gb18030"


def utf8_chunks(file: File, origin: Origin, encoding: str | None) -> Iterator[bytes]:
    held = b""  # A chunk may end between the \r and the \n of one line break.
    for chunk in _transcoded(file, origin, encoding):
        chunk = held + chunk.removeprefix(codecs.BOM_UTF8)
        held = b"\r" if chunk.endswith(b"\r") else b""
        if b"\r" in chunk:
            chunk = chunk.removesuffix(b"\r").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if chunk:
            yield chunk


def _transcoded(file: File, origin: Origin, encoding: str | None) -> Iterator[bytes]:
    """Plain ASCII tells nothing, so the first chunk that has anything else decides the encoding."""
    chunk = file.read(CHUNK_BYTES)
    while not encoding and chunk.isascii() and b"\0" not in chunk[:1024]:
        if not chunk:
            return
        yield chunk
        chunk = file.read(CHUNK_BYTES)
    if not encoding:
        encoding = _detect_encoding(chunk, origin)
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    while chunk:
        yield chunk if is_utf8 else decoder.decode(chunk).encode()
        chunk = file.read(CHUNK_BYTES)
    decoder.decode(b"", final=True)


def _detect_encoding(chunk: bytes, origin: Origin) -> str:
    guess = chardet.detect(chunk, max_bytes=len(chunk) + 1, include_encodings=_ENCODINGS.split(), compat_names=False)
    encoding = guess["encoding"]
    if encoding is None:
        raise UnrecognisedError(f"{origin.source} is not a table or text. Save it as CSV, Parquet, xlsx or JSON.")
    if not encoding.lower().startswith(("utf", "ascii")):
        origin.note(f"Read as {encoding}. If letters look wrong, give the file's encoding.")
    return encoding
