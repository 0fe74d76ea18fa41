"""Profile text as clauses, each a run of the gazetteer's names and of stretches that it does not know."""

import re
from typing import NamedTuple

from knownfor.geo.gazetteer import gazetteer
from knownfor.geo.spelling import LETTERS, key, plain, words


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(key, names.split(",")))


_PREPOSITIONS = _keys("in,near,from,outside,around,en,em,di,bei,aus")
_STREETS = _keys("street,road,rd,avenue,ave,blvd,boulevard,drive,hwy,suite")
_JOINERS = _keys("and,or,to,via,y,und,et,by way of")
_FILLER = _PREPOSITIONS | _keys(
    """the,of,de,at,based,living,live,lives,located,currently,now,just,somewhere,mostly,sunny,beautiful,greater,metro,
    metropolitan,area,region,city,downtown,uptown,midtown,suburbs,suburban,rural,central,upstate,north,south,east,west,
    northern,southern,eastern,western,northeast,northwest,southeast,southwest,nw,sw,se,ne,state,county,co,province,
    district,prefecture,republic,kota,ciudad,cidade,estado,provincia"""
)
_TOO_WIDE = _keys(
    """earth,planet earth,world,the world,worldwide,europe,europa,eu,asia,africa,north america,south america,
    latin america,central america"""
)
# Where someone is not, or no longer, or only in spirit.
_ELSEWHERE_WORDS = _keys(
    """not,never,nowhere,anywhere,except,but,between,away,far,miles,hours,wish,wishing,dream,dreams,dreaming,heart,mind,
    mentally,spiritually,formerly,former,ex,originally,born,made,left,missing,soon,lejos,longe,nicht"""
)
_NOT_NAMES = _JOINERS | _FILLER | _TOO_WIDE
_CLAUSE_BREAK = re.compile(rf"[^{LETTERS}\s,.()\-]+|\s-+\s|\n")
_COMMA = re.compile(r"[,()]")
_WEB_ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*|\S+\.(?:com|org|net|io|ly|me|tv|co|de|uk)(?:/\S*|$)(?<![^ ]\.uk)")
_POSTCODE = re.compile(r"[a-z]{0,2}\d\w*")
# Japanese and Chinese addresses have no spaces: 神奈川県横浜市在住.
_UNSPACED_PART = re.compile(r"東京都|北海道|京都府|大阪府|[\u4e00-\u9fff]{2,3}?[県省市区]|在住")
_MOST_WORDS_IN_A_NAME = 7
_LONGEST_TEXT = 200


class Phrase(NamedTuple):
    """A name that the gazetteer knows, or a stretch of words that it does not."""

    key: str
    """Empty for a stretch of unknown words."""
    after_break: bool = False
    """It is the first name after a comma, a bracket or the start of its clause."""
    in_prose: bool = False
    """Unknown words lead up to it: "lost in Austin"."""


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
    if not text.isascii():
        text = _UNSPACED_PART.sub(r" \g<0> ", text).replace("在住", "")  # 在住 is "living in".
    return text


def _add_clauses(part: str, found: list[Clause]) -> None:
    names = gazetteer().last_row
    clause: list[Phrase] = []
    for stretch in _COMMA.split(part):
        stretch_words = words(stretch)
        whole = " ".join(stretch_words)
        if whole in names and whole not in _NOT_NAMES:
            clause.append(Phrase(whole, after_break=True))
        elif _ELSEWHERE_WORDS.isdisjoint(stretch_words):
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
    expects_name = False  # After a preposition or a street, a name counts even if unknown words came before.
    at = 0
    while at < len(stretch):
        name, at = _longest_name(stretch, at) if stretch[at] in first_words else (stretch[at], at + 1)
        # "Portland OR" and "Gary, IN 46402" end in states.
        is_state_code = len(name) == 2 and (run or follows_text) and _is_end_of_address(stretch[at:])
        is_filler = name in _FILLER and not (is_state_code and name in names)
        if name in _JOINERS and not is_state_code:
            runs.append([UNKNOWN] if seen_unknown and not run else run)
            run = []
            seen_unknown = False
            expects_name = False
        elif is_filler or name in _TOO_WIDE or (not name.isalpha() and _POSTCODE.fullmatch(name)):
            expects_name |= name in _PREPOSITIONS
        elif name in names and name not in _STREETS and (expects_name or not seen_unknown):
            run.append(Phrase(name, after_break=not run, in_prose=seen_unknown))
        else:
            run.clear()
            seen_unknown = True
            expects_name = name in _STREETS
    runs.append([UNKNOWN] if seen_unknown and not run else run)
    return runs


def _longest_name(stretch: list[str], start: int) -> tuple[str, int]:
    """The longest known name that begins at `start`, or else the word there; and where it ends."""
    names = gazetteer().last_row
    for end in range(min(len(stretch), start + _MOST_WORDS_IN_A_NAME), start + 1, -1):
        name = " ".join(stretch[start:end])
        if name in names or name in _TOO_WIDE:
            return name, end
    return stretch[start], start + 1


def _is_end_of_address(rest: list[str]) -> bool:
    return all(word.isdigit() or word in ("us", "usa") for word in rest)
