"""From any model's scores to probabilities, by how often such scores were right for accounts that were hidden."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.wording import counted
from knownfor.tasks.known_for.profiler import Trial

EVEN_ODDS = 0.5
_FEWEST_ACCOUNTS = 20
_SMALLEST_STEP = 15
"""In scored tags. A few lucky hits at the very top make no step of their own."""
_RAMP = 0.25
"""Where hidden accounts left a gap between two steps, only this much of it is credited to the higher one."""
_PRIOR_HITS = 0.5
"""And as many misses (Jeffreys' prior), so that no estimate is a certainty."""
_LIFT = 2
_CHECK_FOLDS = 5
_BAND_STARTS = (0, 0.1, 0.3, EVEN_ODDS, 0.7, 0.9)


@dataclass(frozen=True)
class Calibration:
    """A rising curve through these points. Beyond its ends it is flat, since nothing was seen there."""

    scores: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, score: np.ndarray, hit: np.ndarray) -> "Calibration":
        """Isotonic regression: the steps that fit the hits best without ever falling."""
        from scipy.optimize import isotonic_regression  # Slow to import, and every task's start would wait for it.

        distinct, place, sizes = np.unique(score.astype(float), return_inverse=True, return_counts=True)
        hits = np.bincount(place, hit)
        bounds = _without_small_steps(isotonic_regression(hits / sizes, weights=sizes).blocks, sizes)
        starts = bounds[:-1]
        rates = (np.add.reduceat(hits, starts) + _PRIOR_HITS) / (np.add.reduceat(sizes, starts) + 2 * _PRIOR_HITS)
        # The prior pulls small steps towards one half, which can put them out of order.
        rates = isotonic_regression(rates, weights=np.add.reduceat(sizes, starts)).x
        floors = distinct[starts]
        ramps = floors[1:] - _RAMP * (floors[1:] - distinct[starts[1:] - 1])
        ceilings = np.append(ramps, distinct[-1])
        return cls(np.column_stack([floors, ceilings]).ravel(), rates.repeat(2))

    def __call__(self, score: np.ndarray) -> np.ndarray:
        probability: np.ndarray = np.interp(score, self.scores, self.probabilities)
        return probability


def _without_small_steps(bounds: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From the top down, each step that is too small joins the one below it."""
    kept = [bounds[-1]]
    for bound in bounds[-2:0:-1]:
        if sizes[bound : kept[-1]].sum() >= _SMALLEST_STEP:
            kept.append(bound)
    return np.array([0, *reversed(kept)])


def calibrate(trial: Trial) -> Calibration | None:
    """None if too few accounts could be hidden to tell."""
    return Calibration.of(trial.score, trial.hit) if trial.accounts >= _FEWEST_ACCOUNTS else None


def is_likely(probability: np.ndarray, tag_share: np.ndarray) -> np.ndarray:
    """At least even odds, and twice the odds of the tag among all tagged accounts.

    Without the second test, a tag that most listed accounts have would be likely for anyone at all.
    """
    stands_out = probability * (1 - tag_share) >= _LIFT * tag_share * (1 - probability)
    likely: np.ndarray = (probability >= EVEN_ODDS) & stands_out
    return likely


def check(trial: Trial) -> pd.DataFrame:
    """For each band of probability, how often it came true. Each account is judged by a curve made without it."""
    fold = np.unique(trial.account, return_inverse=True)[1] % _CHECK_FOLDS
    probability = np.empty(len(fold))
    for number in range(_CHECK_FOLDS):
        is_judged = fold == number
        curve = Calibration.of(trial.score[~is_judged], trial.hit[~is_judged])
        probability[is_judged] = curve(trial.score[is_judged])
    band = np.take(_BAND_STARTS, np.digitize(probability, _BAND_STARTS) - 1)
    rows = pd.DataFrame({"band_start": band, "probability": probability, "hit": trial.hit})
    bands = rows.groupby("band_start", as_index=False)
    return bands.agg(predictions=("hit", "size"), probability=("probability", "mean"), share_right=("hit", "mean"))


def describe(trial: Trial, checked: pd.DataFrame | None) -> str:
    if checked is None:
        return (
            f"Probabilities need {_FEWEST_ACCOUNTS} listed accounts that can be hidden and predicted, and there are "
            f"{trial.accounts}. So only the tags that curators gave count as likely."
        )
    origin = f"Probabilities come from {counted(trial.accounts, 'listed account')} whose listings were hidden."
    over = checked[checked.band_start >= EVEN_ODDS]
    if over.empty:
        return f"{origin} None of their tags reached even odds."
    right = np.average(over.share_right, weights=over.predictions)
    return f"{origin} Of their {counted(over.predictions.sum(), 'prediction')} over even odds, {right:.0%} came true."
