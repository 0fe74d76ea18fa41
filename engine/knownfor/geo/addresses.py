"""Several names as one address, such as "London, Ontario" or "Soho, London"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from knownfor.geo.gazetteer import Entry, Kind, Level, Meaning
from knownfor.geo.phrases import Phrase
from knownfor.geo.single_names import (
    CACHED_NAMES,
    COUNTY_SLACK_MILES,
    LARGE_CITY,
    MIDDLING_TOWN,
    SMALL_CITY,
    SMALL_TOWN,
    Candidate,
    clear_winner,
    largest_area,
    match_name,
    meanings_of,
    overlap,
    usual_place,
)
from knownfor.geo.spelling import key as key_of

LONGEST_CODE = 3
"""A name of up to this many letters may be an abbreviation."""
_LEAD_IN_ADDRESS = 3
"""How many times the weight of its nearest rival a meaning needs."""
_SAME_AREA_MILES = 35
_FAMOUS_CITY = 300_000
_FAMOUS_CITY_MILES = 100
_WORLD_CITY = 500_000
_LARGEST_FIRST = re.compile(r"[\u1100-\u11ff\u3041-\u30ff\u4e00-\u9fff]")
"""Korean, Japanese and Chinese."""
# Where the areas that the gazetteer lacks lie around or inside its states, not beside them: "Ohio, Midwest".
_PARTS_OVERLAP_STATES = ("United States", "United Kingdom")

# The factors by which the rest of an address scales a meaning's weight.
_FULL_SUPPORT = 1.0
_WEAK_SUPPORT = 0.3
_PART_OF_COUNTRY_SUPPORT = 0.05
_FOREIGN_NAME_SUPPORT = 1e-3
_LAST_RESORT_SUPPORT = 1e-4


class _AreaSupport(NamedTuple):
    factor: float
    least_population: int = 0
    """Smaller places in the area get no support from it."""


class _Context(NamedTuple):
    """What a name may mean as the rest of an address."""

    areas: dict[Entry, _AreaSupport]
    counties: list[Entry]
    town: Entry | None
    countries: set[Entry]
    partly_named: set[Entry]
    """The countries of which it names only a part."""
    is_code: bool


def match_address(phrases: list[Phrase], best_guess: bool, loosely_joined: bool = False) -> Entry | None:
    """The place that one phrase names and all the others agree with.

    The first phrase is tried first, except in scripts whose addresses end in the town. `loosely_joined` says that
    slashes, "and" or the like stand between the phrases.
    """
    if _LARGEST_FIRST.match(phrases[0].key):
        phrases = phrases[::-1]
    for at, head in enumerate(phrases):
        others = phrases[:at] + phrases[at + 1 :]
        candidates = [(meaning.weight, meaning) for meaning in meanings_of(head.key)]
        for other in others:
            candidates = _supported(candidates, head.key, _context(other.key), is_first=at == 0)
        if not candidates:
            continue
        best = clear_winner(candidates, 0 if best_guess else _LEAD_IN_ADDRESS)
        if best is None or best_guess:
            return best.entry if best else None
        if at > 0 and loosely_joined and best.entry.population < SMALL_TOWN:  # Yorkshire and the Humber
            return None
        is_usual_order = at == 0 and not loosely_joined
        # Whatever is too slight to be meant still competes: "Paradise, USA" is not the next largest Paradise.
        if _is_credible(best, others) and not _is_two_places(best.entry, head, others, is_usual_order):
            return best.entry
        return None
    return None


def _is_two_places(town: Entry, head: Phrase, others: list[Phrase], is_usual_order: bool) -> bool:
    """Whether a small namesake only makes two well-known places look like an address: "New York & Amsterdam"."""
    if town.level is not Level.TOWN or town.population >= SMALL_CITY:
        return False
    alone = match_name(head.key, False)
    known = alone.entry if alone and alone.firm else largest_area(head.key)
    if known is None or known.level is Level.COUNTY or overlap(known, town):
        return False
    if is_usual_order:  # "Paris, Texas" is an address, but "Berlin, New York" is two cities.
        return town.population < MIDDLING_TOWN and known.population >= _WORLD_CITY and all(map(_is_a_city, others))
    is_with_its_code = all(len(other.key) <= LONGEST_CODE for other in others)
    return known.population >= _WORLD_CITY or not is_with_its_code


def _is_a_city(phrase: Phrase) -> bool:
    town = _context(phrase.key).town
    return town is not None and town.population >= _WORLD_CITY and len(phrase.key) > LONGEST_CODE


def _supported(candidates: list[Candidate], name: str, context: _Context, is_first: bool) -> list[Candidate]:
    """The candidates that fit the context, reweighed. A code counts only as a US state that opens the address."""
    kept = []
    for weight, meaning in candidates:
        if meaning.entry.country not in context.countries:
            continue
        if meaning.kind is Kind.CODE and not (is_first and meaning.entry.code):
            continue
        support = _support(meaning, name, context)
        if _is_unlikely_name(meaning, name, context):
            support *= _FOREIGN_NAME_SUPPORT
        if support:
            kept.append((weight * support, meaning))
    return kept


def _is_unlikely_name(meaning: Meaning, name: str, context: _Context) -> bool:
    """Locals call a town by its own name: "Bethlehem PA" is not Belém in Pará, nor "Newtown, CT" Hartford."""
    if meaning.kind is not Kind.OTHER or meaning.entry.level is not Level.TOWN:
        return False
    is_unlike_own = name[:3] != key_of(meaning.entry.name)[:3]
    return meaning.entry.country.name == "United States" or (context.is_code and is_unlike_own)


@lru_cache(maxsize=CACHED_NAMES)
def _context(key: str) -> _Context:
    meanings = meanings_of(key)
    areas = {}
    counties = []
    for meaning in meanings:
        if meaning.entry.level is not Level.TOWN:
            areas[meaning.entry] = _area_support(meaning, meanings)
        if meaning.entry.level is Level.COUNTY:
            counties.append(meaning.entry)
    usual = usual_place(key)
    town = usual if usual and usual.level is Level.TOWN else None
    countries = {place.country for place in (*areas, town) if place}
    wholly_named = {meaning.entry for meaning in meanings if meaning.kind is not Kind.PART}
    partly_named = {area for area in areas if area.level is Level.COUNTRY} - wholly_named
    return _Context(areas, counties, town, countries, partly_named, len(key) <= LONGEST_CODE and key.isascii())


def _area_support(area: Meaning, rivals: list[Meaning]) -> _AreaSupport:
    if area.entry.level is Level.COUNTRY and area.kind is Kind.CODE:
        if any(rival.entry.code for rival in rivals):  # "Salem, IN" is in Indiana before India.
            return _AreaSupport(_LAST_RESORT_SUPPORT, LARGE_CITY)
        return _AreaSupport(_WEAK_SUPPORT)
    if area.entry.level is Level.COUNTRY and area.kind is Kind.PART:
        return _AreaSupport(_PART_OF_COUNTRY_SUPPORT)
    return _AreaSupport(_FULL_SUPPORT)


def _support(meaning: Meaning, name: str, context: _Context) -> float:
    """How well this meaning of `name` fits the context: from 0 for not at all to 1."""
    entry = meaning.entry
    enclosing = (*entry.within, entry) if meaning.kind is Kind.PART else entry.within
    for area in reversed(enclosing):
        support = context.areas.get(area)
        if support and entry.population >= support.least_population:
            # "Alsace" is filed under France, and so seems to hold Brittany.
            only_seems_to = entry.level is Level.STATE and area in context.partly_named
            return 0.0 if only_seems_to and area.name not in _PARTS_OVERLAP_STATES else support.factor
    if entry.level is not Level.TOWN:
        return 0.0
    # People give the county of their postal address, which is often the one next door.
    if any(entry.is_near(county, county.radius + COUNTY_SLACK_MILES) for county in context.counties):
        return _WEAK_SUPPORT
    if not (context.town and entry.is_near(context.town, _SAME_AREA_MILES)):
        return 0.0
    # "Berlin, Boston" is two cities, though there is a Berlin outside Boston.
    usual = usual_place(name)
    if (
        meaning.kind is not Kind.PART
        and usual
        and usual.population >= _FAMOUS_CITY
        and not usual.is_near(entry, _FAMOUS_CITY_MILES)
    ):
        return 0.0
    return _WEAK_SUPPORT


def _is_credible(meaning: Meaning, others: Iterable[Phrase]) -> bool:
    """A small town with an everyday name needs its state, clearly given: "Hope, AR", but not "hope in"."""
    entry = meaning.entry
    if meaning.distinctive or entry.level != Level.TOWN:
        return True
    is_sizeable = entry.population >= MIDDLING_TOWN
    for other in others:
        levels = [area.level for area in _context(other.key).areas if area in entry.within]
        if max(levels, default=None) == Level.COUNTRY:
            if (is_sizeable or other.after_break) and entry.country.name != "United States":
                return True
        elif other.after_break or is_sizeable or _is_no_word(other.key):
            return True
    return False


def _is_no_word(key: str) -> bool:
    return len(key) > LONGEST_CODE or any(meaning.distinctive for meaning in meanings_of(key))
