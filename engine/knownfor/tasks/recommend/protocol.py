"""How the models are compared, and the papers' experiments that can be repeated on any data."""

from math import inf

from knownfor.evaluation.holdout import Experiment, HoldoutProtocol
from knownfor.tasks.recommend.holdout import METRICS, Options, evaluate
from knownfor.tasks.recommend.presets import PRESETS

PROTOCOL = HoldoutProtocol(
    options=Options,
    evaluate=evaluate,
    description="Some of each curator's members are hidden, and every model must find them among all other accounts.",
    judged="curators",
    metrics=METRICS,
    default_metric="ndcg@10",
    default_models=("blend", "gtef-s", "taper", "ials", "ucf", "popularity-local", "popularity"),
    history_groups={"cold start: 0-2 members": 2, "3-9 members": 9, "10-29 members": 29, "30+ members": inf},
    experiments={
        "GTEF-S and its parts": Experiment(
            "Dissertation, Figure 3.4", ("mf", "gef", "tef", "gtef", "mf-s1", "mf-s2", "mf-s3", "mf-s", "gtef-s")
        ),
        "TAPER and its parts": Experiment(
            "TAPER, Figure 6 and Table 2", ("tf", *(name for name in PRESETS if "taper" in name))
        ),
        "Number of regions": Experiment(
            "Dissertation, Figure 3.6", ("gef", "popularity-local"), {"regions": (1, 5, 20, 40, 80, 160)}
        ),
        "Share of training data": Experiment(
            "TAPER, Figure 9", ("mf", "tf", "taper"), {"train_share": (0.1, 0.3, 0.5, 0.7, 0.9)}
        ),
        "Number of negatives": Experiment("TAPER, Figure 8", ("taper",), {"negatives": (20, 50, 150, 350, 1000)}),
        "Weight of negatives": Experiment(
            "TAPER, Figure 8, in expectation", ("tf", "taper"), {"zero_weight": (0.005, 0.015, 0.04, 0.1, 0.3)}
        ),
    },
)
