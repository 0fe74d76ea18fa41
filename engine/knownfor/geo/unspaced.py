"""Japanese and Chinese addresses, which have no spaces: 神奈川県横浜市在住."""

import re

from knownfor.geo.gazetteer import gazetteer
from knownfor.geo.spelling import plain

_RUN = re.compile(r"[\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff]{3,}")
_LONGEST_NAME = 12
_KINDS_OF_PLACE = "都道府県省市区區町村縣郡"
_LIVING_THERE = re.compile(plain("[内民]?(?:在住|住み|近郊|周辺|付近|のどこか|の片隅)?"))
_BORN_THERE = re.compile("出身|生まれ")


def with_commas(plain_text: str) -> str:
    """Puts a comma after each name that an unspaced run of letters begins with."""
    return _RUN.sub(_split, plain_text)


def _split(run: re.Match[str]) -> str:
    rest = run[0]
    if _BORN_THERE.search(rest):
        return " 出身 "
    parts = []
    is_whole = False
    while name := _leading_name(rest):
        parts.append(name)
        rest = rest[len(name) :]
        is_whole = name[-1] in _KINDS_OF_PLACE
        if rest and rest[0] in _KINDS_OF_PLACE and not _leading_name(rest):
            rest = rest[1:]
            is_whole = True
    if _LIVING_THERE.fullmatch(rest):
        return ",".join(parts) or run[0]
    # A street may follow a whole name. After any other, the name was only the start of a word: 東京大学.
    return ",".join([*parts, rest]) if is_whole else run[0]


def _leading_name(text: str) -> str:
    names = gazetteer().last_row
    lengths = range(min(len(text), _LONGEST_NAME), 1, -1)
    return next((text[:length] for length in lengths if text[:length] in names), "")
