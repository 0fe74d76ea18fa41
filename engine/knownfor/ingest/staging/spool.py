"""Holds an import's checked rows: a few hundred megabytes as they are, and any more in tables that spill to disk."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.data.tables import STORED, Kind

HELD_BYTES = 192 << 20
_HELD_BATCHES = 1000
_MOST_CHUNKS = 100
"""DuckDB is slow to scan a table of many small chunks, so more than these are joined first."""
_SQL_TYPES = {
    "latitude": "DOUBLE",
    "longitude": "DOUBLE",
    "time": "TIMESTAMP",
    "moment": "TIMESTAMP",
    "stance": "TINYINT",
    "count": "BIGINT",
    "flag": "BOOLEAN",
}


class Spool:
    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db = db
        self.held: defaultdict[str, list[pa.Table]] = defaultdict(list)
        self.held_bytes = 0
        self.spilt: set[str] = set()

    def add(self, table: str, rows: pa.Table, part: int) -> None:
        wanted = [name for name in rows.column_names if name in STORED[table] or name == "month_first"]
        rows = rows.select([name for name in wanted if rows[name].null_count < len(rows)])
        self.held[table].append(rows.append_column("part", pa.array(np.full(len(rows), part, np.int32))))
        self.held_bytes += rows.nbytes
        if self.held_bytes > HELD_BYTES or len(self.held[table]) > _HELD_BATCHES:
            self._spill()

    def finish(self, month_first: list[int]) -> list[str]:
        """Makes a view `staged_<table>` of each table that has rows.

        `month_first` are the numbers of the parts whose dates start with the month.
        """
        if self.spilt:
            self._spill()
        tables = [table for table in STORED if table in self.spilt or table in self.held]
        for table in tables:
            rows = f"SELECT * FROM memory.spilt_{table}" if self.spilt else self._held(table)
            if table == "posts":
                rows = _with_date_order_settled(rows, month_first)
            self.db.execute(f"CREATE TEMP VIEW staged_{table} AS {rows}")
        return tables

    def _spill(self) -> None:
        for table in self.held:
            into = f"INSERT INTO spilt_{table}" if table in self.spilt else f"CREATE TABLE spilt_{table} AS"
            self.db.execute(f"{into} {self._held(table)}")
            self.db.unregister(f"held_{table}")
            self.spilt.add(table)
        self.held.clear()
        self.held_bytes = 0

    def _held(self, table: str) -> str:
        """A query for the rows in hand, with every column of the table."""
        rows = pa.concat_tables(self.held[table], promote_options="permissive")
        self.db.register(f"held_{table}", rows.combine_chunks() if len(self.held[table]) > _MOST_CHUNKS else rows)
        kinds = dict(STORED[table])
        if table == "posts":
            kinds["month_first"] = "time"
        columns = [_typed_column(name, kind, name in rows.column_names) for name, kind in kinds.items()]
        return f"SELECT {', '.join(columns)}, part FROM held_{table}"


def _typed_column(name: str, kind: Kind, is_present: bool) -> str:
    source = name if is_present else "NULL"
    value = f"{source}::{_SQL_TYPES.get(kind, 'VARCHAR')}"
    if kind == "moment" and is_present:
        value = f"try_cast({name} AS TIMESTAMPTZ)::TIMESTAMP"
    if name == "record":
        value = f"md5_number_lower({value})"
    if kind == "flag":
        value = f"coalesce({value}, false)"
    return f"{value} AS {name}"


def _with_date_order_settled(posts: str, month_first: list[int]) -> str:
    parts = ", ".join(map(str, month_first)) or "-1"
    time = f"coalesce(CASE WHEN part IN ({parts}) THEN month_first END, created_at)"
    return f"SELECT * EXCLUDE (month_first) REPLACE ({time} AS created_at) FROM ({posts})"
