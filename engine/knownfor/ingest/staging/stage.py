"""Gathers the checked rows of an import in a scratch database, before the workspace is touched."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.core.errors import InputError
from knownfor.core.progress import Progress
from knownfor.data.receipt import FileReceipt, Receipt
from knownfor.ingest.batch import Batch, Origin
from knownfor.ingest.questions import Answer, UnansweredError
from knownfor.ingest.reading import Reading
from knownfor.ingest.sources.walk import Source
from knownfor.ingest.staging import keys
from knownfor.ingest.staging.checking import StagedPart, check
from knownfor.ingest.staging.spool import Spool
from knownfor.ingest.staging.times import DateOrder, TimeReader

_READING_SHARE = 0.7
"""How much of an import's progress bar is for reading. The rest is for storing."""


@dataclass(frozen=True)
class Staged:
    """An import that is ready to store. Its sound rows are in `staged_<table>`, each with its `part`."""

    tables: list[str]
    parts: list[StagedPart]
    receipt: Receipt
    digest: str
    mappings: dict[str, Answer]


def stage(
    db: DuckDBPyConnection, reading: Reading, sources: Iterable[Source], dates: DateOrder | None, progress: Progress
) -> Staged:
    if dates not in (None, "day-first", "month-first"):
        raise InputError(f"Dates cannot be {dates}. Give day-first or month-first.")
    staging = _Staging(db, dates)
    rows = 0
    with closing(reading.batches(sources)) as batches, ThreadPoolExecutor(1) as reader:
        # The next batch is read while this one is checked.
        upcoming = reader.submit(next, batches, None)
        while batch := upcoming.result():
            share = reading.walk.share  # Asks the open file, so only while the reader rests.
            upcoming = reader.submit(next, batches, None)
            if not reading.questions:
                if not batch.context:
                    rows += len(batch.cells)
                progress(_READING_SHARE * share, f"Reading {batch.origin.source}: {rows:,} rows so far")
                staging.add(batch)
    if reading.questions:
        raise UnansweredError(*reading.questions)
    month_first = [at for at, part in enumerate(staging.parts) if part.times.starts_with_month()]
    tables = staging.spool.finish(month_first)
    receipt = _receipt(staging.parts, reading)
    reading.digest.update(str(dates).encode())
    return Staged(tables, staging.parts, receipt, reading.digest.hexdigest(), reading.mappings.learnt)


class _Staging:
    def __init__(self, db: DuckDBPyConnection, dates: DateOrder | None) -> None:
        self.db = db
        self.dates = dates
        self.spool = Spool(db)
        self.parts: list[StagedPart] = []
        self.numbers: dict[tuple[Origin, str, bool], int] = {}
        self.runs = 0

    def add(self, batch: Batch) -> None:
        origin = batch.origin
        table = batch.table
        number = self._part(origin, table, batch.context)
        rows = check(batch, self.parts[number])
        if not len(rows):
            return
        rows, handles = keys.keyed(batch, keys.distinct(rows) if batch.context else rows)
        for accounts in handles:
            self.spool.add("accounts", accounts, self._part(origin, "accounts", context=True))
        if table == "listings":
            lists, rows = keys.runs(rows, self.runs)
            self.runs += len(lists)
            self.spool.add("lists", keys.with_curators(lists), self._part(origin, "lists", context=True))
        elif table == "lists":
            rows = keys.with_curators(rows)
        elif table == "posts":
            rows = keys.with_edits(rows).append_column("embedded", pa.repeat(batch.context, len(rows)))
        self.spool.add(table, rows, number)

    def _part(self, origin: Origin, table: str, context: bool) -> int:
        """The number of the part that takes such rows, which is made if it is new."""
        number = self.numbers.setdefault((origin, table, context), len(self.parts))
        if number == len(self.parts):
            receipt = FileReceipt(source=origin.source, table=table)
            self.parts.append(StagedPart(origin, receipt, context, TimeReader(self.db, origin.source, self.dates)))
        return number


def _receipt(parts: list[StagedPart], reading: Reading) -> Receipt:
    counted = [part for part in parts if not part.context]
    usable = {part.origin for part in counted if part.receipt.read > part.receipt.skipped}
    for part in counted:
        part.receipt.skips.sort(key=lambda skip: skip.lines)
        if part.origin not in usable and (not usable or part.origin.table):
            first = part.receipt.skips[0]
            raise InputError(f"{part.origin.source} has no usable row ({first.describe_lines(3)}: {first.reason}).")
    if not counted:
        raise _nothing_to_import(reading.origins)
    noted: set[Origin] = set()
    for part in counted:
        part.receipt.format = part.origin.format
        part.receipt.notes = [] if part.origin in noted else list(part.origin.notes)
        part.receipt.notes += part.dropped_value_notes()
        noted.add(part.origin)
    unused = [origin.source for origin in reading.origins if origin not in noted]
    return Receipt(files=[part.receipt for part in counted], passed_over=unused + reading.walk.passed_over)


def _nothing_to_import(origins: list[Origin]) -> InputError:
    if not origins:
        return InputError("There is nothing to import: no file of a format that Knownfor reads was found.")
    source = origins[0].source
    if origins[0].table:
        return InputError(f"{source} is empty below its header. Add at least one row.")
    return InputError(f"{source} holds no posts, accounts, lists or follows, so there is nothing to import.")
