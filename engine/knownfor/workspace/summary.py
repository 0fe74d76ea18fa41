"""Small questions about a workspace, answered without loading its data."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.data.receipt import Receipt
from knownfor.workspace.corrections import decisions
from knownfor.workspace.places import place_accounts
from knownfor.workspace.storage import database
from knownfor.workspace.storage.derived import imports_digest

_COUNTS = {
    "accounts": "SELECT count(*) FROM account_ids",
    "located_accounts": "SELECT count(latitude) FROM placed_accounts",
    "lists": "SELECT count(*) FROM list_ids",
    "listings": "SELECT count(*) FROM (SELECT DISTINCT list, member FROM listings)",
    "follows": "SELECT count(*) FROM follows",
    "posts": "SELECT count(*) FROM posts",
    "authors": "SELECT count(DISTINCT author) FROM posts",
    "reposts": "SELECT count(*) FROM posts WHERE repost_of_author IS NOT NULL OR repost_of_post_id IS NOT NULL",
}


@dataclass(frozen=True)
class PastImport:
    imported_at: datetime
    receipt: Receipt


def counts(db: DuckDBPyConnection) -> dict[str, int]:
    place_accounts(db)
    [row] = db.execute("SELECT " + ", ".join(f"({query})" for query in _COUNTS.values())).fetchall()
    return dict(zip(_COUNTS, row, strict=True))


def fingerprint(db: DuckDBPyConnection) -> str:
    """Names the state of the data: the same imports, corrections and stand-in switch give the same value anywhere."""
    return hashlib.sha256((imports_digest(db) + decisions(db)).encode()).hexdigest()[:16]


def read_fingerprint(folder: Path) -> str:
    with database.reading(folder) as db:
        return fingerprint(db)


def past_imports(db: DuckDBPyConnection) -> list[PastImport]:
    rows = db.execute("SELECT imported_at, receipt FROM imports ORDER BY import_id DESC").fetchall()
    return [PastImport(imported_at, Receipt.model_validate_json(receipt)) for imported_at, receipt in rows]
