"""The other names of towns. The larger the town, the more of them are worth their room and their risk."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from scripts.gazetteer.names import LATIN, Name, is_written_anywhere, is_written_in

from knownfor.geo.gazetteer import Kind
from knownfor.geo.spelling import key

# The population from which a town gets each sort of name.
_ANY_OTHER_NAME_FROM = 5000
_SAME_INITIAL_FROM = 15_000
_SHORT_NAME_FROM = 20_000
_OTHER_SCRIPT_FROM = 20_000
_ANY_INITIAL_FROM = 50_000
_CITY_FROM = 100_000
_WORLD_RENOWN = 90
"""A town with this many names is written in every script."""

# As in Freiburg im Breisgau, Stratford-upon-Avon and Halle (Saale).
_QUALIFIER = re.compile(r" \(|/|[ -](?:am|an der|im|upon|on|sur|de la|de los|del|de)[ -]")
_CITY_SUFFIX = re.compile(r"(?<=..)(?:市|특별시|광역시|시)$")


class _Town(NamedTuple):
    name: str
    country: str
    population: int
    renown: int
    alternatenames: list[str]
    division_names: tuple[str, ...]
    state: str
    admin1code: str


def town_names(towns: pd.DataFrame) -> Iterator[Name]:
    city_keys = set(map(key, towns.name[towns.population >= _CITY_FROM]))
    for row, *fields in towns[list(_Town._fields)].itertuples():
        for spelling in _spellings(_Town(*fields), city_keys):
            yield Name(spelling, row, Kind.OTHER)


def _spellings(town: _Town, city_keys: set[str]) -> Iterator[str]:
    if town.population >= _CITY_FROM:
        yield key(town.name).replace(" ", "")
    short = _QUALIFIER.split(town.name)[0]
    if town.population >= _SHORT_NAME_FROM and len(short) > 4:
        yield key(short)
    for name in town.division_names:
        if is_written_in(town.country, name) and (len(name) > 3 or not name.isascii()):
            yield from _with_and_without_suffix(name)
    if town.population < _ANY_OTHER_NAME_FROM:
        return
    for name in town.alternatenames:
        is_wanted = _wants_latin(town, name, city_keys) if LATIN.search(name) else _wants_other_script(town, name)
        if is_wanted:
            yield from _with_and_without_suffix(name)


def _with_and_without_suffix(name: str) -> set[str]:
    return {key(name), key(_CITY_SUFFIX.sub("", name))}


def _wants_latin(town: _Town, name: str, city_keys: set[str]) -> bool:
    # Names in lower case are machines' transliterations, and those in capitals are airports.
    if not name[0].isupper() or name.isupper() or len(name) <= 3:
        return False
    # "Goshen, Indiana" is an address, and as a name it would hide that.
    if key(name) in (key(f"{town.name} {town.state}"), key(f"{town.name} {town.admin1code}")):
        return False
    needed = _SAME_INITIAL_FROM if name[0] == town.name[0] else _ANY_INITIAL_FROM
    if town.population < needed:
        return False
    # Another city's name counts only if it begins like the town's own: Tijuana was once Zaragoza.
    return key(name) not in city_keys or key(name)[:3] == key(town.name)[:3]


def _wants_other_script(town: _Town, name: str) -> bool:
    if town.population < _OTHER_SCRIPT_FROM or len(name) < 2:
        return False
    return is_written_in(town.country, name) or (town.renown >= _WORLD_RENOWN and is_written_anywhere(name))
