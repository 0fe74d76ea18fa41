"""What the recommend task's tables and options hold."""

from knownfor.core.columns import DISTANCE, HANDLE, MEASURE, PLACE, Column, Columns, Kind, score_parts
from knownfor.tasks.recommend.reasons import rewritten_reasons
from knownfor.tasks.recommend.recommender import PARTS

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
_OPTIONS = Columns({HANDLE: "like", PLACE: "near", MEASURE: "newcomer within"})
COLUMNS = _TABLES | Columns({MEASURE: score_parts(PARTS)}) | _OPTIONS
