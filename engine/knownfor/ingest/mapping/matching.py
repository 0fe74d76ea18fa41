"""Finds the layout that a sheet has."""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from knownfor.core.errors import InputError, suggest, with_command
from knownfor.data.tables import TABLES
from knownfor.ingest.mapping import proposals
from knownfor.ingest.mapping.headers import DISTINCTIVE, OWN_KEYS, Row
from knownfor.ingest.mapping.layout import Layout, layouts
from knownfor.ingest.mapping.names import flat_names, is_nested, plain
from knownfor.ingest.mapping.roles import Proposal
from knownfor.ingest.mapping.values import POST, Column, columns_of
from knownfor.ingest.questions import Question, UnansweredError
from knownfor.ingest.readers.sheet import SHOWN_ROWS

_REQUIRED = {table.name: set(table.required) for table in TABLES}
_COLUMNS_NAMED = 12


@dataclass(frozen=True)
class Match:
    layout: Layout
    places: dict[str, int]
    """Where each column that the layout reads is in the header."""
    literal: bool = False
    """The header has the required columns under the table's own names."""
    assumed: tuple[str, ...] = ()
    """The roles that columns have for their values, and not for their names."""
    doubt: str = ""
    """Why the analyst must confirm it."""
    notes: tuple[str, ...] = ()


def signature(header: Row) -> str:
    """The same for headers with the same columns."""
    return hashlib.sha256("\n".join(sorted(filter(None, map(plain, header)))).encode()).hexdigest()[:16]


def usual_layouts() -> dict[str, Layout]:
    return {layout.name: layout for layout in layouts() if layout.roles}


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
    """`given` maps roles to columns. It outranks usual names, and those outrank what the first `rows` suggest.

    Where the file is `owned` by a named account, posts need no column for their author.
    """
    names = list(map(plain, header))
    if not given and (of_a_tool := _by_signature(names)):
        return of_a_tool

    fixed = places(source, header, given)
    suitable = [layout for layout in usual_layouts().values() if set(fixed) <= set(layout.roles)]
    if not suitable:
        raise InputError(f"No table has all of the roles {', '.join(fixed)}. Give the roles of one table.")
    columns = columns_of(header, rows)
    candidates = {layout.name: _by_names(layout, columns, fixed) for layout in suitable}
    best = max(candidates.values(), key=lambda candidate: _rank(candidate, names, bool(fixed), owned))
    rank = _rank(best, names, bool(fixed), owned)
    by_values = _by_values(candidates, best if rank.usable else None, columns, fixed, owned)
    if by_values:
        best = by_values

    missing = _missing_role(best, owned) or _missing_coordinate(best)
    if missing or best.doubt or not (rank.usable or by_values):
        is_a_table = bool(rank.usable or rank.distinctive_columns or fixed)
        raise UnansweredError(_question(source, columns, best, missing, is_a_table))
    repeated = [role for role in best.places if role not in fixed and names.count(plain(role)) > 1]
    if repeated:
        raise InputError(f"{source} has more than one {repeated[0]} column. Remove or rename all but one.")
    return best


def _by_values(
    candidates: dict[str, Match], usable: Match | None, columns: list[Column], fixed: Collection[str], owned: bool
) -> Match | None:
    """What the values make of a sheet, where they add to the `usable` match by names or there is none."""
    if usable and usable.literal:
        return None
    by_names = usable.layout.name if usable else None
    if "posts" in candidates and by_names in (None, "posts", "reposts", "accounts"):
        posts = _proposed(candidates["posts"], columns, fixed, partial(proposals.propose_posts, owned=owned))
        if by_names == "posts" or (not _missing_role(posts, owned) and _outranks(posts, by_names, columns)):
            return posts
    for name, propose in (("listings", proposals.propose_listings), ("reposts", proposals.propose_reposts)):
        if name in candidates and by_names in (None, name) and candidates[name].places:
            found = _proposed(candidates[name], columns, fixed, propose)
            if not _missing_role(found, owned):
                return found
    if "accounts" in candidates and not usable and not any(plain(column.name) in OWN_KEYS for column in columns):
        accounts = _proposed(candidates["accounts"], columns, fixed, proposals.propose_accounts)
        says_more = {"location", "description"} & accounts.places.keys()
        if accounts.assumed and says_more and not _missing_role(accounts, owned):
            return accounts
    if "follows" in candidates and not usable and not fixed and (pair := proposals.pair_of_accounts(columns)):
        doubt = "has two accounts in each row, and does not say whether the first follows or reposts the second"
        return Match(candidates["follows"].layout, {"follower": pair[0].at, "followee": pair[1].at}, doubt=doubt)
    return None


def _outranks(posts: Match, by_names: str | None, columns: list[Column]) -> bool:
    """A sheet of accounts may have a column of remarks, so it is taken for posts only on good grounds."""
    if by_names != "accounts":
        return True
    authors = [columns[at] for role, at in posts.places.items() if role in ("author", "author_id")]
    is_dated_post = columns[posts.places["text"]].says(POST) and "created_at" in posts.places
    return is_dated_post or any(author.repeats for author in authors)


def _proposed(
    candidate: Match, columns: list[Column], fixed: Collection[str], propose: Callable[[Proposal], None]
) -> Match:
    proposal = Proposal(columns, dict(candidate.places), fixed)
    propose(proposal)
    assumed = tuple(role for role in proposal.assumed if role in proposal.places)
    return replace(
        candidate, places=proposal.places, assumed=assumed, doubt=proposal.doubt, notes=tuple(proposal.notes)
    )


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
        distinctive = sum(plain(role) in names for role in _REQUIRED.get(table, set()) & DISTINCTIVE)
        return _Rank(usable=False, distinctive_columns=distinctive, matched_columns=len(candidate.places))
    return _Rank(usable=True, literal=candidate.literal)


def _question(source: str, columns: list[Column], best: Match, missing: str | None, is_a_table: bool) -> Question:
    header = tuple(column.name for column in columns)
    found = ", ".join(name[:30] for name in header[:_COLUMNS_NAMED] if name)
    if best.doubt and not missing:
        fault = best.doubt
    elif missing and is_a_table:
        fault = f"looks like {best.layout.name} but has no {missing} column (it has: {found})"
    else:
        fault = f"has too few columns that Knownfor knows (it has: {found})"
    by_role = {role: header[at] for role, at in best.places.items()}
    table = best.layout.name if by_role else "posts"
    rows = columns[0].rows[:SHOWN_ROWS] if columns else ()
    is_proposed = bool(best.doubt and not missing)
    surely_a_table = is_a_table and bool(missing or best.doubt)
    return Question(source, "columns", fault, table, header, by_role, rows, surely_a_table, is_proposed)


def places(source: str, header: Row, given: Mapping[str, str]) -> dict[str, int | None]:
    """Where the column of each role of a mapping is; None for a role that is left out."""
    roles = {plain(role): role for layout in usual_layouts().values() for role in layout.roles}
    for role in given:
        if plain(role) not in roles:
            error = InputError(f"No column can play the role {role}.{suggest(role, roles.values())}")
            raise with_command(error, "`knownfor preview` shows the roles.")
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


def _by_names(layout: Layout, columns: list[Column], fixed: Mapping[str, int | None]) -> Match:
    places = {role: at for role, at in fixed.items() if at is not None}
    by_name: dict[str, list[int]] = {}
    for column in columns:
        by_name.setdefault(plain(column.name), []).append(column.at)
    for column in columns:
        for name in flat_names(column.name):
            by_name.setdefault(name, []).append(column.at)
    # A column with a role's own name is taken before any that has only a usual name for it.
    wishes = [(role, role) for role in layout.roles]
    wishes += [(role, name) for role, usual in layout.roles.items() for name in usual]
    for role, name in wishes:
        if role not in places and role not in fixed:
            free = [at for at in by_name.get(plain(name), ()) if at not in places.values()]
            if free:
                places[role] = free[0]

    def has_own_name(role: str) -> bool:
        name = columns[places[role]].name if role in places else ""
        return plain(name) == plain(role) and not is_nested(name)

    literal = layout.name in _REQUIRED and all(map(has_own_name, _REQUIRED[layout.name]))
    return _proposed(Match(layout, places, literal), columns, fixed, proposals.check_values)


def _missing_role(candidate: Match, owned: bool) -> str | None:
    filled = set(candidate.places)
    if owned and candidate.layout.name == "posts":
        filled.add("author")
    return next((group[0] for group in candidate.layout.needs if not filled & set(group)), None)


def _missing_coordinate(candidate: Match) -> str | None:
    for whose in ("", "curator_", "member_"):
        absent = [role for role in (f"{whose}latitude", f"{whose}longitude") if role not in candidate.places]
        if len(absent) == 1:
            return absent[0]
    return None


def _surely_accounts(candidate: Match, names: list[str]) -> bool:
    """Posts whose text has an unusual name also have an id and a handle, and must not pass for accounts."""
    if any(plain(name) in names for name in DISTINCTIVE):
        return False
    matched_all = len(candidate.places) == len(list(filter(None, names)))
    return candidate.literal or matched_all or "description" in candidate.places
