"""Checks and types every row of an import in a scratch database, before the workspace is touched."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from knownfor.errors import InputError
from knownfor.ingest.receipt import LINES_KEPT, FileReceipt, Receipt, Skipped
from knownfor.ingest.sheet import Sheet
from knownfor.ingest.sources import Opener, Source
from knownfor.ingest.tables import Kind, Table
from knownfor.ingest.times import DateOrder, date_order, time_sql
from knownfor.progress import Progress

_SQL_TYPES = {"latitude": "DOUBLE", "longitude": "DOUBLE", "time": "TIMESTAMP", "stance": "TINYINT"}
_MISSING_MARKS = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-"]
_STANCES = {1: "'pro', 'for', 'favor', 'favour', 'support'", -1: "'anti', 'against', 'oppose'", 0: "'neutral'"}


@dataclass(frozen=True)
class Staged:
    """An import that is ready to store. Its sound rows are in `memory.staged_<table>`, each with `file` and `line`."""

    tables: list[Table]
    receipt: Receipt
    digest: str


def stage(
    db: DuckDBPyConnection, sources: Iterable[Source], dates: DateOrder | None, encoding: str | None, progress: Progress
) -> Staged:
    opener = Opener(encoding)
    tables: list[Table] = []
    files: list[FileReceipt] = []
    for sheet in opener.sheets(sources):
        progress(len(files) / (len(files) + 2), f"Reading {sheet.source}")
        table = sheet.header.table
        if table not in tables:
            tables.append(table)
            columns = ", ".join(f"{name} {_SQL_TYPES.get(kind, 'VARCHAR')}" for name, kind in table.columns.items())
            db.execute(f"CREATE TABLE staged_{table.name} ({columns}, file INTEGER, line BIGINT)")
        files.append(_stage_sheet(db, sheet, len(files), dates))
    if not files:
        raise InputError("There is nothing to import: no CSV, TSV, Parquet, xlsx or JSON Lines file was found.")
    if not any(file.read for file in files):
        raise InputError(f"{files[0].source} is empty below its header. Add at least one row.")
    return Staged(tables, Receipt(files=files, passed_over=opener.passed_over), opener.digest.hexdigest())


def count_skipped(db: DuckDBPyConnection, rows: str) -> list[Skipped]:
    """The `problem` and `line` columns of the query `rows`, gathered by reason."""
    found = db.execute(f"""SELECT problem, count(*), min(line, {LINES_KEPT}) FROM ({rows})
                           WHERE problem IS NOT NULL GROUP BY problem ORDER BY min(line)""").fetchall()
    return [Skipped(reason=reason, rows=count, lines=lines) for reason, count, lines in found]


def _stage_sheet(db: DuckDBPyConnection, sheet: Sheet, file: int, dates: DateOrder | None) -> FileReceipt:
    table, present = sheet.header.table, sheet.header.positions
    receipt = FileReceipt(source=sheet.source, table=table.name, notes=sheet.notes)
    if sheet.header.unused:
        receipt.notes.append(f"Columns not used: {', '.join(sheet.header.unused)}.")
    batches = [_tidy(batch, table) for batch in sheet.batches]
    receipt.read = sum(map(len, batches))
    if not receipt.read:
        receipt.notes.append("No rows below the header.")
        return receipt

    db.register("cells", _whole_ids(pa.concat_tables(batches), table, receipt))
    if "created_at" in present and dates is None:
        dates = date_order(db, sheet.source, "cells", "created_at")
    kinds = {name: kind for name, kind in table.columns.items() if name in present}
    values = ", ".join(
        f"{_value_sql(name, kind, dates or 'day-first')} AS {name}_value" for name, kind in kinds.items()
    )
    problems = " ".join(f"WHEN {test} THEN '{reason}'" for test, reason in _problems(table, kinds))
    db.execute(f"""CREATE OR REPLACE {"TABLE" if table.name == "posts" else "VIEW"} checked_{table.name} AS
                   SELECT * REPLACE (coalesce(problem, CASE {problems} END) AS problem)
                   FROM (SELECT *, {values} FROM cells)""")
    checked = f"checked_{table.name}"
    receipt.skips = count_skipped(db, f"FROM {checked}")
    if receipt.skipped == receipt.read:
        first = receipt.skips[0]
        raise InputError(f"{sheet.source} has no usable row ({first.describe_lines(3)}: {first.reason}). Correct them.")

    columns = {name: f"{name}_value" for name in kinds}
    if "latitude" in kinds:
        _refuse_impossible_places(db, sheet.source, checked)
        placeholder = "(latitude IS NULL) != (longitude IS NULL) OR latitude_value = 0 AND longitude_value = 0"
        columns |= {name: f"CASE WHEN NOT ({placeholder}) THEN {name}_value END" for name in ("latitude", "longitude")}
        for unplaced in count_skipped(db, f"SELECT '' AS problem, line FROM {checked} WHERE {placeholder}"):
            receipt.notes.append(f"No location on {unplaced.describe_lines()}: (0, 0), or only one coordinate.")
    db.execute(f"""INSERT INTO staged_{table.name} ({", ".join(columns)}, file, line)
                   SELECT {", ".join(columns.values())}, {file}, line FROM {checked} WHERE problem IS NULL""")
    db.unregister("cells")
    return receipt


def _tidy(batch: pa.Table, table: Table) -> pa.Table:
    """Trims every cell, makes the empty ones null, and drops empty rows and repeats of the header."""
    columns, filled = {}, pc.is_valid(batch["problem"])
    for name in batch.column_names[:-2]:
        cells = pc.utf8_trim_whitespace(batch[name].cast(pa.string()))
        empty = pc.equal(cells, "")
        if name not in table.required and table.columns[name] != "label":
            empty = pc.or_(empty, pc.is_in(pc.ascii_lower(cells), pa.array(_MISSING_MARKS)))
        columns[name] = pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells
        filled = pc.or_(filled, pc.is_valid(columns[name]))
    key = table.required[0]
    keep = pc.and_(filled, pc.not_equal(columns[key], key).fill_null(True))  # Files joined end to end repeat it.
    tidy = pa.table({**columns, "line": batch["line"], "problem": batch["problem"]})
    return tidy if pc.all(keep).as_py() else tidy.filter(keep)


def _whole_ids(cells: pa.Table, table: Table, receipt: FileReceipt) -> pa.Table:
    """pandas writes a column of whole numbers with gaps as 12.0 throughout, and those are the ids 12 of other files."""
    for at, name in enumerate(cells.column_names[:-2]):
        ids = cells[name]
        suspect = table.columns[name] in ("account", "id") and pc.any(pc.ends_with(ids, ".0")).as_py()
        if suspect and pc.all(pc.match_substring_regex(ids, r"^(\d{1,15}\.0|\d(\.\d+)?[eE]\+\d+)$")).as_py():
            cells = cells.set_column(at, name, pc.replace_substring_regex(ids, r"\.0$", ""))
            receipt.notes.append(f"Every {name} ended in .0, and was read as a whole number.")
    return cells


def _value_sql(cell: str, kind: Kind, dates: DateOrder) -> str:
    number = f"TRY_CAST(replace(replace(rtrim({cell}, '° '), ',', '.'), '−', '-') AS DOUBLE)"
    match kind:
        case "text":
            return f"coalesce({cell}, '')"
        case "time":
            return time_sql(cell, dates)
        case "latitude" | "longitude":
            return number
        case "stance":
            words = " ".join(f"WHEN lower({cell}) IN ({names}) THEN {side}" for side, names in _STANCES.items())
            return f"CASE {words} WHEN abs({number}) <= 2 THEN sign({number}) END"
        case _:
            return cell


def _problems(table: Table, kinds: dict[str, Kind]) -> Iterator[tuple[str, str]]:
    """Each test that makes a row unusable, with the reason that the receipt gives."""
    for name, kind in kinds.items():
        if name in table.required and kind != "text":
            yield f"{name} IS NULL", f"{name} is empty"
        if kind in ("account", "id"):
            yield (
                rf"contains({name}, '+') AND regexp_full_match({name}, '\d([.,]\d+)?[eE]\+\d+')",
                f"{name} was rounded by a spreadsheet (like 1.23E+18); export that column as text",
            )
        elif kind == "time":
            yield f"{name} IS NOT NULL AND {name}_value IS NULL", f"{name} is not a date; write it as 2020-04-03 14:30"
        elif kind == "stance":
            yield f"{name}_value IS NULL", "stance is none of 1, 0, -1, pro, neutral, anti"


def _refuse_impossible_places(db: DuckDBPyConnection, source: str, checked: str) -> None:
    """One impossible point casts doubt on the rest, as when the columns are swapped, so the import stops."""
    for name, limit in (("latitude", 90), ("longitude", 180)):
        wrong = db.execute(f"""SELECT line, {name}, {name}_value IS NULL FROM {checked}
                               WHERE problem IS NULL AND {name} IS NOT NULL
                                 AND NOT coalesce(abs({name}_value) <= {limit}, false) ORDER BY line LIMIT 1""")
        for line, cell, unreadable in wrong.fetchall():
            fault = "is not a number" if unreadable else f"is out of range (-{limit} to {limit})"
            raise InputError(
                f"{source}, line {line}: {name} {cell[:40]} {fault}. "
                "Give decimal degrees, and check that latitude and longitude are not swapped."
            )
