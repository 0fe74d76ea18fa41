"""Finds a sheet's header, and the layout that it has."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from knownfor.core.errors import InputError, suggest
from knownfor.data.tables import TABLES
from knownfor.ingest.mapping.layout import Layout, layouts
from knownfor.ingest.questions import Question, UnansweredError

Row = Sequence[str]
_REQUIRED = {table.name: set(table.required) for table in TABLES}
_DISTINCTIVE = {"text", "author_id", "member_id", "curator_id", "follower_id", "followee_id"}
"""Names of columns that only one of the users' own tables has."""
_COLUMNS_NAMED = 12


@dataclass(frozen=True)
class Match:
    layout: Layout
    places: dict[str, int]
    """Where each column that the layout reads is in the header."""
    literal: bool = False
    """The header has the required columns under the table's own names."""


def plain(cell: str) -> str:
    """A column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", cell[:80]).casefold()


_PLAIN_KEYS = {plain(name) for name in ("account_id", *_DISTINCTIVE) if name != "text"}


def signature(header: Row) -> str:
    """The same for headers with the same columns."""
    return hashlib.sha256("\n".join(sorted(filter(None, map(plain, header)))).encode()).hexdigest()[:16]


def usual_layouts() -> dict[str, Layout]:
    return {layout.name: layout for layout in layouts() if layout.roles}


@cache
def _vocabulary() -> frozenset[str]:
    names = [name for layout in layouts() for name in layout.signature]
    names += [name for layout in layouts() for role, usual in layout.roles.items() for name in (role, *usual)]
    return frozenset(map(plain, names))


def _known_names(row: Row) -> int:
    """How many names of columns a row holds. One alone may be chance, unless it is a key of the own tables."""
    names = set(map(plain, row)) & _vocabulary()
    return len(names) if len(names) > 1 or names & _PLAIN_KEYS else 0


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def header_score(rows: Sequence[Row]) -> tuple[int, int]:
    """Highest for the separator that a file really has."""
    return max(map(_known_names, rows)), _usual_width(rows)


def find_header(rows: Sequence[Row]) -> int:
    """The header's place among a sheet's first rows, below any title or empty rows."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    fullest = max(filled)
    more_than_half = (fullest + 1) // 2 + 1
    enough = min(fullest, max(2, more_than_half))
    first_full = next(at for at, count in enumerate(filled) if count >= enough)
    best = max(range(len(rows)), key=lambda at: _known_names(rows[at]))
    return best if _known_names(rows[best]) else first_full


def headerless(rows: Sequence[Row]) -> Match | None:
    """The layout without a header that all of these rows have."""
    rows = [row for row in rows if any(row)]
    for layout in layouts():
        patterns = list(layout.headerless.values())
        if patterns and rows and all(_fits(patterns, row) for row in rows):
            return Match(layout, {name: at for at, name in enumerate(layout.headerless)})
    return None


def _fits(patterns: list[str], row: Row) -> bool:
    return len(row) == len(patterns) and all(map(re.fullmatch, patterns, (cell.strip()[:300] for cell in row)))


def match(source: str, header: Row, given: Mapping[str, str], rows: Sequence[Row], owned: bool) -> Match:
    """`given` maps roles to columns, and outranks usual names. `rows` are shown with a question.

    Where the file is `owned` by a named account, posts need no column for their author.
    """
    names = list(map(plain, header))
    if not given and (of_a_tool := _by_signature(names)):
        return of_a_tool

    fixed = places(source, header, given)
    suitable = [layout for layout in usual_layouts().values() if set(fixed) <= set(layout.roles)]
    if not suitable:
        raise InputError(f"No table has all of the roles {', '.join(fixed)}. Give the roles of one table.")
    candidates = [_by_roles(layout, names, fixed) for layout in suitable]
    best = max(candidates, key=lambda candidate: _rank(candidate, names, bool(fixed), owned))

    rank = _rank(best, names, bool(fixed), owned)
    missing = _missing_role(best, owned) or _missing_coordinate(best)
    if missing or not rank.usable:
        looks_like_it = rank.usable or rank.distinctive_columns or fixed
        raise UnansweredError(_question(source, header, rows, best, missing if looks_like_it else None))
    repeated = [role for role in best.places if role not in fixed and names.count(plain(role)) > 1]
    if repeated:
        raise InputError(f"{source} has more than one {repeated[0]} column. Remove or rename all but one.")
    return best


def _by_signature(names: list[str]) -> Match | None:
    """The layout of the tool that wrote this header, if it is a known one."""
    for layout in layouts():
        if layout.signature and set(map(plain, layout.signature)) <= set(names):
            return Match(layout, {name: names.index(plain(name)) for name in layout.sources if plain(name) in names})
    return None


class _Rank(NamedTuple):
    """How well a table suits a header. The counts only order the unusable ones, to pick which to ask about."""

    usable: bool
    literal: bool = False
    distinctive_columns: int = 0
    matched_columns: int = 0


def _rank(candidate: Match, names: list[str], is_mapped: bool, owned: bool) -> _Rank:
    table = candidate.layout.name
    doubtful = table == "accounts" and not is_mapped and not _surely_accounts(candidate, names)
    if doubtful or _missing_role(candidate, owned):
        distinctive = sum(plain(role) in names for role in _REQUIRED[table] & _DISTINCTIVE)
        return _Rank(usable=False, distinctive_columns=distinctive, matched_columns=len(candidate.places))
    return _Rank(usable=True, literal=candidate.literal)


def _question(source: str, header: Row, rows: Sequence[Row], best: Match, missing: str | None) -> Question:
    """`missing` is the role that a header lacks, if it is otherwise surely the table of `best`."""
    found = ", ".join(cell.strip()[:30] for cell in header[:_COLUMNS_NAMED] if cell.strip())
    if missing:
        fault = f"looks like {best.layout.name} but has no {missing} column (it has: {found})"
    else:
        fault = f"has too few columns that Knownfor knows (it has: {found})"
    columns = {role: header[at] for role, at in best.places.items()}
    table = best.layout.name if columns else "posts"
    return Question(source, "columns", fault, table, tuple(header), columns, rows, surely_a_table=bool(missing))


def places(source: str, header: Row, given: Mapping[str, str]) -> dict[str, int | None]:
    """Where the column of each role of a mapping is; None for a role that is left out."""
    roles = {plain(role): role for layout in usual_layouts().values() for role in layout.roles}
    for role in given:
        if plain(role) not in roles:
            remedy = suggest(role, roles.values()) or " `knownfor preview` shows the roles."
            raise InputError(f"No column can play the role {role}.{remedy}")
    return {roles[plain(role)]: _place(source, header, str(column)) for role, column in given.items()}


def _place(source: str, header: Row, column: str) -> int | None:
    if not column.strip():
        return None
    if column in header:
        return header.index(column)
    names = list(map(plain, header))
    if plain(column) in names:
        return names.index(plain(column))
    if column.isdecimal() and 1 <= int(column) <= len(header):
        return int(column) - 1
    raise InputError(f"{source} has no column {column}.{suggest(column, header) or ' Give its name or its number.'}")


def _by_roles(layout: Layout, names: list[str], fixed: Mapping[str, int | None]) -> Match:
    places = {role: at for role, at in fixed.items() if at is not None}
    # A column with a role's own name is taken before any that has only a usual name for it.
    wishes = [(role, role) for role in layout.roles]
    wishes += [(role, name) for role, usual in layout.roles.items() for name in usual]
    for role, name in wishes:
        if role not in places and role not in fixed and plain(name) in names:
            at = names.index(plain(name))
            if at not in places.values():
                places[role] = at
    literal = all(role in places and names[places[role]] == plain(role) for role in _REQUIRED[layout.name])
    return Match(layout, places, literal)


def _missing_role(candidate: Match, owned: bool) -> str | None:
    filled = set(candidate.places)
    if owned:
        filled.add("author")
    return next((group[0] for group in candidate.layout.needs if not filled & set(group)), None)


def _missing_coordinate(candidate: Match) -> str | None:
    absent = [role for role in ("latitude", "longitude") if role not in candidate.places]
    return absent[0] if len(absent) == 1 else None


def _surely_accounts(candidate: Match, names: list[str]) -> bool:
    """Posts whose text has an unusual name also have an id and a handle, and must not pass for accounts."""
    if any(plain(name) in names for name in _DISTINCTIVE):
        return False
    matched_all = len(candidate.places) == len(list(filter(None, names)))
    return candidate.literal or matched_all or "description" in candidate.places
