"""Finding people's names in short texts, however they are written.

A *spelling* is a name without letter case, accents, spaces or punctuation. "Mira Kovalík", "mira_kovalik" and
"#MiraKovalik" all have the spelling "mirakovalik".
"""

import gzip
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

import regex

from knownfor.text import grammar

_MOST_WORDS_IN_A_NAME = 4
_SHORTEST_PART = 3
_SHORTEST_PIECE = 5
"""A shorter name turns up inside unrelated words by chance."""
_UNSPACED_LENGTHS = range(2, 7)
"""How many characters a name may have in a script that has no spaces, or writes a syllable as one character."""
_LONGEST_YEAR_OR_COUNT = 4
_TOKENS_REMEMBERED = 50_000
"""Given names and surnames recur."""

# A capital starts a new word, as in "MiraKovalik" and "NYCFood", and so does a number.
_WORD = regex.compile(r"(?:\p{Lu}\p{M}*)++(?!\p{Ll})|\p{Lu}+(?=\p{Lu})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+")
_TOKEN = regex.compile(r"\w+(?:[.:@'’-]\w+)*")
_NOT_SPELT = regex.compile(r"[^\p{L}\p{N}\p{Mc}]")
_UNSPACED = regex.compile(rf"[{grammar.UNSPACED_SCRIPTS}\p{{Hangul}}]")
_HASHTAG = grammar.compiled(grammar.HASHTAG)


class Span(NamedTuple):
    start: int
    end: int
    spelling: str


class Spellings(NamedTuple):
    whole: set[str]
    parts: set[str]
    """Single words of the name, such as a surname. Ordinary words are left out."""


def spelling_of(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text.lower()
    bare = _NOT_SPELT.sub("", unicodedata.normalize("NFKD", grammar.fold(text)))
    return unicodedata.normalize("NFC", bare)


def is_ordinary(word: str) -> bool:
    """Whether it is an English word that is not also a name: "food" is, and "baker" is not."""
    return word in _english_words() and not is_proper_noun(word)


def is_proper_noun(word: str) -> bool:
    """Whether an English dictionary has it with a capital, as a common name or a well-known place."""
    return word.title() in _english_words()


def is_english(word: str) -> bool:
    return word in _english_words()


def could_name_someone(spelling: str) -> bool:
    """A small number is a count or a year, even where ids are row numbers."""
    return len(spelling) > (_LONGEST_YEAR_OR_COUNT if spelling.isdigit() else 1)


def spellings_of_handle(handle: str) -> Spellings:
    # Everyone on a server shares its name.
    own = handle.removeprefix("@").partition("@")[0].removesuffix(".bsky.social")
    whole = {spelling_of(handle), spelling_of(own)}
    return Spellings(set(filter(could_name_someone, whole)), _parts(own))


def spellings_of_display_name(name: str) -> Spellings:
    # A hashtag in a display name is a slogan.
    own = _HASHTAG.sub(" ", name) if "#" in name else name
    words = [spelling for spelling in map(spelling_of, own.split()) if spelling]
    whole = {"".join(words), "".join(reversed(words))} if len(words) > 1 else set()
    return Spellings(set(filter(could_name_someone, whole)), _parts(own))


def spans_of(text: str) -> list[Span]:
    """Every stretch of the text that could be a name: a word, a few words in a row, or a token such as an id."""
    words = [Span(found.start(), found.end(), spelling_of(found[0])) for found in _WORD.finditer(text)]
    spans = [Span(found.start(), found.end(), spelling_of(found[0])) for found in _TOKEN.finditer(text)]
    for at, first in enumerate(words):
        spelling = ""
        for last in words[at : at + _MOST_WORDS_IN_A_NAME]:
            spelling += last.spelling
            spans.append(Span(first.start, last.end, spelling))
    if not text.isascii():
        spans += _unspaced_spans(text, words)
    return spans


def pieces_of(text: str) -> set[str]:
    """The names that could be glued into the text's words, as "kovalik" is into "#teamkovalik"."""
    pieces = set()
    for word in map(spelling_of, _WORD.findall(text)):
        if is_english(word) or word.isdigit():
            continue
        cuts = range(1, len(word))
        pieces |= {word[:cut] for cut in cuts} | {word[cut:] for cut in cuts}
        starts = [cut for cut in cuts if is_english(word[:cut])]
        ends = [cut for cut in cuts if is_english(word[cut:])]
        pieces |= {word[start:end] for start in starts for end in ends}
    return {piece for piece in pieces if len(piece) >= _SHORTEST_PIECE and not is_english(piece)}


def outermost(spans: Iterable[Span], spellings: Collection[str]) -> list[Span]:
    """The spans that have one of the spellings, from left to right. Of two that overlap, the first and longer stays."""
    matching = [span for span in spans if span.spelling in spellings]
    kept: list[Span] = []
    for span in sorted(matching, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def replaced(text: str, spellings: Collection[str], replacement: str) -> str:
    """The text with the replacement wherever it has one of the spellings."""
    for span in reversed(outermost(spans_of(text), spellings)):
        text = text[: span.start] + replacement + text[span.end :]
    return text


def _parts(name: str) -> set[str]:
    return set(chain.from_iterable(map(_parts_of_token, name.split())))


@lru_cache(maxsize=_TOKENS_REMEMBERED)
def _parts_of_token(token: str) -> frozenset[str]:
    words = {spelling_of(word) for word in [token, *_WORD.findall(token)]}
    parts = {word for word in words if len(word) >= _SHORTEST_PART and not word.isdigit() and not is_ordinary(word)}
    shortest = _UNSPACED_LENGTHS[0]
    for word in words:
        if not word.isascii() and len(word) in _UNSPACED_LENGTHS and _UNSPACED.match(word):
            # Nothing marks where the family name ends and the given name begins.
            parts |= {word, word[:shortest], word[-shortest:]}
    return frozenset(parts)


def _unspaced_spans(text: str, words: Iterable[Span]) -> list[Span]:
    """In these scripts, a name may start and end anywhere in a run of characters."""
    spans = []
    for word in words:
        if _UNSPACED.match(text, word.start):
            for start in range(word.start, word.end):
                ends = (start + length for length in _UNSPACED_LENGTHS if start + length <= word.end)
                spans += [Span(start, end, spelling_of(text[start:end])) for end in ends]
    return spans


@cache
def _english_words() -> frozenset[str]:
    """Proper nouns have a capital. A word that is also a name is there both ways."""
    packed = files("knownfor.text").joinpath("english_words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())
