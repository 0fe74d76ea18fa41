"""Finds a sheet's header, and the layout that it has."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from knownfor.core.errors import InputError, suggest
from knownfor.data.tables import TABLES
from knownfor.ingest.mapping.layout import Layout, layouts
from knownfor.ingest.questions import Question, UnansweredError

Row = Sequence[str]
_OWN_KEYS = {table.name: set(table.required) for table in TABLES}
_TELLING = {"text", "author_id", "member_id", "curator_id", "follower_id", "followee_id"}


@dataclass(frozen=True)
class Match:
    layout: Layout
    places: dict[str, int]
    """Where each column that the layout reads is in the header."""
    literal: bool = False


def plain(cell: str) -> str:
    """A column's name without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", cell[:80]).casefold()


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


def _resemblance(row: Row) -> int:
    """How many names of columns a row holds. One alone may be chance, unless it is a key of the own tables."""
    names = set(map(plain, row)) & _vocabulary()
    return len(names) if len(names) > 1 or names & {"accountid", *map(plain, _TELLING - {"text"})} else 0


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def header_score(rows: Sequence[Row]) -> tuple[int, int]:
    """Highest for the separator that a file really has."""
    return max(map(_resemblance, rows)), _usual_width(rows)


def find_header(rows: Sequence[Row]) -> int:
    """The header's place among a sheet's first rows, below any title or empty rows."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    enough = min(max(filled), max(2, (max(filled) + 1) // 2 + 1))
    first_full = next(at for at, count in enumerate(filled) if count >= enough)
    best = max(range(len(rows)), key=lambda at: _resemblance(rows[at]))
    return best if _resemblance(rows[best]) else first_full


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
    if not given:
        for layout in layouts():
            if layout.signature and set(map(plain, layout.signature)) <= set(names):
                return Match(
                    layout, {name: names.index(plain(name)) for name in layout.sources if plain(name) in names}
                )

    fixed = places(source, header, given)
    candidates = [
        _by_roles(layout, names, fixed) for layout in usual_layouts().values() if set(fixed) <= set(layout.roles)
    ]
    if not candidates:
        raise InputError(f"No table has all of the roles {', '.join(fixed)}. Give the roles of one table.")
    telling = bool(set(map(plain, _TELLING)) & set(names))

    def fit(candidate: Match) -> tuple[bool, bool, int, int]:
        layout, missing = candidate.layout, _missing(candidate, owned)
        doubtful = layout.name == "accounts" and not fixed and (telling or not _surely_accounts(candidate, names))
        own = sum(plain(role) in names for role in _OWN_KEYS[layout.name] & _TELLING)
        if missing or doubtful:
            return False, False, own, len(candidate.places)
        return True, candidate.literal, 0, 0

    best = max(candidates, key=fit)
    missing = _missing(best, owned) or _half_a_point(best)
    if missing or not fit(best)[0]:
        found = ", ".join(cell.strip()[:30] for cell in header[:12] if cell.strip())
        if near := bool(missing and (fit(best)[0] or fit(best)[2] or fixed)):
            fault = f"looks like {best.layout.name} but has no {missing} column (it has: {found})"
        else:
            fault = f"has too few columns that Knownfor knows (it has: {found})"
        columns = {role: header[at] for role, at in best.places.items()}
        table = best.layout.name if columns else "posts"
        raise UnansweredError(Question(source, "columns", fault, table, tuple(header), columns, rows, near))
    for role in best.places.keys() - fixed.keys():
        if names.count(plain(role)) > 1:
            raise InputError(f"{source} has more than one {role} column. Remove or rename all but one.")
    return best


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
    if plain(column) in (names := list(map(plain, header))):
        return names.index(plain(column))
    if column.isdecimal() and 1 <= int(column) <= len(header):
        return int(column) - 1
    raise InputError(f"{source} has no column {column}.{suggest(column, header) or ' Give its name or its number.'}")


def _by_roles(layout: Layout, names: list[str], fixed: Mapping[str, int | None]) -> Match:
    places = {role: at for role, at in fixed.items() if at is not None}
    for own_names in (True, False):
        for role, usual in layout.roles.items():
            for name in map(plain, [role] if own_names else usual):
                free = name in names and names.index(name) not in places.values()
                if free and role not in places and role not in fixed:
                    places[role] = names.index(name)
    literal = all(role in places and names[places[role]] == plain(role) for role in _OWN_KEYS[layout.name])
    return Match(layout, places, literal)


def _missing(candidate: Match, owned: bool) -> str | None:
    filled = {*candidate.places, *["author"] * owned}
    return next((group[0] for group in candidate.layout.needs if not filled & set(group)), None)


def _half_a_point(candidate: Match) -> str | None:
    absent = [role for role in ("latitude", "longitude") if role not in candidate.places]
    return absent[0] if len(absent) == 1 else None


def _surely_accounts(candidate: Match, names: list[str]) -> bool:
    """Posts whose text has an unusual name also have an id and a handle, and must not pass for accounts."""
    matched_all = len(candidate.places) == len(list(filter(None, names)))
    return candidate.literal or matched_all or "description" in candidate.places
