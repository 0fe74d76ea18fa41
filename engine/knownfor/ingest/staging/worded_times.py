"""Respells a time that is written in some language's words with numbers alone. The words are Unicode's, from Babel."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import pyarrow as pa
import regex

# The languages in which Windows, macOS and the platforms commonly write dates.
_LOCALES = """en en_GB af am ar ar_DZ ar_MA ar_SY az be bg bn bs ca cs cy da de de_AT el es es_419 et eu fa fi fil fr
    fr_CA ga gl gu he hi hr hu hy id is it ja ka kk kn ko lt lv mk ml mr ms nb ne nl pa pl pt ro ru sk sl sq sr sr_Latn
    sv sw ta te th tr uk ur uz vi zh zh_Hant"""
# What stands around a time of day or after a year, and is not in Babel's patterns.
_COMMON_FILLERS = (
    "at of on um uhr a as la las alle ore om uur h hs hrs o godz kl klo den pukul jam v в о r г года року στις"
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|º|°)(?!\w)")
_CLOCK = re.compile(r"(?<![\d:])(\d\d?) ?[:h時时시] ?(\d\d)(?:[:分분] ?(\d\d)(?:[.,]\d+)?[秒초]?|[分분])?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<= )(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=\D*$)")
_LONGEST_TIME = 80
_BUDDHIST_ERA = 543
_FIRST_BUDDHIST_YEAR = 2500
_NOON = 12


class _Day(NamedTuple):
    text: str
    """2020-04-23 or, where only numbers gave it, 23/04/2020 in the order in which they came."""
    half: str
    """Of the day: am, pm or nothing."""


class _Language:
    def __init__(self, locale_name: str) -> None:
        from babel import Locale

        locale = Locale.parse(locale_name)
        self.months = {_folded(name): number for number, name in _names(locale.months)}
        self.months = _cut_short(self.months) | self.months
        periods = locale.day_periods["format"]["abbreviated"]
        self.halves = {"am": "am", "pm": "pm"} | {
            _folded(periods[half]): half for half in ("am", "pm") if half in periods
        }
        patterns = [*locale.date_formats.values(), *locale.datetime_formats.values(), *locale.time_formats.values()]
        literals = (re.sub(r"'([^']*)'|[A-Za-z]+|\{\d\}", r" \1 ", getattr(each, "pattern", each)) for each in patterns)
        fillers = [word for literal in literals for word in regex.findall(r"[\p{L}\p{M}]+", _folded(literal))]
        self.others = {*(_folded(name) for _, name in _names(locale.days)), *fillers, *_folded(_COMMON_FILLERS).split()}
        self.words = regex.compile(_any_word([*self.months, *self.halves, *self.others]))

    def day(self, text: str) -> _Day | None:
        """None unless this language knows every word of the text."""
        words = self.words.findall(text)
        rest = self.words.sub(" ", text)
        if regex.search(r"\p{L}", rest):
            return None
        months = [word for word in words if word in self.months]
        if len(months) > 1:  # "mar" is both Tuesday and March.
            months = [word for word in months if word not in self.others] or months[-1:]
        half = next((self.halves[word] for word in words if word in self.halves), "")
        numbers = re.findall(r"\d+", rest)
        if len(months) == 1 and len(numbers) == 2:
            day, year = sorted(numbers, key=lambda number: len(number) == 4)
            return _Day(f"{_year(year)}-{self.months[months[0]]:02}-{int(day):02}", half)
        if months or len(numbers) != 3:
            return None
        if len(numbers[0]) == 4:
            return _Day(f"{_year(numbers[0])}-{int(numbers[1]):02}-{int(numbers[2]):02}", half)
        separator = "." if re.search(r"\d\. ?\d", rest) else "/"
        return _Day(separator.join([str(int(numbers[0])), str(int(numbers[1])), str(_year(numbers[2]))]), half)


def _names(by_context: Mapping) -> list[tuple[int, str]]:
    widths = [by_context[context][width] for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    return [(number, name) for names in widths for number, name in names.items() if not name.isdecimal()]


def _cut_short(months: dict[str, int]) -> dict[str, int]:
    """People cut a month's name to three or four letters, whatever the standard abbreviation."""
    meanings = defaultdict(set)
    for name, number in months.items():
        if name.isalpha():
            meanings[name[:3]].add(number)
            meanings[name[:4]].add(number)
    meanings.pop("mar", None)  # It would be November in Finnish.
    return {short: min(numbers) for short, numbers in meanings.items() if len(numbers) == 1}


def _folded(text: str) -> str:
    """Without letter case, Latin accents, and the dots and spaces of an abbreviation."""
    text = unicodedata.normalize("NFKD", text.casefold()).replace("ı", "i").replace("’", "'")
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u200e\u200f]", "", text))
    text = re.sub(r"\b([ap])\. ?m\b", r"\1m", text)
    return regex.sub(r"(?<=[\p{L}\p{M}])\.", " ", text).replace("  ", " ").strip()


def _any_word(words: list[str]) -> str:
    """A word ends where letters do, except in the scripts that have no spaces."""
    longest_first = "|".join(map(regex.escape, sorted(set(words), key=len, reverse=True)))
    letter = r"[\p{L}\p{M}--\p{Han}\p{Hangul}\p{Thai}]"
    return rf"(?V1)(?<!{letter})(?:(?<!\d)|(?!\d))(?:{longest_first})(?!{letter})(?:(?<!\d)|(?!\d))"


def _year(digits: str) -> int:
    year = int(digits) + (2000 if len(digits) == 2 else 0)
    return year - _BUDDHIST_ERA if year >= _FIRST_BUDDHIST_YEAR else year


@cache
def _languages() -> list[_Language]:
    return [_Language(name) for name in _LOCALES.split()]


@dataclass
class Respeller:
    """For one file. "listopada" is October in Croatian and November in Polish, so its other dates tell its language."""

    votes: dict[_Language, int] = field(default_factory=dict)

    def respelt(self, cells: pa.ChunkedArray) -> pa.Array:
        """Null where no language reads a time, or the likeliest ones disagree."""
        parts = [_day_and_clock(text) if text and len(text) <= _LONGEST_TIME else None for text in cells.to_pylist()]
        days = self._days({part[0] for part in parts if part})
        return pa.array([_joined(days[part[0]], part[1]) if part else None for part in parts], pa.string())

    def _days(self, texts: set[str]) -> dict[str, _Day | None]:
        readings: dict[str, dict[_Language, _Day]] = {}
        readers: dict[str, list[_Language]] = {}  # Texts with the same words have the same languages.
        for text in sorted(texts):
            folded = _ORDINAL.sub("", _folded(text))
            words = re.sub(r"\d+", "0", folded)
            is_a_day = len(re.findall(r"\d+", folded)) in (2, 3)
            languages = readers.get(words) or (_languages() if is_a_day else [])
            readings[text] = {language: day for language in languages if (day := language.day(folded))}
            if words not in readers:
                readers[words] = list(readings[text])
                for language in readers[words]:
                    self.votes[language] = self.votes.get(language, 0) + 1
        return {text: self._agreed(days) for text, days in readings.items()}

    def _agreed(self, days: dict[_Language, _Day]) -> _Day | None:
        most = max((self.votes.get(language, 0) for language in days), default=0)
        likeliest = {day for language, day in days.items() if self.votes.get(language, 0) == most}
        return likeliest.pop() if len(likeliest) == 1 else None


def _day_and_clock(text: str) -> tuple[str, tuple[str | None, ...] | None]:
    clock = _CLOCK.search(text)
    if not clock and (dotted := _DOTTED_CLOCK.search(text)) and re.search(r"\d{4}", text[: dotted.start()]):
        clock = dotted
    return (f"{text[: clock.start()]} {text[clock.end() :]}", clock.groups()) if clock else (text, None)


def _joined(day: _Day | None, clock: tuple[str | None, ...] | None) -> str | None:
    if not day or not clock:
        return day.text if day else None
    hour, minute, second = (int(number or 0) for number in clock)
    if day.half and hour <= _NOON:
        hour = hour % _NOON + (_NOON if day.half == "pm" else 0)
    return f"{day.text} {hour:02}:{minute:02}:{second:02}"
