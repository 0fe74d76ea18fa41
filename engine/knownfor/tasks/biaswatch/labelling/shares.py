"""Each side's share of all authors, and how often a side is right, from the labels of authors who were drawn."""

import numpy as np
import pandas as pd

from knownfor.evaluation.shares import SequentialSample, estimate_mean, share_interval, wilson_interval
from knownfor.tasks.biaswatch.labelling.answers import Answers
from knownfor.tasks.biaswatch.sides import STANCES, camp_of, one_hot

FEWEST_DRAWS = 20
_TINY = 1e-9
_ACCURACY_COLUMNS = {"right": float, "right_low": float, "right_high": float, "tested": int, "representative": bool}


def share_table(stance: np.ndarray, chances: np.ndarray, answers: Answers) -> pd.DataFrame:
    """The model's count, corrected by its errors on the drawn authors (the difference estimator).

    A bad model widens the interval but does not move it off the truth. A drawn author without an answer could be on
    any side, which widens it too. Labels that were not drawn count for their own authors only.
    """
    truth = one_hot(answers.labels)
    labelled = ~np.isnan(answers.labels)
    least = truth.mean(axis=0)
    most = least + (~labelled).mean()
    drawn = answers.sample.authors
    inside = drawn >= 0
    answered = inside & labelled[drawn]
    if labelled.all():
        return _table(least, least, most, answered.sum(), 0)
    if answered.sum() < FEWEST_DRAWS:
        return open_ranges(stance, answered.sum())

    sample = _sample(answers)
    # A draw that was made before an author got a label from elsewhere stands for that author already.
    elsewhere = np.setdiff1d(np.flatnonzero(labelled), drawn)
    credit = sample.importance_from(answers.draws_before[elsewhere])
    counted = chances.mean(axis=0) + credit @ (truth[elsewhere] - chances[elsewhere]) / len(stance)

    def corrected(if_unanswered: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        errors = np.where(answered[:, None], truth[drawn], if_unanswered) - chances[drawn]
        correction, variance = estimate_mean(sample, np.where(inside[:, None], errors, 0), len(stance))
        return counted + correction, variance

    excess = (corrected(chances[drawn])[0] - least).clip(min=_TINY)
    share = least + excess / excess.sum() * (~labelled).mean()
    low = share_interval(*corrected(0.0))[0].clip(least, share)
    high = share_interval(*corrected(1.0))[1].clip(share, most)
    return _table(share, low, high, answered.sum(), _labels_to_halve(inside.sum(), (~answers.seen).sum()))


def open_ranges(stance: np.ndarray, drawn: int = 0) -> pd.DataFrame:
    """No share, since counting predictions is not an estimate: only the range that the undetermined leave open."""
    decided = one_hot(stance).mean(axis=0)
    return _table(np.full(len(STANCES), np.nan), decided, decided + np.isnan(stance).mean(), drawn, None)


def describe_shares(shares: pd.DataFrame) -> str:
    """What a share table rests on, and how to improve it."""
    drawn = int(shares.drawn[0])
    if shares.share.isna().all():
        return (
            "These are not estimates. Each range runs from the authors who were given that side to those and all the "
            "undetermined, and the truth can lie outside it, since some sides are wrong. "
            f"A first estimate needs labels for {FEWEST_DRAWS} of the authors that Knownfor draws (now {drawn})."
        )
    if (shares.low == shares.high).all():
        return "Every author is labelled, so these shares are counts."
    basis = (
        f"The 95% intervals rest on {drawn:,} labels of authors drawn at random, and hold whatever the model's errors."
    )
    more = int(shares.labels_to_halve[0])
    return f"{basis} About {more:,} more labels would halve them." if more else basis


def accuracy_table(predicted: np.ndarray, answers: Answers) -> pd.DataFrame:
    """Of the authors whom the model gives a side without seeing their label, the share who are on it.

    With enough draws it is `representative`: it is weighted to stand for all authors. Otherwise it describes only
    those who were labelled.
    """
    labelled = ~np.isnan(answers.labels)
    authors = answers.sample.authors
    is_representative = ((authors >= 0) & labelled[authors]).sum() >= FEWEST_DRAWS
    if is_representative:
        weights = _sample(answers).weights
    else:
        authors = np.flatnonzero(labelled)
        weights = np.ones(len(authors))
    tested = (authors >= 0) & labelled[authors] & (camp_of(predicted)[authors] != 0)
    if not tested.any():
        return untested()
    weights = weights[tested]
    right = np.average((predicted == answers.labels)[authors[tested]], weights=weights)
    effective_size = weights.sum() ** 2 / np.square(weights).sum()  # Kish's.
    row = (right, *wilson_interval(right, effective_size), tested.sum(), is_representative)
    return pd.DataFrame([row], columns=list(_ACCURACY_COLUMNS)).astype(_ACCURACY_COLUMNS)


def untested() -> pd.DataFrame:
    return pd.DataFrame(columns=list(_ACCURACY_COLUMNS)).astype(_ACCURACY_COLUMNS)


def _sample(answers: Answers) -> SequentialSample:
    return SequentialSample(answers.sample.chances, answers.sample.frame_size)


def _table(share: np.ndarray, low: np.ndarray, high: np.ndarray, drawn: int, to_halve: int | None) -> pd.DataFrame:
    table = pd.DataFrame({"side": list(STANCES), "share": share, "low": low, "high": high, "drawn": int(drawn)})
    return table.assign(labels_to_halve=pd.array([to_halve] * len(table), "Int64"))


def _labels_to_halve(drawn: int, unseen: int) -> int:
    """The variance goes as 1 / drawn - 1 / population, and must fall to a quarter."""
    needed = 4 / (1 / drawn + 3 / (drawn + unseen))
    return int(min(np.ceil(needed - drawn), unseen))
