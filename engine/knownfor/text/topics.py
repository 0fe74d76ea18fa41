"""Topics from a list's name: "SF-Foodies" gives sf and foodies."""

import unicodedata

import regex

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:\+\+|#|&\p{L}\b)?")
_HUMP = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{3})")
_POSSESSIVE = regex.compile(r"['’]s\b")
_FILLER = frozenset(
    """a about accounts all an and at awesome best by cool etc fav favorite favorites favourite favourites faves favs
    folks follow following for from good great i in interesting like list lists love me misc more must my of on or other
    others our peeps people related stuff that the things to top tweeps tweeters tweets twitter who with
    de del der des die el en et la le les los und y""".split()  # noqa: SIM905
)


def topics_of(list_name: str) -> tuple[str, ...]:
    """The name's distinct words in lower case, without numbers and words that say nothing about a subject."""
    spaced = _HUMP.sub(" ", _POSSESSIVE.sub("", unicodedata.normalize("NFKC", list_name)))
    words = (word.casefold() for word in _WORD.findall(spaced) if word == "LA" or word.casefold() not in _FILLER)
    return tuple(dict.fromkeys(word for word in words if not word.isdigit()))
