"""Of the stored rows that say the same thing, one is shown and the others are hidden."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.workspace.imports import withdrawals
from knownfor.workspace.imports.probing import having_rows

_HASHES_AT_ONCE = 1 << 25


@dataclass(frozen=True)
class Sameness:
    """When two rows of a table are the same, and which of them is shown."""

    key: str
    """The SQL expressions on which they agree."""
    best_first: str = "import_id, part, line"
    deleted: str | None = None
    """The SQL condition under which a row was taken back, if it can be."""


POST_CONTENT = ("text", "created_at", "repost_of_author", "latitude", "longitude")
# A post is told by its content if it has no id, or only a row number.
_CONTENT_KEY = ", ".join(f"CASE WHEN post_id IS NULL OR numbered THEN {name} END" for name in POST_CONTENT)
# Tools cut and strip a platform's post in different ways, so its fullest copy is kept. Of any other post, the first.
_FULLEST = """CASE WHEN platform IS NOT NULL
                   THEN (repost_of_author IS NULL, coalesce(hashtags, mentions) IS NULL, -length(text),
                         latitude IS NULL, created_at IS NULL) END"""
_BEST_COPY = f"{_FULLEST} NULLS LAST, import_id, part, line"
_OTHER_VERSIONS = f"""
    SELECT row_id FROM {{rows}} JOIN last_versions USING (post_id, author)
    QUALIFY row_number() OVER (
        PARTITION BY first_id, author
        ORDER BY embedded, text != last_text, try_cast(post_id AS UBIGINT) DESC, {_BEST_COPY}, row_id) > 1"""
_SOME_LACK_IDS = "SELECT count(post_id) BETWEEN 1 AND count(*) - 1 FROM post_rows"
# A spreadsheet's copy of a post has lost its id to rounding, and perhaps the fractions of its second.
_LOST_THEIR_IDS = """
    SELECT row_id FROM (SELECT *, date_trunc('second', created_at) AS second FROM {rows} WHERE post_id IS NULL)
    SEMI JOIN (SELECT *, date_trunc('second', created_at) AS second FROM {rows}
               WHERE post_id IS NOT NULL AND NOT embedded)
    USING (author, second, text)"""
SAMENESS = {
    "account_rows": Sameness(
        "account, handle, name, description, latitude, longitude, location, by_handle, as_of, other_ids"
    ),
    "list_rows": Sameness("list, owner, name, description, purpose, declared_size"),
    "listing_rows": Sameness("list, member, topic", "import_id, part", withdrawals.DELETED_LISTING),
    "follow_rows": Sameness("follower, followee", "import_id, part", withdrawals.DELETED_FOLLOW),
    "post_rows": Sameness(f"post_id, author, {_CONTENT_KEY}", f"embedded, {_BEST_COPY}", "deleted"),
    "stance_rows": Sameness("account, topic, stance"),
    "deletion_rows": Sameness("record, as_of", "import_id, part"),
    "account_state_rows": Sameness("record, active, as_of"),
}


def hide_repeats(db: DuckDBPyConnection, tables: Iterable[str]) -> None:
    """Sets `hidden` on these tables' repeats, deleted rows and outdated versions, and clears it on the others."""
    any_deleted = bool(having_rows(db, records="deletion_rows", accounts="gone_accounts"))
    for table in tables:
        queries = _rows_to_hide(db, table, any_deleted)
        is_wrong = f"hidden != (rowid IN ({' UNION ALL '.join(queries)}))" if queries else "hidden"
        db.execute(f"UPDATE {table} SET hidden = NOT hidden WHERE {is_wrong}")


def _rows_to_hide(db: DuckDBPyConnection, table: str, any_deleted: bool) -> list[str]:
    """Queries for their `row_id`, one for each reason that applies."""
    sameness = SAMENESS[table]
    rows = f"resolved_{table}"
    queries = []
    any_edited = table == "post_rows" and withdrawals.settle_posts(db, any_deleted)
    if sameness.deleted and any_deleted:
        queries.append(f"SELECT row_id FROM {rows} WHERE {sameness.deleted}")
        rows = f"(FROM {rows} WHERE NOT {sameness.deleted})"
    if table == "post_rows" and db.execute(_SOME_LACK_IDS).fetchall() == [(True,)]:
        # A copy goes with the post that it copies, so the deleted ones count here too.
        queries.append(_LOST_THEIR_IDS.format(rows="resolved_post_rows"))
    if any_edited:
        queries.append(_OTHER_VERSIONS.format(rows=rows))
        rows = f"(FROM {rows} ANTI JOIN last_versions USING (post_id, author))"
    shared = _shared_hashes(db, table, sameness.key)
    if len(shared):
        db.register("shared", pa.table({"digest": shared}))
        queries.append(f"""
            SELECT row_id FROM {rows} WHERE hash({sameness.key}) IN (SELECT digest FROM shared)
            QUALIFY row_number() OVER (PARTITION BY {sameness.key} ORDER BY {sameness.best_first}, row_id) > 1""")
    return queries


def _shared_hashes(db: DuckDBPyConnection, table: str, key: str) -> np.ndarray:
    """Narrows the search: most rows are alone, and sorting their hashes shows so far faster than grouping them."""
    [(count,)] = db.execute(f"SELECT count(*) FROM {table}").fetchall()
    slices = count // _HASHES_AT_ONCE + 1
    shared = []
    for at in range(slices):
        query = f"SELECT hash({key}) AS digest FROM resolved_{table}"
        if slices > 1:
            query += f" WHERE digest % {slices} = {at}"
        hashes = np.sort(db.sql(query).to_arrow_table()["digest"].to_numpy())
        shared.append(hashes[1:][hashes[1:] == hashes[:-1]])
    return np.concatenate(shared)
