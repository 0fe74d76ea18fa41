"""Bluesky: the API's responses and their Python SDK dumps, repository records, and Jetstream."""

import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from knownfor.ingest.formats.rows import Format, Record, Rows, dig, first_of, with_hashtags
from knownfor.ingest.identifiers import REPOST_MARK
from knownfor.ingest.ties import Tie

_PAGES = (
    "feed",
    "posts",
    "records",
    "lists",
    "starterPacks",
    "starter_packs",
    "follows",
    "followers",
    "profiles",
    "actors",
)
_BARE_RECORDS = ("app.bsky.feed.post", "app.bsky.feed.repost", "app.bsky.graph.follow", "app.bsky.graph.listitem")
_EARLIEST = datetime(2006, 1, 1, tzinfo=UTC)  # People bring their old posts over from elsewhere.
_CLOCK_TOLERANCE = timedelta(days=1)


@cache
def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def _field(record: Record, name: str) -> Any:
    """The Python SDK spells createdAt as created_at."""
    return record.get(name) or record.get(_snake(name))


def _has_bluesky_id(record: object) -> bool:
    return isinstance(record, dict) and str(record.get("uri") or record.get("did")).startswith(("at://", "did:"))


def _recognises(record: Record, rows: Rows) -> bool:
    if record.get("$type") in _BARE_RECORDS:
        return True
    if _has_bluesky_id(record):  # A flat table has such ids too.
        shapes = ("record", "value", "creator", "commit", "identity", "account")
        is_profile = "handle" in record and "uri" not in record and "text" not in record
        return is_profile or any(isinstance(record.get(key), dict) for key in shapes)
    inner = [record.get(key) for key in ("post", "list", "subject", "payload", "starterPack", "starter_pack")]
    inner += [dig(record, "thread", "post"), first_of(record.get("feed")).get("post")]
    inner += [first_of(record.get(key)) for key in _PAGES]
    return any(map(_has_bluesky_id, inner)) or _is_empty_page(record)


def _is_empty_page(record: Record) -> bool:
    keys = list(record.keys() - {"cursor"})
    return len(keys) == 1 and keys[0] in _PAGES and not record[keys[0]]


def _read(record: Record, rows: Rows) -> None:
    if "payload" in record or ("kind" in record and "did" in record):
        _event(record.get("payload", record), rows)
    elif record.get("$type") in _BARE_RECORDS:
        _bare(record, rows)
    elif "value" in record:
        _repository_record(record, rows)
    elif "post" in record or "author" in record:
        _feed_item(record, rows)
    elif "creator" in record and "record" in record:
        _starter_pack(record, rows)
    elif "creator" in record:
        _list(record, rows)
    elif "handle" in record:
        rows.accounts([record], _profile, rows.tie(ask="followersCount" not in record))
    elif "list" in record:
        _list(record["list"], rows, record.get("items"))
    elif "subject" in record:
        _about_subject(record, rows)
    else:
        _page(record, rows)


def _about_subject(record: Record, rows: Rows) -> None:
    if "follows" in record:
        tie = Tie("follows", "followee_id", {"follower_id": _profile(record["subject"], rows)})
        rows.accounts(record["follows"], _profile, tie)
    elif "followers" in record:
        tie = Tie("follows", "follower_id", {"followee_id": _profile(record["subject"], rows)})
        rows.accounts(record["followers"], _profile, tie)
    else:  # One of getList's items, saved without its list.
        rows.accounts([record["subject"]], _profile, rows.tie())


def _page(record: Record, rows: Rows) -> None:
    rows.each(record.get("feed") or record.get("posts"), _feed_item)
    rows.each(record.get("records"), _repository_record)
    rows.each(record.get("lists"), _list)
    if packs := _field(record, "starterPacks"):
        rows.each(packs, _starter_pack)
    elif pack := _field(record, "starterPack"):
        rows.each([pack], _starter_pack)
    if record.get("thread"):
        rows.each([record["thread"]], _thread)
    people = record.get("profiles") or record.get("actors") or record.get("follows") or record.get("followers")
    if people:
        is_look_up = "profiles" in record or "actors" in record
        rows.accounts(people, _profile, rows.tie(ask=not is_look_up))


def _owner_of(uri: str) -> str:
    """The DID in at://DID/collection/key."""
    return uri.split("/")[2]


def _profile(record: Record, rows: Rows, context: bool = True) -> str:
    handle = None if record.get("handle") == "handle.invalid" else record.get("handle")
    return rows.account(
        record["did"], handle, _field(record, "displayName"), record.get("description"), context=context
    )


def _list(view: Record, rows: Rows, items: list[Record] | None = None, name: str | None = None) -> None:
    if view.get("creator"):
        _profile(view["creator"], rows)
    uri = view["uri"]
    rows.add(
        "lists",
        bool(items),
        list_id=uri,
        list_name=name or view.get("name"),
        owner_id=_owner_of(uri),
        description=view.get("description"),
        purpose=view["purpose"].rpartition("#")[2],
        declared_size=_field(view, "listItemCount"),
    )
    rows.each(items, lambda item, rows: _listing(uri, _profile(item["subject"], rows), item.get("uri"), rows))


def _listing(uri: str, member: str, record: str | None, rows: Rows) -> None:
    rows.add("listings", list_id=uri, owner_id=_owner_of(uri), member_id=member, record=record)


def _starter_pack(view: Record, rows: Rows) -> None:
    pack = view["record"]
    details = {"uri": pack["list"], "purpose": "referencelist", "description": pack.get("description")}
    details |= {"listItemCount": _field(view, "listItemCount"), "creator": view.get("creator")}
    _list(details | (view.get("list") or {}), rows, _field(view, "listItemsSample"), pack["name"])


def _thread(node: Record, rows: Rows) -> None:
    if "post" in node:
        _feed_item(node, rows)
    rows.each([*filter(None, [node.get("parent")]), *(node.get("replies") or ())], _thread)


def _feed_item(item: Record, rows: Rows) -> None:
    """In a repost, the post and its author are the original's."""
    view = item.get("post", item)
    reason = item.get("reason") or {}
    _profile(view["author"], rows)
    _post(view["uri"], view["record"], _field(view, "indexedAt"), rows, embedded="by" in reason)
    if "by" in reason:
        reposter = _profile(reason["by"], rows)
        _repost(view["uri"], reposter, _time(_field(reason, "indexedAt"), None), reason.get("uri"), rows)


def _post(uri: str, record: Record, seen: str | None, rows: Rows, embedded: bool = False) -> None:
    text = with_hashtags(record["text"], record.get("tags") or ())
    created = _time(_field(record, "createdAt"), seen)
    rows.add("posts", embedded, post_id=uri, author_id=_owner_of(uri), text=text, created_at=created, record=uri)


def _repost(original: str, author: str, time: str | None, record: str | None, rows: Rows) -> None:
    rows.add(
        "posts",
        post_id=original + REPOST_MARK,
        author_id=author,
        created_at=time,
        repost_of_post_id=original,
        repost_of_author_id=_owner_of(original),
        record=record,
    )


def _time(claimed: str | None, seen: str | None) -> str | None:
    """A client may write any time. One that cannot be true gives way to the time when the network saw the record."""
    times = []
    for written in (claimed, seen):
        with suppress(TypeError, ValueError, OverflowError):
            time = datetime.fromisoformat(written)  # type: ignore[arg-type]
            times.append(time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC))
    times = [time for time in times if time >= _EARLIEST]
    if not times:
        return None
    claims_the_future = times[0] > times[-1] + _CLOCK_TOLERANCE
    return (times[-1] if claims_the_future else times[0]).isoformat()


def _event(event: Record, rows: Rows) -> None:
    """One line of Jetstream."""
    commit = event.get("commit") or event
    if "collection" not in commit:
        if handle := dig(event, "identity", "handle"):
            _profile({"did": event["did"], "handle": handle}, rows)
        rows.ignore("account events")
        return
    kind = commit["collection"]
    uri = f"at://{event['did']}/{kind}/{commit['rkey']}"
    if kind not in _RECORDS:
        rows.ignore("likes" if kind == "app.bsky.feed.like" else "other records")
    elif commit["operation"] == "delete":
        rows.add("deletions", record=uri)
    else:
        seen = event.get("time") or datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
        _RECORDS[kind](uri, commit["record"], seen, rows)


def _repository_record(entry: Record, rows: Rows) -> None:
    collection = entry["uri"].split("/")[3]
    if read := _RECORDS.get(collection):
        read(entry["uri"], entry["value"], None, rows)
    else:
        rows.ignore("other records")


def _bare(record: Record, rows: Rows) -> None:
    """A record without its address does not say whose it is, unless it is on a list."""
    owner = _owner_of(record["list"]) if "list" in record else rows.owner()
    key = hashlib.sha256(repr(record).encode()).hexdigest()[:16]
    _RECORDS[record["$type"]](f"at://{owner}/{record['$type']}/{key}", record, None, rows)


def _repost_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    _repost(record["subject"]["uri"], _owner_of(uri), _time(_field(record, "createdAt"), seen), uri, rows)


def _follow_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    rows.add("follows", follower_id=_owner_of(uri), followee_id=record["subject"], record=uri)


def _item_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    if _owner_of(record["list"]) == _owner_of(uri):
        _listing(record["list"], record["subject"], uri, rows)
    else:
        rows.skip("an item on somebody else's list, which Bluesky ignores too")


def _list_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    _list({**record, "uri": uri}, rows)


def _starter_pack_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    _starter_pack({"record": record}, rows)


def _profile_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    _profile({**record, "did": _owner_of(uri)}, rows, context=False)


# The reader of each collection. It takes a record's address, the record, and the time when the network saw it.
_RECORDS = {
    "app.bsky.feed.post": _post,
    "app.bsky.feed.repost": _repost_record,
    "app.bsky.graph.follow": _follow_record,
    "app.bsky.graph.listitem": _item_record,
    "app.bsky.graph.list": _list_record,
    "app.bsky.graph.starterpack": _starter_pack_record,
    "app.bsky.actor.profile": _profile_record,
}

FORMAT = Format("Bluesky", "bluesky", _recognises, _read)
