"""Checks and types the rows of a batch. What cannot be used is counted on the receipt, with its reason."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.core.errors import InputError
from knownfor.data.receipt import LINES_KEPT, FileReceipt, Skipped
from knownfor.data.tables import COLUMNS, REQUIRED, Kind
from knownfor.ingest.batch import Batch, Origin, any_true, may_contain, nulled
from knownfor.ingest.identifiers import INVALID_HANDLE, NOT_PUBLIC
from knownfor.ingest.mapping.rounding import ROUNDED_ID, rounded
from knownfor.ingest.staging.times import TimeReader

_STANCES = {
    **dict.fromkeys(["pro", "for", "favor", "favour", "support"], 1),
    **dict.fromkeys(["anti", "against", "oppose"], -1),
    "neutral": 0,
}
_STRONGEST_STANCE = 2
_LARGEST_COUNT = 2e9
_EXACT_INTEGERS = 2.0**53
_ROUNDED = "was rounded by a spreadsheet (like 1.23E+18); export that column as text"
_COORDINATE_LIMITS = {"latitude": 90, "longitude": 180}
_SWAPPED_SHARE = 0.05

_Columns: TypeAlias = dict[str, pa.ChunkedArray]


class DroppedValue(NamedTuple):
    """Why a row is loaded without one of its values, in the words of the receipt."""

    outcome: str
    reason: str


_NO_POINT = DroppedValue("No location", "(0, 0), or no whole point")
_NO_DEGREES = DroppedValue("No location", "a coordinate is not a number of degrees that is in range")


@dataclass
class StagedPart:
    """The rows that one file brings to one table."""

    origin: Origin
    receipt: FileReceipt
    context: bool
    times: TimeReader
    dropped_values: dict[DroppedValue, Skipped] = field(default_factory=dict)
    """The rows that are loaded without one of their values."""

    def note_dropped(self, dropped: DroppedValue, where: pa.ChunkedArray, lines: pa.ChunkedArray) -> None:
        if any_true(where):
            entry = self.dropped_values.setdefault(dropped, Skipped(reason=dropped.reason, rows=0, lines=[]))
            _add_lines(entry, lines.filter(where))

    def note_skipped(self, reason: str, where: pa.ChunkedArray, lines: pa.ChunkedArray) -> None:
        if not any_true(where):
            return
        entry = next((entry for entry in self.receipt.skips if entry.reason == reason), None)
        if entry is None:
            entry = Skipped(reason=reason, rows=0, lines=[])
            self.receipt.skips.append(entry)
        _add_lines(entry, lines.filter(where))

    def dropped_value_notes(self) -> list[str]:
        return [
            f"{dropped.outcome} on {rows.describe_lines()}: {dropped.reason}."
            for dropped, rows in self.dropped_values.items()
        ]


def _add_lines(entry: Skipped, lines: pa.ChunkedArray) -> None:
    entry.rows += len(lines)
    entry.lines += lines[: LINES_KEPT - len(entry.lines)].to_pylist()


class _Fault(NamedTuple):
    where: pa.ChunkedArray
    reason: str


def check(batch: Batch, part: StagedPart) -> pa.Table:
    """The usable rows, typed. Where dates may yet turn out to start with the month, `month_first` has that reading."""
    cells = batch.cells
    kinds = COLUMNS[batch.table]
    columns = {name: cells[name] for name in cells.column_names if name != "problem"}
    faults = _readers_faults(cells["problem"])
    if batch.table in ("lists", "listings"):
        faults.append(_without_a_list(columns))
    if "visibility" in columns:
        visibility = pc.ascii_lower(columns["visibility"])
        faults += [_Fault(pc.equal(visibility, word), reason) for word, reason in NOT_PUBLIC.items()]
    if not batch.origin.literal:
        faults += _without_invalid_handles(columns, batch.table)
    for name in [name for name in columns if name in kinds]:
        if name in REQUIRED[batch.table] and columns[name].null_count:
            faults.append(_Fault(pc.is_null(columns[name]), f"{name} is empty"))
        if fault := _convert(columns, name, kinds[name], part):
            faults.append(fault)

    part.receipt.read += len(cells)
    table = _without_faulty_rows(pa.table(columns), faults, part)
    return _with_points(table, part) if {"latitude", "longitude"} <= set(columns) else table


def _readers_faults(problems: pa.ChunkedArray) -> list[_Fault]:
    if problems.null_count == len(problems):
        return []
    return [_Fault(pc.equal(problems, reason), reason) for reason in pc.unique(problems).drop_null().to_pylist()]


def _without_invalid_handles(columns: _Columns, table: str) -> list[_Fault]:
    """Takes out the handle that many accounts share. Gives the rows that have nothing else to tell their account by."""
    faults = []
    for name, cells in columns.items():
        if name == "handle":
            columns[name] = nulled(cells, pc.equal(cells, INVALID_HANDLE))
        elif COLUMNS[table].get(name) == "account" and may_contain(cells, "@"):
            is_invalid = pc.equal(cells, f"@{INVALID_HANDLE}").fill_null(False)
            if name in (*REQUIRED[table], "curator_id"):
                faults.append(_Fault(is_invalid, f"{name} is {INVALID_HANDLE}, which does not say who is meant"))
            else:
                columns[name] = nulled(cells, is_invalid)
    return faults


def _convert(columns: _Columns, name: str, kind: Kind, part: StagedPart) -> _Fault | None:
    """Replaces one of the columns by its typed values. Gives the rows that this makes unusable."""
    written = columns[name]
    match kind:
        case "account" | "id":
            ids = _whole_ids(written, name, part)
            is_rounded = rounded(ids)
            # A post can be told by its content, and a list by its curator and name. An account cannot.
            if name in ("post_id", "repost_of_post_id") or (name == "list_id" and _has_list_names(columns)):
                columns[name] = nulled(ids, is_rounded)
                part.note_dropped(DroppedValue("Not used", f"{name} {_ROUNDED}"), is_rounded, columns["line"])
                return None
            columns[name] = ids
            return _Fault(is_rounded, f"{name} {_ROUNDED}")
        case "text":
            columns[name] = written.fill_null("")
        case "time":
            columns[name], month_first = part.times.read(written, columns["line"])
            if month_first is not None:
                columns["month_first"] = month_first
            return _Fault(_is_unreadable(written, columns[name]), f"{name} is not a date; write it as 2020-04-03 14:30")
        case "stance":
            columns[name] = _stances(written)
            return _Fault(_is_unreadable(written, columns[name]), "stance is none of 1, 0, -1, pro, neutral, anti")
        case "count":
            sizes = _numbers(written)
            columns[name] = pc.if_else(pc.less(sizes, _LARGEST_COUNT), pc.floor(sizes), None)
        case "flag":
            columns[name] = pc.equal(written, "true")
    return None


def _without_faulty_rows(table: pa.Table, faults: list[_Fault], part: StagedPart) -> pa.Table:
    """A row with several faults is counted under the first."""
    faults = [fault for fault in faults if any_true(fault.where)]
    if not faults:
        return table
    usable = pa.repeat(True, len(table))
    for where, reason in faults:
        skipped = pc.and_(usable, where.fill_null(False))
        part.note_skipped(reason, skipped, table["line"])
        usable = pc.and_not(usable, skipped)
    return table.filter(usable)


def _without_a_list(columns: _Columns) -> _Fault:
    """A spreadsheet that names curators must name each. Any other list needs an id or a name."""
    keys = ["curator_id"] if "curator_id" in columns and "owner_id" not in columns else ["list_id", "list_name"]
    keys = [name for name in keys if name in columns]
    return _Fault(pc.is_null(pc.coalesce(*(columns[name] for name in keys))), f"{keys[0]} is empty")


def _has_list_names(columns: _Columns) -> bool:
    return "curator_id" in columns and "list_name" in columns and "owner_id" not in columns


def _is_unreadable(written: pa.ChunkedArray, values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.and_(pc.is_valid(written), pc.is_null(values))


def _whole_ids(ids: pa.ChunkedArray, name: str, part: StagedPart) -> pa.ChunkedArray:
    """pandas writes whole numbers as 12.0 in a column with gaps, and those are the ids 12 of other rows and files."""
    if not may_contain(ids, ".") or not any_true(pc.ends_with(ids, ".0")):
        return ids
    all_floats = pc.all(pc.match_substring_regex(ids, r"^(\d+\.0|\d(\.\d+)?[eE]\+\d+|@.*)$")).as_py()
    # Among ids of the users' own making, a short one such as 7.0 may be meant as it stands.
    number = r"^([1-9]\d{3,})\.0$" if part.origin.literal and not all_floats else r"^(\d+)\.0$"
    is_float = pc.match_substring_regex(ids, number)
    if any_true(is_float) and not part.context:
        part.origin.note(f"Where {name} ended in .0, it was read as a whole number.")
    whole = pc.replace_substring_regex(ids, number, r"\1")
    is_inexact = pc.greater(pc.if_else(is_float, whole, "0").cast(pa.float64()), _EXACT_INTEGERS)
    return pc.if_else(is_inexact, ROUNDED_ID, whole)


def _numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64())
    cells = pc.utf8_rtrim(pc.utf8_normalize(cells, "NFKC"), "° ")
    cells = pc.replace_substring(cells, ",", ".")
    cells = pc.replace_substring(cells, "−", "-")
    # Below zero, as accountants and maps write it: (23.5), 23.5- and 23.5° S.
    cells = pc.replace_substring_regex(cells, r"^(?:\(([\d.]+)\)|([\d.]+)[° ]*[-SW])$", r"-\1\2")
    cells = pc.replace_substring_regex(cells, r"^([\d.]+)[° ]*[NE]$", r"\1")
    readable = pc.match_substring_regex(cells, r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$")
    return pc.if_else(readable, cells, None).cast(pa.float64())


def _stances(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    word = pc.index_in(pc.ascii_lower(cells), pa.array(list(_STANCES)))
    from_words = pa.array(_STANCES.values(), pa.float64()).take(word)
    numbers = _numbers(cells)
    from_numbers = pc.if_else(pc.less_equal(pc.abs(numbers), _STRONGEST_STANCE), pc.sign(numbers), None)
    return pc.coalesce(from_words, from_numbers)


def _with_points(table: pa.Table, part: StagedPart) -> pa.Table:
    """A row whose coordinates are no point is loaded without them."""
    if table["latitude"].null_count == table["longitude"].null_count == len(table):
        return table.drop_columns(list(_COORDINATE_LIMITS))
    values = {name: _numbers(table[name]) for name in _COORDINATE_LIMITS}
    if part.origin.header:
        _refuse_swapped(table, values["latitude"], values["longitude"], part)
    placed = pc.or_(*(pc.not_equal(degrees, 0) for degrees in values.values())).fill_null(False)
    wrong = pa.repeat(False, len(table))
    for name, limit in _COORDINATE_LIMITS.items():
        possible = pc.less_equal(pc.abs(values[name]), limit).fill_null(False)
        placed = pc.and_(placed, possible)
        wrong = pc.or_(wrong, pc.and_not(pc.is_valid(table[name]), possible))
    given = pc.or_(*(pc.is_valid(table[name]) for name in _COORDINATE_LIMITS))
    part.note_dropped(_NO_DEGREES, wrong, table["line"])
    part.note_dropped(_NO_POINT, pc.and_not(given, pc.or_(placed, wrong)), table["line"])
    for name in _COORDINATE_LIMITS:
        table = table.set_column(table.column_names.index(name), name, pc.if_else(placed, values[name], None))
    return table


def _refuse_swapped(table: pa.Table, latitude: pa.ChunkedArray, longitude: pa.ChunkedArray, part: StagedPart) -> None:
    """Swapped columns would misplace the rows that stay in range too. One such row among many is only a slip."""
    most_north = _COORDINATE_LIMITS["latitude"]
    is_longitude = pc.and_(
        pc.greater(pc.abs(latitude), most_north), pc.less_equal(pc.abs(latitude), _COORDINATE_LIMITS["longitude"])
    )
    swapped = pc.and_(is_longitude, pc.less_equal(pc.abs(longitude), most_north))
    count = pc.sum(swapped).as_py() or 0
    points = len(swapped) - swapped.null_count
    if count and (2 * count >= points or count > max(1, _SWAPPED_SHARE * points)):
        at = pc.index(swapped, True).as_py()
        raise InputError(
            f"{part.origin.source}, line {table['line'][at]}: latitude {table['latitude'][at].as_py()[:40]} is out of "
            f"range (-{most_north} to {most_north}). Check that latitude and longitude are not swapped."
        )
