"""Ids whose last digits a spreadsheet has lost. They cannot be repaired, and two of them may look alike."""

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import holds, may_hold

ROUNDED_ID = "1E+18"
_KEPT_DIGITS = 15


def rounded(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    found = pa.repeat(False, len(ids))
    if may_hold(ids, "+"):
        found = pc.match_substring_regex(ids, r"^\d([.,]\d+)?[eE]\+\d+$").fill_null(False)
    # Formatted as a number, such an id ends in zeros. So do a few true ones, but never all that a column has.
    lengths = pc.binary_length(ids)
    if (pc.max(lengths).as_py() or 0) > _KEPT_DIGITS + 1:
        long = pc.greater(lengths, _KEPT_DIGITS + 1).fill_null(False)
        if not holds(pc.and_not(long, pc.ends_with(ids, "00"))):
            distinct = pc.unique(ids.filter(long))
            if len(distinct) > 1 and pc.all(pc.match_substring_regex(distinct, rf"^\d{{{_KEPT_DIGITS}}}0+$")).as_py():
                found = pc.or_(found, long)
    return found
