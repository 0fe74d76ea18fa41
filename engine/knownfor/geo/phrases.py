"""Profile text as clauses, each a run of the gazetteer's names and of stretches that it does not know."""

import re
from typing import NamedTuple

from knownfor.geo import unspaced
from knownfor.geo.gazetteer import gazetteer
from knownfor.geo.spelling import LETTERS, key, plain, words
from knownfor.geo.vocabulary import DIRECTIONS, ELSEWHERE, FILLER, JOINERS, PREPOSITIONS, STREETS, TOO_WIDE

# Several countries have a province called North West, and all have a north-west.
_FILLER = FILLER | {f"{first} {second}" for first in DIRECTIONS for second in (*DIRECTIONS, "region")}
_NOT_NAMES = JOINERS | _FILLER | TOO_WIDE
_CLAUSE_BREAK = re.compile(rf"[^{LETTERS}\s,.()\-]+|\s-+\s|\n")
_COMMA = re.compile(r"[,()]")
_WEB_ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*|\S+\.(?:com|org|net|io|ly|me|tv|co|de|uk)(?:/\S*|$)(?<![^ ]\.uk)")
_POSTCODE = re.compile(r"[a-z]{0,2}\d\w*")
_LONGEST_BARE_NUMBER = 2
"""A number this short is no postcode, and may as well be part of a joke."""
_PAIR = re.compile(r"\b\w+(?:/\w+| \(\w+\))")
_ROMANISED_SUFFIX = re.compile(r"-(?:to|fu|ken|shi|si|ku|gu)(?=,|$)")
"""Of Japanese and Korean places: Tokyo-to, Suwon-si."""
_MOST_WORDS_IN_A_NAME = 7
_LONGEST_TEXT = 200


class Phrase(NamedTuple):
    """A name that the gazetteer knows, or a stretch of words that it does not."""

    key: str
    """Empty for a stretch of unknown words."""
    after_break: bool = False
    """It is the first name after a comma, a bracket or the start of its clause."""
    in_prose: bool = False
    """Unknown words or a number lead up to it: "lost in Austin"."""


UNKNOWN = Phrase("")
Clause = tuple[Phrase, ...]


def clauses(text: str) -> list[Clause]:
    """The clauses that hold a known name, and then `(UNKNOWN,)` if there are others too.

    Slashes, emoji and "and" separate clauses. Commas separate the stretches of one clause.
    """
    found: list[Clause] = []
    for part in _CLAUSE_BREAK.split(_prepared(text)):
        _add_clauses(part, found)
    named = [clause for clause in found if any(phrase.key for phrase in clause)]
    if named and any(clause and clause not in named for clause in found):
        named.append((UNKNOWN,))
    return named


def _prepared(text: str) -> str:
    text = plain(text[:_LONGEST_TEXT])
    if "." in text:
        text = _WEB_ADDRESS.sub("|", text)
    if "/" in text or "(" in text:
        text = _PAIR.sub(_joined_if_one_name, text)
    if "-" in text:
        text = _ROMANISED_SUFFIX.sub("", text)
    return text if text.isascii() else unspaced.with_commas(text)


def _joined_if_one_name(pair: re.Match[str]) -> str:
    """As in Frankfurt/Oder and Halle (Saale)."""
    name = key(pair[0])
    return name if name in gazetteer().last_row else pair[0]


def _add_clauses(part: str, found: list[Clause]) -> None:
    names = gazetteer().last_row
    clause: list[Phrase] = []
    for stretch in _COMMA.split(part):
        stretch_words = words(stretch)
        whole = " ".join(stretch_words)
        if whole in names and whole not in _NOT_NAMES:
            clause.append(Phrase(whole, after_break=True))
        elif ELSEWHERE.isdisjoint(stretch_words):
            first, *further = _phrases(stretch_words, follows_text=bool(clause or found))
            clause += first
            for phrases in further:
                found.append(tuple(clause))
                clause = phrases
        else:
            clause.clear()
            break
    found.append(tuple(clause))


def _phrases(stretch: list[str], follows_text: bool) -> list[list[Phrase]]:
    """One stretch, split where "and" or its like joins two. Unknown words cancel the names before them."""
    names = gazetteer().last_row
    first_words = gazetteer().first_words
    runs: list[list[Phrase]] = []
    run: list[Phrase] = []
    seen_unknown = False
    seen_number = False
    expects_name = False  # After a preposition or a street, a name counts even if unknown words came before.
    at = 0
    while at < len(stretch):
        name, at = _longest_name(stretch, at) if stretch[at] in first_words else (stretch[at], at + 1)
        # "Portland OR" and "Gary, IN 46402" end in states.
        is_state_code = len(name) == 2 and (run or follows_text) and _is_end_of_address(stretch[at:])
        is_filler = name in _FILLER and not (is_state_code and name in names)
        if name in JOINERS and not is_state_code:
            runs.append([UNKNOWN] if seen_unknown and not run else run)
            run = []
            seen_unknown = False
            expects_name = False
        elif is_filler or name in TOO_WIDE or (not name.isalpha() and _POSTCODE.fullmatch(name)):
            expects_name |= name in PREPOSITIONS
            seen_number |= name.isdigit() and len(name) <= _LONGEST_BARE_NUMBER
        elif name in names and name not in STREETS and (expects_name or not seen_unknown):
            run.append(Phrase(name, after_break=not run, in_prose=seen_unknown or seen_number))
        else:
            run.clear()
            seen_unknown = True
            expects_name = name in STREETS
    runs.append([UNKNOWN] if seen_unknown and not run else run)
    return runs


def _longest_name(stretch: list[str], start: int) -> tuple[str, int]:
    """The longest known name that begins at `start`, or else the word there; and where it ends."""
    names = gazetteer().last_row
    for end in range(min(len(stretch), start + _MOST_WORDS_IN_A_NAME), start + 1, -1):
        name = " ".join(stretch[start:end])
        if name in names or name in TOO_WIDE:
            return name, end
    return stretch[start], start + 1


def _is_end_of_address(rest: list[str]) -> bool:
    return all(word.isdigit() or word in ("us", "usa") for word in rest)
