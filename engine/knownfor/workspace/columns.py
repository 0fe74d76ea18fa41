"""What the tables hold that describe a workspace's own data."""

from knownfor.core.columns import FREE_TEXT, MEASURE, OTHER_ID, TERM, TIME, Columns

_PLACES = Columns({FREE_TEXT: "location", TERM: "placed_by precision", MEASURE: "relying corrected"})
_LISTS = Columns({OTHER_ID: "list_id", FREE_TEXT: "list_name", TERM: "state", MEASURE: "loaded declared"})
_STANCES = Columns({MEASURE: "stance labelled"})
_CORRECTIONS = Columns({FREE_TEXT: "subject becomes", TIME: "corrected_at"})
_RECEIPTS = Columns({FREE_TEXT: "file", TERM: "format table", MEASURE: "read loaded duplicate skipped"})
_WORKSPACES = Columns({FREE_TEXT: "folder"})
COLUMNS = _PLACES | _LISTS | _STANCES | _CORRECTIONS | _RECEIPTS | _WORKSPACES
