"""How the models are compared, and the papers' experiments that can be repeated on any data."""

from math import inf

from knownfor.evaluation.holdout import Experiment, HoldoutProtocol
from knownfor.tasks.geo_topic.holdout import METRICS, Options, evaluate

_THREE_WAY = ("bptf", "bnbcp", "bhuf-1", "bhuf-2", "g-bhuf-2", "s-bhuf-2", "bhuf+")
PROTOCOL = HoldoutProtocol(
    options=Options,
    evaluate=evaluate,
    description="Half of the members lose some pairs of a tag and a place, and each model must find them again.",
    judged="members",
    metrics=METRICS,
    default_metric="precision@10",
    default_models=("blend", "bhuf+", "bhuf-2", "bptf", "pitf", "own"),
    history_groups={"cold start: 1-2 pairs": 2, "3-9 pairs": 9, "10-29 pairs": 29, "30+ pairs": inf},
    experiments={
        "bHUF and its baselines": Experiment("Dissertation, Table 6.4", ("pitf", *_THREE_WAY)),
        "Topics alone": Experiment("Dissertation, Figure 6.5", ("bpf", *_THREE_WAY), metric="topic_precision@5"),
        "Places alone": Experiment("Dissertation, Figure 6.5", ("bpf", *_THREE_WAY), metric="place_precision@5"),
        "Grid size": Experiment(
            "Dissertation, Figure 6.6", ("bptf", "bhuf-2", "bhuf+"), {"grid": (0.5, 0.8, 1.2, 2.5)}
        ),
        "Size of the second layer": Experiment(
            "Dissertation, Figure 6.7", ("bhuf-2",), {"upper_factors": (10, 25, 50, 100, 200)}
        ),
    },
    defining_settings=("grid",),
)
