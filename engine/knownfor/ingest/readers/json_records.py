"""The records of a JSON file, one at a time: lines, the elements of arrays, or whole objects, however laid out."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

import numpy as np
import orjson

from knownfor.core.errors import InputError
from knownfor.ingest import limits

BROKEN = object()
"""Stands for a record that was cut off or is no JSON."""

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,;\x1e\ufeff]*")
_FURTHER_LINE = re.compile(r"\n[ \t]*+\S")
_STEPS = bytes.maketrans(b'[{]}"', b"\x01\x01\xff\xff\0")
_NO_MARK = bytes(set(range(256)) - set(b'[{]}"'))
_LOOKAHEAD = 1 << 19
_PIECE_BYTES = 1 << 20  # The parser takes time for each error in proportion to the text in hand.


class Records:
    """Iterates over (line, record). Only the record in hand, and a chunk of text, are in memory."""

    def __init__(self, source: str, chunks: Iterator[bytes]) -> None:
        self.source, self.pieces = source, self._decoded(chunks)
        self.text, self.at, self.line, self.ended, self.stray_bytes = "", 0, 1, False, False

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        arrays = 0
        while self._reach_record():
            if (bracket := self.text[self.at]) in "[]":
                arrays = max(0, arrays + (1 if bracket == "[" else -1))
                if arrays > limits.JSON_DEPTH:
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
                if arrays and not in_last_line:
                    raise InputError(
                        f"{self.source}, line {self.line}: the JSON record that starts here is damaged. Mend it."
                    ) from error
                record, end, arrays = BROKEN, self.text.find("\n{", self.at) + 1 or len(self.text), 0
            if self.stray_bytes and record is not BROKEN:
                self.text[self.at : end].encode()  # Fails where a whole record is not UTF-8.
            if end - self.at > 2 * limits.JSON_DEPTH:
                self._check_limits(self.text[self.at : end])
            yield self.line, record
            self._advance(end)
        if arrays:
            yield self.line, BROKEN

    def _parse(self) -> tuple[Any, int]:
        """The record in hand and its end. orjson is twice as fast, but cannot find that end, nor read half an emoji."""
        if self.at == 0 or self.text[self.at - 1] == "\n":
            with suppress(ValueError):
                end = self.text.index("\n", self.at)
                return orjson.loads(self.text[self.at : end]), end
        return _DECODER.raw_decode(self.text, self.at)

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        """Bytes that are no letter are let through, as a line that was cut off may end in some."""
        decoder = codecs.getincrementaldecoder("utf-8")()
        for chunk in (whole[at : at + _PIECE_BYTES] for whole in chunks for at in range(0, len(whole), _PIECE_BYTES)):
            try:
                yield decoder.decode(chunk)
            except UnicodeDecodeError:
                self.stray_bytes, decoder.errors = True, "surrogateescape"
                yield decoder.decode(chunk)

    def _advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _reach_record(self) -> bool:
        while True:
            self._advance(_BETWEEN.match(self.text, self.at).end())  # type: ignore[union-attr]
            if len(self.text) - self.at >= _LOOKAHEAD or not self._read_more(1):
                return self.at < len(self.text)

    def _read_rest(self) -> bool:
        """Reads on while the record is surely open: parsing it at each step would take many times its size."""
        if not self._read_more(len(self.text) - self.at):
            return False
        nesting, pieces, size = _Nesting(), [self.text], len(self.text)
        # After a line that was cut off, the brackets never balance.
        while "\n{" not in pieces[-1] and nesting.follow(pieces[-1]).least > 0:
            if size > limits.RECORD_CHARACTERS:
                raise self._too_long()
            if (piece := next(self.pieces, None)) is None:
                break
            pieces.append(piece)
            size += len(piece)
        self.text = "".join(pieces)
        return True

    def _read_more(self, least: int) -> bool:
        if self.ended:
            return False
        if len(self.text) - self.at > limits.RECORD_CHARACTERS:
            raise self._too_long()
        pieces, wanted = [self.text[self.at :]], min(least, limits.RECORD_CHARACTERS // 2)
        for piece in self.pieces:
            pieces.append(piece)
            if (wanted := wanted - len(piece)) <= 0:
                break
        self.text, self.at, self.ended = "".join(pieces), 0, len(pieces) == 1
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


class _Nesting:
    """How deep text that comes in pieces is nested: now, and at the `least` and the `most` since it began."""

    def __init__(self) -> None:
        self.depth, self.least, self.most, self.quoted, self.escape = 0, 1, 0, False, b""

    def follow(self, text: str) -> Self:
        for at in range(0, len(text), _PIECE_BYTES):
            piece = (self.escape + text[at : at + _PIECE_BYTES].encode(errors="ignore")).replace(b"\\\\", b"")
            self.escape = b"\\" if piece.endswith(b"\\") else b""
            steps = np.frombuffer(piece.replace(b'\\"', b"").translate(_STEPS, _NO_MARK), np.int8)
            if len(steps):
                quoted = np.logical_xor.accumulate(steps == 0) ^ self.quoted
                depths = (steps * ~quoted).cumsum(dtype=np.int32)
                self.least = min(self.least, self.depth + int(depths.min()))
                self.most = max(self.most, self.depth + int(depths.max()))
                self.depth, self.quoted = self.depth + int(depths[-1]), bool(quoted[-1])
        return self
