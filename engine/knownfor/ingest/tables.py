"""The tables that Knownfor imports, and how a header row is recognised as one of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from knownfor.errors import InputError

Kind = Literal["account", "id", "label", "text", "latitude", "longitude", "time", "stance"]


@dataclass(frozen=True)
class Table:
    name: str
    required: tuple[str, ...]
    columns: dict[str, Kind]


_PLACE: dict[str, Kind] = {"latitude": "latitude", "longitude": "longitude"}

LISTINGS = Table(
    "listings",
    ("curator_id", "member_id"),
    {"curator_id": "account", "member_id": "account", "list_id": "id", "list_name": "label", "topic": "label"},
)
ACCOUNTS = Table(
    "accounts",
    ("account_id",),
    {
        "account_id": "account",
        "handle": "label",
        "name": "label",
        "description": "label",
        **_PLACE,
        "location": "label",
    },
)
FOLLOWS = Table("follows", ("follower_id", "followee_id"), {"follower_id": "account", "followee_id": "account"})
POSTS = Table(
    "posts",
    ("author_id", "text"),
    {
        "author_id": "account",
        "text": "text",
        "post_id": "id",
        "created_at": "time",
        "repost_of_author_id": "account",
        **_PLACE,
    },
)
STANCES = Table("stances", ("account_id", "stance"), {"account_id": "account", "stance": "stance", "topic": "label"})
TABLES = (LISTINGS, FOLLOWS, POSTS, ACCOUNTS, STANCES)

_SPELLINGS = {column.replace("_", ""): column for table in TABLES for column in table.columns} | {
    "lat": "latitude",
    "lon": "longitude",
    "lng": "longitude",
    "long": "longitude",
}
HEADER_SEARCH_ROWS = 50


class UnrecognisedError(InputError):
    """A file has no header that resembles any table."""


@dataclass(frozen=True)
class Header:
    """A recognised header: its table, and the cell position of each of that table's columns that is present."""

    table: Table
    cells: tuple[str, ...]
    positions: dict[str, int]

    @property
    def unused(self) -> list[str]:
        return [
            cell.strip() for at, cell in enumerate(self.cells) if cell.strip() and at not in self.positions.values()
        ]


def column_named(cell: str) -> str | None:
    """The column that a header cell means, whatever its letter case, spaces and punctuation."""
    return _SPELLINGS.get(re.sub(r"[\W_]+", "", cell).casefold())


def resemblance(cells: Sequence[str]) -> int:
    """How many different column names a row holds."""
    return len({column_named(cell[:60]) for cell in cells} - {None})


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The position of the header among a sheet's first rows, below any title or empty rows."""
    return max(range(min(len(rows), HEADER_SEARCH_ROWS)), key=lambda at: resemblance(rows[at]))


def recognise(source: str, cells: Sequence[str]) -> Header:
    names = [column_named(cell) for cell in cells]
    if not any(column in names for table in TABLES for column in table.required):
        found = ", ".join(cell.strip()[:30] for cell in cells[:8] if cell.strip())
        wanted = "; ".join(f"{table.name}: {', '.join(table.required)}" for table in TABLES)
        raise UnrecognisedError(
            f"{source} has no columns that Knownfor knows (it starts with: {found}). "
            f"Name them in a header row, as one of these tables needs ({wanted})."
        )

    def fit(table: Table) -> tuple[bool, bool, int]:
        # A lone account_id beside another table's key column is more likely a misnamed column than an accounts file.
        keys = [column in names for column in table.required]
        complete = all(keys) and (table is not ACCOUNTS or not {"text", "member_id", "curator_id"} & set(names))
        return complete, any(keys), sum(column in names for column in table.columns)

    table = max(TABLES, key=fit)
    needed = list(table.required)
    if "latitude" in table.columns and {"latitude", "longitude"} & set(names):
        needed += ["latitude", "longitude"]
    for column in needed:
        if column not in names:
            found = ", ".join(cell.strip()[:30] for cell in cells[:12] if cell.strip())
            raise InputError(
                f"{source} looks like {table.name} but has no {column} column (it has: {found}). "
                f"Add it, or rename a column to {column}."
            )
    for column in table.columns:
        if names.count(column) > 1:
            raise InputError(f"{source} has more than one {column} column. Remove or rename all but one.")
    return Header(table, tuple(cells), {column: names.index(column) for column in table.columns if column in names})
