"""Bluesky: tells its files apart, and reads the API's responses and their Python SDK dumps."""

from knownfor.ingest.formats import bluesky_records
from knownfor.ingest.formats.bluesky_rows import (
    add_list,
    add_post,
    add_profile,
    add_repost,
    add_starter_pack,
    believable_time,
    field,
)
from knownfor.ingest.formats.rows import Format, Record, Rows, dig, first_of
from knownfor.ingest.ties import Tie

_PAGES = (
    "feed",
    "posts",
    "records",
    "lists",
    "starterPacks",
    "starter_packs",
    "follows",
    "followers",
    "profiles",
    "actors",
)
_BARE_RECORDS = ("app.bsky.feed.post", "app.bsky.feed.repost", "app.bsky.graph.follow", "app.bsky.graph.listitem")


def _has_bluesky_id(record: object) -> bool:
    return isinstance(record, dict) and str(record.get("uri") or record.get("did")).startswith(("at://", "did:"))


def _recognises(record: Record, rows: Rows) -> bool:
    if (type(record.get("commit")) is dict and "did" in record) or record.get("$type") in _BARE_RECORDS:
        return True
    if _has_bluesky_id(record):  # A flat table has such ids too.
        shapes = ("record", "value", "creator", "commit", "identity", "account")
        is_profile = "handle" in record and "uri" not in record and "text" not in record
        return is_profile or any(isinstance(record.get(key), dict) for key in shapes)
    inner = [record.get(key) for key in ("post", "list", "subject", "payload", "starterPack", "starter_pack")]
    inner += [dig(record, "thread", "post"), record.get("thread"), first_of(record.get("thread"))]
    inner += [first_of(record.get("feed")).get("post")]
    inner += [first_of(record.get(key)) for key in _PAGES]
    return any(map(_has_bluesky_id, inner)) or _is_empty_page(record)


def _is_empty_page(record: Record) -> bool:
    keys = list(record.keys() - {"cursor", "__unit"})
    return len(keys) == 1 and keys[0] in _PAGES and not record[keys[0]]


def _read(record: Record, rows: Rows) -> None:
    if "payload" in record or ("kind" in record and "did" in record):
        bluesky_records.read_event(record.get("payload", record), rows)
    elif record.get("$type") in _BARE_RECORDS:
        bluesky_records.read_bare(record, rows)
    elif "depth" in record or ("post" in record and ("replies" in record or "parent" in record)):
        _thread(record, rows)
    elif "value" in record:
        bluesky_records.read_listed(record, rows)
    elif "post" in record or "author" in record:
        _feed_item(record, rows)
    elif "creator" in record and "record" in record:
        add_starter_pack(record, rows)
    elif "creator" in record:
        add_list(record, rows)
    elif "handle" in record:
        rows.accounts([record], add_profile, rows.tie(ask="followersCount" not in record))
    elif "list" in record:
        add_list(record["list"], rows, record.get("items"))
    elif "subject" in record:
        _about_subject(record, rows)
    else:
        _page(record, rows)


def _about_subject(record: Record, rows: Rows) -> None:
    if "follows" in record:
        tie = Tie("follows", "followee_id", {"follower_id": add_profile(record["subject"], rows)})
        rows.accounts(record["follows"], add_profile, tie)
    elif "followers" in record:
        tie = Tie("follows", "follower_id", {"followee_id": add_profile(record["subject"], rows)})
        rows.accounts(record["followers"], add_profile, tie)
    else:  # One of getList's items, saved without its list.
        rows.accounts([record["subject"]], add_profile, rows.tie())


def _page(record: Record, rows: Rows) -> None:
    rows.each(record.get("feed") or record.get("posts"), _feed_item)
    rows.each(record.get("records"), bluesky_records.read_listed)
    rows.each(record.get("lists"), add_list)
    if packs := field(record, "starterPacks"):
        rows.each(packs, add_starter_pack)
    elif pack := field(record, "starterPack"):
        rows.each([pack], add_starter_pack)
    if thread := record.get("thread"):
        rows.each(thread if isinstance(thread, list) else [thread], _thread)
    people = record.get("profiles") or record.get("actors") or record.get("follows") or record.get("followers")
    if people:
        is_look_up = "profiles" in record or "actors" in record
        rows.accounts(people, add_profile, rows.tie(ask=not is_look_up))


def _thread(node: Record, rows: Rows) -> None:
    """A post with those above and below it, or one item of the newer threads, which are flat."""
    nodes = [node]
    for node in nodes:
        item = node.get("value") or node
        if item.get("post"):
            rows.each([item], _feed_item)
        else:
            rows.ignore("posts of a thread that are deleted, blocked or hidden")
        nodes += filter(None, [node.get("parent"), *(node.get("replies") or ())])


def _feed_item(item: Record, rows: Rows) -> None:
    """In a repost, the post and its author are the original's."""
    view = item.get("post", item)
    reason = item.get("reason") or {}
    add_profile(view["author"], rows)
    add_post(view["uri"], view["record"], field(view, "indexedAt"), rows, embedded="by" in reason)
    if "by" in reason:
        reposter = add_profile(reason["by"], rows)
        add_repost(view["uri"], reposter, believable_time(field(reason, "indexedAt"), None), reason.get("uri"), rows)


FORMAT = Format("Bluesky", "bluesky", _recognises, _read)
