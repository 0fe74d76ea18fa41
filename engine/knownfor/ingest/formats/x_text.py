"""The text of a post on X, in any of its formats."""

import re

from knownfor.ingest.identifiers import ENTITIES
from knownfor.text.grammar import REPOST_OPENING

_OPENING = re.compile(REPOST_OPENING)


def unescaped(text: str) -> str:
    if "&" in text:
        for entity, letter in ENTITIES:
            text = text.replace(entity, letter)
    return text


def without_opening(text: str) -> tuple[str | None, str]:
    """The @handle in the "RT @handle:" that opens a repost, and the rest of its text."""
    opening = _OPENING.match(text)
    return (f"@{opening[1]}", text[opening.end() :]) if opening else (None, text)
