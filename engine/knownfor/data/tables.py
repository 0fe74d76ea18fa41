"""The tables that Knownfor imports, and the columns in which every reader hands its rows on."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["account", "id", "label", "text", "latitude", "longitude", "time", "moment", "stance", "count", "flag"]
"""A time is written in any way that people do. A moment is a platform's, in ISO 8601, and only puts rows in order."""

UNKNOWN_OWNER_PREFIX = "owner-of:"
"""Begins the id of the curator of a list whose owner is not known."""


@dataclass(frozen=True)
class Table:
    """One of the tables as users write it."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional


TABLES = (
    Table("listings", ("curator_id", "member_id"), ("list_id", "list_name", "topic")),
    Table("follows", ("follower_id", "followee_id"), ()),
    Table("posts", ("author_id", "text"), ("post_id", "created_at", "repost_of_author_id", "latitude", "longitude")),
    Table("accounts", ("account_id",), ("handle", "name", "description", "latitude", "longitude", "location")),
    Table("stances", ("account_id", "stance"), ("topic",)),
)

_PLACE: dict[str, Kind] = {"latitude": "latitude", "longitude": "longitude"}
# A list is identified by its `curator_id` with its id or name or, without a curator, by its id alone. Then `owner_id`
# may name the curator. In any reader but that of the users' own tables, an account that starts with @ is a handle.
LIST_COLUMNS: dict[str, Kind] = {
    "list_id": "id",
    "list_name": "label",
    "curator_id": "account",
    "owner_id": "account",
    "description": "label",
    "purpose": "label",
    "declared_size": "count",
    "platform": "label",
}
# What readers hand on. `record` is the address by which a platform's deletion names a row. A post is `numbered` if its
# id is only a row number, and so unique within its file alone. `text/stated.py` describes `hashtags` and `mentions`,
# and the schema describes `as_of`, `edit_of` and `other_ids`. An edit that keeps its post's id needs only `edited_at`.
COLUMNS: dict[str, dict[str, Kind]] = {
    "accounts": {
        "account_id": "account",
        "handle": "label",
        "name": "label",
        "description": "label",
        "location": "label",
        **_PLACE,
        "as_of": "moment",
        "other_ids": "label",
        "platform": "label",
    },
    "lists": LIST_COLUMNS,
    "listings": {**LIST_COLUMNS, "member_id": "account", "topic": "label", "record": "label"},
    "follows": {"follower_id": "account", "followee_id": "account", "record": "label", "platform": "label"},
    "posts": {
        "post_id": "id",
        "author_id": "account",
        "text": "text",
        "created_at": "time",
        "repost_of_author_id": "account",
        "repost_of_post_id": "id",
        **_PLACE,
        "place": "label",
        "hashtags": "label",
        "mentions": "label",
        "visibility": "label",
        "as_of": "moment",
        "edited_at": "moment",
        "edit_of": "label",
        "numbered": "flag",
        "record": "label",
        "platform": "label",
    },
    "stances": {"account_id": "account", "stance": "stance", "topic": "label"},
    "deletions": {"record": "label", "as_of": "moment"},
    "account_states": {"record": "label", "active": "flag", "as_of": "moment"},
}
# A row that lacks one of these is skipped.
REQUIRED = {
    "accounts": ("account_id",),
    "lists": (),
    "listings": ("member_id",),
    "follows": ("follower_id", "followee_id"),
    "posts": ("author_id",),
    "stances": ("account_id", "stance"),
    "deletions": ("record",),
    "account_states": ("record",),
}
_KEPT_OF_POSTS = {name: kind for name, kind in COLUMNS["posts"].items() if name not in ("visibility", "edited_at")}
# As staged for the workspace. A `run` numbers a stretch of listings on one list, whose details are staged once.
STORED: dict[str, dict[str, Kind]] = {
    "accounts": {**COLUMNS["accounts"], "by_handle": "flag", "line": "count"},
    "lists": {**LIST_COLUMNS, "run": "count", "line": "count"},
    "listings": {"run": "count", "member_id": "account", "topic": "label", "record": "label"},
    "follows": {"follower_id": "account", "followee_id": "account", "record": "label"},
    "posts": {**_KEPT_OF_POSTS, "embedded": "flag", "line": "count"},
    "stances": {**COLUMNS["stances"], "line": "count"},
    "deletions": COLUMNS["deletions"],
    "account_states": {**COLUMNS["account_states"], "line": "count"},
}
