"""Bluesky: the API's responses and their Python SDK dumps, repository records, and Jetstream."""

import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from knownfor.ingest.formats.rows import Format, Record, Rows, dig, first_of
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


@cache
def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def _get(record: Record, name: str) -> Any:
    """The Python SDK spells createdAt as created_at."""
    return record.get(name) or record.get(_snake(name))


def _is_ours(record: Any) -> bool:
    return isinstance(record, dict) and str(record.get("uri") or record.get("did")).startswith(("at://", "did:"))


def _recognises(record: Record, rows: Rows) -> bool:
    if record.get("$type") in _BARE_RECORDS:
        return True
    if _is_ours(record):  # A flat table has such ids too.
        shapes = ("record", "value", "creator", "commit", "identity", "account")
        return any(isinstance(record.get(key), dict) for key in shapes) or (
            "handle" in record and "uri" not in record and "text" not in record
        )
    inner = [record.get(key) for key in ("post", "list", "subject", "payload", "starterPack", "starter_pack")]
    inner += [dig(record, "thread", "post"), first_of(record.get("feed")).get("post")]
    inner += [first_of(record.get(key)) for key in _PAGES]
    return any(map(_is_ours, inner)) or (
        record.keys() - {"cursor"} in [{key} for key in _PAGES] and not any(record.get(key) for key in _PAGES)
    )


def _read(record: Record, rows: Rows) -> None:
    if "payload" in record or ("kind" in record and "did" in record):
        _event(record.get("payload", record), rows)
    elif record.get("$type") in _BARE_RECORDS:
        _bare(record, rows)
    elif "value" in record:
        _stored(record, rows)
    elif "post" in record or "author" in record:
        _feed_item(record, rows)
    elif "creator" in record:
        (_starter_pack if "record" in record else _list)(record, rows)
    elif "handle" in record:
        rows.accounts([record], _profile, rows.tie(ask="followersCount" not in record))
    elif "list" in record:
        _list(record["list"], rows, record.get("items"))
    elif "subject" in record:
        if "follows" in record:
            tie = Tie("follows", "followee_id", {"follower_id": _profile(record["subject"], rows)})
            rows.accounts(record["follows"], _profile, tie)
        elif "followers" in record:
            tie = Tie("follows", "follower_id", {"followee_id": _profile(record["subject"], rows)})
            rows.accounts(record["followers"], _profile, tie)
        else:  # One of getList's items, saved without its list.
            rows.accounts([record["subject"]], _profile, rows.tie())
    else:
        rows.each(record.get("feed") or record.get("posts"), _feed_item)
        rows.each(record.get("records"), _stored)
        rows.each(record.get("lists"), _list)
        rows.each(_get(record, "starterPacks") or filter(None, [_get(record, "starterPack")]), _starter_pack)
        rows.each(filter(None, [record.get("thread")]), _thread)
        if people := record.get("profiles") or record.get("actors") or record.get("follows") or record.get("followers"):
            rows.accounts(people, _profile, rows.tie(ask=not {"profiles", "actors"} & record.keys()))


def _repository(uri: str) -> str:
    return uri.split("/")[2]


def _profile(record: Record, rows: Rows, context: bool = True) -> str:
    handle = None if record.get("handle") == "handle.invalid" else record.get("handle")
    return rows.account(record["did"], handle, _get(record, "displayName"), record.get("description"), context=context)


def _list(view: Record, rows: Rows, items: list[Record] | None = None, name: str | None = None) -> None:
    if view.get("creator"):
        _profile(view["creator"], rows)
    uri = view["uri"]
    rows.add(
        "lists",
        bool(items),
        list_id=uri,
        list_name=name or view.get("name"),
        owner_id=_repository(uri),
        description=view.get("description"),
        purpose=view["purpose"].rpartition("#")[2],
        declared_size=_get(view, "listItemCount"),
    )
    rows.each(items, lambda item, rows: _listing(uri, _profile(item["subject"], rows), item.get("uri"), rows))


def _listing(uri: str, member: str, record: str | None, rows: Rows) -> None:
    rows.add("listings", list_id=uri, owner_id=_repository(uri), member_id=member, record=record)


def _starter_pack(view: Record, rows: Rows) -> None:
    pack = view["record"]
    details = {"uri": pack["list"], "purpose": "referencelist", "description": pack.get("description")}
    details |= {"listItemCount": _get(view, "listItemCount"), "creator": view.get("creator")}
    _list(details | (view.get("list") or {}), rows, _get(view, "listItemsSample"), pack["name"])


def _thread(node: Record, rows: Rows) -> None:
    if "post" in node:
        _feed_item(node, rows)
    rows.each([*filter(None, [node.get("parent")]), *(node.get("replies") or ())], _thread)


def _feed_item(item: Record, rows: Rows) -> None:
    """In a repost, the post and its author are the original's."""
    view, reason = item.get("post", item), item.get("reason") or {}
    _profile(view["author"], rows)
    _post(view["uri"], view["record"], _get(view, "indexedAt"), rows, embedded="by" in reason)
    if "by" in reason:
        _repost(
            view["uri"], _profile(reason["by"], rows), _time(_get(reason, "indexedAt"), None), reason.get("uri"), rows
        )


def _post(uri: str, record: Record, seen: str | None, rows: Rows, embedded: bool = False) -> None:
    text = record["text"]
    text += "".join(f" #{tag}" for tag in record.get("tags") or () if f"#{tag}".casefold() not in text.casefold())
    created = _time(_get(record, "createdAt"), seen)
    rows.add("posts", embedded, post_id=uri, author_id=_repository(uri), text=text, created_at=created, record=uri)


def _repost(original: str, author: str, time: str | None, record: str | None, rows: Rows) -> None:
    rows.add(
        "posts",
        post_id=original + REPOST_MARK,
        author_id=author,
        created_at=time,
        repost_of_post_id=original,
        repost_of_author_id=_repository(original),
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
    return times[times[0] > times[-1] + timedelta(days=1)].isoformat() if times else None


def _event(event: Record, rows: Rows) -> None:
    commit = event.get("commit") or event
    if "collection" not in commit:
        if handle := dig(event, "identity", "handle"):
            _profile({"did": event["did"], "handle": handle}, rows)
        rows.ignore("account events")
        return
    uri, kind = f"at://{event['did']}/{commit['collection']}/{commit['rkey']}", commit["collection"]
    if kind not in _RECORDS:
        rows.ignore("likes" if kind == "app.bsky.feed.like" else "other records")
    elif commit["operation"] == "delete":
        rows.add("deletions", record=uri)
    else:
        seen = event.get("time") or datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
        _RECORDS[kind](uri, commit["record"], seen, rows)


def _stored(entry: Record, rows: Rows) -> None:
    if read := _RECORDS.get(entry["uri"].split("/")[3]):
        read(entry["uri"], entry["value"], None, rows)
    else:
        rows.ignore("other records")


def _bare(record: Record, rows: Rows) -> None:
    """A record without its address does not say whose it is, unless it is on a list."""
    owner = _repository(record["list"]) if "list" in record else rows.owner()
    key = hashlib.sha256(repr(record).encode()).hexdigest()[:16]
    _RECORDS[record["$type"]](f"at://{owner}/{record['$type']}/{key}", record, None, rows)


def _repost_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    _repost(record["subject"]["uri"], _repository(uri), _time(_get(record, "createdAt"), seen), uri, rows)


def _follow_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    rows.add("follows", follower_id=_repository(uri), followee_id=record["subject"], record=uri)


def _item_record(uri: str, record: Record, seen: str | None, rows: Rows) -> None:
    if _repository(record["list"]) == _repository(uri):
        _listing(record["list"], record["subject"], uri, rows)
    else:
        rows.skip("an item on somebody else's list, which Bluesky ignores too")


_RECORDS = {
    "app.bsky.feed.post": _post,
    "app.bsky.feed.repost": _repost_record,
    "app.bsky.graph.follow": _follow_record,
    "app.bsky.graph.listitem": _item_record,
    "app.bsky.graph.list": lambda uri, record, seen, rows: _list({**record, "uri": uri}, rows),
    "app.bsky.graph.starterpack": lambda uri, record, seen, rows: _starter_pack({"record": record}, rows),
    "app.bsky.actor.profile": lambda uri, record, seen, rows: _profile(
        {**record, "did": _repository(uri)}, rows, False
    ),
}

FORMAT = Format("Bluesky", "bluesky", _recognises, _read)
