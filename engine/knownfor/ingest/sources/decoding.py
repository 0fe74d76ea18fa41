"""A text file as chunks of UTF-8 with plain line breaks."""

import codecs
import io
from collections.abc import Iterator
from itertools import filterfalse, islice

import chardet

from knownfor.ingest.batch import Origin
from knownfor.ingest.questions import UnrecognisedError
from knownfor.ingest.sources.files import File

CHUNK_BYTES = 8 << 20
# Unicode, and the code pages in which Windows saves a CSV file.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949 cp950 gb18030"""
_SAMPLED_LINES = 500
_SEPARATORS_AS_SPACES = bytes.maketrans(b',;"', b"   ")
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
    text, whole, broken = _as_utf8(lines)
    if broken > max(whole, _FEW_LETTERS):
        raise UnicodeError
    if broken:
        origin.note(f"Some letters were cut in half or are not UTF-8, and were read as {_UNREADABLE}.")
    return text


def _as_utf8(data: bytes) -> tuple[str, int, int]:
    """The text, and how many of its letters beyond ASCII are whole and broken."""
    text = data.decode(errors="replace")
    broken = text.count(_UNREADABLE) - data.count(_UNREADABLE.encode())
    return text, len(text) - len(text.encode("ascii", "ignore")) - broken, broken


def _transcoded(file: File, origin: Origin, encoding: str | None) -> Iterator[bytes]:
    """Plain ASCII tells nothing, so the first chunk that has anything else decides the encoding."""
    chunk = file.read(CHUNK_BYTES)
    while not encoding and chunk.isascii() and not _has_wide_letters(chunk):
        if not chunk:
            return
        yield chunk
        chunk = file.read(CHUNK_BYTES)
    if not encoding:
        encoding = _detect_encoding(_sample(chunk), origin)
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    while chunk:
        yield chunk if is_utf8 else decoder.decode(chunk).encode()
        chunk = file.read(CHUNK_BYTES)
    decoder.decode(b"", final=True)


def _has_wide_letters(chunk: bytes) -> bool:
    return b"\0" in chunk[:1024]


def _sample(chunk: bytes) -> bytes:
    """The whole words of the first lines that are not plain ASCII, each once. Ids and dates would drown them."""
    if _has_wide_letters(chunk):
        return chunk
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(chunk)), _SAMPLED_LINES)
    pieces = dict.fromkeys(b"".join(lines).translate(_SEPARATORS_AS_SPACES).split())
    words = (piece for piece in pieces if piece.isalpha() or not piece.isascii())
    return b" ".join(words) + b"\n"


def _detect_encoding(sample: bytes, origin: Origin) -> str:
    """The library's answer. Where it has two that are about as likely, the analyst is asked."""
    _, whole, broken = _as_utf8(sample)
    if whole and 0 < broken <= max(whole, _FEW_LETTERS):  # The library rules UTF-8 out at one bad byte.
        return "utf-8"
    guesses = chardet.detect_all(sample, True, include_encodings=_ENCODINGS.split(), compat_names=False)
    encoding = guesses[0]["encoding"]
    if encoding is None:
        raise UnrecognisedError(f"{origin.source} is not a table or text. Save it as CSV, Parquet, xlsx or JSON.")
    if encoding.startswith(("utf", "ascii")):
        return encoding.replace("ascii", "utf-8")
    least = _CLOSE_RIVAL * guesses[0]["confidence"]
    close = [str(guess["encoding"]) for guess in guesses if guess["confidence"] >= least]
    readings = {sample.decode(name, "replace"): name for name in sorted(close, reverse=True)}
    if len(readings) > 1:
        raise _undecided(origin, readings)
    origin.note(f"Read as {encoding}. If letters look wrong, give the file's encoding.")
    return encoding


def _undecided(origin: Origin, readings: dict[str, str]) -> UnrecognisedError:
    """Shows the first word that the encodings read differently."""
    side_by_side = zip(*(text.split(" ") for text in readings), strict=False)
    words = next((words for words in side_by_side if len(set(words)) > 1), list(readings))
    shown = [f"{word[:20]} in {name}" for word, name in zip(words, readings.values(), strict=True)]
    return UnrecognisedError(
        f"{origin.source} does not show which encoding it has: one word reads {' and '.join(reversed(shown))}. "
        "Give its encoding, or save it as UTF-8."
    )
