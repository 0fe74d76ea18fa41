"""What X's own site is sent: as Zeeschuimer and 4CAT capture it, and as whole GraphQL responses."""

from collections.abc import Iterator

from knownfor.ingest.formats import twitter_v1
from knownfor.ingest.formats.rows import ADVERT, FOLLOWERS_ONLY, Format, Record, Rows, dig

_SITES = ("twitter.com", "x.com")
_TIMELINE_DEPTH = 6
"""How far down in a response a timeline is looked for."""


def _envelope(record: Record) -> Record | None:
    """What Zeeschuimer or 4CAT recorded about a capture."""
    envelope = record.get("__import_meta", record)
    return envelope if isinstance(envelope, dict) and "source_platform" in envelope else None


def _is_result(record: Record) -> bool:
    return "rest_id" in record and any(isinstance(record.get(key), dict) for key in ("legacy", "core"))


def _recognises(record: Record, rows: Rows) -> bool:
    if _envelope(record) or _is_result(record):
        return True
    data = record.get("data")
    return isinstance(data, dict) and "id" not in data and (_has_timeline(data) or bool(_lone_result(data)))


def _has_timeline(value: object, depth: int = _TIMELINE_DEPTH) -> bool:
    if not isinstance(value, dict) or not depth:
        return False
    return "instructions" in value or any(_has_timeline(inner, depth - 1) for inner in value.values())


def _lone_result(data: Record) -> Record | None:
    results = (dig(data, "tweetResult", "result"), dig(data, "user", "result"), data.get("list"))
    return next((found for found in results if isinstance(found, dict) and {"rest_id", "id_str"} & found.keys()), None)


def _read(record: Record, rows: Rows) -> None:
    if envelope := _envelope(record):
        rows.origin.format = "Zeeschuimer"
        if envelope["source_platform"] not in _SITES:
            rows.skip(f"captured on {str(envelope['source_platform'])[:40]}, and only X's captures are read")
        else:
            _post(record if "__import_meta" in record else record["data"], rows)
    elif _is_result(record):
        _single(record, rows, ask=True)
    elif _has_timeline(record["data"]):
        _timeline(record["data"], rows)
    else:
        _single(_lone_result(record["data"]) or {}, rows, ask=False)


def _single(result: Record, rows: Rows, ask: bool) -> None:
    if "member_count" in result:
        _list(result, rows, rows.member_of_all(ask=False))
    elif _handle(result):
        rows.accounts([result], _user, rows.tie(ask))
    else:
        _post(result, rows)


def _timeline(data: Record, rows: Rows) -> None:
    items = list(_items(data))
    # Modules in a timeline of posts suggest accounts to follow, and say nothing about them.
    posts = [item for item, _ in items if "tweet_results" in item]
    users = [dig(item, "user_results", "result") for item, nested in items if "user_results" in item and not nested]
    lists = [item["list"] for item, _ in items if "list" in item]
    rows.each(posts, _timeline_post)
    if users and not posts:
        subscribers = "subscribers_timeline" in (data.get("list") or {})
        rows.accounts(users, _user, rows.tie(ask="search_by_raw_query" not in data and not subscribers))
    if lists and not posts:
        rows.each(lists, _list, rows.member_of_all())


def _items(value: object, nested: bool = False) -> Iterator[tuple[Record, bool]]:
    """Each item of a timeline, and whether it is nested in a module."""
    if isinstance(value, list):
        for inner in value:
            yield from _items(inner, nested)
    elif isinstance(value, dict):
        if "itemContent" in value:
            yield value["itemContent"], nested
        else:
            for key, inner in value.items():
                yield from _items(inner, nested or key in ("items", "moduleItems"))


def _timeline_post(item: Record, rows: Rows) -> None:
    if "promotedMetadata" in item:
        rows.skip(ADVERT)
    else:
        _post(item["tweet_results"].get("result") or {}, rows)


def _handle(user: Record) -> str | None:
    return dig(user, "core", "screen_name") or dig(user, "legacy", "screen_name")


def _user(user: Record, rows: Rows, context: bool = True) -> str:
    """The fields have moved out of `legacy` in two steps, and each file has one of three shapes."""
    legacy = user.get("legacy") or {}
    return rows.account(
        user.get("rest_id"),
        _handle(user),
        dig(user, "core", "name") or legacy.get("name"),
        dig(user, "profile_bio", "description") or legacy.get("description"),
        dig(user, "location", "location") or legacy.get("location"),
        context,
    )


def _list(record: Record, rows: Rows, member: str | None) -> None:
    owner = dig(record, "user_results", "result")
    rows.add_list(
        member,
        list_id=record["id_str"],
        list_name=record["name"],
        owner_id=_user(owner, rows) if dig(owner, "rest_id") else None,
        description=record.get("description"),
        declared_size=record.get("member_count"),
    )


def _unwrapped(result: Record) -> tuple[Record, Record | None]:
    """A post and its v1.1 fields, which a tombstone lacks."""
    post = result.get("tweet") or result
    fields = post.get("legacy") or post
    return post, fields if "full_text" in fields or "text" in fields else None


def _post(result: Record, rows: Rows, embedded: bool = False) -> str | None:
    post, fields = _unwrapped(result)
    if result.get("promoted") or post.get("promoted"):
        rows.skip(ADVERT)
        return None
    if fields is None:
        rows.skip("a post that was deleted or withheld")
        return None
    wrapped = fields.get("retweeted_status_result") or post.get("retweeted_status_result")
    if _is_protected(post) or (wrapped and _is_protected(_unwrapped(wrapped.get("result") or {})[0])):
        rows.skip(FOLLOWERS_ONLY)
        return None
    author = _author(post, fields, rows)

    original_id = fields.get("retweeted_status_id_str")
    original_author = None
    if wrapped:
        original, original_fields = _unwrapped(wrapped.get("result") or {})
        original_id = original.get("rest_id") or dig(original_fields, "id_str") or original_id
        if original_fields:
            original_author = _post(original, rows, embedded=True)
    twitter_v1.add_post(
        fields,
        rows,
        post_id=post.get("rest_id") or fields["id_str"],
        author=author,
        embedded=embedded,
        is_repost=bool(wrapped or original_id),
        original_id=original_id,
        original_author=original_author,
        long_text=dig(post, "note_tweet", "note_tweet_results", "result", "text"),
        first_id=dig(post, "edit_control", "initial_tweet_id"),
    )
    return author


def _is_protected(post: Record) -> bool:
    user = dig(post, "core", "user_results", "result")
    return True in (dig(user, "privacy", "protected"), dig(user, "legacy", "protected"))


def _author(post: Record, fields: Record, rows: Rows) -> str | None:
    """Adds the author's profile, if the post has one, and gives the author."""
    author = fields.get("user_id_str")
    user = dig(post, "core", "user_results", "result")
    if dig(user, "rest_id"):
        return _user(user, rows)
    if user and author:
        _user({**user, "rest_id": author}, rows)
    elif post.get("user"):
        return twitter_v1.user({"id_str": author} | post["user"], rows)
    return author


FORMAT = Format("X web responses", "x", _recognises, _read)
