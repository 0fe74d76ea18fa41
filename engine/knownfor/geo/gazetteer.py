"""The bundled names of towns, counties, states and countries. `scripts/build_gazetteer.py` makes the file."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from knownfor.geo.distance import EARTH_RADIUS_MILES

FILE = Path(__file__).with_name("gazetteer.parquet")
STEPS_PER_DEGREE = 100
_MILES_PER_DEGREE = math.radians(EARTH_RADIUS_MILES)


class Level(IntEnum):
    COUNTRY = 0
    STATE = 1
    COUNTY = 2
    TOWN = 3


class Kind(IntEnum):
    """How a name belongs to its place."""

    OWN = 0
    OTHER = 1
    """In another language, or from another time."""
    CODE = 2
    USUAL = 3
    """What people mean by this name, whatever else bears it: NYC, Bay Area, Barcelona."""
    PART = 4
    """An area that the gazetteer lacks, filed under the one around it: Yorkshire, SoCal."""


@dataclass(slots=True, eq=False)
class Entry:
    """A town, county, state or country."""

    name: str
    level: Level
    within: tuple["Entry", ...]
    """From its country down."""
    latitude: float
    longitude: float
    population: int
    renown: int
    """How many names GeoNames knows it by."""
    radius: int
    """Of an area: the miles from its centre within which nearly all of its towns lie."""
    code: str | None
    """Of a US state."""

    @property
    def country(self) -> "Entry":
        return self.within[0] if self.within else self

    @property
    def label(self) -> str:
        """Such as "Austin, TX" or "Lyon, France"."""
        if self.country.name == self.name:
            return self.name
        state_code = next((area.code for area in self.within if area.code), None)
        return f"{self.name}, {state_code or self.country.name}"

    def is_near(self, other: "Entry", miles: float) -> bool:
        """On a flat map, which is close enough over a few dozen miles."""
        north = (self.latitude - other.latitude) * _MILES_PER_DEGREE
        if not -miles <= north <= miles:
            return False
        east = ((self.longitude - other.longitude + 180) % 360 - 180) * _MILES_PER_DEGREE
        return math.hypot(north, east * math.cos(math.radians(self.latitude))) <= miles


class Meaning(NamedTuple):
    """One of the places that a name may stand for."""

    entry: Entry
    kind: Kind
    distinctive: bool
    """False where the name is more often an ordinary word, a person or a joke."""
    weight: float
    """How likely this place is to be meant, against the name's other meanings."""


_LEVELS = tuple(Level)
_KINDS = tuple(Kind)
_KIND_WEIGHTS = {Kind.OTHER: 0.3, Kind.USUAL: 1e4}
_BASE_RENOWN = 20
"""Added to every place's renown, so that a few names more or less count for little."""
_LEAST_POPULATION = 300


class Gazetteer:
    """One row a name, in order. A place's facts stand on the row of its own name, and are read when it is asked for."""

    def __init__(self) -> None:
        table = pq.ParquetFile(FILE).read()
        self._keys = table["key"].to_pylist()
        self._names = table["name"].to_pylist()
        self._codes = table["code"].to_pylist()
        # The other columns are 32-bit integers. A memoryview gives single values faster than NumPy or Arrow does.
        self._numbers = {
            name: memoryview(table[name].combine_chunks().buffers()[1]).cast("i") for name in table.column_names[3:]
        }
        self._entries: dict[int, Entry] = {}
        self._meanings: dict[str, list[Meaning]] = {}
        self.last_row = dict(zip(self._keys, range(len(self._keys)), strict=True))
        """For each name, the last of its rows."""
        self.first_words = frozenset(key[: key.index(" ")] for key in self._keys if " " in key)
        """The first words of the names that have several."""

    def meanings(self, key: str) -> list[Meaning]:
        known = self._meanings.get(key)
        if known is not None:
            return known
        found = []
        row = self.last_row.get(key, -1)
        while row >= 0 and self._keys[row] == key:
            found.append(self._meaning(row))
            row -= 1
        self._meanings[key] = found
        return found

    def _meaning(self, row: int) -> Meaning:
        numbers = self._numbers
        entry = self._entry(row + numbers["to_place"][row])
        kind = _KINDS[numbers["kind"][row]]
        weight = float(max(entry.population, _LEAST_POPULATION) * (entry.renown + _BASE_RENOWN))
        if entry.level is Level.TOWN:
            weight *= _KIND_WEIGHTS.get(kind, 1)
        return Meaning(entry, kind, numbers["distinctive"][row] > 0, weight)

    def _entry(self, row: int) -> Entry:
        if entry := self._entries.get(row):
            return entry
        numbers = self._numbers
        level = numbers["level"][row]
        parent = self._entry(numbers["parent"][row]) if level else None
        entry = Entry(
            self._names[row] or self._keys[row].title(),
            _LEVELS[level],
            (*parent.within, parent) if parent else (),
            numbers["latitude"][row] / STEPS_PER_DEGREE,
            numbers["longitude"][row] / STEPS_PER_DEGREE,
            numbers["population"][row],
            numbers["renown"][row],
            numbers["radius"][row],
            self._codes[row],
        )
        return self._entries.setdefault(row, entry)  # Entries are compared by identity, and threads may race here.


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
