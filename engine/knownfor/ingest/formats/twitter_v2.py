"""Twitter's API v2: twarc2's pages and flat lines, bare responses, and academictwitteR's pairs of files."""

import re
from typing import NamedTuple

from knownfor.ingest.formats.rows import Format, Record, Rows, dig, first_of
from knownfor.ingest.formats.x_text import unescaped, without_opening
from knownfor.ingest.ties import Tie, tie_of

_POST_MARKS = {"edit_history_tweet_ids", "conversation_id", "referenced_tweets", "public_metrics", "entities", "geo"}
_INCLUDES = {"users", "tweets", "places", "media", "polls", "errors"}
_ENDPOINT = re.compile(r"/2/(lists|users)/(\d+)/(\w+)")


class _Endpoint(NamedTuple):
    """What twarc asked for, as in /2/lists/7/members."""

    kind: str = ""
    subject: str = ""
    relation: str = ""


def _is_post(record: Record) -> bool:
    return "text" in record and "id" in record


def _is_includes(record: Record) -> bool:
    return "username" in first_of(record.get("users")) and record.keys() <= _INCLUDES


def _recognises(record: Record, rows: Rows) -> bool:
    if "__twarc" in record or _is_includes(record):
        return True
    if "data" in record:
        item = record["data"] if isinstance(record["data"], dict) else first_of(record["data"])
        return ("id" in item and bool({"text", "username", "name"} & item.keys())) or "tweet_count" in item
    if _is_post(record):
        flat = isinstance(dig(record, "author", "username"), str)
        return flat or ("author_id" in record and "post_id" not in record and bool(_POST_MARKS & record.keys()))
    if "id" in record:
        return {"username", "public_metrics"} <= record.keys() or {"name", "owner_id", "private"} <= record.keys()
    return bool(record) and record.keys() <= {"meta", "errors"}


def _read(record: Record, rows: Rows) -> None:
    if _is_includes(record):
        rows.accounts(record["users"], _user, None)
        rows.each(record.get("tweets"), _embedded_post, {}, context=True)
        return
    items = record.get("data", [record] if "id" in record else [])
    items = [items] if isinstance(items, dict) else items
    first = first_of(items)
    includes = record.get("includes") or {}
    endpoint = _endpoint(record)
    is_page = "meta" in record  # A look-up has no `meta`, and its users or lists are tied by nothing.
    rows.each(includes.get("users"), _user, context=True)
    if "text" in first:
        places = {place["id"]: place.get("full_name") for place in includes.get("places", ())}
        included = {post.get("id"): post for post in includes.get("tweets", ())}
        rows.each(items, _post, places, included)
    elif "username" in first:
        rows.accounts(items, _user, _tie(endpoint) if endpoint else rows.tie(ask=is_page))
    elif "name" in first and endpoint:
        member = endpoint.subject if endpoint.relation == "list_memberships" else None
        owner = endpoint.subject if endpoint.relation == "owned_lists" else None
        rows.each(items, _list, member, owner)
    elif "name" in first:
        rows.each(items, _list, rows.member_of_all(ask=is_page), None)
    elif not items or "tweet_count" in first:
        rows.ignore("pages of counts, errors or no results")
    else:
        raise KeyError("text, username or name")


def _endpoint(record: Record) -> _Endpoint | None:
    """None if the record does not say what was asked for."""
    address = dig(record, "__twarc", "url")
    if not address:
        return None
    found = _ENDPOINT.search(address)
    return _Endpoint(*found.groups()) if found else _Endpoint()


def _tie(endpoint: _Endpoint) -> Tie | None:
    match endpoint:
        case _Endpoint("lists", subject, "members"):
            return tie_of({"members_of": subject}, "x")
        case _Endpoint("users", subject, "followers"):
            return tie_of({"followers_of": subject}, "x")
        case _Endpoint("users", subject, "following"):
            return tie_of({"followed_by": subject}, "x")
    return None


def _user(record: Record, rows: Rows, context: bool = True) -> str:
    get = record.get
    return rows.account(get("id"), get("username"), get("name"), get("description"), get("location"), context)


def _list(record: Record, rows: Rows, member: str | None, owner: str | None) -> None:
    if dig(record, "owner", "id"):
        _user(record["owner"], rows)
    rows.add_list(
        member,
        list_id=record["id"],
        list_name=record["name"],
        owner_id=record.get("owner_id") or owner,
        description=record.get("description"),
        declared_size=record.get("member_count"),
    )


def _original(record: Record) -> Record:
    for reference in record.get("referenced_tweets") or ():
        if reference["type"] == "retweeted":
            return reference
    return {}


def _mentioned(record: Record, handle: str | None) -> str | None:
    mentions = dig(record, "entities", "mentions") or ()
    return next((mention.get("id") for mention in mentions if f"@{mention.get('username')}" == handle), None)


def _post(
    record: Record, rows: Rows, places: dict[str, str], included: dict[str, Record], embedded: bool = False
) -> None:
    author = _user(record["author"], rows) if record.get("author") else record.get("author_id")
    text = unescaped((record.get("note_tweet") or record)["text"])
    original = _original(record)
    original_author = None
    if original:
        handle, text = without_opening(text)
        original = included.get(original["id"], original)
        original_author = original.get("author_id") or _mentioned(record, handle) or handle
        if "text" in original:
            rows.each([original], _embedded_post, places, context=True)
    geo = record.get("geo") or {}
    longitude, latitude = (geo and dig(geo, "coordinates", "coordinates")) or (None, None)
    rows.add(
        "posts",
        embedded,
        post_id=record["id"],
        author_id=author,
        text=text,
        created_at=record.get("created_at"),
        repost_of_post_id=original.get("id"),
        repost_of_author_id=original_author,
        latitude=latitude,
        longitude=longitude,
        place=geo.get("full_name") or places.get(geo.get("place_id", "")),
    )


def _embedded_post(record: Record, rows: Rows, places: dict[str, str]) -> None:
    _post(record, rows, places, {}, embedded=True)


FORMAT = Format("Twitter API v2", "x", _recognises, _read)
