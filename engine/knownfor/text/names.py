"""Finding people's names in short texts, however they are written.

A *spelling* is a name without letter case, accents, spaces or punctuation. "Mira Kovalík", "mira_kovalik" and
"#MiraKovalik" all have the spelling "mirakovalik".
"""

import gzip
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import regex

from knownfor.text import grammar

_MOST_WORDS_IN_A_NAME = 4
_SHORTEST_PIECE = 5
"""A shorter name turns up inside unrelated words by chance."""
_UNSPACED_LENGTHS = range(2, 7)
"""How many characters a name may have in a script that has no spaces, or writes a syllable as one character."""
_LONGEST_YEAR_OR_COUNT = 4
_NAMES_OF_NOBODY = frozenset(
    """catholic christmas congress congressional conservative constitution democrat democratic democrats federal god
    independent internet labor liberal parliament republican republicans senate state states""".split()  # noqa: SIM905
)
"""The word list has these with a capital too, though they are no names."""

# A capital starts a new word, as in "MiraKovalik" and "NYCFood", and so does a number.
_WORD = regex.compile(r"(?:\p{Lu}\p{M}*)++(?!\p{Ll})|\p{Lu}+(?=\p{Lu})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+")
_TOKEN = regex.compile(r"\w+(?:[.:@'’-]\w+)*")
_NOT_SPELT = regex.compile(r"[^\p{L}\p{N}\p{Mc}\0]")
_APART = "\0"
"""Many texts are read in one go, with this between them."""
_WORD_OR_END = regex.compile(f"{_WORD.pattern}|{_APART}")
_ASCII_WORD_OR_END = re.compile(f"[A-Z]++(?![a-z])|[A-Z]+(?=[A-Z])|[A-Z]?[a-z]+|[0-9]+|{_APART}")
_ASCII_NOT_SPELT = bytes(code for code in range(1, 128) if not chr(code).isalnum())
UNSPACED = rf"[{grammar.UNSPACED_SCRIPTS}\p{{Hangul}}]"
_UNSPACED = regex.compile(UNSPACED)


class Span(NamedTuple):
    start: int
    end: int
    spelling: str


def spelling_of(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text.lower()
    return _spelt(text).replace(_APART, "")


def spellings_of(texts: Sequence[str]) -> list[str]:
    """As `spelling_of`, and much faster for many texts."""
    if not texts:
        return []
    # All are read as ASCII first, which is quick, and then those that are not are read again.
    spellings = _spelt(_joined(texts).encode("ascii", "ignore").decode()).split(_APART)
    others = [at for at, text in enumerate(texts) if not text.isascii()]
    for at, spelling in zip(others, _spelt(_joined([texts[at] for at in others])).split(_APART), strict=False):
        spellings[at] = spelling
    return spellings


def _spelt(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_SPELT).decode().lower()
    return unicodedata.normalize("NFC", _NOT_SPELT.sub("", unicodedata.normalize("NFKD", grammar.fold(text))))


def _joined(texts: Sequence[str]) -> str:
    joined = _APART.join(texts)
    return joined if joined.count(_APART) < len(texts) else _APART.join(text.replace(_APART, " ") for text in texts)


def words_of(text: str) -> list[str]:
    """The spellings of its words."""
    return [spelling_of(word) for word in _WORD.findall(text)]


def words_of_each(texts: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """All their words as they are written, and for each the place of its text."""
    is_ascii = np.array([text.isascii() for text in texts], bool)
    owners = []
    words = []
    for pattern, places in ((_ASCII_WORD_OR_END, np.flatnonzero(is_ascii)), (_WORD_OR_END, np.flatnonzero(~is_ascii))):
        found = pattern.findall(_joined([texts[at] for at in places.tolist()]))
        is_end = np.array([word == _APART for word in found], bool)
        owners.append(places[is_end.cumsum()[~is_end]])
        words += [word for word in found if word != _APART]
    return np.concatenate(owners), words


def unspaced_parts(word: str) -> list[str]:
    """In these scripts, nothing marks where the family name ends and the given name begins."""
    shortest = _UNSPACED_LENGTHS[0]
    is_name = len(word) in _UNSPACED_LENGTHS and _UNSPACED.match(word)
    return [word, word[:shortest], word[-shortest:]] if is_name else []


@cache
def ordinary_words() -> frozenset[str]:
    """The English words that are not also names: "food" is one, and "baker" is not."""
    words = _english_words()
    return words.difference(*((word, word.lower()) for word in words if word.istitle())) | _NAMES_OF_NOBODY


def is_proper_noun(word: str) -> bool:
    """Whether an English dictionary has it with a capital, as a common name or a well-known place."""
    return word.title() in _english_words() and word not in _NAMES_OF_NOBODY


def is_plain_phrase(words: Sequence[str]) -> bool:
    """Whether all are English words or numbers, and most are no names: "march for our lives", but not "mark baker"."""
    words = [word for word in words if not word.isdigit()]
    return all(map(is_english, words)) and 2 * sum(word in ordinary_words() for word in words) > len(words)


def is_english(word: str) -> bool:
    return word in _english_words()


def could_name_someone(spelling: str) -> bool:
    """A small number is a count or a year, even where ids are row numbers."""
    return len(spelling) > (_LONGEST_YEAR_OR_COUNT if spelling.isdigit() else 1)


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


def replaced_within_words(text: str, spellings: Collection[str], replacement: str) -> str:
    """The text with the replacement for each word into which one of the spellings is glued."""
    return str(_WORD.sub(lambda word: word[0] if pieces_of(word[0]).isdisjoint(spellings) else replacement, text))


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
