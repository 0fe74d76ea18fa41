"""Ids whose last digits a spreadsheet has lost. They cannot be repaired, and two of them may look alike."""

import pyarrow as pa
import pyarrow.compute as pc

from knownfor.ingest.batch import holds

_KEPT_DIGITS = 15


def rounded(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    found = pa.repeat(False, len(ids))
    if may_hold(ids, b"+"):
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


def may_hold(cells: pa.Array | pa.ChunkedArray, letter: bytes) -> bool:
    """Whether a byte occurs in a column's storage at all, which takes far less time than asking each cell."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return any(letter in (chunk.buffers()[2] or pa.py_buffer(b"")).to_pybytes() for chunk in chunks)
