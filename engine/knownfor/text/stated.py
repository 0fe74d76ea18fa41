"""The hashtags and mentions that a platform stated beside a post. They take the place of those that its text suggests.

Both are stored as texts with a space between entries, or as NULL where the platform stated none. A hashtag has its #.
A mention is `ID=name`: whom the platform meant, and the name under which the text has them.
"""

from collections.abc import Iterable, Mapping

import regex

from knownfor.text import grammar

WHOLE_TOKEN = "\ufdd0"
"""Put before a piece of text, this noncharacter makes it one token, whatever punctuation it holds."""

# Bluesky's rule: a hashtag runs to the next space, less its closing punctuation, and is not just a number.
_BLUESKY_GAP = "\\s\\p{Z}\u00ad\u2060\u200b\u200c\u200d"
_BLUESKY_HASHTAG = (
    rf"(?:^|[\s\p{{Z}}])([#＃][^{_BLUESKY_GAP}]*[^{_BLUESKY_GAP}\d\p{{P}}\x{{fe0f}}\x{{20e3}}]"
    rf"(?:[^{_BLUESKY_GAP}]*[^{_BLUESKY_GAP}\p{{P}}])?)"
)
SQL_HASHTAGS = f"""coalesce(hashtags, CASE WHEN platform = 'bluesky'
    THEN array_to_string(regexp_extract_all(text, '{_BLUESKY_HASHTAG}', 1), ' ') END)"""
"""For a row of `posts`: its stated hashtags, those that Bluesky would find in it, or NULL if the grammar decides."""
SQL_HAS_HASHTAG = f"coalesce({SQL_HASHTAGS} != '', {grammar.sql_has_hashtag('text')})"
SQL_MENTION_PARTS = "regexp_extract(mention, '^(.*)=(.*)$', ['id', 'name'])"
"""For one entry in a column `mention`: a struct of its `id` and `name`."""

_SIGN = regex.compile(rf"(?V1){grammar.OUTSIDE_LINKS}[#@]")
_SPACED_WORD_CHARACTER = regex.compile(f"(?V1){grammar.SPACED_WORD_CHARACTER}")


def stored_hashtags(names: Iterable[str]) -> str | None:
    written = (name if name.isalnum() else hashtag_name(name) for name in names)
    return " ".join([f"#{name}" for name in written if name]) or None


def hashtag_name(written: str) -> str:
    """Without its #. A tag that stands outside a post's text may be several words."""
    return "_".join(written.lstrip("#＃").split())


def stored_mentions(mentions: Iterable[tuple[str, str]]) -> str | None:
    """From each mention's id and name."""
    entries = ("".join(f"{account}={name.replace('=', '').lower()}".split()) for account, name in mentions)
    return " ".join(dict.fromkeys(entries)) or None


def hashtags_of(text: str, stated: str | None) -> list[str]:
    """A post's hashtags, folded, each with its #."""
    if stated is None:
        return grammar.hashtags_in(text)
    return ["_".join(grammar.fold(hashtag).split()) for hashtag in stated.split()]


def marked(text: str, hashtags: str | None, mentions: str | None, handles: Mapping[str, str]) -> str:
    """The text for the tokeniser, in which each stated hashtag and mention is a whole token, and no other is left.

    A mention takes the handle that `handles` gives for its id, since the one in the text may be out of date.
    """
    tokens = {hashtag: hashtag for hashtag in hashtags_of("", hashtags)}
    for entry in (mentions or "").split():
        account, _, name = entry.rpartition("=")
        tokens[f"@{name or account}"] = f"@{handles.get(account) or name or account}".lower()
    signs = {sign for sign, stated in (("#", hashtags), ("@", mentions)) if stated is not None}
    longest_first = sorted(tokens, key=len, reverse=True)

    text = grammar.normalised(text)
    pieces = []
    absent = dict(tokens)
    done = 0
    for sign in _SIGN.finditer(text):
        at = sign.start()
        if sign[0] not in signs or at < done:
            continue
        pieces.append(text[done:at])
        done = at + 1
        if written := next((written for written in longest_first if _stands_at(written, text, at)), None):
            pieces.append(WHOLE_TOKEN + tokens[written])
            absent.pop(written, None)
            done = at + len(written)
    return " ".join([*pieces, text[done:], *(WHOLE_TOKEN + token for token in absent.values())])


def _stands_at(written: str, text: str, at: int) -> bool:
    """Mastodon states #café as cafe."""
    end = at + len(written)
    is_same = text[at:end] == written or grammar.without_accents(text[at:end]) == written
    return is_same and not _SPACED_WORD_CHARACTER.match(text, end)
