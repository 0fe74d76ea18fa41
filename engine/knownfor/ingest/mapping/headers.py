"""Finds the header among a sheet's first rows."""

import re
from collections import Counter
from collections.abc import Sequence

from knownfor.ingest.mapping.names import known_names, plain

Row = Sequence[str]
DISTINCTIVE = {"text", "author_id", "member_id", "curator_id", "follower_id", "followee_id"}
"""Names of columns that only one of the users' own tables has."""
OWN_KEYS = {plain(name) for name in ("account_id", *DISTINCTIVE) if name != "text"}


def _known_names(row: Row) -> int:
    """How many names of columns a row holds. One alone may be chance, unless it is a key of the own tables."""
    count = known_names(row)
    return count if count > 1 or OWN_KEYS & set(map(plain, row)) else 0


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def header_score(rows: Sequence[Row]) -> tuple[int, int]:
    """Highest for the separator that a file really has."""
    return max(map(_known_names, rows)), _usual_width(rows)


def find_header(rows: Sequence[Row]) -> int:
    """The header's place among a sheet's first rows, below any title, comments or empty rows."""
    comments = rows_of_comments(rows)
    filled = [sum(bool(cell.strip()) for cell in row) if at >= comments else 0 for at, row in enumerate(rows)]
    fullest = max(filled)
    more_than_half = (fullest + 1) // 2 + 1
    enough = min(fullest, max(2, more_than_half))
    first_full = next(at for at, count in enumerate(filled) if count >= enough)
    best = max(range(len(rows)), key=lambda at: _known_names(rows[at]))
    return best if _known_names(rows[best]) else first_full


def rows_of_comments(rows: Sequence[Row]) -> int:
    """How many rows at the top open with "# ", as in an edge list. A header may open with a column named #."""
    for at, row in enumerate(rows):
        is_spaced = row[:1] == ["#"] and len(row) != _usual_width(rows)
        if not is_spaced and not (row and re.match(r"[#%] \S", row[0])):
            return at
    return 0
