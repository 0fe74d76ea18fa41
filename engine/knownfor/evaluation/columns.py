"""What the tables and options of tests and comparisons hold. A task's metrics are declared by its protocol."""

from knownfor.core.columns import MEASURE, TERM, Columns, with_intervals

_TESTS = Columns({TERM: "tuned", MEASURE: "history held_out coverage"})
_COMPARISONS = Columns(
    {TERM: "verdict value", MEASURE: ["value", "is_best", "splits", "split_sd", *with_intervals(["gap"])]}
)
_OPTIONS = Columns({TERM: "models metric by", MEASURE: "train_share tune"})
COLUMNS = _TESTS | _COMPARISONS | _OPTIONS
