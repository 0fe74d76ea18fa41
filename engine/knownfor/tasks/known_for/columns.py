"""What the known-for task's tables hold."""

from knownfor.core.columns import MEASURE, TERM, Columns, score_parts

PARTS = ("popularity", "words", "region", "friends", "own_lists", "listings")
"""The signals that a score can be made of."""

_PROFILES = Columns(
    {TERM: "evidence", MEASURE: ["probability", "likely", "given", "tag_curators", *score_parts(PARTS)]}
)
_NODES = Columns({MEASURE: "tag_score tag_probability"})
_CALIBRATION = Columns({MEASURE: "band_start predictions share_right"})
_SUMMARY = Columns({MEASURE: "tags tagged_accounts profiled_accounts unlisted_accounts min_curators min_accounts"})
_REGIONS = Columns({MEASURE: "region affinity excess with_tag"})
_INFLUENCE = Columns({MEASURE: "influence tagged_followers followers_with_tag"})
_TRACE = Columns({MEASURE: "iteration bound"})
COLUMNS = _PROFILES | _NODES | _CALIBRATION | _SUMMARY | _REGIONS | _INFLUENCE | _TRACE
