"""A post as ordinary prose, for the models that were trained on that."""

import html

import regex

from knownfor.text import grammar

_MOST_CHARACTERS = 1000
_REPOST_OPENING = regex.compile(grammar.REPOST_OPENING)
_LINK = grammar.compiled(grammar.LINK)
_ADDRESSEES = grammar.compiled(rf"^(?:\s*{grammar.MENTION})+")
_MARKED_WORD = grammar.compiled(f"{grammar.HASHTAG}|{grammar.MENTION}")
_WORD_BOUNDARY = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")


def as_sentence(post: str) -> str:
    """Without links or addressees, and with #TwoWords as two words."""
    text = _ADDRESSEES.sub("", _without_links(post))
    text = _MARKED_WORD.sub(lambda marked: " " + _WORD_BOUNDARY.sub(" ", marked[0][1:]), text)
    return " ".join(text.split())


def without_marks(post: str) -> str:
    """Without links, mentions or hashtags, which are often not in the post's own language."""
    return " ".join(_MARKED_WORD.sub(" ", _without_links(post)).split())


def _without_links(post: str) -> str:
    text = html.unescape(post[:_MOST_CHARACTERS])
    return _LINK.sub(" ", _REPOST_OPENING.sub("", text))
