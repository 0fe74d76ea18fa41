"""The rows that Bluesky's profiles, lists and posts give, whether they come from its API or as records."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from knownfor.ingest.formats.rows import Record, Rows, with_hashtags
from knownfor.ingest.identifiers import REPOST_MARK
from knownfor.text.stated import stored_hashtags, stored_mentions

_EARLIEST = datetime(2006, 1, 1, tzinfo=UTC)  # People bring their old posts over from elsewhere.
_CLOCK_TOLERANCE = timedelta(days=1)


@cache
def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def field(record: Record, name: str) -> Any:
    """The Python SDK spells createdAt as created_at."""
    return record.get(name) or record.get(_snake(name))


def owner_of(uri: str) -> str:
    """The DID in at://DID/collection/key."""
    return uri.split("/")[2]


def add_profile(record: Record, rows: Rows, context: bool = True) -> str:
    """A view that has the time of its profile is whole, so what it lacks was taken away. A short view has no time."""
    did: str = record["did"]
    rows.add(
        "accounts",
        context,
        account_id=did,
        handle=record.get("handle"),
        name=field(record, "displayName"),
        description=record.get("description"),
        as_of=field(record, "indexedAt"),
    )
    return did


def add_list(view: Record, rows: Rows, items: list[Record] | None = None, name: str | None = None) -> None:
    if view.get("creator"):
        add_profile(view["creator"], rows)
    uri = view["uri"]
    rows.add(
        "lists",
        bool(items),
        list_id=uri,
        list_name=name or view.get("name"),
        owner_id=owner_of(uri),
        description=view.get("description"),
        purpose=view["purpose"].rpartition("#")[2],
        declared_size=field(view, "listItemCount"),
    )
    rows.each(items, lambda item, rows: add_listing(uri, add_profile(item["subject"], rows), item.get("uri"), rows))


def add_listing(uri: str, member: str, record: str | None, rows: Rows) -> None:
    rows.add("listings", list_id=uri, owner_id=owner_of(uri), member_id=member, record=record)


def add_starter_pack(view: Record, rows: Rows) -> None:
    pack = view["record"]
    details = {"uri": pack["list"], "purpose": "referencelist", "description": pack.get("description")}
    details |= {"listItemCount": field(view, "listItemCount"), "creator": view.get("creator")}
    add_list(details | (view.get("list") or {}), rows, field(view, "listItemsSample"), pack["name"])


def add_post(
    uri: str, record: Record, seen: str | None, rows: Rows, embedded: bool = False, edited: bool = False
) -> None:
    text = record["text"]
    hashtags, mentions = _facets(record) if record.get("facets") else ([], [])
    if outside_text := record.get("tags"):
        text = with_hashtags(text, outside_text)
        hashtags += outside_text
    rows.add(
        "posts",
        embedded,
        post_id=uri,
        author_id=owner_of(uri),
        text=text,
        hashtags=stored_hashtags(hashtags) if hashtags else None,
        mentions=stored_mentions(mentions) if mentions else None,
        created_at=believable_time(field(record, "createdAt"), seen),
        as_of=seen,
        edited_at=seen if edited else None,
        record=uri,
    )


def _facets(record: Record) -> tuple[list[str], list[tuple[str, str]]]:
    """A post's hashtags, and the DID and written handle of each mention. Any client may write a faulty facet."""
    hashtags = []
    mentions = []
    for facet in record["facets"]:
        with suppress(LookupError, TypeError, AttributeError):
            for feature in facet["features"]:
                if feature.get("tag"):
                    hashtags.append(str(feature["tag"]))
                elif feature.get("did"):
                    mentions.append((feature["did"], _handle_at(facet["index"], record["text"])))
    return hashtags, mentions


def _handle_at(span: Record, text: str) -> str:
    """Facets count bytes of UTF-8. One may cover any words, and only those that open with @ are a handle."""
    covered = text.encode(errors="replace")[field(span, "byteStart") : field(span, "byteEnd")].decode(errors="ignore")
    return covered[1:] if covered.startswith("@") else ""


def add_repost(original: str, author: str, time: str | None, record: str | None, rows: Rows) -> None:
    rows.add(
        "posts",
        post_id=original + REPOST_MARK,
        author_id=author,
        created_at=time,
        repost_of_post_id=original,
        repost_of_author_id=owner_of(original),
        record=record,
    )


def believable_time(claimed: str | None, seen: str | None) -> str | None:
    """A client may write any time. One that cannot be true gives way to the time when the network saw the record."""
    times = []
    for written in (claimed, seen):
        try:
            time = datetime.fromisoformat(written)  # type: ignore[arg-type]
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (TypeError, ValueError, OverflowError):
            continue
        if time >= _EARLIEST:
            times.append(time)
    if not times:
        return None
    claims_the_future = times[0] > times[-1] + _CLOCK_TOLERANCE
    return (times[-1] if claims_the_future else times[0]).isoformat()
