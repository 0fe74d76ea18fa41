"""How a result says that reposts and mentions stood in for its listings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Saved runs are recognised by these words.
NOTE = "Reposts and mentions stand in for listings, with hashtags as topics."
COLUMN, SOURCE = "listings_from", "reposts and mentions"


def marked(frame: "pd.DataFrame", stand_in: bool = True) -> "pd.DataFrame":
    """With the note for its reader, and a column that goes with it into any file."""
    if not stand_in:
        return frame
    result = frame.assign(**{COLUMN: SOURCE})
    result.attrs["notes"] = list(dict.fromkeys([*frame.attrs.get("notes", []), NOTE]))
    return result
