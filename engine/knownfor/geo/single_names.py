"""Which of the places that bear a name is meant, when nothing beside the name says."""

from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from knownfor.geo.gazetteer import Entry, Kind, Level, Meaning, gazetteer

SAME_TOWN_MILES = 25
COUNTY_SLACK_MILES = 12
# Populations.
SMALL_TOWN = 5000
MIDDLING_TOWN = 15_000
SMALL_CITY = 50_000
LARGE_CITY = 100_000
CACHED_NAMES = 1 << 18

_LEAD_ALONE = 5
"""How many times the weight of its nearest rival a meaning needs."""
# A city takes its province's name if it has this share of the province's people, or this many.
_DOMINANT_SHARE = 0.15
_DOMINANT_POPULATION = 1_000_000
# Where a state's name means the state, even if a large town in it has that name too.
_STATES_FIRST = ("United States", "Canada", "Australia")

Candidate = tuple[float, Meaning]
"""A meaning with its weight in the text at hand."""


class Match(NamedTuple):
    entry: Entry | None
    """None if the words name places, but not one place."""
    firm: bool = False
    """Strong enough to stand beside words that say something else."""


AMBIGUOUS = Match(None)


def meanings_of(key: str) -> list[Meaning]:
    return gazetteer().meanings(key)


def largest_area(key: str, state_codes: bool = False) -> Entry | None:
    """The largest county, state or country of this name; with `state_codes`, also the US state that it abbreviates."""
    areas = []
    for entry, kind, distinctive, _ in meanings_of(key):
        counts = (state_codes and entry.code) if kind == Kind.CODE else distinctive
        if counts and entry.level != Level.TOWN:
            areas.append(entry)
    return max(areas, key=lambda area: area.population, default=None)


def usual_place(key: str) -> Entry | None:
    """The place that this name alone would be taken for."""
    match = match_name(key, False)
    return match.entry if match else None


@lru_cache(maxsize=CACHED_NAMES)
def match_name(key: str, best_guess: bool) -> Match | None:
    """None if the name is too obscure, or too ordinary a word, to be taken for a place."""
    meanings = meanings_of("nyc" if key == "new york" else key)  # Alone it is the city, and with "USA" the state.
    if match := _conventional_match(key, meanings):
        return match

    candidates = [(meaning.weight, meaning) for meaning in meanings if meaning.kind != Kind.CODE]
    best = clear_winner(candidates, 0 if best_guess else _LEAD_ALONE)
    if best is None:
        is_well_known = any(rival.distinctive and rival.entry.population >= LARGE_CITY for _, rival in candidates)
        return AMBIGUOUS if is_well_known else None
    if best.kind == Kind.PART and best.entry.level == Level.TOWN:
        return Match(best.entry) if best_guess or best.distinctive else None
    least_population = SMALL_TOWN if best.kind == Kind.OWN or not key.isascii() else SMALL_CITY
    if best_guess or (best.distinctive and best.entry.population >= least_population):
        return Match(best.entry, firm=best.entry.population >= SMALL_CITY)
    return None


def _conventional_match(key: str, meanings: list[Meaning]) -> Match | None:
    """A nickname, a country or a state's code wins whatever the weights are."""
    for meaning in meanings:
        if meaning.kind == Kind.USUAL:
            return Match(meaning.entry, firm=key != "la")  # Among other words, it is likelier an article.
    for meaning in meanings:
        if meaning.entry.level == Level.COUNTRY and meaning.kind in (Kind.OWN, Kind.OTHER) and meaning.distinctive:
            if meaning.kind == Kind.OTHER and _is_a_larger_town(meaning.entry, meanings):  # Granada
                continue
            is_also_a_state = any(other.entry.code and other.kind == Kind.OWN for other in meanings)  # Georgia
            return AMBIGUOUS if is_also_a_state else Match(meaning.entry, firm=True)
        if meaning.kind == Kind.CODE and meaning.entry.code and meaning.distinctive:
            return Match(meaning.entry)
    return None


def _is_a_larger_town(country: Entry, meanings: list[Meaning]) -> bool:
    least = max(country.population, LARGE_CITY)
    towns = (meaning.entry for meaning in meanings if meaning.kind == Kind.OWN and meaning.entry.level == Level.TOWN)
    return any(town.population > least and town.country is not country for town in towns)


def clear_winner(candidates: list[Candidate], lead: int) -> Meaning | None:
    """The meaning with `lead` times the weight of every other that is somewhere else."""
    if len(candidates) == 1:
        return candidates[0][1]
    towns = [(weight, meaning) for weight, meaning in candidates if meaning.entry.level == Level.TOWN]
    if towns:
        _, town = max(towns, key=itemgetter(0))
        candidates = [(weight, meaning) for weight, meaning in candidates if not _gives_way_to(meaning, town)]
    if not candidates:
        return None
    best_weight, best = max(candidates, key=itemgetter(0))
    for weight, rival in candidates:
        if weight * lead > best_weight and not overlap(rival.entry, best.entry):
            return None
    return best


def overlap(one: Entry, other: Entry) -> bool:
    """Whether one holds the other, or both are towns that lie close together."""
    if one is other or other in one.within or one in other.within:
        return True
    return one.level == other.level == Level.TOWN and one.is_near(other, SAME_TOWN_MILES)


def _gives_way_to(area_meaning: Meaning, town_meaning: Meaning) -> bool:
    """Whether an area is named after the town in it, so that people who write the name mean the town."""
    area = area_meaning.entry
    town = town_meaning.entry
    if area.level == Level.TOWN:
        return False
    # The province of Moscow lies around the city, and not over it.
    surrounds = area.level != Level.COUNTRY and town.is_near(area, area.radius + COUNTY_SLACK_MILES)
    if not (surrounds or area in town.within):
        return False
    if area.level == Level.COUNTY or town_meaning.kind == Kind.USUAL or area.radius <= SAME_TOWN_MILES:
        return town.population >= MIDDLING_TOWN
    if area.level == Level.COUNTRY:
        return area_meaning.kind == Kind.PART and town.population >= MIDDLING_TOWN
    # Bahia is an old name of Salvador, and still means the state.
    same_name = town_meaning.kind == Kind.OWN or town.name[:4] in area.name or town.population >= area.population
    dominant = town.population >= max(SMALL_CITY, min(area.population * _DOMINANT_SHARE, _DOMINANT_POPULATION))
    return same_name and dominant and town.country.name not in _STATES_FIRST
