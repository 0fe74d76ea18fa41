"""Seeds as analysts type them: a hashtag, an @account, a "phrase", a link's domain or a community.

A seed has one spelling, which shows its kind: `letusdrive`, `@ann`, `"car free"`, `example.org` or
`community:@ann`.
"""

from collections.abc import Iterable
from typing import Literal

import regex

from knownfor.text.grammar import fold, link_domain

SeedKind = Literal["hashtag", "account", "phrase", "domain", "community"]
COMMUNITY = "community:@"
"""Followed by any account in that community."""

_QUOTED = regex.compile(r'["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]')
_SEPARATOR = regex.compile(r"[,،、\n]")
_MARKED_WORDS = regex.compile(r"(?:[#@]\S+\s*)+")
_COMMUNITY = regex.compile(r"community:\s*@?(\S.*)", regex.IGNORECASE)
_ADDRESS = regex.compile(r"(?:https?://)?[\w-]+(?:\.[\w-]+)+(?:[:/?]\S*)?")


def typed_seeds(given: str | Iterable[str] | None) -> list[str]:
    """The distinct seeds in what someone typed, sorted. Commas part them, and several words are one phrase."""
    seeds = set()
    for text in [given] if isinstance(given, str) else given or []:
        seeds |= {_phrase(quoted) for quoted in _QUOTED.findall(text)}
        for item in _SEPARATOR.split(_QUOTED.sub(",", text)):
            seeds |= set(_read(item.strip()))
    return sorted(seeds - {"", '""', "@"})


def kind_of(seed: str) -> SeedKind:
    if seed.startswith('"'):
        return "phrase"
    if seed.startswith(COMMUNITY):
        return "community"
    if seed.startswith("@"):
        return "account"
    return "domain" if "." in seed else "hashtag"


def shown(seed: str) -> str:
    """As screens and messages write it."""
    return f"#{seed}" if kind_of(seed) == "hashtag" else seed


def _read(item: str) -> list[str]:
    if community := _COMMUNITY.fullmatch(item):
        return [COMMUNITY + community[1]]
    if _MARKED_WORDS.fullmatch(fold(item)):
        return [seed for word in item.split() for seed in _marked(word)]
    if _ADDRESS.fullmatch(item):
        return [link_domain(item) or ""]
    if len(item.split()) > 1 or "." in item:
        return [_phrase(item)]
    return _marked(item)


def _marked(word: str) -> list[str]:
    """An account keeps its letter case, since ids that differ only in that are different accounts."""
    if fold(word).startswith("@"):
        return ["@" + word[1:]]
    return [name.strip(".") for name in fold(word).split("#")]


def _phrase(text: str) -> str:
    return '"' + " ".join(fold(text).split()) + '"'
