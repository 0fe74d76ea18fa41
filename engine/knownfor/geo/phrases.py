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
_DOUBTS = _keys(
    """not,never,nowhere,anywhere,except,but,between,away,far,miles,hours,wish,wishing,dream,dreams,dreaming,heart,mind,
    mentally,spiritually,formerly,former,ex,originally,born,made,left,missing,soon,lejos,longe,nicht"""
)
_NOT_NAMES = _JOINERS | _FILLER | _TOO_WIDE
_CLAUSE_BREAK = re.compile(rf"[^{LETTERS}\s,.()\-]+|\s-+\s|\n")
_COMMA = re.compile(r"[,()]")
_ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*|\S+\.(?:com|org|net|io|ly|me|tv|co|de|uk)(?:/\S*|$)(?<![^ ]\.uk)")
_POSTCODE = re.compile(r"[a-z]{0,2}\d\w*")
# Japanese and Chinese addresses have no spaces: 神奈川県横浜市在住.
_UNSPACED_PART = re.compile(r"東京都|北海道|京都府|大阪府|[\u4e00-\u9fff]{2,3}?[県省市区]|在住")
_LONGEST_NAME = 7
_LONGEST_TEXT = 200


class Phrase(NamedTuple):
    key: str
    """Empty for a stretch of unknown words."""
    after_break: bool = False
    in_prose: bool = False
    """Unknown words lead up to it: "lost in Austin"."""


UNKNOWN = Phrase("")
Clause = tuple[Phrase, ...]


def clauses(text: str) -> list[Clause]:
    """Slashes, emoji and "and" part clauses; commas part the stretches of one. Empty if no name is known."""
    text = plain(text[:_LONGEST_TEXT])
    if "." in text:
        text = _ADDRESS.sub("|", text)
    if not text.isascii():
        text = _UNSPACED_PART.sub(r" \g<0> ", text).replace("在住", "")
    names, found = gazetteer().last_row, list[Clause]()
    for part in _CLAUSE_BREAK.split(text):
        run: list[Phrase] = []
        for stretch in _COMMA.split(part):
            said = words(stretch)
            if (whole := " ".join(said)) in names and whole not in _NOT_NAMES:
                run.append(Phrase(whole, True))
                continue
            if not _DOUBTS.isdisjoint(said):
                run.clear()
                break
            for at, phrases in enumerate(_phrases(said, bool(run or found))):
                if at:
                    found.append(tuple(run))
                    run = []
                run += phrases
        found.append(tuple(run))
    named = [clause for clause in found if any(phrase.key for phrase in clause)]
    remarks = named and any(found_clause and found_clause not in named for found_clause in found)
    return [*named, (UNKNOWN,)] if remarks else named


def _phrases(said: list[str], follows: bool) -> list[list[Phrase]]:
    """One stretch, split where "and" or its like joins two. Unknown words void the names after which they stand."""
    names, openers = gazetteer().last_row, gazetteer().openers
    runs: list[list[Phrase]] = [[]]
    at, unknown, led_in = 0, False, False
    while at < len(said):
        name, stop = said[at], at + 1
        if name in openers and stop < len(said):
            for end in range(min(len(said), at + _LONGEST_NAME), at + 1, -1):
                if (longer := " ".join(said[at:end])) in names or longer in _TOO_WIDE:
                    name, stop = longer, end
                    break
        run = runs[-1]
        # "Portland OR" and "Gary, IN 46402" end in states.
        is_code = len(name) == 2 and (run or follows) and all(w.isdigit() or w in ("us", "usa") for w in said[stop:])
        if name in _JOINERS and not is_code:
            runs[-1] = [UNKNOWN] if unknown and not run else run
            runs.append([])
            unknown = led_in = False
        elif (
            (name in _FILLER and not (is_code and name in names))
            or name in _TOO_WIDE
            or (not name.isalpha() and _POSTCODE.fullmatch(name))
        ):
            led_in |= name in _PREPOSITIONS
        elif name in names and name not in _STREETS and (led_in or not unknown):
            run.append(Phrase(name, not run, unknown))
        else:
            run.clear()
            unknown, led_in = True, name in _STREETS
        at = stop
    if unknown and not runs[-1]:
        runs[-1].append(UNKNOWN)
    return runs
