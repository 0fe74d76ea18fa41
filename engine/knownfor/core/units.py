"""The unit in which distances are shown. They are measured, stored and asked for in miles."""

import math
from contextlib import suppress
from enum import StrEnum

from knownfor.core.errors import InputError, naming_disk_faults
from knownfor.core.files import data_folder, write_text
from knownfor.core.wording import MISSING, decimal

_KM_A_MILE = 1.609344
_WHOLE_FROM = 10
_FILE = "distance-unit.txt"
_SPELLINGS = {"mi": ("mi", "mile"), "km": ("km", "kilometre", "kilometer")}


class Unit(StrEnum):
    MILES = "mi"
    KILOMETRES = "km"

    @classmethod
    def named(cls, name: str) -> "Unit":
        for unit in cls:
            if name.strip().lower().removesuffix("s") in _SPELLINGS[unit]:
                return unit
        raise InputError(f"There is no unit {name}. Give mi or km.")

    @property
    def plural(self) -> str:
        return self.name.lower()

    @property
    def per_mile(self) -> float:
        return _KM_A_MILE if self is Unit.KILOMETRES else 1.0

    def say(self, miles: float) -> str:
        """Such as "120 km", with a decimal place if it is short."""
        if math.isnan(miles):
            return MISSING
        distance = miles * self.per_mile
        return f"{decimal(distance, 1 if distance < _WHOLE_FROM else 0).removesuffix('.0')} {self}"


def preferred() -> Unit:
    """It is the analyst's, for all workspaces."""
    with suppress(OSError, ValueError):
        return Unit((data_folder() / _FILE).read_text(encoding="utf-8"))
    return Unit.MILES


def prefer(unit: Unit) -> None:
    with naming_disk_faults("remember the unit"):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_text(data_folder() / _FILE, unit)
