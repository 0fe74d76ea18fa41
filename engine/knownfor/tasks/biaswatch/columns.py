"""What the biaswatch task's tables and options hold, and those of a dispute's views."""

from knownfor.core.columns import DAY, HANDLE, MEASURE, TERM, TOPIC, Columns, score_parts, with_intervals

_SCORE_PARTS = score_parts(["seeds", "text", "reposts", "camp_sizes"])

_SCORES = Columns({TERM: "side", MEASURE: ["anchor", *_SCORE_PARTS]})
_THEMES = Columns({TERM: "origin theme_of", MEASURE: "side pro_authors anti_authors"})
_POSTS = Columns({HANDLE: "repost_of", MEASURE: "lean copies"}, tables_by_post=["post_leans"])
_SEEDS = Columns({TOPIC: "pro anti", MEASURE: "both with_pro with_anti agreement"})
_TIMELINE = Columns(
    {DAY: "period peak", TERM: "trend", MEASURE: "pro anti undetermined earlier_posts peak_posts change"}
)
_NEIGHBOURS = Columns({TERM: "tie", MEASURE: "content opinion"})
_MAPS = Columns({MEASURE: "x y pro_share"})
_POLARISATION = Columns({TERM: "network", MEASURE: "shuffled shuffled_highest ties"})
_ACCURACY = Columns({TERM: "authors", MEASURE: ["majority", "map", "min_followees", *with_intervals(["precision"])]})
_OPTIONS = Columns({TOPIC: "pro anti drop keywords stances", DAY: "since until"})

COLUMNS = _SCORES | _THEMES | _POSTS | _SEEDS | _TIMELINE | _NEIGHBOURS | _MAPS | _POLARISATION | _ACCURACY | _OPTIONS
