"""What the tables of the insights hold."""

from knownfor.core.columns import DISTANCE, FREE_TEXT, MEASURE, TERM, TIME, TOPIC, Columns, with_intervals

_LOCALITY = Columns(
    {
        MEASURE: [
            *with_intervals(["locality"]),
            *["near_pairs", "near_pairs_by_chance", "entropy", "spread_miles", "spread_km"],
            *["all_curators", "located_curators", "median_curators", "experts", "with_spread"],
        ]
    }
)
_ACCOUNT = Columns({TERM: "basis", MEASURE: "followers following shared"})
_OVERVIEW = Columns({TERM: "analysis question rests_on needs would_gain_from what", MEASURE: "ready count of"})
_TOPICS = Columns({FREE_TEXT: "wordings"})
_CONTEXT_EFFECTS = Columns(
    {
        TERM: "shared_topics",
        DISTANCE: "miles",
        MEASURE: ["shared_topics", "pairs", "listed", "chance", *with_intervals(["likeness"])],
    }
)
_PROFILE_SIMILARITY = Columns(
    {
        TERM: "miles kilometres shared_followers profile",
        MEASURE: ["lower_quartile", "median", "upper_quartile", "correlation", *with_intervals(["similarity"])],
    }
)
_THEMES = Columns({TOPIC: "theme", FREE_TEXT: "phrases", TERM: "about", MEASURE: "texts edited before after"})
_COPIES = Columns(
    {
        TIME: "first_post last_post",
        MEASURE: """copy reposts versions half_within_hours of_pro_seed_users of_anti_seed_users stuffed_posts
            hashtags_a_post""",
    }
)
_COMMUNITIES = Columns(
    {
        FREE_TEXT: "leader leading_accounts",
        TOPIC: "leading_themes",
        TERM: "languages",
        MEASURE: "community inside linked_by",
    }
)
COLUMNS = _THEMES | _COPIES | _COMMUNITIES
COLUMNS |= _LOCALITY | _ACCOUNT | _OVERVIEW | _TOPICS | _CONTEXT_EFFECTS | _PROFILE_SIMILARITY
