"""The place that a profile's text names, if it names one beyond reasonable doubt.

docs/methods/places.md gives the rules.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from knownfor.core.gc_pause import gc_paused
from knownfor.geo import spelling
from knownfor.geo.addresses import LONGEST_CODE, match_address
from knownfor.geo.gazetteer import Entry, Level
from knownfor.geo.phrases import UNKNOWN, Clause, Phrase, clauses
from knownfor.geo.single_names import (
    AMBIGUOUS,
    LARGE_CITY,
    SAME_TOWN_MILES,
    Match,
    largest_area,
    match_name,
    meanings_of,
)

Precision = Literal["point", "town", "region", "country"]

_COORDINATES = re.compile(r"(?<![\d.])(-?\d{1,2}\.\d{2,})\s*[,;]\s*(-?\d{1,3}\.\d{2,})(?![\d.])")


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
    found = clauses(text)
    if not found:
        return None
    if best_guess and len(found) == 1 and len(found[0]) == 1:
        [(only_phrase,)] = found
        best_guess = only_phrase.key == spelling.key(text)  # "Atlantis City" is a slip, and no reason to guess.
    return _place(tuple(found), best_guess)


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


@lru_cache(maxsize=1 << 16)
def _place(found: tuple[Clause, ...], best_guess: bool) -> Place | None:
    entry = _entry_of_clause(found[0], best_guess) if len(found) == 1 else _entry_of_clauses(found, best_guess)
    if entry is None:
        return None
    if entry.level == Level.TOWN:
        return Place(entry.label, "town", entry.latitude, entry.longitude)
    return Place(entry.label, "country" if entry.level == Level.COUNTRY else "region")


def _entry_of_clause(clause: Clause, best_guess: bool) -> Entry | None:
    match = _match_clause(clause, best_guess)
    return match.entry if match else None


def _entry_of_clauses(found: tuple[Clause, ...], best_guess: bool) -> Entry | None:
    """Several clauses are one address ("Recife/PE"), or one place among remarks, or else no single place."""
    named = [clause for clause in found if clause != (UNKNOWN,)]
    phrases = [phrase for clause in named for phrase in clause]
    if len(named) > 1 and all(phrase.key for phrase in phrases):
        entry = match_address(phrases, best_guess)
        if entry and not _is_two_areas(entry, _entry_of_clause(named[0], best_guess), phrases[-1]):
            return entry
    matches = list(filter(None, [_match_clause(clause, best_guess) for clause in named]))
    entries = {match.entry for match in matches}
    return entries.pop() if len(entries) == 1 and any(match.firm for match in matches) else None


def _is_two_areas(as_address: Entry, first: Entry | None, last: Phrase) -> bool:
    """A text such as "Virginia / Minnesota" is two states, though Minnesota has a town called Virginia."""
    opens_with_area = first is not None and first.level <= Level.STATE
    is_small_town = as_address.level == Level.TOWN and as_address.population < LARGE_CITY
    return opens_with_area and is_small_town and len(last.key) > LONGEST_CODE


def _match_clause(clause: Clause, best_guess: bool) -> Match | None:
    """None if the clause names no place at all."""
    names = [phrase for phrase in clause if phrase.key]
    if len(names) > 1:
        return _match_several_names(clause, names, best_guess)
    return _match_one_name(clause, names[0], best_guess)


def _match_several_names(clause: Clause, names: list[Phrase], best_guess: bool) -> Match | None:
    if entry := match_address(names, best_guess):
        return Match(entry, firm=True)
    first, second, *further = names
    if second.after_break and not best_guess:
        # A town that the gazetteer lacks or has twice still leaves its state.
        area = match_address(names[1:], False) if further else largest_area(second.key)
        if _is_wide_area(area) and not largest_area(first.key):
            return Match(area)
        if not match_name(first.key, False):
            rest = clause[clause.index(first) + 1 :]
            return _match_clause((UNKNOWN, *rest), False)
    return AMBIGUOUS if any(match_name(name.key, False) for name in names) else None


def _match_one_name(clause: Clause, name: Phrase, best_guess: bool) -> Match | None:
    if not clause[0].key:  # "Smallville, LA" is in Louisiana, and "Boedo, Buenos Aires" anywhere in the province.
        area = largest_area(name.key, state_codes=True)
        if _is_wide_area(area):
            return None if best_guess else Match(area)
    match = match_name(name.key, best_guess)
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


def _is_wide_area(area: Entry | None) -> bool:
    return area is not None and area.level != Level.TOWN and area.radius > SAME_TOWN_MILES


def _has_distant_namesake(town: Entry, key: str) -> bool:
    namesakes = (meaning.entry for meaning in meanings_of(key) if meaning.entry.level == Level.TOWN)
    return not all(town.is_near(namesake, SAME_TOWN_MILES) for namesake in namesakes)
