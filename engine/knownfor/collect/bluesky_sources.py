"""What a pasted address, handle or word means on Bluesky."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from knownfor.core.errors import InputError

_ACTOR = r"(did:\w+:[\w.:%-]+|(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]*)"
_KEY = r"([\w.:~-]+)"
_SITE = r"(?:https?://)?[\w.-]+\.\w+(?::\d+)?"  # Other apps than bsky.app use the same paths.
_END = r"/?(?:[?#].*)?"
Kind = Literal["pack", "list", "account", "link", "hashtag", "word"]
_PATTERNS: list[tuple[Kind, str]] = [
    ("pack", rf"{_SITE}/(?:starter-pack|start)/{_ACTOR}/{_KEY}{_END}"),
    ("pack", rf"at://{_ACTOR}/app\.bsky\.graph\.starterpack/{_KEY}"),
    ("list", rf"{_SITE}/profile/{_ACTOR}/lists/{_KEY}{_END}"),
    ("list", rf"at://{_ACTOR}/app\.bsky\.graph\.list/{_KEY}"),
    ("account", rf"{_SITE}/profile/@?{_ACTOR}{_END}"),
    ("account", rf"(?:at://|@)?{_ACTOR}/?"),
    ("link", rf"(?:https?://)?(?:go\.bsky\.app|bsky\.app/starter-pack-short)/(\w+){_END}"),
    ("hashtag", rf"{_SITE}/hashtag/([^/?#]+){_END}"),
    ("hashtag", r"[#＃](\S+)"),
]


class Source(NamedTuple):
    kind: Kind
    name: str
    """An account's handle or DID, a short link's code, a hashtag or a word."""
    key: str = ""
    """Which of the account's lists or packs."""


def read_source(text: str) -> Source:
    for kind, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return Source(kind, unquote(found[1]) if kind == "hashtag" else found[1], *found.groups()[1:])
    if re.fullmatch(r"@[a-zA-Z0-9-]+", text):
        return Source("account", f"{text[1:]}.bsky.social")
    if "://" in text or re.match(rf"@|{_SITE}/", text):
        raise InputError(f"{text} is not the address of a starter pack, a list, an account or a hashtag on Bluesky.")
    return Source("word", text)
