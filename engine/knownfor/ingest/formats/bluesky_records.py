"""The records of Bluesky's repositories: listed, bare, or as the events of Jetstream."""

import hashlib
from collections.abc import Callable
from datetime import UTC, datetime

from knownfor.ingest.formats.bluesky_rows import (
    add_list,
    add_listing,
    add_post,
    add_profile,
    add_repost,
    add_starter_pack,
    believable_time,
    field,
    owner_of,
)
from knownfor.ingest.formats.rows import Record, Rows, dig

_POST = "app.bsky.feed.post"
_PROFILE = "app.bsky.actor.profile"
_SERVER_TROUBLES = ("desynchronized", "throttled")
"""An account with such a status is out of reach for a while, and nobody has taken it down."""


def read_event(event: Record, rows: Rows) -> None:
    """One line of Jetstream."""
    commit = event.get("commit") or event
    if "collection" not in commit:
        _account_event(event, rows)
        return
    kind = commit["collection"]
    if kind not in _RECORDS:
        rows.ignore("likes" if kind == "app.bsky.feed.like" else "other records")
        return
    uri = f"at://{event['did']}/{kind}/{commit['rkey']}"
    seen = _time_of(event)
    if commit["operation"] == "delete":
        rows.add("deletions", record=uri, as_of=seen)
        if kind == _PROFILE:
            add_profile({"did": event["did"], "indexedAt": seen}, rows)
    elif kind == _POST:
        add_post(uri, commit["record"], seen, rows, edited=commit["operation"] == "update")
    else:
        _RECORDS[kind](uri, commit["record"], seen, rows)


def _time_of(event: Record) -> str | None:
    if "time_us" in event:
        return datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
    return event.get("time")


def _account_event(event: Record, rows: Rows) -> None:
    account = event.get("account")
    if account and account.get("status") not in _SERVER_TROUBLES:
        active = "true" if account["active"] else "false"
        rows.add("account_states", record=event["did"], active=active, as_of=_time_of(event) or account.get("time"))
        return
    if handle := dig(event, "identity", "handle"):
        add_profile({"did": event["did"], "handle": handle}, rows)
    rows.ignore("account events")


def read_listed(entry: Record, rows: Rows) -> None:
    collection = entry["uri"].split("/")[3]
    if read := _RECORDS.get(collection):
        read(entry["uri"], entry["value"], None, rows)
    else:
        rows.ignore("other records")


def read_bare(record: Record, rows: Rows) -> None:
    """A record without its address does not say whose it is, unless it is on a list."""
    owner = owner_of(record["list"]) if "list" in record else rows.owner()
    key = hashlib.sha256(repr(record).encode()).hexdigest()[:16]
    _RECORDS[record["$type"]](f"at://{owner}/{record['$type']}/{key}", record, None, rows)


def _repost(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    add_repost(record["subject"]["uri"], owner_of(uri), believable_time(field(record, "createdAt"), seen), uri, rows)


def _follow(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    rows.add("follows", follower_id=owner_of(uri), followee_id=record["subject"], record=uri)


def _item(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    if owner_of(record["list"]) == owner_of(uri):
        add_listing(record["list"], record["subject"], uri, rows)
    else:
        rows.skip("an item on somebody else's list, which Bluesky ignores too")


def _list(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    add_list({**record, "uri": uri}, rows)


def _starter_pack(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    add_starter_pack({"record": record}, rows)


def _profile(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    """Its owner may write anything into a record, but a handle comes only from the network."""
    add_profile({**record, "did": owner_of(uri), "handle": None, "indexedAt": seen}, rows, context=False)


# The reader of each collection. It takes a record's address, the record, and the time when the network saw it.
_RECORDS: dict[str, Callable[[str, Record, str | None, Rows], None]] = {
    _POST: add_post,
    "app.bsky.feed.repost": _repost,
    "app.bsky.graph.follow": _follow,
    "app.bsky.graph.listitem": _item,
    "app.bsky.graph.list": _list,
    "app.bsky.graph.starterpack": _starter_pack,
    _PROFILE: _profile,
}
