"""The steps by which a layout turns a column of a file into a column of a table. Null stays null."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import blanked, holds
from knownfor.ingest.identifiers import ACCOUNT_ID, ENTITIES, PROFILE_LINKS, REPOST_MARK, platform_named
from knownfor.text.grammar import REPOST_OPENING

Cells: TypeAlias = pa.ChunkedArray
_MISSING_MARKS = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-"]
COMPLETIONS = {
    "time_of_day": (r"^[^:]*[^\d:.][^:]*$|^\d+\.\d+\.\d+$", r"^\d\d?:\d\d", " "),
    "time_zone": (r"^[^+]* \d\d?:\d\d(:\d\d)?$", r"^([+-]\d\d:?\d\d|[A-Z]{3,4})$", " "),
    "state": (r"^[^,]+$", r"\S", ", "),
}
"""What a value that lacks the part looks like, what the part looks like, and what comes between them."""
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-\d+)?"


def conversion(step: str) -> Callable[[Cells], Cells]:
    """By name or, between slashes, what a regular expression or its group matches."""
    return partial(_matched, step[1:-1]) if step.startswith("/") else _NAMED[step]


def completed(cells: Cells, role: str, others: Cells) -> Cells:
    """With the rest of a time or of a place, where a file keeps that in a column of its own."""
    lacking, fitting, separator = COMPLETIONS[role]
    joins = pc.and_(pc.match_substring_regex(cells, lacking), pc.match_substring_regex(others, fitting))
    return pc.if_else(joins.fill_null(False), _joined(cells, separator, others), cells)


def known(cells: Cells) -> Cells:
    """Without the marks that programs write for a missing value."""
    if (pc.min(pc.binary_length(cells)).as_py() or 0) > 4:
        return cells
    return blanked(cells, pc.is_in(pc.ascii_lower(cells), pa.array(_MISSING_MARKS)))


def without_openings(texts: Cells, where: Cells) -> tuple[Cells, Cells]:
    """In the rows `where` that open with "RT @handle:", the @handle; and the texts without that opening."""
    authors = pc.if_else(where, _joined("@", _matched(REPOST_OPENING, texts)), None)
    rest = pc.replace_substring_regex(texts, REPOST_OPENING, "", max_replacements=1)
    return authors, pc.if_else(where, rest, texts)


def _matched(pattern: str, cells: Cells) -> Cells:
    before, bracket, after = pattern.partition("(") if "(?" not in pattern else (pattern, "", "")
    named = pattern if "(?P<" in pattern else f"{before}(?P<it>{after}" if bracket else f"(?P<it>{pattern})"
    return pc.struct_field(pc.extract_regex(cells, named), 0)


def _joined(*parts: Cells | str) -> Cells:
    return pc.binary_join_element_wise(*parts, "")


def _handle(cells: Cells) -> Cells:
    """A handle without its @, also out of a link to the profile."""
    if holds(pc.match_substring(cells, "/")):
        for pattern, handle in PROFILE_LINKS:
            cells = pc.replace_substring_regex(cells, pattern, handle)
    cells = pc.utf8_ltrim(cells, "@")
    return blanked(cells, pc.is_in(cells, pa.array(["", "[deleted]", "[removed]"])))


def _named(cells: Cells) -> Cells:
    return _joined("@", _handle(cells))


def _account(cells: Cells) -> Cells:
    """A column that may hold ids or handles."""
    handles = _handle(cells)
    is_id = pc.and_not(pc.match_substring_regex(handles, ACCOUNT_ID), pc.starts_with(cells, "@"))
    return pc.if_else(is_id, handles, _joined("@", handles))


def _entities(cells: Cells) -> Cells:
    if holds(pc.match_substring(cells, "&")):
        for entity, letter in ENTITIES:
            cells = pc.replace_substring(cells, entity, letter)
    return cells


def _platform(cells: Cells) -> Cells:
    """A column of this name may as well hold "iPhone", so it counts only if it names a social network."""
    names = pc.unique(cells).drop_null()
    networks = any(platform_named(name, known_only=True) for name in names.to_pylist())
    platforms = pa.array([platform_named(name) if networks else None for name in names.to_pylist()], pa.string())
    return platforms.take(pc.index_in(cells, names))


_NAMED: dict[str, Callable[[Cells], Cells]] = {
    "known": known,
    "unredacted": lambda cells: blanked(cells, pc.equal(cells, "REDACTED")),
    "named": _named,
    "account": _account,
    "handle": lambda cells: blanked(_handle(cells), pc.match_substring_regex(cells, ACCOUNT_ID)),
    "address": lambda cells: pc.utf8_lower(_handle(cells)),
    "without_x": lambda cells: pc.utf8_ltrim(cells, "x"),
    "entities": _entities,
    "line_breaks": lambda cells: pc.replace_substring(cells, "\\n", "\n"),
    "some": lambda cells: blanked(cells, pc.is_in(pc.ascii_lower(cells), pa.array(["0", "-1", "false"]))),
    "repost_id": lambda cells: _joined(cells, REPOST_MARK),
    "first_number": partial(_matched, rf"(?P<it>{_NUMBER})[ ,|]+{_NUMBER}"),
    "second_number": partial(_matched, rf"{_NUMBER}[ ,|]+(?P<it>{_NUMBER})"),
    "platform": _platform,
    "short": lambda cells: pc.less(pc.binary_length(cells), 10).cast(pa.string()),
    "false": lambda cells: pc.less(pc.binary_length(cells), 0).cast(pa.string()),
}
