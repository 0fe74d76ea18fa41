"""A text file as chunks of UTF-8 with plain line breaks."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse, islice

import chardet

from knownfor.ingest.batch import Origin
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.sources.files import File

CHUNK_BYTES = 8 << 20
# Unicode, and the code pages in which Windows saves a CSV file.
_ENCODINGS = """utf-8 utf-16 utf-16-le utf-16-be utf-32
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949 cp950 gb18030"""
_LINE = re.compile(rb"[^\r\n]+[\r\n]?")
_SAMPLED_LINES = 50
_CLOSE_RIVAL = 0.9
_FEW_LETTERS = 3
_UNREADABLE = "\ufffd"


def utf8_chunks(file: File, origin: Origin, encoding: str | None) -> Iterator[bytes]:
    held = b""  # A chunk may end between the \r and the \n of one line break.
    for chunk in _transcoded(file, origin, encoding):
        chunk = held + chunk.removeprefix(codecs.BOM_UTF8)
        held = b"\r" if chunk.endswith(b"\r") else b""
        if b"\r" in chunk:
            chunk = chunk.removesuffix(b"\r").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if chunk:
            yield chunk


def table_text(lines: bytes, origin: Origin) -> str:
    """Whole lines of those chunks as text. A broken letter costs only itself, unless most letters are broken."""
    text = lines.decode(errors="replace")
    broken = text.count(_UNREADABLE) - lines.count(_UNREADABLE.encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    if broken > max(whole, _FEW_LETTERS):
        raise UnicodeError
    if broken:
        origin.note(f"Some letters were cut in half or are not UTF-8, and were read as {_UNREADABLE}.")
    return text


def _transcoded(file: File, origin: Origin, encoding: str | None) -> Iterator[bytes]:
    """Plain ASCII tells nothing, so the first chunk that has anything else decides the encoding."""
    chunk = file.read(CHUNK_BYTES)
    while not encoding and chunk.isascii() and not _has_wide_letters(chunk):
        if not chunk:
            return
        yield chunk
        chunk = file.read(CHUNK_BYTES)
    if not encoding:
        encoding = _likeliest_encoding(_sample(chunk), origin)
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    while chunk:
        yield chunk if is_utf8 else decoder.decode(chunk).encode()
        chunk = file.read(CHUNK_BYTES)
    decoder.decode(b"", final=True)


def _has_wide_letters(chunk: bytes) -> bool:
    return b"\0" in chunk[:1024]


def _sample(chunk: bytes) -> list[bytes]:
    """The first lines that are not plain ASCII. Text in wide letters cannot be cut into lines before it is decoded."""
    if _has_wide_letters(chunk):
        return [chunk]
    lines = (match.group() for match in _LINE.finditer(chunk))
    return list(islice(filterfalse(bytes.isascii, lines), _SAMPLED_LINES))


def _likeliest_encoding(lines: list[bytes], origin: Origin) -> str:
    """chardet's answer. It judges line by line, so that one damaged line cannot decide for the whole file."""
    confidence = defaultdict[str | None, float](float)
    for line in lines:
        for guess in chardet.detect_all(line, True, include_encodings=_ENCODINGS.split(), compat_names=False):
            confidence[guess["encoding"]] += guess["confidence"]
    encoding = max(confidence, key=confidence.__getitem__)
    if encoding is None:
        raise UnrecognisedError(f"{origin.source} is not a table or text. Save it as CSV, Parquet, xlsx or JSON.")
    close = [name for name in confidence if name and confidence[name] >= _CLOSE_RIVAL * confidence[encoding]]
    readings = {b"".join(lines).decode(name, "replace"): name for name in sorted(close, reverse=True)}
    if len(readings) > 1:
        raise _undecided(origin, readings)
    if not encoding.startswith("utf"):
        origin.note(f"Read as {encoding}. If letters look wrong, give the file's encoding.")
    return encoding


def _undecided(origin: Origin, readings: dict[str, str]) -> UnrecognisedError:
    """Shows the first word that the encodings read differently."""
    side_by_side = zip(*(re.split(r'[ ,;"\t\r\n]', text) for text in readings), strict=False)
    words = next((words for words in side_by_side if len(set(words)) > 1), list(readings))
    shown = [f"{word[:20]} in {name}" for word, name in zip(words, readings.values(), strict=True)]
    return UnrecognisedError(
        f"{origin.source} does not show which encoding it has: one word reads {' and '.join(reversed(shown))}. "
        "Give its encoding, or save it as UTF-8."
    )
