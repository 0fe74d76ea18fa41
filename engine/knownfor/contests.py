"""How each task's models are compared, and the papers' experiments that can be repeated on any data."""

from math import inf

from knownfor.errors import InputError
from knownfor.evaluation.comparison import Contest, Experiment
from knownfor.geo_topic import holdout as geo_topic
from knownfor.known_for import holdout as known_for
from knownfor.recommend import holdout as recommend
from knownfor.registry import RECOMMENDERS, TEST_GEO_TOPIC, TEST_KNOWN_FOR, TEST_RECOMMEND

_RECOMMEND = Contest(
    test=TEST_RECOMMEND,
    protocol="Each model learns from the same part of every curator's members, and ranks everyone else.",
    judged="curators",
    metrics=recommend.METRICS,
    usual_metric="ndcg@10",
    usual_models=("blend", "gtef-s", "taper", "ials", "ucf", "popularity-local", "popularity"),
    histories={"cold start: 0-2 members": 2, "3-9 members": 9, "10-29 members": 29, "30+ members": inf},
    studies={
        "GTEF-S and its parts": Experiment(
            "Dissertation, Figure 3.4", ("mf", "gef", "tef", "gtef", "mf-s1", "mf-s2", "mf-s3", "mf-s", "gtef-s")
        ),
        "TAPER and its parts": Experiment(
            "TAPER, Figure 6 and Table 2", ("tf", *(name for name in RECOMMENDERS if "taper" in name))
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

_KNOWN_FOR = Contest(
    test=TEST_KNOWN_FOR,
    protocol="The same accounts lose all their listings, and each model must name their tags from what else is known.",
    judged="accounts",
    metrics=known_for.METRICS,
    usual_metric="precision@5",
    usual_models=("blend", "bcpf", "one-vs-rest", "wsabie", "knn-words", "popularity"),
    histories={"no words": 0, "1-29 words": 29, "30-299 words": 299, "300+ words": inf},
    studies={
        "BCPF and its baselines": Experiment(
            "Dissertation, Table 4.2",
            ("knn-words", "knn-lda", "one-vs-rest", "wsabie", "c-pf", "gc-pf", "sc-pf", "bcpf"),
        ),
        "Forms of social influence": Experiment("Dissertation, Figure 4.4", ("c-pf", "nsc-pf", "usc-pf", "sc-pf")),
        "Number of regions": Experiment("Dissertation, Figure 4.3", ("gc-pf",), {"regions": (10, 25, 50, 100, 200)}),
    },
)

_THREE_WAY = ("bptf", "bnbcp", "bhuf-1", "bhuf-2", "g-bhuf-2", "s-bhuf-2", "bhuf+")
_GEO_TOPIC = Contest(
    test=TEST_GEO_TOPIC,
    protocol="Half of the members lose some of their pairs of a tag and a place, and each model must find them again.",
    judged="members",
    metrics=geo_topic.METRICS,
    usual_metric="precision@10",
    usual_models=("blend", "bhuf+", "bhuf-2", "bptf", "pitf", "own"),
    histories={"cold start: 1-2 pairs": 2, "3-9 pairs": 9, "10-29 pairs": 29, "30+ pairs": inf},
    studies={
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
)

CONTESTS = {"recommend": _RECOMMEND, "known-for": _KNOWN_FOR, "geo-topic": _GEO_TOPIC}


def find_contest(task: str) -> Contest:
    name = task.strip().lower().replace("_", "-")
    if name not in CONTESTS:
        raise InputError(f"There is no task {task} to compare models on. Choose one of: {', '.join(CONTESTS)}.")
    return CONTESTS[name]
