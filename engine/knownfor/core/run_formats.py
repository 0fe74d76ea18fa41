"""Reading runs that earlier releases saved. Their files stay as they are, and are migrated as they are read.

Format 1 said three things only in words, which format 2 keeps in fields: that reposts and mentions stood in for
listings, a comparison's finding, and which row of a comparison is the best.
"""

from typing import TYPE_CHECKING, Any

from knownfor.core.request import COMPARE

if TYPE_CHECKING:
    import pandas as pd

CURRENT = 2
_FORMAT_1_STAND_IN = "Reposts and mentions stand in for listings, with hashtags as topics."
_FORMAT_1_FINDINGS = ("The best is ", "The highest is ", " was measured.")
_FORMAT_1_BEST = ("best", "")


def migrate_record(stored: Any) -> Any:
    """The record keeps its `format`, which says how to read its tables."""
    if not isinstance(stored, dict) or stored.get("format") != 1 or "notes" not in stored:
        return stored
    notes = [note for note in stored["notes"] if note != _FORMAT_1_STAND_IN]
    is_comparison = stored.get("request", {}).get("task") == COMPARE
    has_finding = is_comparison and notes and any(words in notes[0] for words in _FORMAT_1_FINDINGS)
    headline = notes.pop(0) if has_finding else ""
    return stored | {"notes": notes, "headline": headline, "stand_in": _FORMAT_1_STAND_IN in stored["notes"]}


def migrate_comparison(table: "pd.DataFrame", stored_format: int) -> "pd.DataFrame":
    if stored_format == 1:
        table.insert(table.columns.get_loc("verdict") + 1, "is_best", table.verdict.isin(_FORMAT_1_BEST))
    return table
