"""The other names of countries, states and counties, from ISO 3166, GeoNames, Wikidata and Unicode's CLDR."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from scripts.gazetteer.divisions import division_names
from scripts.gazetteer.names import MAIN_LANGUAGES, Name, is_written_in
from scripts.gazetteer.places import COUNTRIES

from knownfor.geo.gazetteer import Kind, Level
from knownfor.geo.spelling import key

_LANGUAGES = [*MAIN_LANGUAGES, "ca", "pl", "sv", "uk", "el", "fa", "he", "hi", "ko", "th", "vi", "zh"]
_LEVEL_KNOWN_BY_CODE = dict.fromkeys(["AU", "BR", "CA", "CH", "DE", "IN", "MX"], Level.STATE) | {"IT": Level.COUNTY}
# A state that is this small, around a city that is this large, is that city: Distrito Federal, Metro Manila.
_CITY_STATE_MILES = 15
_CITY_STATE_POPULATION = 50_000
_WORD_FOR_AN_AREA = re.compile(
    r"^(?:(?:autonomous )?(?:province|provincia|state|estado|region|regione|regiao|county|departement|departamento|city"
    r"|borough|royal borough|comunidad|citta metropolitana|provinsi|prefectura|comunitat|wilayah persekutuan"
    r"|wojewodztwo|provincie|республика|منطقه|محافظه|ولايه|استان|จังหวัด)(?: autonoma| metropolitana)?"
    r"(?: (?:of|de|del|di|du|des|do|da|de la))? )"
    r"|(?: (?:province|state|region|county|prefecture|governorate|department|district|oblast|division|council"
    r"|autonomous community|voivodeship|republic|kray|krai|lan|область|краи)|[県府州省])$"
)
_FOOTNOTE_OR_BRACKETS = re.compile(r"[¹²³]| \(.*\)")


def area_names(areas: pd.DataFrame, cldr: Path, taken: set[str]) -> Iterator[Name]:
    """A region that GeoNames lacks stands for its country, unless a large town or a country has `taken` its name."""
    country_rows = {code: row for row, code in areas.country[areas.level == Level.COUNTRY].items()}
    regions = areas[areas.level != Level.COUNTRY]
    yield from _country_names(country_rows, cldr)
    yield from _geonames_region_names(regions)
    yield from _native_region_names(regions)
    yield from _cldr_region_names(regions, country_rows, cldr, taken)


def _country_names(country_rows: dict[str, int], cldr: Path) -> Iterator[Name]:
    translated = _read_cldr(cldr / "main", "territory", _LANGUAGES)
    for code, row in country_rows.items():
        own_language = COUNTRIES[code]["languages"][:2]
        names = translated[code]
        if own_language not in MAIN_LANGUAGES:
            names = names | _read_cldr(cldr / "main", "territory", [own_language])[code]
        for name in names.values():
            yield Name(key(name), row, Kind.OTHER)
        yield Name(key(code), row, Kind.CODE)
        yield Name(key(COUNTRIES[code]["iso3"]), row, Kind.CODE)


def _geonames_region_names(regions: pd.DataFrame) -> Iterator[Name]:
    for row, region in zip(regions.index, regions.itertuples(), strict=True):
        for spelling in _spellings([region.name], region.country):
            yield Name(spelling, row, Kind.OTHER)
        if region.country in ("IE", "GB") and region.level == Level.COUNTY:
            bare = _WORD_FOR_AN_AREA.sub("", key(region.name))
            yield Name(f"co {bare}", row, Kind.OTHER)
            yield Name(f"county {bare}", row, Kind.OTHER)
        if pd.notna(region.code):
            yield Name(key(region.code), row, Kind.CODE)


def _native_region_names(regions: pd.DataFrame) -> Iterator[Name]:
    for row, region in zip(regions.index, regions.itertuples(), strict=True):
        if region.country != "US" and pd.notna(region.division):
            names = [name for name in division_names()[int(region.division)] if is_written_in(region.country, name)]
            spellings = _spellings([_FOOTNOTE_OR_BRACKETS.sub("", name) for name in names], region.country)
            yield from (Name(spelling, row, Kind.OTHER) for spelling in spellings if _is_long_enough(spelling))


def city_state_names(places: pd.DataFrame, of_areas: list[Name]) -> Iterator[Name]:
    """The names of a state that is little more than one city, as names of that city."""
    states = places[(places.level == Level.STATE) & (places.radius <= _CITY_STATE_MILES)]
    cities = states.largest_town.astype(int)
    city_of_state = cities[cities.map(places.population) >= _CITY_STATE_POPULATION].to_dict()
    for name in of_areas:
        if name.place in city_of_state and name.kind == Kind.OTHER:
            yield name._replace(place=city_of_state[name.place])


def _is_long_enough(name: str) -> bool:
    return len(name) >= (4 if name.isascii() else 2)


def _cldr_region_names(
    regions: pd.DataFrame, country_rows: dict[str, int], cldr: Path, taken: set[str]
) -> Iterator[Name]:
    subdivisions = {
        code: names
        for code, names in _read_cldr(cldr / "subdivisions", "subdivision", _LANGUAGES).items()
        if _country_of(code) in country_rows and "en" in names
    }
    for code, rows in _match(subdivisions, regions).items():
        country = _country_of(code)
        spoken = [name for language, name in subdivisions[code].items() if language in _languages_of(country)]
        spellings = _spellings(spoken, country)
        for row in rows:
            yield from (Name(spelling, row, Kind.OTHER) for spelling in spellings)
            if _LEVEL_KNOWN_BY_CODE.get(country) == regions.level[row] and code[2:].isalpha():
                yield Name(code[2:], row, Kind.CODE)
        if not rows and country != "US":
            yield from (Name(spelling, country_rows[country], Kind.PART) for spelling in spellings - taken)


def _match(subdivisions: dict[str, dict[str, str]], regions: pd.DataFrame) -> dict[str, set[int]]:
    """Each subdivision's rows: those of its English name or, failing that, the unclaimed ones of any other."""
    rows_by_spelling = defaultdict[tuple[str, str], set[int]](set)
    for row, name, country in regions[["name", "country"]].itertuples():
        for spelling in _spellings([name], country):
            rows_by_spelling[country, spelling].add(row)

    def rows_called(names: Iterable[str], code: str) -> set[int]:
        country = _country_of(code)
        return {row for spelling in _spellings(names, country) for row in rows_by_spelling[country, spelling]}

    in_english = {code: rows_called([names["en"]], code) for code, names in subdivisions.items()}
    claimed = set[int]().union(*in_english.values())
    return {
        code: in_english[code] or rows_called(names.values(), code) - claimed for code, names in subdivisions.items()
    }


def _country_of(subdivision: str) -> str:
    """A subdivision's code is its country's followed by its own, as in "caon" for Ontario."""
    return subdivision[:2].upper()


def _languages_of(country: str) -> set[str]:
    """Those in which people name its regions."""
    languages = {"en", *re.findall(r"\b[a-z]{2}\b", COUNTRIES[country]["languages"])[:2]}
    if country == "US":
        languages |= {"es", "pt", "fr"}
    return languages


def _spellings(names: Iterable[str], country: str) -> set[str]:
    """Each name with and without a word such as "province". In the US, the bare name of a county is often a town's."""
    spellings = set()
    for name in names:
        spellings |= {key(name), key(name).removeprefix("region ")}
        if country != "US" or not name.isascii():
            spellings.add(_WORD_FOR_AN_AREA.sub("", key(name)))
    return spellings


def _read_cldr(folder: Path, element_name: str, languages: Iterable[str]) -> dict[str, dict[str, str]]:
    """Names by their area's code, and then by language."""
    names = defaultdict[str, dict[str, str]](dict)
    for language in languages:
        file = folder / f"{language}.xml"
        if not file.exists():
            continue
        for element in ElementTree.parse(file).iter(element_name):
            name = _FOOTNOTE_OR_BRACKETS.sub("", element.text or "")
            if _is_long_enough(name):
                names[element.attrib["type"]][language + element.get("alt", "")] = name
    return names
