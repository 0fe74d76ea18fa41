"""What the biaswatch task's tables and options hold, and those of a dispute's views."""

from knownfor.core.columns import DAY, HANDLE, MEASURE, TERM, TIME, TOPIC, Columns, score_parts, with_intervals
from knownfor.tasks.biaswatch.sides import SIDE_NAMES, STANCES

PARTS = ("seeds", "text", "reposts", "camp_sizes", "meaning", "labels")
"""What the log-odds of pro against anti is made of. `reposts` includes follows, and `meaning` descriptions."""

_CHANCES = [f"chance_{name}" for name in STANCES]

_SCORES = Columns({TERM: "side", MEASURE: ["lean", "labelled", "anchor", *_CHANCES, *score_parts(PARTS)]})
_SHARES = Columns({MEASURE: "low high drawn labels_to_halve tested representative"})
_LABELS = Columns({TIME: "labelled_at", MEASURE: "stance"})
_THEMES = Columns({TERM: "origin theme_of", MEASURE: "side pro_authors anti_authors"})
_POSTS = Columns({HANDLE: "repost_of written_by", MEASURE: "copies"}, tables_by_post=["post_leans"])
_SEEDS = Columns({TOPIC: "pro anti", MEASURE: "both with_pro with_anti agreement"})
_TIMELINE = Columns({DAY: "period", TERM: "trend", MEASURE: [*SIDE_NAMES, "earlier_posts", "peak_posts", "change"]})
_CONTRASTS = Columns(
    {TOPIC: "word", TERM: "language", MEASURE: "of_pro of_anti", DAY: "first_quartile median_day third_quartile"}
)
_NEIGHBOURS = Columns({TERM: "tie", MEASURE: "content opinion"})
_MAPS = Columns({MEASURE: "x y pro_share"})
_POLARISATION = Columns({TERM: "network", MEASURE: "shuffled shuffled_highest ties"})
_ACCURACY = Columns(
    {TERM: "authors", MEASURE: ["majority", "map", "min_followees", *with_intervals(["precision", "right"])]}
)
_OPTIONS = Columns(
    {
        TOPIC: "pro anti drop keywords exclude_words stances",
        HANDLE: "exclude_accounts communities",
        DAY: "since until",
        TERM: "languages encoder",
        MEASURE: "labels_until without_copies",
    }
)

COLUMNS = _SCORES | _SHARES | _LABELS | _THEMES | _POSTS | _SEEDS | _TIMELINE | _CONTRASTS
COLUMNS |= _NEIGHBOURS | _MAPS | _POLARISATION | _ACCURACY | _OPTIONS
