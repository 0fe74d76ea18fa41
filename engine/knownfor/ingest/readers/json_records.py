"""The records of a JSON file, one at a time: lines, the elements of arrays, or whole objects, however laid out."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import numpy as np
import orjson

from knownfor.core.errors import InputError
from knownfor.ingest import limits

BROKEN = object()
"""Stands for a record that was cut off or is not JSON."""

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,;\x1e\ufeff]*")
_ROW_OF_VALUES = re.compile(r"\[\s*+[^\[\]{]")
_FURTHER_LINE = re.compile(r"\n[ \t]*+\S")
# An opening bracket becomes 1, a closing one -1, and a quote 0.
_DEPTH_STEPS = bytes.maketrans(b'[{]}"', b"\x01\x01\xff\xff\0")
_OTHER_BYTES = bytes(set(range(256)) - set(b'[{]}"'))
_LOOKAHEAD = 1 << 19
_PIECE_BYTES = 1 << 20  # The parser takes time for each error in proportion to the text in hand.


class Records:
    """Iterates over (line, record). Only the record in hand, and a chunk of text, are in memory."""

    def __init__(self, source: str, chunks: Iterator[bytes]) -> None:
        self.source = source
        self.pieces = self._decoded(chunks)
        self.text = ""
        self.at = 0
        self.line = 1
        self.ended = False
        self.has_invalid_bytes = False

    def __iter__(self) -> Iterator[tuple[int, object]]:
        open_arrays = 0
        while self._reach_record():
            letter = self.text[self.at]
            if letter in "[]" and not (open_arrays and _ROW_OF_VALUES.match(self.text, self.at)):
                open_arrays = open_arrays + 1 if letter == "[" else max(0, open_arrays - 1)
                if open_arrays > limits.JSON_DEPTH:
                    raise self._too_deep()
                self.at += 1
                continue
            try:
                record, end = self._parse()
            except RecursionError:
                raise self._too_deep() from None
            except ValueError as error:
                in_last_line = not _FURTHER_LINE.search(self.text, getattr(error, "pos", self.at))
                if in_last_line and self._read_rest():
                    continue
                record = BROKEN
                if open_arrays and not in_last_line:
                    end = self._next_element()
                else:
                    end = self._next_record_line()
                    open_arrays = 0
            if self.has_invalid_bytes and record is not BROKEN:
                self.text[self.at : end].encode()  # Fails where a whole record is not UTF-8.
            if end - self.at > 2 * limits.JSON_DEPTH:
                self._check_limits(self.text[self.at : end])
            yield self.line, record
            self._advance(end)
        if open_arrays:
            yield self.line, BROKEN

    def _parse(self) -> tuple[object, int]:
        """The record in hand and its end. orjson is twice as fast, but cannot find that end, nor read half an emoji."""
        if self.at == 0 or self.text[self.at - 1] == "\n":
            with suppress(ValueError):
                end = self.text.index("\n", self.at)
                return orjson.loads(self.text[self.at : end]), end
        return _DECODER.raw_decode(self.text, self.at)

    def _next_record_line(self) -> int:
        found = self.text.find("\n{", self.at)
        return len(self.text) if found < 0 else found + 1

    def _next_element(self) -> int:
        """Past a damaged element of an array: the next one is indented as it is, or else the array ends."""
        indent = self.text[self.text.rfind("\n", 0, self.at) + 1 : self.at]
        following = re.compile(rf"\n{re.escape(indent)}(?=\{{)|\n(?=\])").search(self.text, self.at)
        if indent.strip() or not following:
            raise InputError(
                f"{self.source}, line {self.line}: the JSON record that starts here is damaged. "
                "Correct it or remove it."
            )
        return following.end()

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        """Bytes that are not valid UTF-8 are let through, as a line that was cut off may end in some."""
        decoder = codecs.getincrementaldecoder("utf-8")()
        for chunk in _in_pieces(chunks):
            try:
                yield decoder.decode(chunk)
            except UnicodeDecodeError:
                self.has_invalid_bytes = True
                decoder.errors = "surrogateescape"
                yield decoder.decode(chunk)

    def _advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _reach_record(self) -> bool:
        """Skips what stands between records. False at the end of the file."""
        while True:
            self._advance(_BETWEEN.match(self.text, self.at).end())  # type: ignore[union-attr]
            if len(self.text) - self.at >= _LOOKAHEAD or not self._read_more(1):
                return self.at < len(self.text)

    def _read_rest(self) -> bool:
        """Reads on while the record is surely open: parsing it at each step would take many times its size."""
        if not self._read_more(len(self.text) - self.at):
            return False
        nesting = _Nesting()
        pieces = [self.text]
        size = len(self.text)
        # After a line that was cut off, the brackets never balance.
        while "\n{" not in pieces[-1] and nesting.follow(pieces[-1]).least > 0:
            if size > limits.RECORD_CHARACTERS:
                raise self._too_long()
            piece = next(self.pieces, None)
            if piece is None:
                break
            pieces.append(piece)
            size += len(piece)
        self.text = "".join(pieces)
        return True

    def _read_more(self, least: int) -> bool:
        """Drops the text that is done with, and adds about `least` characters or more. False if none are left."""
        if self.ended:
            return False
        if len(self.text) - self.at > limits.RECORD_CHARACTERS:
            raise self._too_long()
        pieces = [self.text[self.at :]]
        wanted = min(least, limits.RECORD_CHARACTERS // 2)
        for piece in self.pieces:
            pieces.append(piece)
            wanted -= len(piece)
            if wanted <= 0:
                break
        self.text = "".join(pieces)
        self.at = 0
        self.ended = len(pieces) == 1
        return not self.ended

    def _check_limits(self, record: str) -> None:
        if len(record) > limits.RECORD_CHARACTERS:
            raise self._too_long()
        brackets = record.count("[") + record.count("{")
        if brackets > limits.JSON_DEPTH and _Nesting().follow(record).most > limits.JSON_DEPTH:
            raise self._too_deep()

    def _too_long(self) -> InputError:
        return InputError(
            f"{self.source}, line {self.line}: this JSON record is over {limits.RECORD_CHARACTERS >> 20} MB long. "
            "Save the file with one post, account or page on each line."
        )

    def _too_deep(self) -> InputError:
        return InputError(
            f"{self.source}, line {self.line}: this JSON is nested more than {limits.JSON_DEPTH} levels deep, "
            "which no platform's data is. Remove the record."
        )


def _in_pieces(chunks: Iterator[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        for at in range(0, len(chunk), _PIECE_BYTES):
            yield chunk[at : at + _PIECE_BYTES]


class _Nesting:
    """How deep text that comes in pieces is nested: now, and at the `least` and the `most` since it began."""

    def __init__(self) -> None:
        self.depth = 0
        self.least = 1
        self.most = 0
        self.quoted = False
        self.open_escape = b""

    def follow(self, text: str) -> Self:
        for at in range(0, len(text), _PIECE_BYTES):
            self._follow_piece(text[at : at + _PIECE_BYTES].encode(errors="ignore"))
        return self

    def _follow_piece(self, piece: bytes) -> None:
        piece = (self.open_escape + piece).replace(b"\\\\", b"")
        self.open_escape = b"\\" if piece.endswith(b"\\") else b""
        steps = np.frombuffer(piece.replace(b'\\"', b"").translate(_DEPTH_STEPS, _OTHER_BYTES), np.int8)
        if not len(steps):
            return
        quoted = np.logical_xor.accumulate(steps == 0) ^ self.quoted
        depths = (steps * ~quoted).cumsum(dtype=np.int32)
        self.least = min(self.least, self.depth + int(depths.min()))
        self.most = max(self.most, self.depth + int(depths.max()))
        self.depth += int(depths[-1])
        self.quoted = bool(quoted[-1])
