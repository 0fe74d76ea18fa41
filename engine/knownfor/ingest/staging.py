"""Gathers the checked rows of an import in a scratch database, before the workspace is touched."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.errors import InputError
from knownfor.ingest import keys
from knownfor.ingest.batch import Batch, Origin
from knownfor.ingest.checking import Part, check
from knownfor.ingest.questions import Answer, UnansweredError
from knownfor.ingest.reading import Reading
from knownfor.ingest.receipt import FileReceipt, Receipt
from knownfor.ingest.sources import Source
from knownfor.ingest.tables import STORED
from knownfor.ingest.times import Clock, DateOrder
from knownfor.progress import Progress

_SQL_TYPES = {
    "latitude": "DOUBLE",
    "longitude": "DOUBLE",
    "time": "TIMESTAMP",
    "stance": "TINYINT",
    "count": "BIGINT",
    "flag": "BOOLEAN",
}
_HELD_BYTES = 16 << 20
_HELD_BATCHES = 500


@dataclass(frozen=True)
class Staged:
    """An import that is ready to store. Its sound rows are in `memory.staged_<table>`, each with its `part`."""

    tables: list[str]
    parts: list[Part]
    receipt: Receipt
    digest: str
    mappings: dict[str, Answer]


def stage(
    db: DuckDBPyConnection, reading: Reading, sources: Iterable[Source], dates: DateOrder | None, progress: Progress
) -> Staged:
    if dates not in (None, "day-first", "month-first"):
        raise InputError(f"Dates cannot be {dates}. Give day-first or month-first.")
    staging, rows = _Staging(db, dates), 0
    with closing(reading.batches(sources)) as batches, ThreadPoolExecutor(1) as reader:
        # The next batch is read while this one is checked.
        upcoming = reader.submit(next, batches, None)
        while batch := upcoming.result():
            upcoming = reader.submit(next, batches, None)
            if not reading.questions:
                rows += len(batch.cells) * (not batch.context)
                progress(0.7 * reading.walk.share, f"Reading {batch.origin.source}: {rows:,} rows so far")
                staging.add(batch)
    if reading.questions:
        raise UnansweredError(*reading.questions)
    staging.finish()
    receipt = _receipt(staging.parts, reading)
    reading.digest.update(str(dates).encode())
    return Staged(staging.tables, staging.parts, receipt, reading.digest.hexdigest(), reading.learnt)


class _Staging:
    def __init__(self, db: DuckDBPyConnection, dates: DateOrder | None) -> None:
        self.db, self.dates = db, dates
        self.tables: list[str] = []
        self.parts: list[Part] = []
        self.numbers: dict[tuple[Origin, str, bool], int] = {}
        # A statement costs as much as thousands of rows, so small files wait for each other.
        self.held: defaultdict[str, list[pa.Table]] = defaultdict(list)
        self.held_bytes = self.runs = 0

    def add(self, batch: Batch) -> None:
        origin, table = batch.origin, batch.table
        number = self._part(origin, table, batch.context)
        rows = check(batch, self.parts[number])
        if not len(rows):
            return
        rows, handles = keys.keyed(batch, keys.distinct(rows) if batch.context else rows)
        for accounts in handles:
            self._hold("accounts", accounts, self._part(origin, "accounts", context=True))
        if table == "listings":
            lists, rows = keys.runs(rows, self.runs)
            self.runs += len(lists)
            self._hold("lists", keys.with_curators(lists), self._part(origin, "lists", context=True))
        elif table == "lists":
            rows = keys.with_curators(rows)
        elif table == "posts":
            rows = rows.append_column("embedded", pa.repeat(batch.context, len(rows)))
        self._hold(table, rows, number)

    def finish(self) -> None:
        self._flush()
        if "posts" in self.tables:
            if swapped := [at for at, part in enumerate(self.parts) if part.clock.starts_with_month()]:
                self.db.execute(
                    "UPDATE staged_posts SET created_at = month_first WHERE month_first IS NOT NULL AND part IN ?",
                    [swapped],
                )
            self.db.execute("ALTER TABLE staged_posts DROP month_first")

    def _part(self, origin: Origin, table: str, context: bool) -> int:
        number = self.numbers.setdefault((origin, table, context), len(self.parts))
        if number == len(self.parts):
            receipt = FileReceipt(source=origin.source, table=table)
            self.parts.append(Part(origin, receipt, context, Clock(self.db, origin.source, self.dates)))
        return number

    def _hold(self, table: str, rows: pa.Table, part: int) -> None:
        rows = rows.select([name for name in rows.column_names if name in STORED[table] or name == "month_first"])
        for flag in [name for name, kind in STORED[table].items() if kind == "flag"]:
            given = rows[flag].fill_null(False) if flag in rows.column_names else pa.repeat(False, len(rows))
            rows = rows.select([name for name in rows.column_names if name != flag]).append_column(flag, given)
        self.held[table].append(rows.append_column("part", pa.array(np.full(len(rows), part, np.int32))))
        self.held_bytes += rows.nbytes
        if self.held_bytes > _HELD_BYTES or len(self.held[table]) > _HELD_BATCHES:
            self._flush()

    def _flush(self) -> None:
        for table, held in self.held.items():
            if table not in self.tables:
                self.tables.append(table)
                kinds = STORED[table] | ({"month_first": "time"} if table == "posts" else {})
                columns = ", ".join(f"{name} {_SQL_TYPES.get(kind, 'VARCHAR')}" for name, kind in kinds.items())
                self.db.execute(f"CREATE TABLE staged_{table} ({columns}, part INTEGER)")
            rows = pa.concat_tables(held, promote_options="permissive")
            self.db.register("held", rows.combine_chunks() if len(held) > 10 else rows)
            self.db.execute(f"INSERT INTO staged_{table} BY NAME FROM held")
            self.db.unregister("held")
        self.held.clear()
        self.held_bytes = 0


def _receipt(parts: list[Part], reading: Reading) -> Receipt:
    counted = [part for part in parts if not part.context]
    usable = {part.origin for part in counted if part.receipt.read > part.receipt.skipped}
    for part in counted:
        part.receipt.skips.sort(key=lambda skip: skip.lines)
        if part.origin not in usable and (not usable or part.origin.header):
            first = part.receipt.skips[0]
            raise InputError(f"{part.origin.source} has no usable row ({first.describe_lines(3)}: {first.reason}).")
    if not counted:
        empty = next(iter(reading.origins), None)
        raise InputError(
            "There is nothing to import: no file of a format that Knownfor reads was found."
            if empty is None
            else f"{empty.source} is empty below its header. Add at least one row."
            if empty.table
            else f"{empty.source} holds no posts, accounts, lists or follows, so there is nothing to import."
        )
    noted: set[Origin] = set()
    for part in counted:
        part.receipt.format = part.origin.format
        part.receipt.notes = [] if part.origin in noted else list(part.origin.notes)
        part.receipt.notes += [doubt.reason.format(doubt.describe_lines()) for doubt in part.doubts]
        noted.add(part.origin)
    unused = [origin.source for origin in reading.origins if origin not in noted]
    return Receipt(files=[part.receipt for part in counted], passed_over=unused + reading.walk.passed_over)
