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
            rows = self._with_every_column(table, rows)
            if table == "posts":
                rows = _with_date_order_settled(rows, month_first)
            self.db.execute(f"CREATE TEMP VIEW staged_{table} AS {rows}")
        return tables

    def _spill(self) -> None:
        for table in self.held:
            rows = self._held(table)
            if table in self.spilt:
                for name, sql_type in self._columns(rows).items():
                    self.db.execute(f"ALTER TABLE spilt_{table} ADD COLUMN IF NOT EXISTS {name} {sql_type}")
                self.db.execute(f"INSERT INTO spilt_{table} BY NAME {rows}")
            else:
                self.db.execute(f"CREATE TABLE spilt_{table} AS {rows}")
            self.db.unregister(f"held_{table}")
            self.spilt.add(table)
        self.held.clear()
        self.held_bytes = 0

    def _held(self, table: str) -> str:
        """A query for the rows in hand. It has no empty columns, which would spill at the cost of full ones."""
        rows = pa.concat_tables(self.held[table], promote_options="permissive")
        self.db.register(f"held_{table}", rows.combine_chunks() if len(self.held[table]) > _MOST_CHUNKS else rows)
        columns = [
            f"{_typed(name, kind)} AS {name}" for name, kind in _kinds(table).items() if name in rows.column_names
        ]
        return f"SELECT {', '.join([*columns, 'part'])} FROM held_{table}"

    def _with_every_column(self, table: str, rows: str) -> str:
        present = self._columns(rows)
        columns = []
        for name, kind in _kinds(table).items():
            value = name if name in present else _typed(name, kind, "NULL")
            columns.append(f"coalesce({value}, false) AS {name}" if kind == "flag" else f"{value} AS {name}")
        return f"SELECT {', '.join(columns)}, part FROM ({rows})"

    def _columns(self, rows: str) -> dict[str, str]:
        """The SQL type of each."""
        relation = self.db.sql(rows)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))


def _kinds(table: str) -> dict[str, Kind]:
    return {**STORED[table], "month_first": "time"} if table == "posts" else dict(STORED[table])


def _typed(name: str, kind: Kind, source: str | None = None) -> str:
    source = source or name
    if kind == "moment":
        return f"try_cast({source} AS TIMESTAMPTZ)::TIMESTAMP"
    value = f"{source}::{_SQL_TYPES.get(kind, 'VARCHAR')}"
    return f"md5_number_lower({value})" if name == "record" else value


def _with_date_order_settled(posts: str, month_first: list[int]) -> str:
    parts = ", ".join(map(str, month_first)) or "-1"
    time = f"coalesce(CASE WHEN part IN ({parts}) THEN month_first END, created_at)"
    return f"SELECT * EXCLUDE (month_first) REPLACE ({time} AS created_at) FROM ({posts})"
