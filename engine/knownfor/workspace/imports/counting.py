"""Fills in a receipt from the rows as they were stored, so that its counts are the workspace's."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from knownfor.data.receipt import LINES_KEPT, Skipped
from knownfor.ingest.staging.stage import Staged
from knownfor.workspace.imports.repeats import POST_CONTENT, SAMENESS

_DELETED = "it was deleted on its platform, or its account was closed"
_CONFLICTING = "an earlier post has this post_id but another text, time, place or original, and it was kept"
_CONTEXT_NAMES = {"accounts": "profiles", "lists": "details of lists", "posts": "originals of reposts"}
_ONE_OF_MANY_ROWS = {"account_rows": "account", "list_rows": "list"}
"""Several rows may describe one account or list, which counts once."""
_SHOWN = {
    "posts": "post_rows WHERE NOT embedded AND",
    "follows": "follow_rows WHERE",
    "listings": "listing_rows WHERE",
}


class Holdings(NamedTuple):
    """What the other imports show."""

    rows: Counter[str]
    edits: int | None
    """A checksum of the edited posts' last texts."""

    @classmethod
    def of_others(cls, db: DuckDBPyConnection, number: int) -> "Holdings | None":
        if not db.execute("FROM imports LIMIT 1").fetchall():
            return None
        counts = [f"(SELECT count(*) FROM {rows} NOT hidden AND import_id != {number})" for rows in _SHOWN.values()]
        query = f"SELECT (SELECT sum(hash(post_id, last_text)) FROM last_versions), {', '.join(counts)}"
        [(edits, *shown)] = db.execute(query).fetchall()
        return cls(Counter(dict(zip(_SHOWN, shown, strict=True))), edits)


def fill_receipt(
    db: DuckDBPyConnection, staged: Staged, number: int, tables: list[str], before: Holdings | None
) -> bool:
    """`tables` are the stored ones that the import added to. True if anything was new."""
    own_parts = [at for at, part in enumerate(staged.parts) if not part.context]
    new = db.execute(" UNION ALL ".join(_new_by_part(table, number, own_parts) for table in tables)).fetchall()
    for part, count in new:
        staged.parts[part].receipt.loaded = count
    for table in tables:
        for part, skipped in _skipped_rows(db, table, number):
            if part in own_parts:
                staged.parts[part].receipt.skips.append(skipped)

    staged.receipt.notes += _remark("Also new", _new_context(staged))
    after = before and Holdings.of_others(db, number)
    if before and after:
        staged.receipt.notes += _remark("Deleted or replaced in earlier imports", before.rows - after.rows)
    return bool(new) or before != after


def _new_by_part(table: str, number: int, own_parts: list[int]) -> str:
    shown = f"WHERE import_id = {number} AND NOT hidden"
    if table not in _ONE_OF_MANY_ROWS:
        return f"SELECT part, count(*) FROM {table} {shown} GROUP BY part"
    # It counts for the first part that has it as a row of its own or, failing that, as context.
    is_own = f"list_contains({own_parts}, part)"
    first_part = f"coalesce(min(CASE WHEN {is_own} THEN part END), min(part))"
    return f"""SELECT part, count(*) FROM (
        SELECT {first_part} AS part FROM resolved_{table} {shown} GROUP BY {_ONE_OF_MANY_ROWS[table]}) GROUP BY part"""


def _new_context(staged: Staged) -> Counter[str]:
    new: Counter[str] = Counter()
    for part in staged.parts:
        # A new listing brings its list as a matter of course.
        if part.context and (part.receipt.table != "lists" or not staged.receipt.loaded):
            new[_CONTEXT_NAMES[part.receipt.table]] += part.receipt.loaded
    return new


def _remark(opening: str, counts: Counter[str]) -> list[str]:
    named = [f"{name} ({count:,})" for name, count in counts.items() if count]
    return [f"{opening}: {', '.join(named)}."] if named else []


def _skipped_rows(db: DuckDBPyConnection, table: str, number: int) -> Iterator[tuple[int, Skipped]]:
    """This import's hidden rows that are no mere duplicates, with the number of their part."""
    deleted = SAMENESS[table].deleted
    if not deleted or not db.execute(f"FROM {table} WHERE import_id = {number} AND hidden LIMIT 1").fetchall():
        return
    hidden = f"FROM resolved_{table} WHERE import_id = {number} AND hidden"
    rows_by_reason = {_DELETED: f"({hidden} AND {deleted}) g"}
    first_lines = "[]"  # Listings and follows are stored without their lines.
    if table == "post_rows":
        first_lines = f"min(g.line, {LINES_KEPT})"
        differs = " OR ".join(f"(g.{name} IS NOT NULL AND g.{name} IS DISTINCT FROM e.{name})" for name in POST_CONTENT)
        rows_by_reason[_CONFLICTING] = f"""
            ({hidden} AND NOT deleted) g JOIN resolved_post_rows e USING (post_id, author)
            WHERE NOT e.hidden AND NOT g.numbered AND NOT e.numbered AND e.edit_of IS NULL
              AND g.platform IS NULL AND e.platform IS NULL AND ({differs})"""
    for reason, rows in rows_by_reason.items():
        query = f"SELECT g.part, count(*), {first_lines} FROM {rows} GROUP BY g.part"
        for part, count, lines in db.execute(query).fetchall():
            yield part, Skipped(reason=reason, rows=count, lines=lines)
