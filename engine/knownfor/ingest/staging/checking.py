"""Checks and types the rows of a batch. What cannot be used is counted on the receipt, with its reason."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.errors import InputError
from knownfor.data.receipt import LINES_KEPT, FileReceipt, Skipped
from knownfor.data.tables import COLUMNS, REQUIRED
from knownfor.ingest.batch import Batch, Origin, blanked, holds, may_hold
from knownfor.ingest.mapping.rounding import rounded
from knownfor.ingest.staging.times import Clock

_STANCES = {"pro": 1, "for": 1, "favor": 1, "favour": 1, "support": 1, "anti": -1, "against": -1, "oppose": -1}
_ROUNDED = "was rounded by a spreadsheet (like 1.23E+18); export that column as text"
_LIMITS = {"latitude": 90, "longitude": 180}


@dataclass
class Part:
    """The rows that one file brings to one table."""

    origin: Origin
    receipt: FileReceipt
    context: bool
    clock: Clock
    doubts: list[Skipped] = field(default_factory=list)
    """Rows that are loaded without one of their values."""


def check(batch: Batch, part: Part) -> pa.Table:
    """The usable rows, typed. Where dates may yet turn out to start with the month, `month_first` has that reading."""
    cells, kinds, required = batch.cells, COLUMNS[batch.table], REQUIRED[batch.table]
    columns = {name: cells[name] for name in cells.column_names if name != "problem"}
    lines, faults = cells["line"], []
    if cells["problem"].null_count < len(cells):
        problems = cells["problem"]
        faults += [(pc.equal(problems, reason), reason) for reason in pc.unique(problems).drop_null().to_pylist()]
    if batch.table in ("lists", "listings"):
        faults.append(_without_a_list(columns))

    for name in [name for name in columns if name in kinds]:
        written = columns[name]
        if name in required and written.null_count:
            faults.append((pc.is_null(written), f"{name} is empty"))
        match kinds[name]:
            case "account" | "id":
                columns[name] = ids = _whole_ids(written, name, part)
                # A post can be told by its content, and a list by its curator and name. An account cannot.
                if name in ("post_id", "repost_of_post_id") or (name == "list_id" and _has_list_names(columns)):
                    columns[name] = blanked(ids, lost := rounded(ids))
                    _tally(part.doubts, lost, lines, f"Not used on {{}}: {name} {_ROUNDED}.")
                else:
                    faults.append((rounded(ids), f"{name} {_ROUNDED}"))
            case "text":
                columns[name] = written.fill_null("")
            case "time":
                columns[name], month_first = part.clock.read(written, lines)
                if month_first is not None:
                    columns["month_first"] = month_first
                faults.append((_unread(written, columns[name]), f"{name} is not a date; write it as 2020-04-03 14:30"))
            case "stance":
                columns[name] = _stances(written)
                faults.append((_unread(written, columns[name]), "stance is none of 1, 0, -1, pro, neutral, anti"))
            case "count":
                columns[name] = pc.if_else(pc.less(sizes := _numbers(written), 2e9), pc.floor(sizes), None)
            case "flag":
                columns[name] = pc.equal(written, "true")

    table, unusable = pa.table(columns), None
    for where, reason in faults:
        if holds(where):
            where = where.fill_null(False)
            _tally(part.receipt.skips, where if unusable is None else pc.and_not(where, unusable), lines, reason)
            unusable = where if unusable is None else pc.or_(unusable, where)
    part.receipt.read += len(cells)
    table = table if unusable is None else table.filter(pc.invert(unusable))
    return _with_points(table, part) if {"latitude", "longitude"} <= set(columns) else table


def _without_a_list(columns: dict[str, Any]) -> tuple[pa.ChunkedArray, str]:
    """A spreadsheet that names curators must name each. Any other list needs an id or a name."""
    keys = ["curator_id"] if "curator_id" in columns and "owner_id" not in columns else ["list_id", "list_name"]
    keys = [name for name in keys if name in columns]
    return pc.is_null(pc.coalesce(*(columns[name] for name in keys))), f"{keys[0]} is empty"


def _has_list_names(columns: dict[str, Any]) -> bool:
    return "curator_id" in columns and "list_name" in columns and "owner_id" not in columns


def _tally(found: list[Skipped], where: pa.ChunkedArray, lines: pa.ChunkedArray, reason: str) -> None:
    if not holds(where):
        return
    lines = lines.filter(where)
    if not (entry := next((entry for entry in found if entry.reason == reason), None)):
        found.append(entry := Skipped(reason=reason, rows=0, lines=[]))
    entry.rows += len(lines)
    entry.lines += lines[: LINES_KEPT - len(entry.lines)].to_pylist()


def _unread(written: pa.ChunkedArray, values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.and_(pc.is_valid(written), pc.is_null(values))


def _whole_ids(ids: pa.ChunkedArray, name: str, part: Part) -> pa.ChunkedArray:
    """pandas writes a column of whole numbers with gaps as 12.0 throughout, and those are the ids 12 of other files."""
    suspect = may_hold(ids, ".") and holds(pc.ends_with(ids, ".0"))
    if not suspect or not pc.all(pc.match_substring_regex(ids, r"^(\d{1,16}\.0|\d(\.\d+)?[eE]\+\d+|@.*)$")).as_py():
        return ids
    if not part.context:
        part.origin.note(f"Every {name} ended in .0, and was read as a whole number.")
    return pc.replace_substring_regex(ids, r"^(\d+)\.0$", r"\1")


def _numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64())
    cells = pc.replace_substring(
        pc.replace_substring(pc.utf8_rtrim(pc.utf8_normalize(cells, "NFKC"), "° "), ",", "."), "−", "-"
    )
    readable = pc.match_substring_regex(cells, r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$")
    return pc.if_else(readable, cells, None).cast(pa.float64())


def _stances(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    words, numbers = _STANCES | {"neutral": 0}, _numbers(cells)
    worded = pa.array(words.values(), pa.float64()).take(pc.index_in(pc.ascii_lower(cells), pa.array(words)))
    return pc.coalesce(worded, pc.if_else(pc.less_equal(pc.abs(numbers), 2), pc.sign(numbers), None))


def _with_points(table: pa.Table, part: Part) -> pa.Table:
    """In a spreadsheet one impossible point casts doubt on the rest, as when its columns are swapped."""
    if table["latitude"].null_count == table["longitude"].null_count == len(table):
        return table.drop_columns(list(_LIMITS))
    values = {name: _numbers(table[name]) for name in _LIMITS}
    placed = pc.or_(*(pc.not_equal(degrees, 0) for degrees in values.values())).fill_null(False)
    for name, limit in _LIMITS.items():
        possible = pc.less_equal(pc.abs(values[name]), limit).fill_null(False)
        placed = pc.and_(placed, possible)
        if part.origin.header and holds(wrong := pc.and_not(pc.is_valid(table[name]), possible)):
            at = pc.index(wrong, True).as_py()
            fault = f"is out of range (-{limit} to {limit})" if values[name][at].is_valid else "is not a number"
            raise InputError(
                f"{part.origin.source}, line {table['line'][at]}: {name} {table[name][at].as_py()[:40]} {fault}. "
                "Give decimal degrees, and check that latitude and longitude are not swapped."
            )
    given = pc.or_(*(pc.is_valid(table[name]) for name in _LIMITS))
    _tally(part.doubts, pc.and_not(given, placed), table["line"], "No location on {}: (0, 0), or no whole point.")
    for name in _LIMITS:
        table = table.set_column(table.column_names.index(name), name, pc.if_else(placed, values[name], None))
    return table
