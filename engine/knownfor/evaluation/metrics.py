"""Metrics. Those that are means over accounts come as one value an account, so that models can be compared in pairs."""

import numpy as np
import pandas as pd


def precision(hits: np.ndarray) -> np.ndarray:
    """`hits` has a row an account, and is True where the item at that rank is relevant."""
    return hits.mean(axis=1)


def recall(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """`relevant` is each account's number of relevant items."""
    return hits.sum(axis=1) / relevant


def ndcg(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    discount = 1 / np.log2(np.arange(hits.shape[1]) + 2)
    return hits @ discount / discount.cumsum()[np.minimum(relevant, hits.shape[1]) - 1]


def average_precision(hits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """Divided by the smaller of the depth and the account's number of `relevant` items, so that 1 can be reached."""
    at_each_rank = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return (at_each_rank * hits).sum(axis=1) / np.minimum(relevant, hits.shape[1])


def sign_agreement(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 for the right side and 0 for the wrong one. An undetermined score counts as the toss of a coin."""
    return (np.sign(np.nan_to_num(scores)) * np.sign(truth) + 1) / 2


def auc(scores: np.ndarray, truth: np.ndarray) -> float:
    """The chance that a positive outscores a negative. An undetermined score counts as 0."""
    positives, negatives = int((truth > 0).sum()), int((truth < 0).sum())
    if not positives or not negatives:
        return np.nan
    ranks = pd.Series(np.nan_to_num(scores[truth != 0])).rank().to_numpy()
    return float((ranks[truth[truth != 0] > 0].sum() - positives * (positives + 1) / 2) / (positives * negatives))


def three_class_recall(scores: np.ndarray, truth: np.ndarray, seed: int = 0) -> float:
    """Mean recall of -1, 0 and 1 (dissertation 5.3.6). Each half is judged by thresholds fitted on the other."""
    classes = (-1, 0, 1)
    if min((truth == value).sum() for value in classes) < 2:
        return np.nan
    scores, rng = np.nan_to_num(scores), np.random.default_rng(seed)
    halves = [np.array_split(rng.permutation(np.sort(scores[truth == value])), 2) for value in classes]
    cuts = np.linspace(-1, 1, 41)

    def recalls(half: int) -> np.ndarray:
        """For every pair of a lower and an upper threshold."""
        anti, neutral, pro = (parts[half][:, None] for parts in halves)
        between = (neutral <= cuts).mean(axis=0) - (neutral < cuts).mean(axis=0)[:, None]
        total = (anti < cuts).mean(axis=0)[:, None] + between + (pro > cuts).mean(axis=0)
        return np.where(cuts[:, None] <= cuts, total / 3, -1).ravel()

    first, second = recalls(0), recalls(1)
    return float(second[first.argmax()] + first[second.argmax()]) / 2


def at_depths(hits: np.ndarray, relevant: np.ndarray, depths: tuple[int, ...]) -> dict[str, np.ndarray]:
    """nDCG, precision and recall, named as in "recall@10"."""
    figures: dict[str, np.ndarray] = {}
    for depth in depths:
        top = hits[:, :depth]
        own = {"ndcg": ndcg(top, relevant), "precision": precision(top), "recall": recall(top, relevant)}
        figures |= {f"{name}@{depth}": values for name, values in own.items()}
    return figures
