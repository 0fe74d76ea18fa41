"""Gives checked rows the ids under which the workspace knows their accounts and lists."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.tables import COLUMNS, LIST_COLUMNS, UNKNOWN_OWNER_PREFIX
from knownfor.ingest.batch import Batch, any_true, may_contain


def keyed(batch: Batch, rows: pa.Table) -> tuple[pa.Table, list[pa.Table]]:
    """The rows with their final ids, and rows of accounts that say which of those ids are handles."""
    columns = {name: rows[name] for name in rows.column_names}
    no_text = pa.nulls(len(rows), pa.string())
    platform = columns.get("platform", no_text)
    has_other_platforms = any_true(pc.not_equal(platform, "x"))
    named_accounts = []
    for name, kind in COLUMNS[batch.table].items():
        if name not in columns or kind not in ("account", "id"):
            continue
        given = columns[name]
        has_at_sign = _with_at_sign(given) if kind == "account" else None
        # In the users' own tables, an id that starts with @ is an id like any other.
        by_handle = not batch.origin.literal or name in batch.answered
        ids = given
        if has_at_sign is not None and by_handle:
            ids = pc.if_else(has_at_sign, pc.utf8_lower(ids), ids)
        if has_other_platforms:
            ids = _with_platform_prefix(ids, platform)
        columns[name] = ids
        if has_at_sign is None:
            continue

        handles = pc.utf8_slice_codeunits(given, 1) if by_handle else no_text
        if batch.table == "accounts":
            columns["by_handle"] = pc.and_(has_at_sign, by_handle)
            columns["handle"] = pc.coalesce(columns.get("handle", no_text), pc.if_else(has_at_sign, handles, None))
        else:
            found = pa.table({"account_id": ids, "handle": handles, "platform": platform, "line": rows["line"]})
            found = distinct(found.filter(has_at_sign))
            named_accounts.append(found.append_column("by_handle", pa.repeat(by_handle, len(found))))
    return pa.table(columns), named_accounts


def _with_at_sign(ids: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Which ids start with @, or None if none does."""
    if not may_contain(ids, "@"):
        return None
    has_at_sign = pc.starts_with(ids, "@")
    return has_at_sign if any_true(has_at_sign) else None


def _with_platform_prefix(ids: pa.ChunkedArray, platform: pa.ChunkedArray) -> pa.ChunkedArray:
    """X shares its ids with the users' own tables, and a DID or an address is unique. Others get a prefix."""
    unique = pc.and_(pc.is_in(platform, pa.array(["bluesky", "mastodon"])), pc.match_substring_regex(ids, "[:.]"))
    bare = pc.or_(pc.equal(platform, "x").fill_null(True), unique)
    return pc.if_else(bare, ids, pc.binary_join_element_wise(platform, ids, ":"))


def with_edits(posts: pa.Table) -> pa.Table:
    """Leaves `edit_of` on the edits alone, each with its time in `as_of` if it has one."""
    columns = {name: posts[name] for name in posts.column_names}
    if "post_id" not in columns or not {"edit_of", "edited_at"} & columns.keys():
        return posts
    no_text = pa.nulls(len(posts), pa.string())
    ids = columns["post_id"]
    first_ids = columns.get("edit_of", no_text)
    edited_at = columns.get("edited_at", no_text)
    is_dated = pc.match_substring_regex(edited_at, r"^\d{4}-").fill_null(False)
    columns["edit_of"] = pc.if_else(is_dated, ids, pc.if_else(pc.not_equal(first_ids, ids), first_ids, None))
    columns["as_of"] = pc.if_else(is_dated, edited_at, columns.get("as_of", no_text))
    return pa.table(columns)


def distinct(rows: pa.Table) -> pa.Table:
    """Each different row once, with the first line that has it."""
    names = [name for name in rows.column_names if name != "line"]
    grouped = rows.group_by(names, use_threads=False).aggregate([("line", "min")])
    return grouped.rename_columns({"line_min": "line"})


def with_curators(lists: pa.Table) -> pa.Table:
    """A list that is not identified by its curator gets a placeholder, so that files can come in any order."""
    names = [lists[name] for name in ("list_id", "list_name") if name in lists.column_names]
    if "curator_id" in lists.column_names and not lists["curator_id"].null_count:
        return lists
    placeholders = pc.binary_join_element_wise(UNKNOWN_OWNER_PREFIX, pc.coalesce(*names), "")
    if "curator_id" not in lists.column_names:
        return lists.append_column("curator_id", placeholders)
    return lists.drop_columns("curator_id").append_column("curator_id", pc.coalesce(lists["curator_id"], placeholders))


def runs(listings: pa.Table, first_run: int) -> tuple[pa.Table, pa.Table]:
    """Run-length encodes the lists of these listings. Gives the lists and the listings, which share a `run`."""
    details = [name for name in listings.column_names if name in LIST_COLUMNS]
    starts = np.zeros(len(listings), bool)
    starts[0] = True
    for name in details:
        cells = listings[name]
        if cells.null_count < len(cells):
            cells = cells.cast(pa.string()).fill_null("") if cells.null_count else cells
            starts[1:] |= pc.not_equal(cells[1:], cells[:-1]).to_numpy()
    lists = listings.select([*details, "line"]).filter(starts)
    lists = lists.append_column("run", pa.array(first_run + np.arange(len(lists))))
    listings = listings.drop_columns(details).append_column("run", pa.array(first_run - 1 + starts.cumsum()))
    return lists, listings
