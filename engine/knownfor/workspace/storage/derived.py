"""Tables that are slow to work out from the imported rows, kept as Parquet under cache/. Losing them loses nothing."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from knownfor.core import checksums
from knownfor.core.files import code_digest, replacing
from knownfor.workspace.storage.database import sql_literal
from knownfor.workspace.storage.digests import Imports


def derive(db: DuckDBPyConnection, name: str, query: Callable[[], str], source: str | None = None) -> None:
    """Makes the temporary table `name` from the query, unless this code has saved it for these imports.

    The query must give accounts by their ids: their numbers depend on what was imported and undone before.
    `source` is the digest of the imports that it depends on, if those are not all.
    """
    [(file,)] = db.execute("SELECT path FROM duckdb_databases() WHERE database_name = current_database()").fetchall()
    create = f"CREATE OR REPLACE TEMP TABLE {name} AS "
    if not file:
        db.execute(create + query())
        return
    version = hashlib.sha256((code_digest() + (source or Imports.read(db).digest)).encode()).hexdigest()[:16]
    path = Path(file).parent / "cache" / "tables" / f"{name}-{version}.parquet"
    if checksums.is_intact(path):
        with suppress(duckdb.Error):
            db.execute(f"{create} FROM read_parquet({sql_literal(_escape_glob(path))}, hive_partitioning = false)")
            return
    db.execute(create + query())
    with suppress(OSError, duckdb.IOException):
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.glob(f"{name}-*.parquet"):
            stale.unlink()
        with replacing(path) as scratch:
            options = f"FORMAT parquet, KV_METADATA {{checksum: '{checksums.BLANK}'}}"
            db.execute(f"COPY {name} TO {sql_literal(str(scratch))} ({options})")
            checksums.seal(scratch)


def _escape_glob(path: Path) -> str:
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path))
