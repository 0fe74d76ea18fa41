"""Joins what a file keeps in two columns: a date and its time or zone, a town and its state, a name and its server."""

import re
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.mapping.conversions import Cells

ZONE = r"(?:UTC|GMT)? ?[+-]?(?:0?\d|1[0-4])(?::?(?:00|30|45)|\.(?:0|5|75))?|[A-Z]{3,4}|Z|[A-Z][a-z]+/[\w/-]+"
"""An offset from UTC, an abbreviation, or a name such as Europe/Oslo."""
_TIME_OF_DAY = r"[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"


def _with_part(incomplete: str, part: str, separator: str, cells: Cells, others: Cells) -> Cells:
    """Joins the part to the values that lack it."""
    joins = pc.and_(pc.match_substring_regex(cells, incomplete), pc.match_substring_regex(others, part))
    return pc.if_else(joins.fill_null(False), pc.binary_join_element_wise(cells, others, separator), cells)


def _with_zone(times: Cells, zones: Cells) -> Cells:
    """A zone in its own column outranks an abbreviation or a name in the time, as CST stands for several zones."""
    zones = pc.if_else(pc.match_substring_regex(zones, f"^(?:{ZONE})$"), zones, None)
    names = pc.unique(zones).drop_null()
    zones = pa.array(map(_zone_spelt_out, names.to_pylist()), pa.string()).take(pc.index_in(zones, names))
    is_exact = pc.match_substring_regex(zones, "[+/-]")
    is_utc = pc.match_substring_regex(times, r"\b(?:UTC|GMT)$")
    without_name = pc.replace_substring_regex(times, rf"({_TIME_OF_DAY}) (?:[A-Z]{{3,5}}|\pL[\pL. ]{{5,}})$", r"\1")
    times = pc.if_else(pc.and_not(is_exact, is_utc).fill_null(False), without_name, times)
    return _with_part(f"{_TIME_OF_DAY}$", r"\S", " ", times, zones)


def _zone_spelt_out(zone: str) -> str:
    """An offset as +08:00, also where a spreadsheet has made 800 or 8 of it."""
    found = re.fullmatch(r"(?:UTC|GMT)? ?([+-]?)(\d\d??)(?::?(\d\d)|(\.\d+))?", zone)
    if not found:
        return "UTC" if zone == "Z" else zone
    sign, hours, minutes, fraction = found.groups()
    minutes = round(60 * float(fraction)) if fraction else int(minutes or 0)
    return f"{sign or '+'}{int(hours):02}:{minutes:02}"


def _with_server(addresses: Cells, links: Cells) -> Cells:
    """Mastodon leaves the server out of its own accounts' addresses. Their posts' links have it."""
    servers = pc.struct_field(pc.extract_regex(links, r"^https?://(?P<server>[^/]+)/(?:@|users/)"), 0)
    return _with_part(r"^@?[^@]+$", r"\S", "@", addresses, servers)


_with_state = partial(_with_part, r"^[^,]+$", r"\S", ", ")
COMPLETIONS: dict[str, Callable[[Cells, Cells], Cells]] = {
    "time_of_day": partial(_with_part, r"^[^:]*[^\d:.][^:]*$|^\d+\.\d+\.\d+$", r"^\d\d?:\d\d", " "),
    "time_zone": _with_zone,
    "state": _with_state,
    "curator_state": _with_state,
    "member_state": _with_state,
    "post_url": _with_server,
    "author_joined": partial(_with_part, r"\S", r"\S", ", since "),
}
"""By the role of another column: how a value gets the part that is kept there, as a date gets its time of day."""
