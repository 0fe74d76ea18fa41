"""What the geo-topic task's tables hold."""

from knownfor.core.columns import MEASURE, Columns

MOST_CHAINS = 64
_LATER_CHAINS = [f"log_likelihood_{chain}" for chain in range(2, MOST_CHAINS + 1)]

_PREDICTIONS = Columns({MEASURE: "score_sd listings_with_tag listings_from_place observed predicted predicted_sd"})
_COMPONENTS = Columns({MEASURE: "component"})
_TRACE = Columns({MEASURE: ["iteration", "log_likelihood", *_LATER_CHAINS]})
_TEST_SUMMARY = Columns({MEASURE: "rmse rmse_of_constant"})
COLUMNS = _PREDICTIONS | _COMPONENTS | _TRACE | _TEST_SUMMARY
