"""The one definition of a hashtag, a mention and a link.

`hashtags_in`, `mentions_in` and `links_in` read a text. The patterns in capitals are for building larger ones with
`compiled`. Those that start with `SQL_` or `REPOST_` suit RE2, which is the engine of DuckDB and Arrow.
"""

import html
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

import regex

# Sets of characters, written so that both `regex` and RE2 read them.
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""Scripts that put no space between words, so that a hashtag, mention or link may follow a letter directly."""
_LETTERS = r"\p{L}\p{Nl}\p{Pc}"
_DIGITS_AND_JOINERS = "\\p{Nd}\u200c\u200d"
_LATIN_NAME_CHARACTERS = "\\p{Latin}0-9_\u0300-\u036f"
# An emoji's style, marks of direction, and the short vowels and the stretching stroke that Arabic may leave out.
_OPTIONAL_MARKS = "\ufe0f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\u064b-\u0652\u0640"
_HASH_SIGNS = "#＃﹟"
_AT_SIGNS = "@＠"

SPACED_WORD_CHARACTER = rf"[\w--[{UNSPACED_SCRIPTS}]]"
_WORD_START = rf"(?<!{SPACED_WORD_CHARACTER})"

_LINK_TEXT = r"(?:https?://|www\.)[!-~]*"
LINK = _WORD_START + _LINK_TEXT

# The marks that X allows in a hashtag (twitter-text's hashtagSpecialChars): the middle dots of Catalan and Japanese,
# Hebrew's hyphen and quotes, Japanese dashes and voicing marks, Tibetan's syllable dots, and the Cyrillic kavyka.
_INNER_MARKS = "\u00b7\u30fb\u05be\u05f3\u05f4\uff5e\u301c\u30a0\u3003\u309b\u309c\u0f0b\u0f0c\ua67e"
_GERESH = "\u05f3"  # It changes the sound of the letter before it, so unlike the others it may end a word.
# A hashtag needs a letter: #1 is a number.
_HASHTAG_OPENING = rf"(?:[{_DIGITS_AND_JOINERS}][{_DIGITS_AND_JOINERS}{_INNER_MARKS}]*)?[{_LETTERS}]"
HASHTAG = rf"{_WORD_START}[{_HASH_SIGNS}]{_HASHTAG_OPENING}\w*(?:[{_INNER_MARKS}]+\w+)*{_GERESH}?"

# "@ann.org" is a Bluesky handle, but "@ann.Great" is "@ann" and the next sentence. So a name with one dot is a domain
# only if it has one of these endings. Those that often open a sentence (it, is, me, no, so, us...) are left out.
_DOMAIN_ENDINGS = """com org net edu gov info biz app dev io ai xyz social blog online site tech fm tv gg co eu
    ar au br ca ch cl cz de dk fi fr gr ie jp kr mx nl nz pl pt ru ua uk za"""
_KNOWN_ENDING = rf"(?:(?:com?|org|net|edu|gov|ac)\.[a-z]{{2}}|{'|'.join(_DOMAIN_ENDINGS.split())})"
_LABEL = r"[a-z0-9][a-z0-9-]*+\."
_LATIN_NAME = rf"[{_LATIN_NAME_CHARACTERS}]++"
_LATIN_NAME_END = rf"(?![{_LATIN_NAME_CHARACTERS}])"
# A domain that goes on with a path is a link that lacks the space before it.
_DOMAIN = rf"(?>(?:(?:{_LABEL})+{_KNOWN_ENDING}|(?:{_LABEL}){{2,}}[a-z]{{2,}}){_LATIN_NAME_END})(?!/\w)"
_SERVER = rf"(?:{_DOMAIN}|{_LABEL}[a-z]{{2,}}{_LATIN_NAME_END})"
_MASTODON_ADDRESS = rf"{_LATIN_NAME}(?:[.-]{_LATIN_NAME})*+@{_SERVER}"
# A Latin name ends where another script begins, as in "@ann님".
_HANDLE = rf"(?>{_MASTODON_ADDRESS}|{_DOMAIN}|{_LATIN_NAME}|{SPACED_WORD_CHARACTER}+)"
_NAME_CONTINUATION = rf"(?:[.@:-]{_LATIN_NAME})*"
# Not the @ of an e-mail address, nor that of a link such as medium.com/@ann.
_MENTION_SIGN = rf"[{_AT_SIGNS}](?<![{_LATIN_NAME_CHARACTERS}].)(?<!\w\.[a-z]{{2,}}/.)(?!{_LINK_TEXT})"
MENTION = _MENTION_SIGN + _HANDLE

NAME_END = rf"(?!\w|@{_SERVER}|(?:\.[\w-]+){{2}}|\.{_KNOWN_ENDING}\b)"
"""After a name that stands without an @, as in a link: it is not the start of a longer name."""

_ASCII_NAME = r"[0-9A-Za-z_]+(?:[.@-][0-9A-Za-z_]+)*"
REPOST_AUTHOR = rf"^(?:RT|rt) @(?P<it>{_ASCII_NAME})"
"""Its one group is the name of the account that a text such as "RT @ann: ..." repeats."""
REPOST_OPENING = rf"{REPOST_AUTHOR}(?: ?: ?|\s|$)"

SQL_OPENS_AS_REPOST = "(starts_with(text, 'RT @') OR starts_with(text, 'rt @'))"
"""A cheap condition on the column `text`, which holds wherever `REPOST_AUTHOR` may match."""

# RE2 cannot look behind, and its \w is ASCII only.
_SQL_WORD_START = rf"(^|[^{_LETTERS}{_DIGITS_AND_JOINERS}\p{{M}}]|[{UNSPACED_SCRIPTS}])"
_SQL_HTML_ENTITY = r"&#[xX]?[0-9a-fA-F]+;"


def sql_has_hashtag(column: str) -> str:
    """A DuckDB condition that holds where `hashtags_in` finds something.

    SQL cannot fold text, so the two can differ on a link that runs into full-width letters.
    """
    plain = f"regexp_replace({column}, '[{_OPTIONAL_MARKS}]', '', 'g')"
    plain = f"regexp_replace(regexp_replace({plain}, '[{_HASH_SIGNS}]', '#', 'g'), '[{_AT_SIGNS}]', '@', 'g')"
    # A link shrinks to one letter, so that what stands next to it is read as before.
    plain = rf"regexp_replace({plain}, '{_SQL_WORD_START}{_LINK_TEXT}', '\1w', 'gi')"
    plain = f"regexp_replace({plain}, '{_SQL_HTML_ENTITY}', ' ', 'g')"
    # The first two cases settle nearly every post, at a fraction of the cost.
    return f"""CASE WHEN NOT ({_sql_contains_any(_HASH_SIGNS, column)}) THEN false
        WHEN regexp_matches({column}, ' #[A-Za-z]') OR regexp_matches({column}, '^#[A-Za-z]') THEN true
        ELSE regexp_matches({plain}, '{_SQL_WORD_START}#{_HASHTAG_OPENING}') END"""


def sql_pieces_with_hashtags(column: str) -> str:
    """A DuckDB list of the space-separated pieces of a text that `hashtags_in` needs to see."""
    return _sql_pieces_with(_HASH_SIGNS, column)


def sql_pieces_with_mentions(column: str) -> str:
    """A DuckDB list of the space-separated pieces of a text that `mentions_in` needs to see."""
    return _sql_pieces_with(_AT_SIGNS, column)


def _sql_pieces_with(signs: str, column: str) -> str:
    return f"if({_sql_contains_any(signs, column)}, regexp_extract_all({column}, '[^ ]*[{signs}][^ ]*'), [])"


def sql_has_at_sign(column: str) -> str:
    """A cheap DuckDB condition that holds for every text in which `mentions_in` may find something."""
    return _sql_contains_any(_AT_SIGNS, column)


def _sql_contains_any(signs: str, column: str) -> str:
    return " OR ".join(f"contains({column}, '{sign}')" for sign in signs)


def sql_folded(name: str) -> str:
    """A handle in DuckDB, spelt as `mentions_in` gives it."""
    letters = "".join(map(chr, _SAME_LETTERS))
    return f"""CASE WHEN strlen({name}) = length({name}) THEN lower({name})
        ELSE translate(lower({name}), '{letters}', '{"".join(_SAME_LETTERS.values())}') END"""


def compiled(pattern: str) -> "regex.Pattern[str]":
    """Compiles a pattern that is built from this module's, for text in any letter case."""
    return regex.compile(f"(?V1i-f){pattern}")


OUTSIDE_LINKS = rf"{LINK}(*SKIP)(*FAIL)|"
"""Put before a pattern, this makes it pass over links."""

_GREEK_LETTERS = filter(str.islower, map(chr, [*range(0x390, 0x3CF), *range(0x1F00, 0x1FFF)]))
# Letters that a change of case or keyboard turns into one another. I is the capital of both i and Turkish's dotless i.
# Greek capitals drop their accents. Persian has its own forms of yeh, kaf and the digits.
_SAME_LETTERS = {
    **{ord(letter): unicodedata.normalize("NFD", letter)[0] for letter in _GREEK_LETTERS},
    **dict(zip(map(ord, "ςıیىک۰۱۲۳۴۵۶۷۸۹"), "σiييك٠١٢٣٤٥٦٧٨٩", strict=True)),
}
_SAME_LETTER = re.compile(f"[{''.join(chr(code) for code, same in _SAME_LETTERS.items() if same != chr(code))}]")
# NFKC would make a tilde or a space of these, and so cut a hashtag in two.
_KEPT_FROM_NFKC = (("\uff5e", "\u301c"), ("\u309b", "\u3099"), ("\u309c", "\u309a"))
# Folding leaves a dot behind the i of İ, and loose accents behind a few Greek letters.
_OPTIONAL_MARK = re.compile(f"[{_OPTIONAL_MARKS}]|(?<=i)\u0307|(?<=[α-ω])[\u0300-\u0345]+")
_LATIN_ACCENT = re.compile("(?<=[a-zA-Z])[\u0300-\u036f]+")
_LINKS = compiled(LINK)
_HASHTAGS = regex.compile(rf"(?V1){OUTSIDE_LINKS}{HASHTAG}")
_MENTIONS = regex.compile(
    rf"(?V1){OUTSIDE_LINKS}{HASHTAG}(*SKIP)(*FAIL)|{_MENTION_SIGN}({_HANDLE})(?=({_NAME_CONTINUATION}))"
)
_TYPED_SEPARATORS = regex.compile(r"[#,،、\s]+")
_CLOSING_PUNCTUATION = ".,;:!?'\")]}>"


class Mention(NamedTuple):
    handle: str
    """Without its @: "ann", "ann.bsky.social" or "ann@example.org"."""
    as_written: str
    """With whatever is joined to it, as in "ann.marie". Prefer this only if an account is known to have that name."""


def fold(text: str) -> str:
    """One spelling for every letter case, width and apostrophe, and for the Arabic and Persian forms of a letter."""
    if text.isascii():
        return text.lower()
    for mark, kept_as in _KEPT_FROM_NFKC:
        text = text.replace(mark, kept_as)
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return _OPTIONAL_MARK.sub("", _SAME_LETTER.sub(lambda letter: _SAME_LETTERS[ord(letter[0])], folded))


def without_accents(text: str) -> str:
    """Without the accents of Latin letters, as Mastodon spells a hashtag."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", text)))


def normalised(text: str) -> str:
    """A post as it is searched for tokens: folded, and with its HTML entities read."""
    if ";" in text:
        text = html.unescape(text)
    return fold(text)


def hashtags_in(text: str) -> list[str]:
    """The text's hashtags in order, folded, each with its #."""
    return _HASHTAGS.findall(normalised(text))


def mentions_in(text: str) -> list[Mention]:
    """The text's mentions in order, folded."""
    return [Mention(handle, handle + joined) for handle, joined in _MENTIONS.findall(normalised(text))]


def links_in(text: str) -> list[str]:
    """The text's links in order, as written, without the punctuation of the sentence around them."""
    return [link.rstrip(_CLOSING_PUNCTUATION) for link in _LINKS.findall(text)]


def link_domain(url: str) -> str | None:
    """The host that a link leads to, in lower case and without "www.", or None if it names none."""
    try:
        host = urlsplit(url if "://" in url else f"//{url}").hostname
    except ValueError:
        return None
    return (host or "").removeprefix("www.").rstrip(".") or None


def typed_hashtags(text: str) -> list[str]:
    """The distinct hashtags that someone typed into a field, with or without # and commas: folded, sorted, no #."""
    return sorted(set(_TYPED_SEPARATORS.split(fold(text))) - {""})


def any_of(names: Collection[str]) -> str:
    """A pattern for exactly these texts, which tries the longest first."""
    longest_first = sorted(names, key=len, reverse=True)
    return f"(?:{'|'.join(map(regex.escape, longest_first))})" if names else "(?!)"
