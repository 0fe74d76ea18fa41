"""The place that a profile's text names, if it names one beyond reasonable doubt. docs/places.md gives the rules."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from knownfor.core.gc_pause import gc_paused
from knownfor.geo import spelling
from knownfor.geo.gazetteer import Entry, Kind, Level, Meaning, gazetteer
from knownfor.geo.phrases import UNKNOWN, Clause, Phrase, clauses

Precision = Literal["point", "town", "region", "country"]

# How many times the weight of its nearest rival a meaning needs.
_LEAD_ALONE, _LEAD_IN_ADDRESS = 5, 3
_SAME_TOWN_MILES, _SAME_AREA_MILES = 25, 35
_COUNTY_SLACK_MILES = 12
_SMALLEST_ALONE, _LARGE, _FAMOUS = 5000, 100_000, 300_000
# Where a state's name means the state, even if a large town in it has that name too.
_STATES_FIRST = ("United States", "Canada", "Australia")
# Where the areas that the gazetteer lacks lie around or inside its states, not beside them: "Ohio, Midwest".
_PARTS_OVERLAP_STATES = ("United States", "United Kingdom")
_COORDINATES = re.compile(r"(?<![\d.])(-?\d{1,2}\.\d{2,})\s*[,;]\s*(-?\d{1,3}\.\d{2,})(?![\d.])")


class Place(NamedTuple):
    """A region or a country has no coordinates, so that nothing can draw it or measure from it."""

    name: str
    precision: Precision
    latitude: float | None = None
    longitude: float | None = None


class _Reading(NamedTuple):
    entry: Entry | None
    """None if the words name places, but not one place."""
    firm: bool = False
    """Strong enough to stand beside words that say something else."""


_DOUBTFUL = _Reading(None)


def geocode(text: str, best_guess: bool = False) -> Place | None:
    """`best_guess` is for a place that the analyst types on purpose: the likeliest reading wins, however narrowly."""
    if "." in text and (numbers := _COORDINATES.search(text)):
        latitude, longitude = map(float, numbers.groups())
        if abs(latitude) > 90 or abs(longitude) > 180 or latitude == longitude == 0:
            return None
        return Place(coordinates_name(latitude, longitude), "point", latitude, longitude)
    found = clauses(text)
    if best_guess and [len(clause) for clause in found] == [1]:
        best_guess = found[0][0].key == spelling.key(text)  # "Atlantis City" is a slip, and no reason to guess.
    return _place(tuple(found), best_guess) if found else None


def geocode_all(texts: Iterable[str]) -> list[Place | None]:
    # The collector would walk the growing gazetteer again and again, and doubles the time.
    with gc_paused():
        return [geocode(text) for text in texts]


def coordinates_name(latitude: float, longitude: float) -> str:
    return f"{abs(latitude):.1f}°{'NS'[int(latitude < 0)]} {abs(longitude):.1f}°{'EW'[int(longitude < 0)]}"


@lru_cache(maxsize=1 << 16)
def _place(found: tuple[Clause, ...], best_guess: bool) -> Place | None:
    entry = (_read(found[0], best_guess) or _DOUBTFUL).entry if len(found) == 1 else _agreed(found, best_guess)
    if entry is None:
        return None
    if entry.level == Level.TOWN:
        return Place(entry.label, "town", entry.latitude, entry.longitude)
    return Place(entry.label, "country" if entry.level == Level.COUNTRY else "region")


def _agreed(found: tuple[Clause, ...], best_guess: bool) -> Entry | None:
    """Several clauses are one address ("Recife/PE"), or one place among remarks, or else no single place."""
    found = tuple(clause for clause in found if clause != (UNKNOWN,))
    readings = [reading for clause in found if (reading := _read(clause, best_guess))]
    phrases = [phrase for clause in found for phrase in clause]
    if len(found) > 1 and all(phrase.key for phrase in phrases):
        entry = _address(phrases, best_guess)
        first = _read(found[0], best_guess)
        # "Virginia / Minnesota" is two states, though Minnesota has a town called Virginia.
        two_areas = first and first.entry and first.entry.level <= Level.STATE and len(phrases[-1].key) > 3
        if entry and not (two_areas and entry.level == Level.TOWN and entry.population < _LARGE):
            return entry
    entries = {reading.entry for reading in readings}
    return entries.pop() if len(entries) == 1 and any(reading.firm for reading in readings) else None


def _read(clause: Clause, best_guess: bool) -> _Reading | None:
    """None if the clause names no place at all."""
    named = [phrase for phrase in clause if phrase.key]
    if len(named) > 1:
        if entry := _address(named, best_guess):
            return _Reading(entry, firm=True)
        # A town that the gazetteer lacks or has twice still leaves its state.
        area = _address(named[1:], False) if len(named) > 2 else _area(named[1].key)
        wide = area and area.level != Level.TOWN and area.radius > _SAME_TOWN_MILES
        if wide and named[1].after_break and not (best_guess or _area(named[0].key)):
            return _Reading(area)
        if named[1].after_break and not (best_guess or _alone(named[0].key, False)):
            return _read((UNKNOWN, *clause[clause.index(named[0]) + 1 :]), False)
        return _DOUBTFUL if any(_alone(phrase.key, False) for phrase in named) else None

    [phrase] = named
    if not clause[0].key:  # "Smallville, LA" is in Louisiana, and "Boedo, Buenos Aires" anywhere in the province.
        area = _area(phrase.key, codes=True)
        if area and area.radius > _SAME_TOWN_MILES:
            return None if best_guess else _Reading(area)
    reading = _alone(phrase.key, best_guess)
    if reading and reading.entry and reading.entry.level == Level.TOWN:
        # Unknown words after a town may be the state that makes it another town.
        namesakes = (rival.entry for rival in _meanings(phrase.key) if rival.entry.level == Level.TOWN)
        unique = (reading.entry.is_near(namesake, _SAME_TOWN_MILES) for namesake in namesakes)
        if len(clause) > 1 and (best_guess or (clause[-1] != phrase and not all(unique))):
            return _DOUBTFUL
        if (len(clause) > 1 or phrase.in_prose) and not reading.firm:
            return None
    return reading


def _meanings(key: str) -> list[Meaning]:
    return gazetteer().meanings(key)


def _area(key: str, codes: bool = False) -> Entry | None:
    """The largest area of this name; with `codes`, also the US state that it abbreviates."""
    areas = [
        meaning.entry
        for meaning in _meanings(key)
        if meaning.entry.level != Level.TOWN
        and ((codes and meaning.entry.code) if meaning.kind == Kind.CODE else meaning.distinctive)
    ]
    return max(areas, key=lambda area: area.population, default=None)


@lru_cache(maxsize=1 << 18)
def _alone(key: str, best_guess: bool) -> _Reading | None:
    """A name with nothing to say which of its bearers is meant."""
    meanings = _meanings(key)
    if key == "new york":  # Alone it is the city, and with "USA" the state.
        meanings = _meanings("nyc")
    for meaning in meanings:
        if meaning.kind == Kind.USUAL:
            return _Reading(meaning.entry, firm=key != "la")  # Among other words, it is likelier an article.
    for meaning in meanings:
        if meaning.entry.level == Level.COUNTRY and meaning.kind in (Kind.OWN, Kind.OTHER) and meaning.distinctive:
            rival = any(other.entry.code and other.kind == Kind.OWN for other in meanings)  # Georgia
            return _DOUBTFUL if rival else _Reading(meaning.entry, firm=True)
        if meaning.kind == Kind.CODE and meaning.entry.code and meaning.distinctive:
            return _Reading(meaning.entry)

    weighed = [(meaning.weight, meaning) for meaning in meanings if meaning.kind != Kind.CODE]
    best = _leader(weighed, 0 if best_guess else _LEAD_ALONE)
    if best is None:
        return _DOUBTFUL if any(m.distinctive and m.entry.population >= _LARGE for _, m in weighed) else None
    smallest = _SMALLEST_ALONE if best.kind == Kind.OWN or not key.isascii() else _LARGE / 2
    if best_guess or (best.distinctive and best.entry.population >= smallest):
        return _Reading(best.entry, firm=best.entry.population >= _LARGE / 2)
    return None


def _address(phrases: list[Phrase], best_guess: bool) -> Entry | None:
    """The place that one phrase names and all the others agree with, as in "London, Ontario" or "Soho, London"."""
    for at, head in enumerate(phrases):
        others = phrases[:at] + phrases[at + 1 :]
        weighed = [(meaning.weight, meaning) for meaning in _meanings(head.key)]
        for other in others:
            around = _surroundings(other.key)
            weighed = [
                (weight * support, meaning)
                for weight, meaning in weighed
                if (meaning.entry.within or (meaning.entry,))[0] in around.countries
                and (meaning.kind is not Kind.CODE or (not at and meaning.entry.code))
                and (support := _support(meaning, head.key, around))
            ]
        if weighed:
            best = _leader(weighed, 0 if best_guess else _LEAD_IN_ADDRESS)
            # Whatever is too slight to be meant still competes: "Paradise, USA" is not the next largest Paradise.
            return best.entry if best and (best_guess or _credible(best, others)) else None
    return None


class _Surroundings(NamedTuple):
    """What a name may mean as the rest of an address."""

    areas: dict[Entry, tuple[float, int]]
    """Each with how far it supports a place in it, and the fewest people that the place must have."""
    counties: list[Entry]
    town: Entry | None
    countries: set[Entry]
    partly: set[Entry]
    """The countries of which it names only a part."""


@lru_cache(maxsize=1 << 18)
def _surroundings(key: str) -> _Surroundings:
    meanings, areas, counties = _meanings(key), {}, []
    for area, kind, *_ in meanings:
        if area.level is Level.COUNTRY and kind is Kind.CODE:  # "Salem, IN" is in Indiana before India.
            areas[area] = (1e-4, _LARGE) if any(rival.entry.code for rival in meanings) else (0.3, 0)
        elif area.level is not Level.TOWN:
            areas[area] = (0.05 if kind is Kind.PART and area.level is Level.COUNTRY else 1.0, 0)
            counties += [area] if area.level is Level.COUNTY and kind is not Kind.CODE else []
    town = (_alone(key, False) or _DOUBTFUL).entry
    town = town if town and town.level is Level.TOWN else None
    countries = {(place.within or (place,))[0] for place in (*areas, town) if place}
    wholly = {meaning.entry for meaning in meanings if meaning.kind is not Kind.PART}
    return _Surroundings(areas, counties, town, countries, {area for area in areas if not area.within} - wholly)


def _support(meaning: Meaning, name: str, around: _Surroundings) -> float:
    """How well this meaning of `name` fits its surroundings: from 0 for not at all to 1."""
    entry = meaning.entry
    for area in reversed((*entry.within, entry) if meaning.kind is Kind.PART else entry.within):
        if (fit := around.areas.get(area)) and entry.population >= fit[1]:
            # "Alsace" is filed under France, and so seems to hold Brittany.
            rivals = entry.level is Level.STATE and area in around.partly and area.name not in _PARTS_OVERLAP_STATES
            return 0.0 if rivals else fit[0]
    if entry.level is not Level.TOWN:
        return 0.0
    # People give the county of their postal address, which is often the one next door.
    if any(entry.is_near(county, county.radius + _COUNTY_SLACK_MILES) for county in around.counties):
        return 0.3
    if not (around.town and entry.is_near(around.town, _SAME_AREA_MILES)):
        return 0.0
    # "Berlin, Boston" is two cities, though there is a Berlin outside Boston.
    usual = (_alone(name, False) or _DOUBTFUL).entry
    return 0.0 if usual and usual.population >= _FAMOUS and not usual.is_near(entry, 100) else 0.3


def _credible(meaning: Meaning, others: Iterable[Phrase]) -> bool:
    """A small town with an everyday name needs its state, clearly given: "Hope, AR", but not "hope in"."""
    if meaning.distinctive or meaning.entry.level != Level.TOWN:
        return True
    for other in others:
        around = (area for area in _surroundings(other.key).areas if area in meaning.entry.within)
        if max((area.level for area in around), default=None) == Level.COUNTRY:
            if meaning.entry.population >= 15_000 and meaning.entry.within[0].name != "United States":
                return True
        elif other.after_break or len(other.key) > 3 or meaning.entry.population >= 15_000:
            return True
    return False


def _leader(weighed: list[tuple[float, Meaning]], lead: int) -> Meaning | None:
    """The meaning that clearly outweighs every other in another place. A town speaks for the area named after it."""
    if len(weighed) == 1:
        return weighed[0][1]
    towns = [pair for pair in weighed if pair[1].entry.level == Level.TOWN]
    if towns:
        town = max(towns, key=lambda pair: pair[0])[1]
        weighed = [pair for pair in weighed if not _named_after(pair[1], town)]
    if not weighed:
        return None
    top, best = max(weighed, key=lambda pair: pair[0])
    for weight, (rival, *_) in weighed:
        related = rival is best.entry or best.entry in rival.within or rival in best.entry.within
        near = rival.level == best.entry.level == Level.TOWN and rival.is_near(best.entry, _SAME_TOWN_MILES)
        if weight * lead > top and not (related or near):
            return None
    return best


def _named_after(area: Meaning, town: Meaning) -> bool:
    entry = town.entry
    # The province of Moscow lies around the city, and not over it.
    around = area.entry.level != Level.COUNTRY and entry.is_near(area.entry, area.entry.radius + _COUNTY_SLACK_MILES)
    if area.entry.level == Level.TOWN or not (around or area.entry in entry.within):
        return False
    if area.entry.level == Level.COUNTY or town.kind == Kind.USUAL or area.entry.radius <= _SAME_TOWN_MILES:
        return entry.population >= 15_000
    if area.entry.level == Level.COUNTRY:
        return area.kind == Kind.PART and entry.population >= 15_000
    # Bahia is an old name of Salvador, and still means the state.
    same_name = town.kind == Kind.OWN or entry.name[:4] in area.entry.name or entry.population >= area.entry.population
    dominant = entry.population >= max(_LARGE / 2, min(area.entry.population * 0.15, 1e6))
    return same_name and dominant and entry.within[0].name not in _STATES_FIRST
