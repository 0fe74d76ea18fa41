"""Gives checked rows the ids under which the workspace knows their accounts and lists."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knownfor.data.tables import COLUMNS, LIST, STAND_IN
from knownfor.ingest.batch import Batch, holds, may_hold


def keyed(batch: Batch, rows: pa.Table) -> tuple[pa.Table, list[pa.Table]]:
    """The rows with their final ids, and rows of accounts that say which of those ids are handles."""
    columns = {name: rows[name] for name in rows.column_names}
    platform = columns.get("platform", pa.nulls(len(rows), pa.string()))
    foreign = holds(pc.not_equal(platform, "x"))
    marked = []
    for name, kind in COLUMNS[batch.table].items():
        if name not in columns or kind not in ("account", "id"):
            continue
        ids = given = columns[name]
        at_sign = pc.starts_with(ids, "@") if kind == "account" and may_hold(ids, "@") else None
        by_handle = not batch.origin.literal or name in batch.answered
        if at_sign is not None and by_handle:
            ids = pc.if_else(at_sign, pc.utf8_lower(ids), ids)
        columns[name] = ids = _apart(ids, platform) if foreign else ids
        if at_sign is None or not holds(at_sign):
            continue
        handles = pc.utf8_slice_codeunits(given, 1) if by_handle else pa.nulls(len(rows), pa.string())
        if batch.table == "accounts":
            columns["by_handle"] = pc.and_(at_sign, by_handle)
            columns["handle"] = pc.coalesce(
                columns.get("handle", pa.nulls(len(rows), pa.string())), pc.if_else(at_sign, handles, None)
            )
        else:
            found = pa.table({"account_id": ids, "handle": handles, "platform": platform, "line": rows["line"]})
            found = distinct(found.filter(at_sign))
            marked.append(found.append_column("by_handle", pa.repeat(by_handle, len(found))))
    return pa.table(columns), marked


def _apart(ids: pa.ChunkedArray, platform: pa.ChunkedArray) -> pa.ChunkedArray:
    """X shares its ids with the users' own tables, and a DID or an address is unique. Others get a prefix."""
    unique = pc.and_(pc.is_in(platform, pa.array(["bluesky", "mastodon"])), pc.match_substring_regex(ids, "[:.]"))
    bare = pc.or_(pc.equal(platform, "x").fill_null(True), unique)
    return pc.if_else(bare, ids, pc.binary_join_element_wise(platform, ids, ":"))


def distinct(rows: pa.Table) -> pa.Table:
    """Each different row once, with the first line that has it."""
    names = [name for name in rows.column_names if name != "line"]
    grouped = rows.group_by(names, use_threads=False).aggregate([("line", "min")])
    return grouped.rename_columns({"line_min": "line"})


def with_curators(lists: pa.Table) -> pa.Table:
    """A list that is not identified by its curator gets a stand-in, so that files can name it in any order."""
    names = [lists[name] for name in ("list_id", "list_name") if name in lists.column_names]
    if "curator_id" in lists.column_names and not lists["curator_id"].null_count:
        return lists
    stand_ins = pc.binary_join_element_wise(STAND_IN, pc.coalesce(*names), "")
    if "curator_id" not in lists.column_names:
        return lists.append_column("curator_id", stand_ins)
    return lists.drop_columns("curator_id").append_column("curator_id", pc.coalesce(lists["curator_id"], stand_ins))


def runs(listings: pa.Table, first_run: int) -> Iterator[pa.Table]:
    """The lists, and then the listings on them. A list's members mostly come together, and name it only once."""
    details = [name for name in listings.column_names if name in LIST]
    starts = np.zeros(len(listings), bool)
    starts[0] = True
    for name in details:
        cells = listings[name]
        if cells.null_count < len(cells):
            cells = cells.cast(pa.string()).fill_null("") if cells.null_count else cells
            starts[1:] |= pc.not_equal(cells[1:], cells[:-1]).to_numpy()
    lists = listings.select([*details, "line"]).filter(starts)
    yield lists.append_column("run", pa.array(first_run + np.arange(len(lists))))
    yield listings.drop_columns(details).append_column("run", pa.array(first_run - 1 + starts.cumsum()))
