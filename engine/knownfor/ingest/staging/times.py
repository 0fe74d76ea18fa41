"""Reads the ways in which people and programs write a time. Without a zone, a time is UTC."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from knownfor.core.errors import InputError, with_command
from knownfor.ingest.batch import any_true
from knownfor.ingest.staging.worded_times import Respeller
from knownfor.ingest.staging.zones import in_utc, split_zones

DateOrder = Literal["day-first", "month-first"]

_NUMERIC_DATE = r"^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})\b,?(.*)$"
_WORDED_DATES = [
    "%d %b %Y",
    "%d %B %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
]
_TIMES_OF_DAY = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S.%f"]
_FORMATS = [day + time for day in _WORDED_DATES for time in _TIMES_OF_DAY] + ["%b %d %H:%M:%S %Y"]
_FILLER = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|,|\bat\b|\b(utc|gmt)$"
_SPREADSHEET_DAY_OF_1970 = 25569


class _Example(NamedTuple):
    line: int
    text: str


def _time_sql(cell: str, order: DateOrder) -> str:
    """An expression for the text `cell` as a timestamp, NULL if it is none."""
    day, month = (r"\1", r"\2") if order == "day-first" else (r"\2", r"\1")
    reordered = rf"regexp_replace({cell}, '{_NUMERIC_DATE}', '\3-{month}-{day}\4')"
    with_century = rf"regexp_replace({reordered}, '^(\d\d)-(\d)', '20\1-\2')"
    worded = rf"regexp_replace(regexp_replace({with_century}, '{_FILLER}', ' ', 'g'), '(\d)(st|nd|rd|th)\b', '\1')"
    tidy = rf"trim(regexp_replace({worded}, '\s+|\x{{202F}}|\x{{A0}}', ' ', 'g'))"
    number = f"TRY_CAST(replace({cell}, ',', '.') AS DOUBLE)"
    # In turn: ISO 8601, 20200403, a spreadsheet's day number, Unix seconds, Unix milliseconds, and dates with words.
    return rf"""CASE
        WHEN regexp_full_match({cell}, '\d{{4}}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?')
            THEN TRY_CAST({cell} AS TIMESTAMPTZ)::TIMESTAMP
        WHEN regexp_full_match({cell}, '(19|20)\d{{6}}') THEN try_strptime({cell}, '%Y%m%d')
        WHEN {number} BETWEEN 2e4 AND 8e4
            THEN make_timestamp(round(({number} - {_SPREADSHEET_DAY_OF_1970}) * 86400)::BIGINT * 1000000)
        WHEN {number} BETWEEN 1e8 AND 1e10 THEN make_timestamp(({number} * 1e6)::BIGINT)
        WHEN {number} BETWEEN 1e11 AND 1e13 THEN make_timestamp(({number} * 1e3)::BIGINT)
        WHEN {number} IS NULL THEN coalesce(
            CASE WHEN regexp_matches({tidy}, '^\d{{4}}-') AND NOT regexp_matches({cell}, '(?i)[ap]m$')
                THEN TRY(({tidy})::TIMESTAMPTZ)::TIMESTAMP END,
            try_strptime(regexp_replace({tidy}, ' +', ' ', 'g'), {_FORMATS})::TIMESTAMP)
    END"""


@dataclass
class TimeReader:
    """Reads one file's times. Whether 03/04/2020 starts with the day is known only once all of them are seen."""

    db: DuckDBPyConnection
    source: str
    order: DateOrder | None
    day_first: _Example | None = None
    month_first: _Example | None = None
    either_way: _Example | None = None
    """With the two above: the first all-number date that can be read only in that order, or in both."""
    respeller: Respeller = field(default_factory=Respeller)

    def read(self, cells: pa.ChunkedArray, lines: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
        """The times, null where unreadable; and, if some might start with the month, what they would be then."""
        times = _in_one_standard_form(cells)
        if times is not None:
            return times, None
        local, zones = split_zones(cells)
        times, month_first = self._read_spelt_out(local, lines)
        unread = pc.and_(pc.is_valid(local), pc.is_null(times))
        if any_true(unread):
            respelt = self.respeller.respelt(pc.if_else(unread, local, None))
            times, month_first = self._read_spelt_out(pc.coalesce(respelt, local), lines)
        if month_first is not None:
            month_first = in_utc(self.db, month_first, zones)
        return in_utc(self.db, times, zones), month_first

    def _read_spelt_out(
        self, cells: pa.ChunkedArray, lines: pa.ChunkedArray
    ) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
        self.db.register("written", pa.table({"cell": cells, "line": lines}))
        undecided = self.order is None and pc.any(pc.match_substring_regex(cells, _NUMERIC_DATE)).as_py()
        if not undecided:
            [times] = self._query(_time_sql("cell", self.order or "day-first"))
            return times, None
        day_first, month_first = self._query(_time_sql("cell", "day-first"), _time_sql("cell", "month-first"))
        self._gather_examples()
        return pc.coalesce(day_first, month_first), month_first

    def _query(self, *expressions: str) -> list[pa.ChunkedArray]:
        return self.db.sql(f"SELECT {', '.join(expressions)} FROM written").to_arrow_table().columns

    def starts_with_month(self) -> bool:
        """Judged by the all-number dates that can be read only one way."""
        if self.day_first and self.month_first:
            raise DateOrderError(
                f"{self.source} mixes date orders: {self.day_first.text} on line {self.day_first.line}, "
                f"{self.month_first.text} on line {self.month_first.line}."
            )
        if self.either_way and not self.day_first and not self.month_first:
            line, text = self.either_way
            raise DateOrderError(f"{self.source}, line {line}: {text} could start with the day or the month.")
        return self.month_first is not None

    def _gather_examples(self) -> None:
        # A date with dots, as in 03.04.2020, is taken to start with the day.
        [found] = self.db.execute(f"""
            SELECT min(example) FILTER (a > 12 AND b <= 12 OR dotted AND b <= 12),
                   min(example) FILTER (b > 12 AND a <= 12), min(example) FILTER (a != b AND a <= 12 AND b <= 12)
            FROM (SELECT (line, cell) AS example, regexp_matches(cell, '^\\d+\\.') AS dotted,
                         regexp_extract(cell, '{_NUMERIC_DATE}', 1)::INTEGER AS a,
                         regexp_extract(cell, '{_NUMERIC_DATE}', 2)::INTEGER AS b
                  FROM written WHERE regexp_matches(cell, '{_NUMERIC_DATE}'))""").fetchall()
        day_first, month_first, either_way = (_Example(*example) if example else None for example in found)
        self.day_first = self.day_first or day_first
        self.month_first = self.month_first or month_first
        self.either_way = self.either_way or either_way


class DateOrderError(InputError):
    """A file does not show whether its dates start with the day or the month."""

    def __init__(self, doubt: str) -> None:
        self.doubt = doubt
        super().__init__(f"{doubt} Set the date order, or write dates as 2020-04-03.")
        with_command(self, "Add --dates day-first or --dates month-first.")


def _in_one_standard_form(cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """What programs write, read some twenty times faster than by trying every spelling."""
    example = next(iter(cells.drop_null()[:1].to_pylist()), "")
    with suppress(pa.ArrowInvalid):
        if example[:3].isalpha() and " +0000 " in example:
            return pc.strptime(cells, "%a %b %d %H:%M:%S +0000 %Y", "us")
        if pc.all(pc.match_substring_regex(cells, r"^\d{10}(\.\d+)?$")).as_py():
            microseconds = pc.round(pc.multiply(cells.cast(pa.float64()), 1e6))
            return microseconds.cast(pa.int64()).cast(pa.timestamp("us"))
        zoned = example.endswith("Z") or any(sign in example[11:] for sign in "+-")
        return cells.cast(pa.timestamp("us", "UTC" if zoned else None)).cast(pa.timestamp("us"))
    return None
