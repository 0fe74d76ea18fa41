"""Mastodon: the API's statuses, accounts and collections, and the outbox and actor of an account's archive."""

from collections.abc import Iterable

from knownfor.ingest.formats.mastodon_text import Mention, plain_text
from knownfor.ingest.formats.rows import Format, Record, Rows, dig, with_hashtags
from knownfor.ingest.identifiers import INVALID_HANDLE, NOT_PUBLIC, actor_named
from knownfor.ingest.ties import Tie
from knownfor.text.stated import stored_hashtags, stored_mentions

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _recognises(record: Record, rows: Rows) -> bool:
    if isinstance(record.get("statuses"), list) and "hashtags" in record:
        return True
    if "accounts" in record and (dig(record, "collection", "uri") or dig(record, "followed_by", "acct")):
        return True
    is_status = "content" in record and dig(record, "account", "acct") is not None
    is_account = {"acct", "url", "note"} <= record.keys() or {"preferredUsername", "outbox"} <= record.keys()
    return is_status or is_account or "orderedItems" in record


def _read(record: Record, rows: Rows) -> None:
    if "orderedItems" in record:
        rows.each([item for item in record["orderedItems"] if isinstance(item, dict)], _activity)
    elif "preferredUsername" in record:
        _actor(record, rows)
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


def _address(name: str, link: str | None) -> str:
    """A server leaves its own domain out of a name, and the profile's link is then all there is to go by."""
    name = name.lstrip("@")
    if name.endswith(f"@{INVALID_HANDLE}"):
        return actor_named(link or "")
    return name if "@" in name else f"{name}@{(link or '').split('/')[2]}"


def _add_account(
    address: str, links: Iterable[str | None], rows: Rows, context: bool = True, **profile: str | None
) -> str:
    """An id means something on one server only, so the address is the key. Its `links` may give it other ids."""
    account = address.lower()
    other_ids = " ".join(sorted({actor_named(link) for link in links if link} - {account}))
    handle = None if "/" in address else address
    rows.add("accounts", context, account_id=account, handle=handle, other_ids=other_ids, **profile)
    return account


def _account(record: Record, rows: Rows, context: bool = True, actor: str | None = None) -> str:
    address = _address(record["acct"], record.get("url"))
    links = [record.get("uri") or actor]
    # An account chooses its own page, which says who it is only if it bears its name.
    if actor_named(record.get("url") or "").partition("@")[0] == address.lower().partition("@")[0]:
        links.append(record["url"])
    return _add_account(
        address, links, rows, context, name=record.get("display_name"), description=plain_text(record.get("note"))
    )


def _collection(collection: Record, accounts: list[Record], rows: Rows) -> None:
    """Its owner is among the accounts, and is a member only if an item says so."""
    ids = {account["id"]: _account(account, rows) for account in accounts}
    the_list = {"list_id": collection["uri"], "owner_id": ids[collection["account_id"]]}
    members = [item.get("account_id") for item in collection["items"] if item["state"] == "accepted"]
    details = {"description": plain_text(collection.get("description")), "declared_size": collection.get("item_count")}
    rows.add("lists", bool(members), list_name=collection["name"], **the_list, **details)
    rows.each(members, lambda member, rows: rows.add("listings", member_id=ids[member], **the_list))


def _mention(name: str, link: str) -> Mention:
    address = _address(name, link).lower()
    account = actor_named(link)
    return Mention(address if "/" in account else account, address)


def _content(warning: str | None, markup: str | None, hashtags: list[str], mentions: list[Mention]) -> Record:
    text = "\n".join(filter(None, [warning, plain_text(markup, mentions)]))
    return {
        "text": with_hashtags(text, hashtags),
        "hashtags": stored_hashtags(hashtags),
        "mentions": stored_mentions(mentions),
    }


def _status(record: Record, rows: Rows, embedded: bool = False) -> str | None:
    original = record.get("reblog")
    if reason := NOT_PUBLIC.get(record.get("visibility") or "") or NOT_PUBLIC.get(dig(original, "visibility")):
        rows.skip(reason)
        return None
    actor, is_numeric, number = record["uri"].partition("/ap/users/")
    author = _account(record["account"], rows, actor=is_numeric and actor + is_numeric + number.split("/")[0])
    hashtags = [tag["name"] for tag in record.get("tags") or ()]
    mentions = [_mention(each["acct"], each["url"]) for each in record.get("mentions") or () if each.get("url")]
    rows.add(
        "posts",
        embedded,
        post_id=record["uri"],
        author_id=author,
        created_at=record["created_at"],
        edited_at=record.get("edited_at"),
        repost_of_post_id=original["uri"] if original else None,
        repost_of_author_id=_status(original, rows, embedded=True) if original else None,
        **_content(record.get("spoiler_text"), record["content"], hashtags, mentions),
    )
    return author


def _actor(record: Record, rows: Rows) -> None:
    """An archive's actor.json, which has the name behind a numeric address."""
    address = _address(record["preferredUsername"], record["id"])
    profile = {"name": record.get("name"), "description": plain_text(record.get("summary"))}
    _add_account(address, [record["id"]], rows, False, **profile)


def _readers(activity: Record, *keys: str) -> list[str]:
    given = [activity.get(key) or [] for key in keys]
    return [reader for readers in given for reader in ([readers] if isinstance(readers, str) else readers)]


def _activity(activity: Record, rows: Rows) -> None:
    audience = _readers(activity, "to", "cc")
    if not any(reader in _PUBLIC for reader in audience):
        is_for_followers = any(reader.endswith("/followers") for reader in audience)
        rows.skip(NOT_PUBLIC["private" if is_for_followers else "direct"])
    elif activity["type"] == "Announce":
        _boost(activity, rows)
    else:
        _note(activity, rows)


def _boost(activity: Record, rows: Rows) -> None:
    post = activity["object"]
    original = post if isinstance(post, str) else post["id"]
    profile, is_status, _ = original.partition("/statuses/")
    # Where the original's link does not name its author, the author is the one who is notified.
    notified = [link for link in _readers(activity, "cc") if link not in _PUBLIC and not link.endswith("/followers")]
    links = [profile] if is_status and "/users/" in profile else notified
    rows.add(
        "posts",
        post_id=activity["id"],
        author_id=_add_account(actor_named(activity["actor"]), [], rows),
        created_at=activity["published"],
        repost_of_post_id=original,
        repost_of_author_id=_add_account(actor_named(links[0]), [], rows) if links else None,
    )


def _note(activity: Record, rows: Rows) -> None:
    post = activity["object"]
    author = actor_named(activity["actor"])
    if "/" in author and "/@" in str(post.get("url")):  # Behind a numeric address, the post's own link has the name.
        author = actor_named(post["url"].rpartition("/")[0])
    tags = post.get("tag") or ()
    hashtags = [tag["name"] for tag in tags if tag.get("type", "Hashtag") == "Hashtag"]
    mentions = [_mention(tag["name"], tag["href"]) for tag in tags if tag.get("type") == "Mention" and "href" in tag]
    rows.add(
        "posts",
        post_id=post["id"],
        author_id=_add_account(author, [activity["actor"]], rows),
        created_at=post.get("published") or activity["published"],
        edited_at=post.get("updated"),
        **_content(post.get("summary"), post["content"], hashtags, mentions),
    )


FORMAT = Format("Mastodon", "mastodon", _recognises, _read)
