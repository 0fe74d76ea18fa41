"""How well estimators agree with known stances, and with themselves under other seeds."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.evaluation.metrics import auc, sign_agreement, three_class_recall
from knownfor.evaluation.paired import EVERYONE, results_table


def accuracy_table(
    scores: Mapping[str, np.ndarray], truth: np.ndarray, uses_seed: np.ndarray, posts: np.ndarray
) -> pd.DataFrame:
    """One row a model and group of authors. `truth` is NaN where the stance is unknown, and 0 where it is neutral.

    Non-anchors are those who used no seed, which is the same set for every model.
    """
    labelled = ~np.isnan(truth)
    if not (labelled & (truth != 0)).any():
        raise MissingDataError(
            "Measuring accuracy needs authors whose side is known. Import a file with account_id and stance "
            "(1, -1 or 0), or label a sample on the BiasWatch page."
        )
    groups = {
        EVERYONE: labelled,
        "non-anchors": ~uses_seed,
        "1 post": posts == 1,
        "2-4 posts": (posts > 1) & (posts < 5),
        "5-19 posts": (posts >= 5) & (posts < 20),
        "20+ posts": posts >= 20,
    }
    tables = []
    for name, members in groups.items():
        known = labelled & members
        sided = known & (truth != 0)
        if sided.any():
            table = results_table(
                {model: sign_agreement(s[sided], truth[sided]) for model, s in scores.items()}, "accuracy"
            )
            ordered = [scores[model][known] for model in table.model]
            table.insert(1, "authors", name)
            table.insert(6, "auc", [auc(own, truth[known]) for own in ordered])
            table.insert(7, "three_class_recall", [three_class_recall(own, truth[known]) for own in ordered])
            table.insert(8, "coverage", [np.isfinite(own).mean() for own in ordered])
            tables.append(table.assign(majority=max((truth[sided] > 0).mean(), (truth[sided] < 0).mean())))
    return pd.concat(tables, ignore_index=True)


def stability_table(
    reference: np.ndarray, by_pair: Mapping[tuple[str, str], np.ndarray], truth: np.ndarray
) -> pd.DataFrame:
    """For each pair of seeds: the share of authors who keep their side and, if stances are known, the accuracy."""
    placed, sided = ~np.isnan(reference), np.nan_to_num(truth) != 0
    rows = [
        (
            *pair,
            sign_agreement(scores[placed], reference[placed]).mean(),
            sign_agreement(scores[sided], truth[sided]).mean() if sided.any() else np.nan,
        )
        for pair, scores in by_pair.items()
    ]
    return pd.DataFrame(rows, columns=["pro", "anti", "agreement", "accuracy"])
