"""Mastodon: the API's statuses and accounts, and the outbox of an account's archive."""

import html
import re

from knownfor.ingest.formats.rows import Format, Record, Rows, dig, with_hashtags
from knownfor.ingest.ties import Tie

_PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
_ACTOR = re.compile(r"https?://([^/]+)/(?:users/|@)([^/]+)")
_PRIVATE = "a private message"


def _recognises(record: Record, rows: Rows) -> bool:
    if isinstance(record.get("statuses"), list) and "hashtags" in record:
        return True
    if "accounts" in record and (dig(record, "collection", "uri") or dig(record, "followed_by", "acct")):
        return True
    is_status = "content" in record and dig(record, "account", "acct") is not None
    return is_status or {"acct", "url", "note"} <= record.keys() or "orderedItems" in record


def _read(record: Record, rows: Rows) -> None:
    if "orderedItems" in record:
        rows.each([item for item in record["orderedItems"] if isinstance(item, dict)], _activity)
    elif "statuses" in record:
        rows.each(record["statuses"], _status)
    elif "collection" in record:
        _collection(record["collection"], record["accounts"], rows)
    elif "followed_by" in record:  # A page of follows, as the collector saves it.
        tie = Tie("follows", "followee_id", {"follower_id": _account(record["followed_by"], rows)})
        rows.accounts(record["accounts"], _account, tie)
    elif "acct" in record:
        rows.accounts([record], _account, rows.tie())
    else:
        _status(record, rows)


def _plain(markup: str | None) -> str:
    """A hashtag is written #<span>tag</span>, so only paragraphs and line breaks leave a gap."""
    text = re.sub(r"<br ?/?>|</(?:p|li|blockquote)>", "\n", markup or "")
    text = re.sub(r"<[^<>]*>", "", text)
    return html.unescape(text).strip()


def _text(warning: str | None, content: str | None, tags: list[Record] | None) -> str:
    text = "\n".join(filter(None, [warning, _plain(content)]))
    names = [tag["name"].lstrip("#") for tag in tags or () if tag.get("type", "Hashtag") == "Hashtag"]
    return with_hashtags(text, names)


def _account(record: Record, rows: Rows, context: bool = True) -> str:
    """An id means something on one server only, so the address is the key. A server leaves out its own domain."""
    address = record["acct"]
    if "@" not in address:
        server = record["url"].split("/")[2]
        address = f"{address}@{server}"
    return rows.account(
        address.lower(), address, record.get("display_name"), _plain(record.get("note")), context=context
    )


def _collection(collection: Record, accounts: list[Record], rows: Rows) -> None:
    """Its owner is among the accounts, and is a member only if an item says so."""
    ids = {account["id"]: _account(account, rows) for account in accounts}
    the_list = {"list_id": collection["uri"], "owner_id": ids[collection["account_id"]]}
    members = [item.get("account_id") for item in collection["items"] if item["state"] == "accepted"]
    details = {"description": _plain(collection.get("description")), "declared_size": collection.get("item_count")}
    rows.add("lists", bool(members), list_name=collection["name"], **the_list, **details)
    rows.each(members, lambda member, rows: rows.add("listings", member_id=ids[member], **the_list))


def _status(record: Record, rows: Rows, embedded: bool = False) -> str | None:
    if record.get("visibility") == "direct":
        rows.skip(_PRIVATE)
        return None
    author = _account(record["account"], rows)
    original = record.get("reblog")
    rows.add(
        "posts",
        embedded,
        post_id=record["uri"],
        author_id=author,
        text=_text(record.get("spoiler_text"), record["content"], record.get("tags")),
        created_at=record["created_at"],
        repost_of_post_id=original["uri"] if original else None,
        repost_of_author_id=_status(original, rows, embedded=True) if original else None,
    )
    return author


def _address(link: str) -> str | None:
    found = _ACTOR.match(link)
    return f"{found[2]}@{found[1]}".lower() if found else None


def _activity(activity: Record, rows: Rows) -> None:
    audience = [*(activity.get("to") or ()), *(activity.get("cc") or ())]
    if not any(reader in (_PUBLIC, "as:Public") or reader.endswith("/followers") for reader in audience):
        rows.skip(_PRIVATE)
        return
    post = activity["object"]
    author = _address(activity["actor"]) or rows.owner()
    rows.account(author, author, None, None)
    if activity["type"] == "Announce":
        original = post if isinstance(post, str) else post["id"]
        # Where the original's link does not name its author, the author is among those who are notified.
        links = [original, *(activity.get("cc") or ())]
        original_author = next(filter(None, map(_address, links)), None)
        details = {"post_id": activity["id"], "repost_of_post_id": original, "repost_of_author_id": original_author}
    else:
        details = {"post_id": post["id"], "text": _text(post.get("summary"), post["content"], post.get("tag"))}
    rows.add("posts", False, author_id=author, created_at=activity["published"], **details)


FORMAT = Format("Mastodon", "mastodon", _recognises, _read)
