"""Small questions about a workspace, answered without loading its data."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.core.data_version import ACCOUNTS, DataVersion
from knownfor.data.receipt import Receipt
from knownfor.workspace.corrections import place_changes, stands_in, topic_changes
from knownfor.workspace.places import place_accounts
from knownfor.workspace.storage import database
from knownfor.workspace.storage.digests import Imports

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


def data_version(db: DuckDBPyConnection) -> DataVersion:
    """The same imports, corrections and stand-in switch give the same names anywhere, and so does an undo."""
    imports = Imports.read(db)
    decided = places, topics, stand_in = place_changes(db), topic_changes(db), stands_in(db)
    fingerprint = _name(imports.digest + (repr(decided) if any(decided) else ""))
    sources = imports.table_digests(db)
    if stand_in:  # The posts then make the listings, and accounts of those whom they mention.
        sources[ACCOUNTS] += f"stand-in {sources['posts']}"
    sources[ACCOUNTS] += repr(places)
    sources["listings"] += repr(topics)
    return DataVersion(fingerprint, {table: _name(text) for table, text in sources.items()})


def read_version(folder: Path) -> DataVersion:
    with database.reading(folder) as db:
        return data_version(db)


def _name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def past_imports(db: DuckDBPyConnection) -> list[PastImport]:
    rows = db.execute("SELECT imported_at, receipt FROM imports ORDER BY import_id DESC").fetchall()
    return [PastImport(imported_at, Receipt.model_validate_json(receipt)) for imported_at, receipt in rows]
