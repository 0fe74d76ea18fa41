"""The file that a collection hands to the import: one response a line, each marked with the unit that it is part of.

A unit is a thing that is fetched as a whole, such as "list ADDRESS" or "post ADDRESS". What an earlier time saved of a
unit is dropped only once the unit is settled: fetched anew, or known to be gone. So a limit or a fault loses nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import orjson

from knownfor.collect.people import Record, ids_of, objects_in
from knownfor.core.errors import WorkspaceError

UNIT = "__unit"


class Draft:
    def __init__(self, earlier: Path, folder: Path) -> None:
        folder.mkdir()
        self._earlier = earlier
        self._new = (folder / "new.jsonl").open("w+b")
        self._settled: set[str] = set()
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for start, record in saved_records(earlier):
            self._starts[record[UNIT]].append(start)

    def close(self) -> None:
        self._new.close()

    def keep(self, unit: str, record: Record) -> None:
        self._new.write(as_line(record | {UNIT: unit}))

    def settle(self, unit: str, *records: Record) -> None:
        """Ends a unit, with any last records. Only the first time counts."""
        if unit not in self._settled:
            self._settled.add(unit)
            for record in records:
                self.keep(unit, record)

    def is_settled(self, unit: str) -> bool:
        return unit in self._settled

    def unsettled(self, kind: str) -> list[str]:
        """What follows the `kind` in the name of each earlier unit that is still open."""
        units = (unit for unit in self._starts if unit not in self._settled)
        return [unit.removeprefix(f"{kind} ") for unit in units if unit.startswith(f"{kind} ")]

    def earlier(self, unit: str) -> Iterator[Record]:
        for start in self._starts.get(unit, ()):
            with self._earlier.open("rb") as file:
                file.seek(start)
                yield orjson.loads(file.readline())

    def write(self, path: Path, cleaned: Callable[[Record], Record | None]) -> int:
        """Gives the number of earlier records that were kept unchecked. They go first, so that newer ones win."""
        unchecked = [unit for unit in self._starts if unit not in self._settled]
        self._new.seek(0)
        written = set()
        with path.open("wb") as file:
            for record in chain(*map(self.earlier, unchecked), map(orjson.loads, self._new)):
                left = cleaned(record)
                if left and names_anyone(left) and hash(line := as_line(left)) not in written:
                    written.add(hash(line))
                    file.write(line)
        return sum(len(self._starts[unit]) for unit in unchecked)


def saved_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each record of a finished file, after the place where its line starts."""
    if not path.exists():
        return
    start = 0
    with path.open("rb") as file:
        for line in file:
            record = None
            with suppress(orjson.JSONDecodeError):
                record = orjson.loads(line)
            if not isinstance(record, dict) or UNIT not in record:
                raise WorkspaceError(f"{path} is damaged. Restore it from a backup, or delete it.")
            yield start, record
            start += len(line)


def names_anyone(record: Record) -> bool:
    """If not, it is an empty page."""
    return any(ids_of(node) or "owner_id" in node for node in objects_in(record))


def as_line(record: Record) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
