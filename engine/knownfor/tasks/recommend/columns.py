"""What the recommend task's tables and options hold."""

from knownfor.core.columns import DISTANCE, HANDLE, MEASURE, PLACE, Column, Columns, Kind, score_parts
from knownfor.tasks.recommend.reasons import rewritten_reasons

USUAL_DEPTH = 20
"""How many experts a run holds for each curator, unless more are asked for."""
PARTS = ("popularity", "taste", "region", "topics", "follows", "text")
"""The signals that a score can be made of."""

_TABLES = Columns(
    {
        Column(Kind.ACCOUNT_ID, role="ranked account"): "expert_id",
        Column(Kind.HANDLE, handle_of="expert_id"): "expert_handle",
        HANDLE: "similar_to writes_like",
        Column(Kind.FREE_TEXT, written_by=rewritten_reasons): "reason",
        DISTANCE: "miles_apart",
        MEASURE: "curators_in_region members_following members_followed friends_listing recommended_to",
    }
)
_OPTIONS = Columns({HANDLE: "like curator", PLACE: "near", MEASURE: "newcomer within"})
COLUMNS = _TABLES | Columns({MEASURE: score_parts(PARTS)}) | _OPTIONS
