"""Which names mean their place even when they stand alone.

A name does if no language uses it much more than a place of that size would explain. Use is measured on the Zipf
scale, which is the logarithm to base 10 of a word's frequency in a billion words.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from scripts.gazetteer.names import LISTED, MAIN_LANGUAGES
from scripts.gazetteer.places import COUNTRIES
from wordfreq import get_frequency_dict

from knownfor.geo.gazetteer import NEIGHBOURHOOD_POPULATION, Kind, Level
from knownfor.geo.spelling import key

_RAREST_FREQUENCY = 1e-7
_COMMON_WORD_ZIPF = 5.2
_RARE_WORD_ZIPF = 3.7
_WORLD_LANGUAGES = ("en", "es", "pt")
_HOME_ALLOWANCE = 0.8
"""Any other language talks of its own country's towns far more than their size explains."""
_PHRASE_ALLOWANCE = 1
_FAMOUS_POPULATION = 200_000
_FAMOUS_RENOWN = 50
_CITY_POPULATION = 100_000
_LARGE_POPULATION = 300_000
_METROPOLIS_POPULATION = 400_000
# How far a name's use must stay below the logarithm of its place's population.
_AREA_MARGIN = 0.2
_FAMOUS_TOWN_MARGIN = 0.7
_TOWN_MARGIN = 1.2
_FOREIGN_NAME_MARGIN = 2.2


class _Candidate(NamedTuple):
    """A name, with the facts of its place."""

    key: str
    kind: Kind
    name: str
    """The place's own."""
    level: Level
    country: str
    population: int
    renown: int

    @property
    def is_famous(self) -> bool:
        return self.population >= _FAMOUS_POPULATION and self.renown >= _FAMOUS_RENOWN

    @property
    def is_like_own_name(self) -> bool:
        return len(self.key) > 3 and self.key[:3] == key(self.name)[:3]

    @property
    def margin(self) -> float:
        if self.level != Level.TOWN:
            return _AREA_MARGIN
        if self.is_famous or (self.population >= _CITY_POPULATION and self.is_like_own_name):
            return _FAMOUS_TOWN_MARGIN
        return _FOREIGN_NAME_MARGIN if self.kind == Kind.OTHER and self.key.isascii() else _TOWN_MARGIN


@dataclass(frozen=True)
class _Words:
    zipf: dict[str, dict[str, float]]
    """By word, and then by language."""
    english: set[str]
    never_alone: set[str]

    def use(self, name: _Candidate) -> float:
        """Of the name's rarest word, in the language that uses that word most."""
        home_language = COUNTRIES[name.country]["languages"][:2]
        return min((self._word_use(word, home_language) for word in name.key.split()), default=0)

    def _word_use(self, word: str, home_language: str) -> float:
        uses = dict(self.zipf.get(word, {}))
        if home_language in uses and home_language not in _WORLD_LANGUAGES:
            uses[home_language] -= _HOME_ALLOWANCE
        return max(uses.values(), default=0)


def distinctive(names: pd.DataFrame, dictionary: Path) -> list[bool]:
    """One answer for each name. `dictionary` is a list of English words."""
    words = _Words(
        zipf=_zipf_frequencies(),
        english={word for word in dictionary.read_text(encoding="utf-8").split() if word.islower()},
        never_alone={key(name) for name in LISTED["not_alone"].split(",")},
    )
    rows = names[list(_Candidate._fields)].itertuples(index=False)
    return [_is_distinctive(_Candidate(*row), words) for row in rows]


def _zipf_frequencies() -> dict[str, dict[str, float]]:
    zipf = defaultdict[str, dict[str, float]](dict)
    for language in MAIN_LANGUAGES:
        for word, frequency in get_frequency_dict(language).items():
            if frequency > _RAREST_FREQUENCY:
                zipf[key(word)].setdefault(language, math.log10(frequency) + 9)
    return zipf


def _is_distinctive(name: _Candidate, words: _Words) -> bool:
    if name.kind == Kind.PART and name.level == Level.TOWN:
        name = name._replace(population=NEIGHBOURHOOD_POPULATION, renown=0)
    use = words.use(name)
    if name.kind == Kind.CODE:
        return use < _COMMON_WORD_ZIPF
    if name.key in words.never_alone:
        return False
    is_nation = name.level == Level.COUNTRY or (name.level == Level.STATE and name.country == "GB")
    if name.kind == Kind.USUAL or is_nation:
        return True
    if name.key in words.english and not _outshines_the_word(name, use):
        return False
    # A translation, such as White House for Casablanca.
    if name.level == Level.TOWN and name.kind == Kind.OTHER and words.english.issuperset(name.key.split()):
        return False
    if name.population >= _METROPOLIS_POPULATION and name.is_like_own_name:
        return True
    # A phrase is much rarer than its rarest word, and a word in another script is seldom a namesake by chance.
    if " " in name.key or not name.key.isascii():
        use -= _PHRASE_ALLOWANCE
    return use <= math.log10(max(name.population, 1)) - name.margin


def _outshines_the_word(name: _Candidate, use: float) -> bool:
    is_large_with_a_rare_name = name.population >= _LARGE_POPULATION and use < _RARE_WORD_ZIPF
    return name.kind == Kind.OWN and (name.is_famous or is_large_with_a_rare_name)
