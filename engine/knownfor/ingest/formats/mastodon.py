"""Mastodon: the API's statuses, accounts and collections, and the outbox and actor of an account's archive."""

from functools import lru_cache
from typing import NamedTuple

from knownfor.ingest.formats.mastodon_text import Mention, plain_text
from knownfor.ingest.formats.rows import Format, Record, Rows, dig, with_hashtags
from knownfor.ingest.identifiers import INVALID_HANDLE, NOT_PUBLIC, actor_named
from knownfor.ingest.ties import Tie
from knownfor.text.stated import stored_hashtags, stored_mentions

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def _recognises(record: Record, rows: Rows) -> bool:
    if "content" in record and dig(record, "account", "acct") is not None:
        return True
    if isinstance(record.get("statuses"), list) and "hashtags" in record:
        return True
    if "accounts" in record and (dig(record, "collection", "uri") or dig(record, "followed_by", "acct")):
        return True
    is_account = {"acct", "url", "note"} <= record.keys() or {"preferredUsername", "outbox"} <= record.keys()
    return is_account or "orderedItems" in record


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


class _Profile(NamedTuple):
    account_id: str
    handle: str | None
    other_ids: str
    name: str | None
    description: str

    def add(self, rows: Rows, context: bool = True) -> str:
        rows.add_values("accounts", context, self._fields, self)
        return self.account_id


@lru_cache(maxsize=1 << 14)  # Every status repeats its author's whole profile.
def _profile(
    address: str, actor: str | None = None, page: str | None = None, name: str | None = None, note: str | None = None
) -> _Profile:
    """An id means something on one server only, so the address is the key. Its links may give it other ids."""
    account = address.lower()
    other_ids = {actor_named(actor)} if actor else set()
    # An account chooses its own page, which says who it is only if it bears its name.
    if page and actor_named(page).partition("@")[0] == account.partition("@")[0]:
        other_ids.add(actor_named(page))
    handle = None if "/" in address else address
    return _Profile(account, handle, " ".join(sorted(other_ids - {account})), name, plain_text(note))


def _account(record: Record, rows: Rows, context: bool = True, actor: str | None = None) -> str:
    get = record.get
    address = _address(record["acct"], get("url"))
    return _profile(address, get("uri") or actor, get("url"), get("display_name"), get("note")).add(rows, context)


def _collection(collection: Record, accounts: list[Record], rows: Rows) -> None:
    """Its owner is among the accounts, and is a member only if an item says so."""
    ids = {account["id"]: _account(account, rows) for account in accounts}
    the_list = {"list_id": collection["uri"], "owner_id": ids[collection["account_id"]]}
    members = [item.get("account_id") for item in collection["items"] if item["state"] == "accepted"]
    details = {"description": plain_text(collection.get("description")), "declared_size": collection.get("item_count")}
    rows.add("lists", bool(members), list_name=collection["name"], **the_list, **details)
    rows.each(members, lambda member, rows: rows.add("listings", member_id=ids[member], **the_list))


@lru_cache(maxsize=1 << 14)
def _mention(name: str, link: str) -> Mention:
    address = _address(name, link).lower()
    account = actor_named(link)
    return Mention(address if "/" in account else account, address)


def _content(warning: str | None, markup: str | None, hashtags: list[str], mentions: list[Mention]) -> Record:
    text = plain_text(markup, mentions)
    if warning:
        text = f"{warning}\n{text}"
    return {
        "text": with_hashtags(text, hashtags) if hashtags else text,
        "hashtags": stored_hashtags(hashtags) if hashtags else None,
        "mentions": stored_mentions(mentions) if mentions else None,
    }


def _status(record: Record, rows: Rows, embedded: bool = False) -> str | None:
    original = record.get("reblog")
    for status in (record, original):
        if status and status.get("visibility") in NOT_PUBLIC:
            rows.skip(NOT_PUBLIC[status["visibility"]])
            return None
    # Older servers do not give an account's numeric address, but its posts' addresses start with it.
    actor = record["uri"].partition("/statuses/")[0] if "/ap/users/" in record["uri"] else None
    author = _account(record["account"], rows, actor=actor)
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
    _profile(address, record["id"], name=record.get("name"), note=record.get("summary")).add(rows, context=False)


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
        author_id=_profile(actor_named(activity["actor"])).add(rows),
        created_at=activity["published"],
        repost_of_post_id=original,
        repost_of_author_id=_profile(actor_named(links[0])).add(rows) if links else None,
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
        author_id=_profile(author, activity["actor"]).add(rows),
        created_at=post.get("published") or activity["published"],
        edited_at=post.get("updated"),
        **_content(post.get("summary"), post["content"], hashtags, mentions),
    )


FORMAT = Format("Mastodon", "mastodon", _recognises, _read)
