"""Small questions about a workspace, answered without loading its data."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from knownfor.ingest.receipt import Receipt

_COUNTS = {
    "accounts": "SELECT count(*) FROM account_ids",
    "located_accounts": "SELECT count(latitude) FROM accounts",
    "lists": "SELECT count(*) FROM list_ids",
    "listings": "SELECT count(*) FROM (SELECT DISTINCT list, member FROM listings)",
    "follows": "SELECT count(*) FROM follows",
    "posts": "SELECT count(*) FROM posts",
    "authors": "SELECT count(DISTINCT author) FROM posts",
    "reposts": "SELECT count(repost_of_author) FROM posts",
}


@dataclass(frozen=True)
class PastImport:
    imported_at: datetime
    receipt: Receipt


def counts(db: DuckDBPyConnection) -> dict[str, int]:
    [row] = db.execute("SELECT " + ", ".join(f"({query})" for query in _COUNTS.values())).fetchall()
    return dict(zip(_COUNTS, row, strict=True))


def fingerprint(db: DuckDBPyConnection) -> str:
    """Names the state of the data: the same files imported in the same order give the same value anywhere."""
    digests = db.execute("SELECT digest FROM imports ORDER BY import_id").fetchall()
    return hashlib.sha256("".join(digest for (digest,) in digests).encode()).hexdigest()[:16]


def past_imports(db: DuckDBPyConnection) -> list[PastImport]:
    rows = db.execute("SELECT imported_at, receipt FROM imports ORDER BY import_id DESC").fetchall()
    return [PastImport(imported_at, Receipt.model_validate_json(receipt)) for imported_at, receipt in rows]
