"""The zone that a time names: an offset, an abbreviation, or a name such as Europe/Oslo."""

import re
from datetime import timedelta

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from knownfor.ingest.batch import any_true

# DuckDB would take an abbreviation for a region: BST for Bangladesh, and CET with its summer time.
_ZONE_HOURS = {
    "HST": -10, "AKST": -9, "AKDT": -8, "PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5,
    "EDT": -4, "COT": -5, "PET": -5, "BRT": -3, "ART": -3, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "WAT": 1,
    "CEST": 2, "MESZ": 2, "EET": 2, "SAST": 2, "CAT": 2, "EEST": 3, "MSK": 3, "EAT": 3, "TRT": 3, "PKT": 5, "WIB": 7,
    "ICT": 7, "SGT": 8, "HKT": 8, "AWST": 8, "WITA": 8, "MYT": 8, "PHT": 8, "JST": 9, "KST": 9, "WIT": 9, "ACST": 9.5,
    "AEST": 10, "ACDT": 10.5, "AEDT": 11, "NZST": 12, "NZDT": 13, "UTC": 0, "GMT": 0,
}  # fmt: skip
# Any other, such as IST for India, Ireland or Israel, leaves the time unread.
_NAME = rf"{'|'.join(_ZONE_HOURS)}|[A-Z]{{1,2}}[SD]T|[A-Z][a-z]+/[A-Z][\w/-]+"
_CLOCK = r"\d:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?"
_OFFSET = r"[+-]\d\d?(?::?\d\d)?"
# An offset outranks a name beside it, as in "10:00 GMT+0800 (CST)".
_WITH_OFFSET = rf"(?P<clock>{_CLOCK}) ?(?:{_NAME})? ?(?P<zone>{_OFFSET})\b(?: \(.*\)| (?:{_NAME})\b)?"
_WITH_NAME = rf" \(?(?P<zone>{_NAME})\b\)?"


def split_zones(cells: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """The times without their zones, and the zones, null where there is none."""
    zones = pa.nulls(len(cells), pa.string())
    for pattern, kept in ((_WITH_OFFSET, r"\1"), (_WITH_NAME, "")):
        if any_true(pc.match_substring_regex(cells, pattern)):
            zones = pc.coalesce(zones, pc.struct_field(pc.extract_regex(cells, pattern), "zone"))
            cells = pc.replace_substring_regex(cells, pattern, kept)
    return cells, zones


def in_utc(db: DuckDBPyConnection, local: pa.ChunkedArray, zones: pa.ChunkedArray) -> pa.ChunkedArray:
    """Null where the zone is unknown."""
    if zones.null_count == len(zones):
        return local
    names = pc.unique(zones)
    offsets = pa.array(map(_offset, names.to_pylist()), pa.duration("us"))
    times = pc.subtract(local, offsets.take(pc.index_in(zones, names)))
    if not any_true(pc.match_substring(names, "/")):
        return times
    regions = db.sql("SELECT name FROM pg_timezone_names() WHERE contains(name, '/')").to_arrow_table()["name"]
    known = pc.if_else(pc.is_in(zones, regions.combine_chunks()), zones, None)
    db.register("zoned", pa.table({"time": local, "zone": known}))
    [in_regions] = db.sql("SELECT timezone('UTC', timezone(zone, time)) FROM zoned").to_arrow_table().columns
    return pc.coalesce(times, in_regions)


def _offset(zone: str | None) -> timedelta | None:
    if zone is None:
        return timedelta(0)
    if found := re.fullmatch(r"([+-])(\d\d??):?(\d\d)?", zone):
        sign, hours, minutes = found.groups()
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return -offset if sign == "-" else offset
    return timedelta(hours=_ZONE_HOURS[zone]) if zone in _ZONE_HOURS else None
