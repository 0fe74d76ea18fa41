"""Finds the accounts in any platform's response, and takes some of them out with all that is theirs."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

Record = dict[str, Any]

_GONE = object()
_DETACHABLE = {"reply", "embed", "quote", "joinedViaStarterPack", "pinnedPost"}
"""Where a post or a profile only points to somebody else's, and stays without it."""
_VIEWER = "viewer"
"""What Bluesky tells a logged-in analyst about their own mutes, blocks and likes."""


def objects_in(value: Any) -> Iterator[Record]:
    pending = [value]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending.extend(node.values())
        elif isinstance(node, list):
            pending.extend(node)


def ids_of(node: Record) -> set[str]:
    """What identifies the account that an object describes, in lower case. Other objects have nothing."""
    if "did" in node:
        ids = [node["did"]]
    elif "acct" in node and "url" in node:
        ids = [handle_of(node), node["url"], node.get("uri")]
    elif "username" in node:
        ids = [node.get("id")]
    else:
        return set()
    return {own.lower() for own in ids if isinstance(own, str)}


def handle_of(node: Record) -> str:
    handle = str(node.get("acct") or node.get("handle") or node.get("username") or "")
    if "acct" in node and "@" not in handle:  # A Mastodon server leaves out its own domain.
        handle += "@" + str(node.get("url")).partition("//")[2].partition("/")[0]
    return handle.lower()


def has_opted_out(node: Record) -> bool:
    if "did" in node and "handle" in node:
        labels = objects_in(node.get("labels"))
        return any(label.get("val") == "!no-unauthenticated" and not label.get("neg") for label in labels)
    if "acct" in node:
        return bool(node.get("noindex")) or node.get("indexable") is False
    return "username" in node and bool(node.get("protected"))


def digest(account_id: str) -> str:
    """Recognises an account that must be left out, without keeping its id."""
    return hashlib.sha256(account_id.lower().encode()).hexdigest()[:24]


def without(record: Record, is_excluded: Callable[[str], bool]) -> Record | None:
    """The response without the accounts whose ids are excluded. None if the whole of it is theirs."""
    nodes = list(objects_in(record))
    # Mastodon and X refer to an account or a post by a number that only this response explains.
    accounts = {str(node.get("id")) for node in nodes if "acct" in node and any(map(is_excluded, ids_of(node)))}
    posts = {str(node.get("id")) for node in nodes if "author_id" in node and is_excluded(str(node["author_id"]))}

    def is_theirs(node: Record) -> bool:
        owners = [*ids_of(node), node.get("author_id"), node.get("owner_id"), _owner_in_address(node.get("uri"))]
        return (
            any(is_excluded(owner) for owner in owners if isinstance(owner, str))
            or ("account_id" in node and str(node["account_id"]) in accounts)
            or (bool(posts) and _reposted(node) in posts)
        )

    def pruned(value: Any) -> Any:
        if isinstance(value, list):
            return [item for item in map(pruned, value) if item is not _GONE]
        if not isinstance(value, dict):
            return value
        if is_theirs(value):
            return _GONE
        parts = {key: pruned(part) for key, part in value.items() if key != _VIEWER}
        gone = {key for key, part in parts.items() if part is _GONE}
        return {key: part for key, part in parts.items() if key not in gone} if gone <= _DETACHABLE else _GONE

    left = pruned(record)
    return None if left is _GONE else left


def _owner_in_address(uri: object) -> str | None:
    return uri.split("/")[2] if isinstance(uri, str) and uri.startswith("at://") else None


def _reposted(post: Record) -> str | None:
    references = objects_in(post.get("referenced_posts"))
    return next((own.get("id") for own in references if own.get("type") in ("retweeted", "reposted")), None)
