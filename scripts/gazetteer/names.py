"""What a name is, and the names that `place_names.toml` adds."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import regex

from knownfor.geo.gazetteer import Kind, Level
from knownfor.geo.spelling import key

LISTED = tomllib.loads((Path(__file__).parents[1] / "place_names.toml").read_text(encoding="utf-8"))
MAIN_LANGUAGES = ["en", "es", "pt", "fr", "de", "it", "nl", "id", "tr", "ru", "ar", "ja"]
_LISTED_KINDS = {
    "usual_for_towns": Kind.USUAL,
    "other_for_areas": Kind.OTHER,
    "codes_of_areas": Kind.CODE,
    "parts_of_areas": Kind.PART,
    "parts_of_towns": Kind.PART,
}
LATIN = regex.compile(r"\p{Latin}")
_COUNTRIES_BY_SCRIPT = {
    regex.compile(r"\p{Cyrillic}"): "RU UA BY KZ KG BG RS MK MN",
    regex.compile(r"\p{Arabic}"): "SA AE KW QA BH OM YE IQ SY JO LB PS EG SD LY TN DZ MA IR AF PK",
    regex.compile(r"[\p{Han}\p{Katakana}\p{Hiragana}]"): "JP CN TW HK",
    regex.compile(r"\p{Hangul}"): "KR",
    regex.compile(r"\p{Thai}"): "TH",
    regex.compile(r"\p{Greek}"): "GR CY",
    regex.compile(r"\p{Hebrew}"): "IL",
    regex.compile(r"\p{Devanagari}"): "IN NP",
}


class Name(NamedTuple):
    key: str
    place: int
    """Its row among the places."""
    kind: Kind


def is_written_in(country: str, name: str) -> bool:
    """Whether the name is in Latin letters or in a script of the country."""
    for script, countries in _COUNTRIES_BY_SCRIPT.items():
        if script.search(name):
            return country in countries.split()
    return bool(LATIN.search(name))


def is_written_anywhere(name: str) -> bool:
    return any(script.search(name) for script in _COUNTRIES_BY_SCRIPT)


def listed_names(places: pd.DataFrame) -> Iterator[Name]:
    """Each line is a place's path, a colon, and its names."""
    places = places[places.stands_for.isna()].sort_values("population", ascending=False, kind="stable")
    for section, kind in _LISTED_KINDS.items():
        for line in LISTED[section].strip().splitlines():
            path, names = line.split(": ")
            place = _largest_at(path, places)
            for name in names.split(", "):
                yield Name(key(name), place, kind)


def _largest_at(path: str, places: pd.DataFrame) -> int:
    """The path is country, country/state, country/state/town or country//town. `places` has the largest first."""
    country, _, rest = path.partition("/")
    state, _, town = rest.partition("/")
    found = places[places.country == country]
    if town:
        found = found[(found.level == Level.TOWN) & (found.name == town)]
        if state:
            found = found[found.state == state]
    elif state:
        found = found[(found.level <= Level.STATE) & (found.name == state)]
    else:
        found = found[found.level == Level.COUNTRY]
    if found.empty:
        raise SystemExit(f"GeoNames has no {path}.")
    return int(found.index[0])
