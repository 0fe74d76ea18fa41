"""How a table says that reposts and mentions stood in for its listings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

NOTE = "Reposts and mentions stand in for listings, with hashtags as topics."
COLUMN = "listings_from"
SOURCE = "reposts and mentions"


def marked(frame: "pd.DataFrame", stand_in: bool = True) -> "pd.DataFrame":
    """Adds the note for the table's reader, and a column that goes with the table into any file."""
    if not stand_in:
        return frame
    result = frame.assign(**{COLUMN: SOURCE})
    result.attrs["notes"] = list(dict.fromkeys([*frame.attrs.get("notes", []), NOTE]))
    return result
