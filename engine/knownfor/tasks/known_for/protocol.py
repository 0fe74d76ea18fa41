"""How the models are compared, and the papers' experiments that can be repeated on any data."""

from math import inf

from knownfor.evaluation.holdout import Experiment, HoldoutProtocol
from knownfor.tasks.known_for.holdout import METRICS, Options, evaluate

PROTOCOL = HoldoutProtocol(
    options=Options,
    evaluate=evaluate,
    description="The same accounts lose all their listings, and each model must name their tags from other evidence.",
    judged="accounts",
    metrics=METRICS,
    default_metric="precision@5",
    default_models=("blend", "bcpf", "one-vs-rest", "wsabie", "knn-words", "popularity"),
    history_groups={"no words": 0, "1-29 words": 29, "30-299 words": 299, "300+ words": inf},
    experiments={
        "BCPF and its baselines": Experiment(
            "Dissertation, Table 4.2",
            ("knn-words", "knn-lda", "one-vs-rest", "wsabie", "c-pf", "gc-pf", "sc-pf", "bcpf"),
        ),
        "Forms of social influence": Experiment("Dissertation, Figure 4.4", ("c-pf", "nsc-pf", "usc-pf", "sc-pf")),
        "Number of regions": Experiment("Dissertation, Figure 4.3", ("gc-pf",), {"regions": (10, 25, 50, 100, 200)}),
    },
    defining_settings=("min_curators", "min_accounts", "most_tags"),
)
