"""Metrics. Those that are means over accounts come as one value an account, so that models can be compared in pairs."""

import numpy as np
import pandas as pd

_ANTI_NEUTRAL_PRO = (-1, 0, 1)
_THRESHOLDS = np.linspace(-1, 1, 41)


def precision(hits: np.ndarray) -> np.ndarray:
    """The share of ranked items that are relevant. `hits` marks them: a row an account, and a column a rank."""
    return hits.mean(axis=1)


def recall(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """The share of relevant items that were ranked. `relevant` is each account's number of them."""
    return hits.sum(axis=1) / relevant


def ndcg(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """Normalised discounted cumulative gain: early hits count most, and the best possible ranking scores 1."""
    depth = hits.shape[1]
    discount = 1 / np.log2(np.arange(depth) + 2)
    ideal_gain = discount.cumsum()[np.minimum(relevant, depth) - 1]
    return hits @ discount / ideal_gain


def average_precision(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """Divided by the smaller of the depth and the account's number of `relevant` items, so that 1 can be reached."""
    at_each_rank = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return (at_each_rank * hits).sum(axis=1) / np.minimum(relevant, hits.shape[1])


def sign_agreement(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 for the right side and 0 for the wrong one. An undetermined score counts as the toss of a coin."""
    return (np.sign(np.nan_to_num(scores)) * np.sign(truth) + 1) / 2


def auc(scores: np.ndarray, truth: np.ndarray) -> float:
    """The chance that a positive outscores a negative. An undetermined score counts as 0."""
    positives = int((truth > 0).sum())
    negatives = int((truth < 0).sum())
    if not positives or not negatives:
        return np.nan
    has_side = truth != 0
    ranks = pd.Series(np.nan_to_num(scores[has_side])).rank().to_numpy()
    mann_whitney_u = ranks[truth[has_side] > 0].sum() - positives * (positives + 1) / 2
    return float(mann_whitney_u / (positives * negatives))


def three_class_recall(scores: np.ndarray, truth: np.ndarray, seed: int = 0) -> float:
    """Mean recall of -1, 0 and 1 (dissertation 5.3.6). Each half is judged by thresholds fitted on the other."""
    if min((truth == value).sum() for value in _ANTI_NEUTRAL_PRO) < 2:
        return np.nan
    scores = np.nan_to_num(scores)
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(np.sort(scores[truth == value])) for value in _ANTI_NEUTRAL_PRO]
    first_half, second_half = zip(*(np.array_split(of_class, 2) for of_class in shuffled), strict=True)
    first = _mean_recalls(*first_half)
    second = _mean_recalls(*second_half)
    return float(second[first.argmax()] + first[second.argmax()]) / 2


def _mean_recalls(anti: np.ndarray, neutral: np.ndarray, pro: np.ndarray) -> np.ndarray:
    """For every pair of a lower and an upper threshold, given each class's scores. A pair out of order gets -1."""
    anti_below = (anti[:, None] < _THRESHOLDS).mean(axis=0)
    neutral_below = (neutral[:, None] < _THRESHOLDS).mean(axis=0)
    neutral_up_to = (neutral[:, None] <= _THRESHOLDS).mean(axis=0)
    pro_above = (pro[:, None] > _THRESHOLDS).mean(axis=0)
    neutral_between = neutral_up_to - neutral_below[:, None]
    total = anti_below[:, None] + neutral_between + pro_above
    in_order = _THRESHOLDS[:, None] <= _THRESHOLDS
    return np.where(in_order, total / 3, -1).ravel()


def at_depths(hits: np.ndarray, relevant: np.ndarray, depths: tuple[int, ...]) -> dict[str, np.ndarray]:
    """nDCG, precision and recall, named as in "recall@10"."""
    figures = {}
    for depth in depths:
        top = hits[:, :depth]
        figures[f"ndcg@{depth}"] = ndcg(top, relevant)
        figures[f"precision@{depth}"] = precision(top)
        figures[f"recall@{depth}"] = recall(top, relevant)
    return figures
