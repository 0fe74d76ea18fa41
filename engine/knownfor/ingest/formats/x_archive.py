"""A personal X archive. It also holds private messages, addresses and logs, which are never read."""

import re

from knownfor.ingest.formats import twitter_v1
from knownfor.ingest.formats.rows import Format, Record, Rows, dig
from knownfor.ingest.formats.x_text import unescaped, without_opening
from knownfor.ingest.identifiers import list_named

OWNER_FILE = "account.js"
_VARIABLE = re.compile(r"(?:\ufeff|\s)*window\.(?:YTD\.(\w+)\.part\d+)?")
_OPENING_LENGTH = 60
_NO_MEMBERS = "These lists have no members, because an X archive does not say who is on the lists that you made."
_NO_OTHER_MEMBERS = "These lists have no members but you, because an X archive does not say who else is on them."


def is_private(opening: bytes) -> bool:
    """Whether a file starts like one of an archive's, but not like one that is needed."""
    found = _VARIABLE.match(opening.decode(errors="replace"))
    return found is not None and found[1] not in _READERS


def _file_kind(rows: Rows) -> str | None:
    """Such as "tweets", from the variable window.YTD.tweets.part0."""
    found = _VARIABLE.match(rows.variable)
    return found[1] if found else None


def _account(item: Record, rows: Rows) -> None:
    fields = item["account"]
    name = fields.get("accountDisplayName")
    rows.folder.owner = rows.account(fields["accountId"], fields["username"], name, None, context=False)


def _profile(item: Record, rows: Rows) -> None:
    about = item["profile"]["description"]
    rows.account(rows.owner(), None, None, about.get("bio"), about.get("location"), context=False)


def _long_text(item: Record, rows: Rows) -> None:
    """The whole text of a long post, whose own record has only its start."""
    text = item["noteTweet"]["core"]["text"]
    rows.folder.long_texts[text[:_OPENING_LENGTH]] = text


def _post(item: Record, rows: Rows) -> None:
    fields = item.get("tweet", item)
    text = unescaped(fields.get("full_text") or fields["text"])
    handle, _ = without_opening(text)
    original_author = _mentioned_account(fields, handle, rows)
    twitter_v1.add_post(
        fields,
        rows,
        post_id=twitter_v1.id_of(fields),
        author=rows.owner(),
        is_repost=bool(handle),
        original_author=original_author,
        long_text=_whole_text(text, rows),
        first_id=_first_id(fields.get("edit_info")),
    )


def _first_id(edits: Record | None) -> str | None:
    versions = dig(edits, "initial", "editTweetIds") or [None]
    return dig(edits, "edit", "initialTweetId") or versions[0]


def _mentioned_account(fields: Record, handle: str | None, rows: Rows) -> str | None:
    for user in dig(fields, "entities", "user_mentions") or ():
        if f"@{user['screen_name']}" == handle:
            # A mention of an account that is gone has the id -1.
            return twitter_v1.user(user, rows) if str(twitter_v1.id_of(user)).isdecimal() else None
    return None


def _whole_text(text: str, rows: Rows) -> str | None:
    """Of a post that was cut short. A reply opens with handles, which its long text lacks."""
    if "…" not in text:
        return None
    body = re.sub(r"^(@\w+ )*", "", text)
    long_text = rows.folder.long_texts.get(body[:_OPENING_LENGTH])
    return text.removesuffix(body) + long_text if long_text else None


def _following(item: Record, rows: Rows) -> None:
    rows.add("follows", follower_id=rows.owner(), followee_id=item["following"]["accountId"])


def _follower(item: Record, rows: Rows) -> None:
    rows.add("follows", follower_id=item["follower"]["accountId"], followee_id=rows.owner())


def _list(item: Record, rows: Rows) -> None:
    about = item["userListInfo"]
    is_member = _file_kind(rows) == "lists_member"
    rows.origin.note(_NO_OTHER_MEMBERS if is_member else _NO_MEMBERS)
    for url in about.get("urls") or [about["url"]]:
        rows.add_list(rows.owner() if is_member else None, **list_named(url))


_READERS = {
    "account": _account,
    "profile": _profile,
    "note_tweet": _long_text,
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
    lambda item, rows: _file_kind(rows) in _READERS,
    lambda item, rows: _READERS[_file_kind(rows) or ""](item, rows),
)
