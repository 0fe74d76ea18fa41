"""SQL that reads the ways in which people and programs write a time. Without a zone, a time is UTC."""

from typing import Literal

from duckdb import DuckDBPyConnection

from knownfor.errors import InputError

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
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S.%f", " %H:%M:%S %z", " %H:%M:%S%z"]
_FORMATS = [day + clock for day in _WORDED_DATES for clock in _CLOCKS] + ["%b %d %H:%M:%S %z %Y", "%b %d %H:%M:%S %Y"]
_FILLER = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|,|\bat\b|\b(utc|gmt)$"


def time_sql(cell: str, order: DateOrder) -> str:
    """An expression for the text `cell` as a timestamp, NULL if it is none."""
    day, month = (r"\1", r"\2") if order == "day-first" else (r"\2", r"\1")
    reordered = rf"regexp_replace({cell}, '{_NUMERIC_DATE}', '\3-{month}-{day}\4')"
    with_century = rf"regexp_replace({reordered}, '^(\d\d)-(\d)', '20\1-\2')"
    worded = rf"regexp_replace(regexp_replace({with_century}, '{_FILLER}', ' ', 'g'), '(\d)(st|nd|rd|th)\b', '\1')"
    tidy = rf"trim(regexp_replace({worded}, '\s+|\x{{202F}}|\x{{A0}}', ' ', 'g'))"
    number = f"TRY_CAST(replace({cell}, ',', '.') AS DOUBLE)"
    return rf"""CASE
        WHEN regexp_full_match({cell}, '\d{{4}}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?')
            THEN TRY_CAST({cell} AS TIMESTAMPTZ)::TIMESTAMP
        WHEN regexp_full_match({cell}, '(19|20)\d{{6}}') THEN try_strptime({cell}, '%Y%m%d')
        WHEN {number} BETWEEN 2e4 AND 8e4 THEN make_timestamp(round(({number} - 25569) * 86400)::BIGINT * 1000000)
        WHEN {number} BETWEEN 1e8 AND 1e10 THEN make_timestamp(({number} * 1e6)::BIGINT)
        WHEN {number} BETWEEN 1e11 AND 1e13 THEN make_timestamp(({number} * 1e3)::BIGINT)
        WHEN {number} IS NULL THEN coalesce(
            CASE WHEN regexp_matches({tidy}, '^\d{{4}}-') AND NOT regexp_matches({cell}, '(?i)[ap]m$')
                THEN TRY(({tidy})::TIMESTAMPTZ)::TIMESTAMP END,
            try_strptime(regexp_replace({tidy}, ' +', ' ', 'g'), {_FORMATS})::TIMESTAMP)
    END"""


def date_order(db: DuckDBPyConnection, source: str, table: str, column: str) -> DateOrder:
    """Whether a column's all-number dates start with the day, judged by the ones that can be read only one way."""
    [(day_first, month_first, doubtful)] = db.execute(f"""
        SELECT min(example) FILTER (a > 12 AND b <= 12 OR dotted AND b <= 12),
               min(example) FILTER (b > 12 AND a <= 12), min(example) FILTER (a != b AND a <= 12 AND b <= 12)
        FROM (SELECT (line, {column}) AS example, regexp_matches({column}, '^\\d+\\.') AS dotted,
                     regexp_extract({column}, '{_NUMERIC_DATE}', 1)::INTEGER AS a,
                     regexp_extract({column}, '{_NUMERIC_DATE}', 2)::INTEGER AS b
              FROM {table} WHERE regexp_matches({column}, '{_NUMERIC_DATE}'))""").fetchall()
    remedy = "Set the date order (--dates day-first or month-first), or write dates as 2020-04-03."
    if day_first and month_first:
        raise InputError(
            f"{source} mixes date orders: {day_first[1]} on line {day_first[0]}, "
            f"{month_first[1]} on line {month_first[0]}. {remedy}"
        )
    if doubtful and not day_first and not month_first:
        raise InputError(f"{source}, line {doubtful[0]}: {doubtful[1]} could start with the day or the month. {remedy}")
    return "month-first" if month_first else "day-first"
