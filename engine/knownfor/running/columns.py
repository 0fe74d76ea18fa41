"""What the lists of runs, models and settings hold."""

from knownfor.core.columns import FREE_TEXT, MEASURE, TERM, Columns

# A comparison's `settings` include the options of its fits, which the analyst typed.
_RUNS = Columns({TERM: "run task data fingerprint versions", FREE_TEXT: "options settings", MEASURE: "seed"})
_MODELS = Columns({TERM: "summary default setting range meaning"})
COLUMNS = _RUNS | _MODELS
