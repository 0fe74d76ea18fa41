"""snscrape and twscrape, which share their field names."""

from knownfor.ingest.formats.rows import FOLLOWERS_ONLY, Format, Record, Rows, dig
from knownfor.ingest.formats.twitter_v1 import id_of
from knownfor.ingest.formats.x_text import unescaped, without_opening


def _recognises(record: Record, rows: Rows) -> bool:
    if "_type" in record:
        return str(record["_type"]).startswith("snscrape.modules.twitter.")
    return "retweetedTweet" in record or {"username", "displayname", "followersCount"} <= record.keys()


def _read(record: Record, rows: Rows) -> None:
    if "username" in record and "date" not in record:
        rows.accounts([record], _user, rows.tie())
    elif True in (dig(record, "user", "protected"), dig(record, "retweetedTweet", "user", "protected")):
        rows.skip(FOLLOWERS_ONLY)
    else:
        _post(record, rows)


def _user(record: Record, rows: Rows, context: bool = True) -> str:
    get = record.get
    description = get("rawDescription") or get("description")
    return rows.account(id_of(record), get("username"), get("displayname"), description, get("location"), context)


def _post(record: Record, rows: Rows, embedded: bool = False) -> str:
    author = _user(record.get("user") or {"username": record["username"]}, rows)
    text = unescaped(record["rawContent"] if "rawContent" in record else record["content"])
    original_author = None
    if original := record.get("retweetedTweet"):
        original_author, text = without_opening(text)
        if original.get("user"):
            original_author = _post(original, rows, embedded=True)
    # Where a post has a place and no GPS, these tools give a corner of the place's box as its coordinates.
    point = None if record.get("place") else record.get("coordinates")
    rows.add(
        "posts",
        embedded,
        post_id=id_of(record),
        author_id=author,
        text=text,
        created_at=record["date"],
        repost_of_post_id=id_of(original) if original else None,
        repost_of_author_id=original_author,
        latitude=dig(point, "latitude"),
        longitude=dig(point, "longitude"),
        place=dig(record, "place", "fullName"),
    )
    return author


FORMAT = Format("snscrape or twscrape", "x", _recognises, _read)
