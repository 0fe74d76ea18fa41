"""Several names as one address, such as "London, Ontario" or "Soho, London"."""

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
    Candidate,
    clear_winner,
    meanings_of,
    usual_place,
)

LONGEST_CODE = 3
"""A name of up to this many letters may be an abbreviation."""
_LEAD_IN_ADDRESS = 3
"""How many times the weight of its nearest rival a meaning needs."""
_SAME_AREA_MILES = 35
_FAMOUS_CITY = 300_000
_FAMOUS_CITY_MILES = 100
# Where the areas that the gazetteer lacks lie around or inside its states, not beside them: "Ohio, Midwest".
_PARTS_OVERLAP_STATES = ("United States", "United Kingdom")

# The factors by which the rest of an address scales a meaning's weight.
_FULL_SUPPORT = 1.0
_WEAK_SUPPORT = 0.3
_PART_OF_COUNTRY_SUPPORT = 0.05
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


def match_address(phrases: list[Phrase], best_guess: bool) -> Entry | None:
    """The place that one phrase names and all the others agree with. The first phrase is tried first."""
    for at, head in enumerate(phrases):
        others = phrases[:at] + phrases[at + 1 :]
        candidates = [(meaning.weight, meaning) for meaning in meanings_of(head.key)]
        for other in others:
            candidates = _supported(candidates, head.key, _context(other.key), is_first=at == 0)
        if candidates:
            best = clear_winner(candidates, 0 if best_guess else _LEAD_IN_ADDRESS)
            # Whatever is too slight to be meant still competes: "Paradise, USA" is not the next largest Paradise.
            return best.entry if best and (best_guess or _is_credible(best, others)) else None
    return None


def _supported(candidates: list[Candidate], name: str, context: _Context, is_first: bool) -> list[Candidate]:
    """The candidates that fit the context, reweighed. A code counts only as a US state that opens the address."""
    kept = []
    for weight, meaning in candidates:
        if meaning.entry.country not in context.countries:
            continue
        if meaning.kind is Kind.CODE and not (is_first and meaning.entry.code):
            continue
        support = _support(meaning, name, context)
        if support:
            kept.append((weight * support, meaning))
    return kept


@lru_cache(maxsize=CACHED_NAMES)
def _context(key: str) -> _Context:
    meanings = meanings_of(key)
    areas = {}
    counties = []
    for meaning in meanings:
        if meaning.entry.level is not Level.TOWN:
            areas[meaning.entry] = _area_support(meaning, meanings)
        if meaning.entry.level is Level.COUNTY and meaning.kind is not Kind.CODE:
            counties.append(meaning.entry)
    usual = usual_place(key)
    town = usual if usual and usual.level is Level.TOWN else None
    countries = {place.country for place in (*areas, town) if place}
    wholly_named = {meaning.entry for meaning in meanings if meaning.kind is not Kind.PART}
    partly_named = {area for area in areas if area.level is Level.COUNTRY} - wholly_named
    return _Context(areas, counties, town, countries, partly_named)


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
    if usual and usual.population >= _FAMOUS_CITY and not usual.is_near(entry, _FAMOUS_CITY_MILES):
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
            if is_sizeable and entry.country.name != "United States":
                return True
        elif other.after_break or len(other.key) > LONGEST_CODE or is_sizeable:
            return True
    return False
