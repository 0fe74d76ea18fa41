"""The place in which a profile's description says that its author is: "📍 Lyon", "Reporter based in Austin".

A description names many places for other reasons, so only those beside a cue count, and all of them must agree.
"""

import re
from collections.abc import Iterator

import regex

from knownfor.geo import cues, spelling, vocabulary
from knownfor.geo.gazetteer import Entry, Level
from knownfor.geo.geocoder import Place, as_place, named_entry
from knownfor.geo.single_names import SMALL_CITY, overlap

_LONGEST_DESCRIPTION = 1000
_LONGEST_PLACE = 60
_MOST_WORDS = 4
_CUE = regex.compile(
    rf"(?i)(?P<pin>{cues.PIN})|\b(?P<before>{cues.BEFORE_A_PLACE})(?:(?<=:)|\b)"
    rf"|(?:{cues.AFTER_A_PLACE})(?! (?:in|near|out|on)\b| ?:)"
)
# A full stop ends a statement, but not that of "St. Louis" or the first of "D.C.".
_END = regex.compile(
    r"[^\w\p{M} ,.:'’()&/+\-]|(?<!\b(?:St|Ste|Ft|Mt|Sta))\.(?: |$)| -+ | / |//|  |\b(?:https?|she|he|they)\b[:/]"
)
_WORD = r"\p{Lu}[\w\p{M}'’.\-]*"
_PARTICLE = r"(?:de|del|de la|da|do|dos|di|du|la|am|an der|im|upon|on|of)"
_NAME = rf"{_WORD}(?: (?:{_PARTICLE} )?{_WORD})*"
_LEADING_ADDRESS = regex.compile(rf"(?:(?:the|sunny|beautiful|rainy|lovely) )*({_NAME})((?:, ?{_NAME})*)")
_TRAILING_ADDRESS = regex.compile(rf"(?r)(?<![\w'’.\-]){_NAME}(?:, \p{{Lu}}{{2}})?$|[\p{{Han}}\p{{Katakana}}]+$")
_ANOTHER = regex.compile(r"(?i)[ ,]*(?:(?:and|or|y|e|et|und|en)\b|[^\w\n.,]+)(?: ?(?:sometimes|in)\b)* ?")
_JOINED_TO_ANOTHER = regex.compile(rf"({_NAME}) ?(?:and|or|[&/+]) ?$")
# Somebody else is there, or the author was, or would like to be.
_NOT_THE_AUTHOR_NOW = vocabulary.ELSEWHERE - {"born", "but", "originally", "made"} | set(
    re.split(
        r"\s+",
        """used once was were want wants wanna would id rather hope hoping dont doesnt longer no ne nao if you your
        people those anyone everyone families kids children son daughter parents family clients for company firm
        startup agency nonprofit organization catch see playing performing""",
    )
)
_WORDS_LOOKED_BACK = 4
_EMPLOYER = regex.compile(rf"\b(?:at|of|with) (?:an? |the )?{_NAME}$")
"""As in "engineer at a Seattle-based bakery"."""


def described_place(description: str, location: str | None = None) -> Place | None:
    """If the profile's `location` names a region or a country, only a town inside that counts."""
    found = list(_stated(description[:_LONGEST_DESCRIPTION]))
    if not found:
        return None
    finest = max(found, key=lambda place: place.level)
    if not all(overlap(finest, place) for place in found):
        return None
    area = named_entry(location) if location else None
    if area and not (finest.level is Level.TOWN and area in finest.within):
        return None
    return as_place(finest)


def _stated(description: str) -> Iterator[Entry]:
    """Each place beside a cue, and any that is joined to one."""
    for cue in _CUE.finditer(description):
        before = _END.split(description[max(0, cue.start() - _LONGEST_PLACE) : cue.start()])[-1]
        after = description[cue.end() : cue.end() + 2 * _LONGEST_PLACE]
        if cue["pin"]:
            yield from _beside_pin(before, after.lstrip("\ufe0f :-"))
        elif _is_about_something_else(before):
            continue
        elif cue["before"]:
            yield from _after_words(after.lstrip(" :"))
        elif not _EMPLOYER.search(before):
            yield from _before_words(before)


def _is_about_something_else(before: str) -> bool:
    words = spelling.words(spelling.plain(before.rpartition(",")[2]))
    return not _NOT_THE_AUTHOR_NOW.isdisjoint(words[-_WORDS_LOOKED_BACK:])


def _beside_pin(before: str, after: str) -> Iterator[Entry]:
    statement = _END.split(after, maxsplit=1)[0]
    if place := named_entry(statement):
        yield place
        yield from _joined(after[len(statement) :])
    elif statement.strip():
        yield from _after_words(after)
    elif place := named_entry(before):
        yield place


def _after_words(after: str) -> Iterator[Entry]:
    place, length = _leading_place(after)
    if place:
        yield place
        yield from _joined(after[length:])


def _joined(rest: str) -> Iterator[Entry]:
    """The town that follows "and", an arrow or the like."""
    joiner = _ANOTHER.match(rest)
    if joiner and joiner[0].strip():
        place, _ = _leading_place(rest[joiner.end() :])
        if place and place.level is Level.TOWN:
            yield place


def _leading_place(text: str) -> tuple[Entry | None, int]:
    """The place that the text opens with, and how many characters name it. Capitals show where a name ends."""
    statement = _END.split(text, maxsplit=1)[0]
    if address := _LEADING_ADDRESS.match(statement):
        if address[1].endswith(("'s", "’s")):
            return None, 0
        return named_entry(address[1] + address[2]), address.end()
    # Without capitals, only a city's name that ends its statement is safe: "living in harmony" is no address.
    name = regex.split(r" (?:and|or|with|[&/+]) |[/(]", statement, maxsplit=1)[0]
    place = named_entry(name) if len(name.split()) <= _MOST_WORDS else None
    return (place, len(name)) if place and place.population >= SMALL_CITY else (None, 0)


def _before_words(before: str) -> Iterator[Entry]:
    """As in "Berlin-based". The capitalised words before it may open with others: "Freelance Berlin-based"."""
    address = _TRAILING_ADDRESS.search(before)
    if not address:
        return
    words = address[0].split()
    place = named_entry(address[0])
    if not place and len(words) > 1 and address.start() == len(before) - len(before.lstrip()):
        place = named_entry(" ".join(words[1:]))
    if place and place.population >= SMALL_CITY:
        yield place
        other = _JOINED_TO_ANOTHER.search(before[: address.start()])
        if other and (other_place := named_entry(other[1])):
            yield other_place
