"""Twitter's API v1.1: posts, users, lists and ids, bare or as the pages of a response."""

from knownfor.ingest.batch import cell_text
from knownfor.ingest.formats.rows import ADVERT, FOLLOWERS_ONLY, Format, Record, Rows, dig, first_of
from knownfor.ingest.formats.x_text import unescaped, without_opening

PlatformId = str | int | float | None

_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
_PAGES_OF_POSTS = ("statuses", "results")


def _is_post(record: Record) -> bool:
    return (
        isinstance(record.get("user"), dict)
        and ("full_text" in record or "text" in record)
        and ("id_str" in record or "created_at" in record)
    )


def _is_user(record: Record) -> bool:
    return "screen_name" in record and "id_str" in record and not {"text", "full_text"} & record.keys()


def _is_list(record: Record) -> bool:
    return "slug" in record and "member_count" in record


def _recognises(record: Record, rows: Rows) -> bool:
    return (
        _is_post(record)
        or _is_user(record)
        or _is_list(record)
        or any(_is_post(first_of(record.get(key))) for key in _PAGES_OF_POSTS)
        or "search_metadata" in record
        or (isinstance(record.get("ids"), list) and ("next_cursor" in record or len(record) == 1))
        or "screen_name" in first_of(record.get("users"))
        or _is_list(first_of(record.get("lists")))
        or ("next_cursor" in record and [] in (record.get("users"), record.get("lists")))
        or (len(record) == 1 and record.keys() <= _NOTICES)
    )


def _read(record: Record, rows: Rows) -> None:
    if _is_post(record):
        post(record, rows)
    elif _is_user(record):
        rows.accounts([record], user, rows.tie())
    elif _is_list(record):
        _list(record, rows, rows.member_of_all(ask=False))
    elif record.get("users"):
        rows.accounts(record["users"], user, rows.tie())
    elif record.get("lists"):
        rows.each(record["lists"], _list, rows.member_of_all())
    elif record.get("ids"):
        rows.accounts(record["ids"], _bare_id, rows.tie())
    elif deleted := dig(record, "delete", "status"):
        rows.add("deletions", record=id_of(deleted))
    elif record.keys() <= _NOTICES:
        rows.ignore("stream notices")
    else:
        rows.each(record.get("statuses") or record.get("results"), post)


def id_of(record: Record) -> PlatformId:
    """The number in `id` may have passed through a float."""
    return record.get("id_str") or record.get("id")


def user(record: Record, rows: Rows, context: bool = True) -> str:
    get = record.get
    return rows.account(id_of(record), get("screen_name"), get("name"), get("description"), get("location"), context)


def _bare_id(number: PlatformId, rows: Rows, context: bool) -> str:
    if not context:
        rows.add("accounts", account_id=number)
    return cell_text(number)


def _list(record: Record, rows: Rows, member: str | None) -> None:
    rows.add_list(
        member,
        list_id=id_of(record),
        list_name=record["name"],
        owner_id=user(record["user"], rows) if record.get("user") else None,
        description=record.get("description"),
        declared_size=record["member_count"],
    )


def post(record: Record, rows: Rows, embedded: bool = False) -> str:
    """Adds the post, and the original if it is a repost. Gives its author."""
    if record.get("promoted_content"):
        rows.skip(ADVERT)
        return ""
    if record["user"].get("protected") is True:
        rows.skip(FOLLOWERS_ONLY)
        return ""
    author = user(record["user"], rows)
    original = record.get("retweeted_status") or {}
    if original and dig(original, "user", "protected") is True:
        rows.skip(FOLLOWERS_ONLY)
        return author
    original_author = post(original, rows, embedded=True) if original.get("user") else None
    add_post(
        record,
        rows,
        post_id=id_of(record),
        author=author,
        embedded=embedded,
        is_repost=bool(original),
        original_id=id_of(original),
        original_author=original_author,
        first_id=dig(record, "edit_history", "initial_tweet_id") if "edit_history" in record else None,
    )
    return author


def add_post(
    fields: Record,
    rows: Rows,
    *,
    post_id: PlatformId,
    author: str | None,
    embedded: bool = False,
    is_repost: bool = False,
    original_id: PlatformId = None,
    original_author: str | None = None,
    long_text: str | None = None,
    first_id: PlatformId = None,
) -> None:
    """From the fields of a v1.1 post, which X's web responses and archives have too.

    Each edit of a post has an id of its own, and `first_id` is that of the first version.
    """
    text = long_text or unescaped(
        dig(fields, "extended_tweet", "full_text") or fields.get("full_text") or fields["text"]
    )
    if is_repost:
        handle, text = without_opening(text)
        original_author = original_author or handle
    latitude, longitude = _point(fields)
    rows.add(
        "posts",
        embedded,
        post_id=post_id,
        author_id=author,
        text=text,
        created_at=fields.get("created_at"),
        repost_of_post_id=original_id,
        repost_of_author_id=original_author,
        latitude=latitude,
        longitude=longitude,
        place=dig(fields, "place", "full_name"),
        edit_of=None if is_repost else first_id,
    )


def _point(fields: Record) -> tuple[float | None, float | None]:
    """The latitude and longitude. `coordinates` and the older `geo` give them in opposite orders."""
    if point := dig(fields, "coordinates", "coordinates"):
        longitude, latitude = point
    else:
        latitude, longitude = dig(fields, "geo", "coordinates") or (None, None)
    return latitude, longitude


FORMAT = Format("Twitter API v1.1", "x", _recognises, _read)
