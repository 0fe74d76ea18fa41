"""The steps by which a layout turns a column of a file into a column of a table. Null stays null."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import any_true, may_contain, nulled
from knownfor.ingest.identifiers import ACCOUNT_ID, ENTITIES, PROFILE_LINKS, REPOST_MARK, platform_named
from knownfor.ingest.mapping.escapes import MARKUP, PARAGRAPHS, without_markup
from knownfor.ingest.mapping.hashtag_lists import hashtag_lists
from knownfor.ingest.mapping.post_links import part_of_link
from knownfor.text.grammar import REPOST_OPENING

Cells: TypeAlias = pa.ChunkedArray
MISSING_MARKS = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-"]
_LONGEST_MISSING_MARK = max(map(len, MISSING_MARKS))
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-\d+)?"
_SHORTEST_PLATFORM_ID = 10


FOLLOW_OR_REPOST = r"(?i:follow|friend|retweet|repost|reblog|boost|\brt\b)"
_NOBODY = ["", "[deleted]", "[removed]", "handle.invalid"]


def conversion(step: str) -> Callable[[Cells], Cells]:
    """By name or, between slashes, what a regular expression or its group matches."""
    return partial(_matched, step[1:-1]) if step.startswith("/") else _BY_NAME[step]


def without_missing_marks(cells: Cells) -> Cells:
    """Without the marks that programs write for a missing value."""
    if (pc.min(pc.binary_length(cells)).as_py() or 0) > _LONGEST_MISSING_MARK:
        return cells
    return nulled(cells, pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_MARKS)))


def without_openings(texts: Cells, where: Cells) -> tuple[Cells, Cells]:
    """In the rows `where` that open with "RT @handle:", the @handle; and the texts without that opening."""
    where = pc.and_(where, pc.match_substring_regex(texts, REPOST_OPENING).fill_null(False))
    if not any_true(where):
        return pa.nulls(len(texts), pa.string()), texts
    authors = pc.if_else(where, _joined("@", _matched(REPOST_OPENING, texts)), None)
    rest = pc.replace_substring_regex(texts, REPOST_OPENING, "", max_replacements=1)
    return authors, pc.if_else(where, rest, texts)


def _matched(pattern: str, cells: Cells) -> Cells:
    return pc.struct_field(pc.extract_regex(cells, _with_named_group(pattern)), 0)


def _with_named_group(pattern: str) -> str:
    """Arrow extracts named groups only. This names the pattern's plain group, or else the whole of it."""
    if "(?P<" in pattern:
        return pattern
    if "(" in pattern and "(?" not in pattern:
        return pattern.replace("(", "(?P<it>", 1)
    return f"(?P<it>{pattern})"


def _joined(*parts: Cells | str) -> Cells:
    return pc.binary_join_element_wise(*parts, "")


def _handle(cells: Cells) -> Cells:
    """A handle without its @, also out of a link to the profile."""
    if may_contain(cells, "/"):
        for pattern, handle in PROFILE_LINKS:
            cells = pc.replace_substring_regex(cells, pattern, handle)
    cells = pc.utf8_ltrim(cells, "@")
    return nulled(cells, pc.is_in(cells, pa.array(_NOBODY)))


def _named(cells: Cells) -> Cells:
    return _joined("@", _handle(cells))


def _account(cells: Cells) -> Cells:
    """A column that may hold ids or handles."""
    handles = _handle(cells)
    is_id = pc.and_not(pc.match_substring_regex(handles, ACCOUNT_ID), pc.starts_with(cells, "@"))
    return pc.if_else(is_id, handles, _joined("@", handles))


def _unescaped(cells: Cells) -> Cells:
    if may_contain(cells, "&"):
        for entity, letter in ENTITIES:
            cells = pc.replace_substring(cells, entity, letter)
    return cells


def _plain(cells: Cells) -> Cells:
    """Without HTML, or else with the entities of X read. Never both, which would read an entity twice."""
    plain, was_markup = without_markup(cells, MARKUP)
    return _unescaped(cells) if was_markup is None else pc.if_else(was_markup, plain, _unescaped(cells))


def _platform(cells: Cells) -> Cells:
    """A column of this name may as well hold "iPhone", so it counts only if it names a social network."""
    names = pc.unique(cells).drop_null()
    has_networks = any(platform_named(name, known_only=True) for name in names.to_pylist())
    if not has_networks:
        return pa.chunked_array([pa.nulls(len(cells), pa.string())])
    platforms = pa.array(map(platform_named, names.to_pylist()), pa.string())
    return platforms.take(pc.index_in(cells, names))


_BY_NAME: dict[str, Callable[[Cells], Cells]] = {
    "known": without_missing_marks,
    "unredacted": lambda cells: nulled(cells, pc.equal(cells, "REDACTED")),
    "named": _named,
    "account": _account,
    "handle": lambda cells: nulled(_handle(cells), pc.match_substring_regex(cells, ACCOUNT_ID)),
    "address": lambda cells: pc.utf8_lower(_handle(cells)),
    "without_x": lambda cells: pc.utf8_ltrim(cells, "x"),
    "entities": _unescaped,
    "plain": _plain,
    "paragraphs": lambda cells: without_markup(cells, PARAGRAPHS)[0],
    "author_of_link": partial(part_of_link, "author"),
    "id_of_link": partial(part_of_link, "post_id"),
    "platform_of_link": partial(part_of_link, "platform"),
    "hashtags": hashtag_lists,
    "follow": partial(_matched, r"(?P<it>(?i:follow|friend))"),
    "follow_or_repost": partial(_matched, f"(?P<it>{FOLLOW_OR_REPOST})"),
    "line_breaks": lambda cells: pc.replace_substring(cells, "\\n", "\n"),
    "some": lambda cells: nulled(cells, pc.is_in(pc.ascii_lower(cells), pa.array(["0", "0.0", "-1", "false"]))),
    "repost_id": lambda cells: _joined(cells, REPOST_MARK),
    "first_number": partial(_matched, rf"(?P<it>{_NUMBER})[ ,|]+{_NUMBER}"),
    "second_number": partial(_matched, rf"{_NUMBER}[ ,|]+(?P<it>{_NUMBER})"),
    "platform": _platform,
    # These two give a flag: whether an id is short enough to be a row number, and "false" wherever there is a value.
    "short": lambda cells: pc.less(pc.binary_length(cells), _SHORTEST_PLATFORM_ID).cast(pa.string()),
    "false": lambda cells: pc.less(pc.binary_length(cells), 0).cast(pa.string()),
}
