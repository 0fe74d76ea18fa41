"""The bundled names of towns, counties, states and countries. `scripts/build_gazetteer.py` makes the file."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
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
    """An area or a neighbourhood that the gazetteer lacks, filed under the place around it: Yorkshire, Shoreditch."""


@dataclass(slots=True, eq=False)
class Entry:
    """A town, county, state or country."""

    row: int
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
    is_district: bool
    """Whether it is a part of another town, or another name for its surroundings."""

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
_DISTRICT_WEIGHT = 0.15
"""People name their city far more often than their part of it."""
NEIGHBOURHOOD_POPULATION = 100_000
"""Assumed of one that is filed under its city."""


class Gazetteer:
    """One row a name, in order. A place's facts stand on the row of its own name, and are read when it is asked for."""

    def __init__(self) -> None:
        table = pq.ParquetFile(FILE).read()
        self._texts = {name: table[name].combine_chunks() for name in table.column_names[:3]}
        # The other columns are 32-bit integers. A memoryview gives single values faster than NumPy or Arrow does.
        self._numbers = {
            name: memoryview(table[name].combine_chunks().buffers()[1]).cast("i") for name in table.column_names[3:]
        }
        self._entries: dict[int, Entry] = {}
        self._meanings: dict[str, list[Meaning]] = {}

    @cached_property
    def keys(self) -> list[str]:
        return self._texts["key"].to_pylist()

    @cached_property
    def last_row(self) -> dict[str, int]:
        """For each name, the last of its rows."""
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def first_words(self) -> frozenset[str]:
        """The first words of the names that have several."""
        return frozenset(key[: key.index(" ")] for key in self.keys if " " in key)

    def column(self, name: str) -> np.ndarray:
        return np.asarray(self._numbers[name])

    def meanings(self, key: str) -> list[Meaning]:
        known = self._meanings.get(key)
        if known is not None:
            return known
        found = []
        row = self.last_row.get(key, -1)
        while row >= 0 and self.keys[row] == key:
            found.append(self._meaning(row))
            row -= 1
        self._meanings[key] = found
        return found

    def _meaning(self, row: int) -> Meaning:
        numbers = self._numbers
        entry = self.entry(row + numbers["to_place"][row])
        kind = _KINDS[numbers["kind"][row]]
        weight = float(max(entry.population, _LEAST_POPULATION) * (entry.renown + _BASE_RENOWN))
        if entry.level is Level.TOWN and kind is Kind.PART:
            weight = NEIGHBOURHOOD_POPULATION * _BASE_RENOWN * _DISTRICT_WEIGHT
        elif entry.level is Level.TOWN:
            weight *= _KIND_WEIGHTS.get(kind, 1) * (_DISTRICT_WEIGHT if entry.is_district else 1)
        return Meaning(entry, kind, numbers["distinctive"][row] > 0, weight)

    def entry(self, row: int) -> Entry:
        if entry := self._entries.get(row):
            return entry
        numbers = self._numbers
        level = numbers["level"][row]
        parent = self.entry(numbers["parent"][row]) if level else None
        entry = Entry(
            row,
            self._texts["name"][row].as_py() or self._texts["key"][row].as_py().title(),
            _LEVELS[level],
            (*parent.within, parent) if parent else (),
            numbers["latitude"][row] / STEPS_PER_DEGREE,
            numbers["longitude"][row] / STEPS_PER_DEGREE,
            numbers["population"][row],
            numbers["renown"][row],
            numbers["radius"][row],
            self._texts["code"][row].as_py() if level == Level.STATE else None,
            numbers["to_city"][row] != 0,
        )
        return self._entries.setdefault(row, entry)  # Entries are compared by identity, and threads may race here.


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
