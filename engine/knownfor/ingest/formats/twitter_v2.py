"""Twitter's API v2: twarc2's pages and flat lines, bare responses, and academictwitteR's pairs of files.

X has renamed the fields that had "tweet" in their names, and files have either spelling.
"""

import re
from typing import NamedTuple

from knownfor.ingest.formats.rows import FOLLOWERS_ONLY, Format, Record, Rows, dig, first_of
from knownfor.ingest.formats.x_text import unescaped, without_opening
from knownfor.ingest.ties import Tie, tie_of

_POST_MARKS = {"conversation_id", "public_metrics", "entities", "geo", "note_tweet", "note_post"}
_POST_MARKS |= {"edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts"}
_INCLUDES = {"users", "tweets", "posts", "places", "media", "polls", "errors"}
_COUNTS = {"tweet_count", "post_count"}
_REPOSTED = ("retweeted", "reposted")
_ENDPOINT = re.compile(r"/2/(lists|users)/(\d+)/(\w+)")


class _Endpoint(NamedTuple):
    """What twarc asked for, as in /2/lists/7/members."""

    kind: str = ""
    subject: str = ""
    relation: str = ""


class _Included(NamedTuple):
    """What comes along with a page of posts, by id."""

    places: dict[str, str]
    posts: dict[str, Record]
    protected_users: set[str]

    @classmethod
    def of(cls, includes: Record) -> "_Included":
        return cls(
            {place["id"]: place.get("full_name") for place in includes.get("places", ())},
            {post.get("id"): post for post in includes.get("tweets") or includes.get("posts") or ()},
            {user.get("id") for user in includes.get("users") or () if user.get("protected")},
        )

    def is_protected(self, post: Record) -> bool:
        if "author" in post:
            return dig(post, "author", "protected") is True
        return post.get("author_id") in self.protected_users


def _is_post(record: Record) -> bool:
    return "text" in record and "id" in record


def _is_includes(record: Record) -> bool:
    return "username" in first_of(record.get("users")) and record.keys() <= _INCLUDES


def _recognises(record: Record, rows: Rows) -> bool:
    if "__twarc" in record or _is_includes(record):
        return True
    if "data" in record:
        item = record["data"] if isinstance(record["data"], dict) else first_of(record["data"])
        return ("id" in item and bool({"text", "username", "name"} & item.keys())) or bool(_COUNTS & item.keys())
    if _is_post(record):
        flat = isinstance(dig(record, "author", "username"), str)
        return flat or ("author_id" in record and "post_id" not in record and bool(_POST_MARKS & record.keys()))
    if "id" in record:
        return {"username", "public_metrics"} <= record.keys() or {"name", "owner_id", "private"} <= record.keys()
    return bool(record) and record.keys() <= {"meta", "errors"}


def _read(record: Record, rows: Rows) -> None:
    if _is_includes(record):
        rows.accounts(record["users"], _user, None)
        included = _Included.of(record)
        rows.each(included.posts.values(), _embedded_post, included, context=True)
        return
    items = record.get("data", [record] if "id" in record else [])
    items = [items] if isinstance(items, dict) else items
    first = first_of(items)
    includes = record.get("includes") or {}
    endpoint = _endpoint(record)
    is_page = "meta" in record  # A look-up has no `meta`, and its users or lists are tied by nothing.
    rows.each(includes.get("users"), _user, context=True)
    if "text" in first:
        rows.each(items, _post, _Included.of(includes))
    elif "username" in first:
        rows.accounts(items, _user, _tie(endpoint) if endpoint else rows.tie(ask=is_page))
    elif "name" in first and endpoint:
        member = endpoint.subject if endpoint.relation == "list_memberships" else None
        owner = endpoint.subject if endpoint.relation == "owned_lists" else None
        rows.each(items, _list, member, owner)
    elif "name" in first:
        rows.each(items, _list, rows.member_of_all(ask=is_page), None)
    elif not items or _COUNTS & first.keys():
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


def _original(references: list[Record], included: _Included) -> Record | None:
    for reference in references:
        if reference["type"] in _REPOSTED:
            return included.posts.get(reference["id"], reference)
    return None


def _mentioned(record: Record, handle: str | None) -> str | None:
    mentions = dig(record, "entities", "mentions") or ()
    return next((mention.get("id") for mention in mentions if f"@{mention.get('username')}" == handle), None)


def _post(record: Record, rows: Rows, included: _Included, embedded: bool = False) -> None:
    get = record.get
    references = get("referenced_tweets") or get("referenced_posts")
    original = _original(references, included) if references else None
    may_be_protected = included.protected_users or "author" in record
    if may_be_protected and (included.is_protected(record) or included.is_protected(original or {})):
        if not embedded:
            rows.skip(FOLLOWERS_ONLY)
        return

    text = unescaped((get("note_tweet") or get("note_post") or record)["text"])
    author = _user(record["author"], rows) if get("author") else get("author_id")
    details = _where(record["geo"], included) if get("geo") else {}
    versions = get("edit_history_tweet_ids") or get("edit_history_post_ids")
    if original:
        handle, text = without_opening(text)
        details["repost_of_post_id"] = original["id"]
        details["repost_of_author_id"] = original.get("author_id") or _mentioned(record, handle) or handle
        if "text" in original and not embedded:
            rows.each([original], _embedded_post, included, context=True)
    elif versions and len(versions) > 1:
        details["edit_of"] = versions[0]
        if (last := included.posts.get(versions[-1])) and versions[-1] != record["id"]:
            rows.each([last], _embedded_post, included._replace(posts={}), context=True)
    rows.add(
        "posts", embedded, post_id=record["id"], author_id=author, text=text, created_at=get("created_at"), **details
    )


def _where(geo: Record, included: _Included) -> Record:
    longitude, latitude = dig(geo, "coordinates", "coordinates") or (None, None)
    place = geo.get("full_name") or included.places.get(geo.get("place_id", ""))
    return {"latitude": latitude, "longitude": longitude, "place": place}


def _embedded_post(record: Record, rows: Rows, included: _Included) -> None:
    _post(record, rows, included, embedded=True)


FORMAT = Format("Twitter API v2", "x", _recognises, _read)
