"""The place that a profile's text names, if it names one beyond reasonable doubt.

docs/methods/places.md gives the rules.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal, NamedTuple

from knownfor.core.gc_pause import gc_paused
from knownfor.geo import spelling
from knownfor.geo.addresses import match_address
from knownfor.geo.cut_texts import completions
from knownfor.geo.gazetteer import Entry, Level
from knownfor.geo.phrases import UNKNOWN, Clause, Phrase, clauses
from knownfor.geo.single_names import (
    AMBIGUOUS,
    CACHED_NAMES,
    LARGE_CITY,
    SAME_TOWN_MILES,
    Match,
    largest_area,
    match_name,
    meanings_of,
    overlap,
    usual_place,
)
from knownfor.geo.vocabulary import FILLER

Precision = Literal["point", "town", "region", "country"]

_COORDINATES = re.compile(r"(?<![\d.])(-?\d{1,2}\.\d{2,})\s*[,;]\s*(-?\d{1,3}\.\d{2,})(?![\d.])")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_FLAG_LETTERS = {0x1F1E6 + at: letter for at, letter in enumerate(ascii_lowercase)}
_WARD = ("区", "區", spelling.key("구"))
_TELLING_START = 10
"""From so many letters, the start of a name is as good as the name."""
_MOST_OF_AN_AREA = 0.5
"""The share of a province's people from which an unknown place in it is taken for a part of its city."""


class Place(NamedTuple):
    """A region or a country has no coordinates, so that nothing can draw it or measure from it."""

    name: str
    precision: Precision
    latitude: float | None = None
    longitude: float | None = None


def geocode(text: str, best_guess: bool = False) -> Place | None:
    """`best_guess` is for a place that the analyst types on purpose: the likeliest reading wins, however narrowly."""
    numbers = _COORDINATES.search(text) if "." in text else None
    if numbers:
        return _point(float(numbers[1]), float(numbers[2]))
    entry = named_entry(text, best_guess)
    return as_place(entry) if entry else None


def named_entry(text: str, best_guess: bool = False) -> Entry | None:
    """The town or the area that `geocode` gives."""
    found = clauses(text)
    if best_guess and len(found) == 1 and len(found[0]) == 1:
        [(only_phrase,)] = found
        best_guess = only_phrase.key == spelling.key(text)  # "Atlantis City" is a slip, and no reason to guess.
    entry = _entry(tuple(found), best_guess)
    if entry and entry.level is Level.TOWN:
        return entry
    return _before_it_was_cut(text) or entry or _under_its_flag(text, found)


def whole_area(text: str) -> Entry | None:
    """The wide region or the country that a text names, if it says nothing else that may be a town."""
    entry = named_entry(text)
    if entry is None or not _is_wide_area(entry):
        return None
    phrases = [phrase for clause in clauses(text) for phrase in clause]
    areas = (entry, *entry.within)
    is_all_areas = all(any(meaning.entry in areas for meaning in meanings_of(phrase.key)) for phrase in phrases)
    return entry if is_all_areas else None


@lru_cache(maxsize=CACHED_NAMES)
def as_place(entry: Entry) -> Place:
    if entry.level == Level.TOWN:
        return Place(entry.label, "town", entry.latitude, entry.longitude)
    return Place(entry.label, "country" if entry.level == Level.COUNTRY else "region")


def geocode_all(texts: Iterable[str]) -> list[Place | None]:
    # The garbage collector would walk the growing gazetteer again and again, which doubles the time.
    with gc_paused():
        return [geocode(text) for text in texts]


def coordinates_name(latitude: float, longitude: float) -> str:
    north_or_south = "S" if latitude < 0 else "N"
    east_or_west = "W" if longitude < 0 else "E"
    return f"{abs(latitude):.1f}°{north_or_south} {abs(longitude):.1f}°{east_or_west}"


def _point(latitude: float, longitude: float) -> Place | None:
    if abs(latitude) > 90 or abs(longitude) > 180 or latitude == longitude == 0:
        return None
    return Place(coordinates_name(latitude, longitude), "point", latitude, longitude)


def _before_it_was_cut(text: str) -> Entry | None:
    """The town, if every way of completing the text that names one names the same."""
    entries = (_entry(tuple(clauses(whole)), False) for whole in completions(text))
    towns = [entry for entry in entries if entry and entry.level is Level.TOWN]
    if not towns or not all(overlap(towns[0], town) for town in towns):
        return None
    # After a comma, a few letters may only confirm a town that the text names in full.
    before, comma, start = text.rpartition(",")
    is_named = not comma or len(start.strip()) >= _TELLING_START or _names(before, towns[0])
    return towns[0] if is_named else None


def _names(text: str, town: Entry) -> bool:
    keys = (phrase.key for clause in clauses(text) for phrase in clause)
    return any(meaning.entry is town for key in keys for meaning in meanings_of(key))


def _under_its_flag(text: str, found: list[Clause]) -> Entry | None:
    """Of several cities with one name, that in the country whose flag is the only one in the text: "Valencia 🇪🇸"."""
    flags = set() if text.isascii() else set(_FLAG.findall(text))
    if len(flags) != 1 or len(found) != 1 or len(found[0]) != 1 or match_name(found[0][0].key, False) != AMBIGUOUS:
        return None
    countries = [meaning.entry for meaning in meanings_of(flags.pop().translate(_FLAG_LETTERS))]
    country = next((area for area in countries if area.level is Level.COUNTRY), None)
    entry = match_address([*found[0], Phrase(spelling.key(country.name))], False) if country else None
    return entry if entry and entry.population >= LARGE_CITY else None


@lru_cache(maxsize=1 << 16)
def _entry(found: tuple[Clause, ...], best_guess: bool) -> Entry | None:
    if len(found) != 1:
        return _entry_of_clauses(found, best_guess)
    match = _match_clause(found[0], best_guess)
    return match.entry if match else None


def _entry_of_clauses(found: tuple[Clause, ...], best_guess: bool) -> Entry | None:
    """Several clauses are one address ("Recife/PE"), or one place among remarks, or else no single place."""
    named = [clause for clause in found if clause != (UNKNOWN,)]
    phrases = [phrase for clause in named for phrase in clause]
    is_all_names = len(named) > 1 and all(phrase.key for phrase in phrases)
    if is_all_names and (entry := match_address(phrases, best_guess, loosely_joined=True)):
        return entry
    matches = list(filter(None, [_match_clause(clause, best_guess) for clause in named]))
    entries = {match.entry for match in matches}
    # An area around the one place that is named says nothing else.
    entries -= {area for entry in entries if entry for area in entry.within}
    firm = {match.entry for match in matches if match.firm}
    return entries.pop() if len(entries) == 1 and entries <= firm else None


def _match_clause(clause: Clause, best_guess: bool) -> Match | None:
    """None if the clause names no place at all."""
    names = [phrase for phrase in clause if phrase.key]
    if len(names) > 1:
        return _match_several_names(clause, names, best_guess)
    return _match_one_name(clause, names[0], best_guess)


def _match_several_names(clause: Clause, names: list[Phrase], best_guess: bool) -> Match | None:
    if entry := match_address(names, best_guess):
        return Match(entry, firm=True)
    if names[-1].key.endswith(_WARD):  # Many cities have a North Ward, and the gazetteer knows few of them.
        return _match_clause(clause[: clause.index(names[-1])] or (names[0],), best_guess)
    first, second, *further = names
    if second.after_break and not best_guess:
        # A town that the gazetteer lacks or has twice still leaves its state.
        area = match_address(names[1:], False) if further else largest_area(second.key)
        if _is_wide_area(area) and not largest_area(first.key) and not _is_mostly_one_city(area, second.key):
            return Match(area)
        if not match_name(first.key, False):
            rest = clause[clause.index(first) + 1 :]
            return _match_clause((UNKNOWN, *rest), False)
    return AMBIGUOUS if any(match_name(name.key, False) for name in names) else None


def _match_one_name(clause: Clause, name: Phrase, best_guess: bool) -> Match | None:
    if not clause[0].key:  # "Smallville, LA" is in Louisiana, and "Boedo, Buenos Aires" anywhere in the province.
        area = largest_area(name.key, state_codes=True)
        if _is_wide_area(area) and not _is_mostly_one_city(area, name.key):
            return None if best_guess else Match(area)
    match = match_name(name.key, best_guess) or _match_part_of_city(name.key)
    if not (match and match.entry and match.entry.level == Level.TOWN):
        return match
    has_unknown_words = len(clause) > 1
    if has_unknown_words and best_guess:
        return AMBIGUOUS
    # Unknown words after a town may be the state that makes it another town.
    if clause[-1] != name and _has_distant_namesake(match.entry, name.key):
        return AMBIGUOUS
    if (has_unknown_words or name.in_prose) and not match.firm:
        return None
    return match


def _match_part_of_city(key: str) -> Match | None:
    """East Jakarta is too little known to count alone, but Jakarta is not."""
    bare = " ".join(word for word in key.split() if word not in FILLER)
    match = match_name(bare, False) if bare != key else None
    city = match.entry if match and match.firm else None
    if city and city.level is Level.TOWN and all(overlap(city, meaning.entry) for meaning in meanings_of(key)):
        return match
    return None


def _is_wide_area(area: Entry | None) -> bool:
    return area is not None and area.level != Level.TOWN and area.radius > SAME_TOWN_MILES


def _is_mostly_one_city(area: Entry | None, key: str) -> bool:
    city = usual_place(key)
    if area is None or city is None or area.level is Level.COUNTRY or area not in city.within:
        return False
    return city.level is Level.TOWN and city.population >= max(LARGE_CITY, area.population * _MOST_OF_AN_AREA)


def _has_distant_namesake(town: Entry, key: str) -> bool:
    namesakes = (meaning.entry for meaning in meanings_of(key) if meaning.entry.level == Level.TOWN)
    return not all(town.is_near(namesake, SAME_TOWN_MILES) for namesake in namesakes)
