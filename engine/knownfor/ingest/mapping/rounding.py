"""Ids whose last digits a spreadsheet has lost. They cannot be repaired, and two of them may look alike."""

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import any_true, may_contain

ROUNDED_ID = "1E+18"
"""Stands for any rounded id, so that the row is later skipped for that reason."""
_KEPT_DIGITS = 15


def rounded(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """Which ids were rounded: those like 1.23E+18, and long ones that were padded with zeros."""
    found = pa.repeat(False, len(ids))
    if may_contain(ids, "+"):
        found = pc.match_substring_regex(ids, r"^\d([.,]\d+)?[eE]\+\d+$").fill_null(False)
    lengths = pc.binary_length(ids)
    if (pc.max(lengths).as_py() or 0) <= _KEPT_DIGITS + 1:
        return found
    is_long = pc.greater(lengths, _KEPT_DIGITS + 1).fill_null(False)
    return pc.or_(found, is_long) if _all_padded(ids, is_long) else found


def _all_padded(ids: pa.ChunkedArray, is_long: pa.ChunkedArray) -> bool:
    """Formatted as a number, a rounded id ends in zeros. So do a few true ones, but never all that a column has."""
    if any_true(pc.and_not(is_long, pc.ends_with(ids, "00"))):
        return False
    distinct = pc.unique(ids.filter(is_long))
    return len(distinct) > 1 and pc.all(pc.match_substring_regex(distinct, rf"^\d{{{_KEPT_DIGITS}}}0+$")).as_py()
