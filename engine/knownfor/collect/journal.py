"""Every answer of a collection that is under way. To resume, the collector starts again and finds its answers here."""

from pathlib import Path
from typing import Any

import orjson
from pydantic import BaseModel, ValidationError


class Entry(BaseModel):
    request: str
    body: dict[str, Any] | None
    """None for what is deleted, private, or by somebody who is left out."""
    next_query: dict[str, Any] = {}
    opted_out: list[list[str]] = []
    """For each account that was taken out of the body, the digests of its ids."""
    cost: float = 0

    def line(self) -> bytes:
        return orjson.dumps(dict(self), option=orjson.OPT_APPEND_NEWLINE)


class Journal:
    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b")
        self._file.seek(0)
        self._starts: dict[str, int] = {}
        end = 0
        for line in self._file:
            if not (entry := read_entry(line)):
                break
            self._starts[entry.request] = end
            end += len(line)
        self._file.truncate(end)  # A crash may leave half a line.

    def close(self) -> None:
        self._file.close()

    def find(self, request: str) -> Entry | None:
        if request not in self._starts:
            return None
        self._file.seek(self._starts[request])
        return read_entry(self._file.readline())

    def add(self, entry: Entry) -> None:
        self._starts[entry.request] = self._file.seek(0, 2)
        self._file.write(entry.line())
        self._file.flush()


def read_entry(line: bytes) -> Entry | None:
    try:
        return Entry.model_validate(orjson.loads(line)) if line.endswith(b"\n") else None
    except (orjson.JSONDecodeError, ValidationError):
        return None
