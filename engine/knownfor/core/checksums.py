"""Files that carry their own checksum, so that one rename replaces both the content and its proof.

A writer puts `BLANK` near the file's end, wherever its format has room for a remark, and `seal` fills it in.
"""

import os
import zlib
from pathlib import Path
from typing import BinaryIO, Literal

_LABEL = b"knownfor-crc32:"
_DIGITS = 8
BLANK = _LABEL.decode() + "0" * _DIGITS
_CHUNK_BYTES = 1 << 20
"""Also how far from the end the checksum may stand."""

State = Literal["intact", "damaged", "unsealed"]


def seal(path: Path) -> None:
    with path.open("r+b") as file:
        position = _find_digits(file)
        assert position is not None, "The file was written without BLANK."
        digits = _checksum(file, position)
        file.seek(position)
        file.write(digits)


def state_of(path: Path) -> State:
    """A file that was cut short has lost its checksum too, and is "unsealed"."""
    with path.open("rb") as file:
        position = _find_digits(file)
        if position is None:
            return "unsealed"
        file.seek(position)
        stored = file.read(_DIGITS)
        return "intact" if stored == _checksum(file, position) else "damaged"


def is_intact(path: Path) -> bool:
    """Whether the file is there, sealed, and as it was written."""
    try:
        return state_of(path) == "intact"
    except OSError:
        return False


def _find_digits(file: BinaryIO) -> int | None:
    start = file.seek(max(file.seek(0, os.SEEK_END) - _CHUNK_BYTES, 0))
    found = file.read().rfind(_LABEL)
    return None if found < 0 else start + found + len(_LABEL)


def _checksum(file: BinaryIO, digits_at: int) -> bytes:
    """Of every byte but the checksum's own digits."""
    crc = 0
    file.seek(0)
    for start in range(0, digits_at, _CHUNK_BYTES):
        crc = zlib.crc32(file.read(min(_CHUNK_BYTES, digits_at - start)), crc)
    file.seek(digits_at + _DIGITS)
    return b"%08x" % zlib.crc32(file.read(), crc)
