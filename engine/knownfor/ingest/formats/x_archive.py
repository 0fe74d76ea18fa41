"""A personal X archive. It also holds private messages, addresses and logs, which are never read."""

import re
from typing import Any

from knownfor.ingest.formats import twitter_v1
from knownfor.ingest.formats.rows import Format, Record, Rows, dig
from knownfor.ingest.formats.x_text import unescaped, without_opening
from knownfor.ingest.identifiers import list_named

OWNER_FILE = "account.js"
_VARIABLE = re.compile(r"(?:\ufeff|\s)*window\.(?:YTD\.(\w+)\.part\d+)?")
_NOTE_OPENING = 60


def is_private(opening: bytes) -> bool:
    """Whether a file starts like one of an archive's, but not like one that is needed."""
    found = _VARIABLE.match(opening.decode(errors="replace"))
    return found is not None and found[1] not in _READERS


def _name(rows: Rows) -> str | None:
    found = _VARIABLE.match(rows.variable)
    return found[1] if found else None


def _account(item: Record, rows: Rows) -> None:
    fields = item["account"]
    name = fields.get("accountDisplayName")
    rows.beside["owner"] = rows.account(fields["accountId"], fields["username"], name, None, context=False)


def _profile(item: Record, rows: Rows) -> None:
    about = item["profile"]["description"]
    rows.account(rows.owner(), None, None, about.get("bio"), about.get("location"), context=False)


def _note(item: Record, rows: Rows) -> None:
    """The whole text of a long post, whose own record has only its start."""
    text = item["noteTweet"]["core"]["text"]
    rows.beside.setdefault("notes", {})[text[:_NOTE_OPENING]] = text


def _post(item: Record, rows: Rows) -> None:
    fields = item.get("tweet", item)
    text = unescaped(fields.get("full_text") or fields["text"])
    handle, _ = without_opening(text)
    mentions = dig(fields, "entities", "user_mentions") or ()
    mention: Any = next((user for user in mentions if f"@{user['screen_name']}" == handle), None)
    # A mention of an account that is gone has the id -1.
    original_author = twitter_v1.user(mention, rows) if mention and str(twitter_v1.id_of(mention)).isdecimal() else None
    start = re.sub(r"^(@\w+ )*", "", text)
    note = rows.beside.get("notes", {}).get(start[:_NOTE_OPENING]) if "…" in text else None
    long_text = text.removesuffix(start) + note if note else None
    post_id = twitter_v1.id_of(fields)
    twitter_v1.add_post(fields, rows, post_id, rows.owner(), False, bool(handle), None, original_author, long_text)


def _following(item: Record, rows: Rows) -> None:
    rows.add("follows", follower_id=rows.owner(), followee_id=item["following"]["accountId"])


def _follower(item: Record, rows: Rows) -> None:
    rows.add("follows", follower_id=item["follower"]["accountId"], followee_id=rows.owner())


def _list(item: Record, rows: Rows) -> None:
    about = item["userListInfo"]
    for url in about.get("urls") or [about["url"]]:
        rows.a_list(rows.owner() if _name(rows) == "lists_member" else None, **list_named(url))


_READERS = {
    "account": _account,
    "profile": _profile,
    "note_tweet": _note,
    "tweet": _post,
    "tweets": _post,
    "following": _following,
    "follower": _follower,
    "lists_member": _list,
    "lists_created": _list,
}

FORMAT = Format(
    "X archive",
    "x",
    lambda item, rows: _name(rows) in _READERS,
    lambda item, rows: _READERS[_name(rows) or ""](item, rows),
)
