"""Imports a collection's file in the place of its earlier one, in one transaction."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.core.progress import Progress
from knownfor.core.wording import counted, listed
from knownfor.data.collected import Collected
from knownfor.data.receipt import Receipt
from knownfor.ingest.reading import Reading
from knownfor.ingest.staging.stage import stage
from knownfor.workspace import summary
from knownfor.workspace.imports import store, undo
from knownfor.workspace.storage import database

_CONTENT = """
    SELECT 'listing' AS noun, hash(list, member) FROM listing_rows WHERE import_id = {0}
    UNION SELECT 'follow', hash(follower, followee) FROM follow_rows WHERE import_id = {0}
    UNION SELECT 'post', hash(post_id, author) FROM post_rows WHERE import_id = {0} AND NOT embedded"""


def receipts_by_collection(db: DuckDBPyConnection) -> dict[int, Receipt]:
    receipts = (past.receipt for past in summary.past_imports(db))
    return {receipt.collected.number: receipt for receipt in receipts if receipt.collected}


def import_collected(folder: Path, file: Path, collected: Collected, progress: Progress) -> Receipt:
    """It is stored even if other imports have all its rows, since those may be undone or collected again."""
    with database.scratch(bounded=True) as db:
        staged = stage(db, Reading(), [file], None, progress)
        staged.receipt.collected = collected
        with database.writing(db, folder):
            earlier = receipts_by_collection(db).get(collected.number)
            number = store.next_number(db)
            if earlier and earlier.number:
                if db.execute(
                    "FROM imports WHERE import_id = ? AND digest = ?", [earlier.number, staged.digest]
                ).fetchall():
                    number = earlier.number  # The fingerprint stays, and so the saved runs stay current.
                db.execute(f"CREATE TEMP TABLE earlier_content AS {_CONTENT.format(earlier.number)}")
                undo.remove_rows(db, earlier.number)
            store.add_rows(db, staged, number)
            if earlier:
                undo.tidy(db)  # Only now, so that labels and samples keep the accounts that are still there.
                staged.receipt.notes = [_changes(db, number)]  # The usual notes would call every profile new.
            _count(db, number, collected)
            store.add_receipt(db, staged, number)
    return staged.receipt


def _count(db: DuckDBPyConnection, number: int, collected: Collected) -> None:
    counts = dict(db.execute(f"SELECT noun, count(*) FROM ({_CONTENT.format(number)}) GROUP BY noun").fetchall())
    collected.members = counts.get("listing", 0)
    collected.follows = counts.get("follow", 0)
    collected.posts = counts.get("post", 0)
    [(collected.lists, collected.declared_members)] = db.execute(f"""
        SELECT count(*), coalesce(sum(size), 0)
        FROM (SELECT max(declared_size) AS size FROM list_rows WHERE import_id = {number} GROUP BY list)""").fetchall()


def _changes(db: DuckDBPyConnection, number: int) -> str:
    now = f"({_CONTENT.format(number)})"
    phrases = []
    for word, rows in {
        "New": f"{now} EXCEPT FROM earlier_content",
        "Gone": f"FROM earlier_content EXCEPT {now}",
    }.items():
        counts = db.execute(f"SELECT count(*), noun FROM ({rows}) GROUP BY noun ORDER BY noun").fetchall()
        phrases.append(f"{word} since the last time: {listed([counted(*count) for count in counts]) or 'nothing'}.")
    return " ".join(phrases)
