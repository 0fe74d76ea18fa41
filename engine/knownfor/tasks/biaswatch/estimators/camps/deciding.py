"""From the cues and any labels to each author's chances of pro, anti and neither, and to a verdict if one is firm.

Two logistic models give the chances: one of taking a side at all, and one of pro against anti. Their weights were
fitted to public disputes with known stances, and are the same for every dispute. Labels correct both.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from knownfor.tasks.biaswatch.columns import PARTS
from knownfor.tasks.biaswatch.estimators.camps.authors import AuthorFeatures
from knownfor.tasks.biaswatch.estimators.camps.cues import Cues
from knownfor.tasks.biaswatch.estimators.camps.gaussian_process import Kernel, learn
from knownfor.tasks.biaswatch.estimators.camps.mixture import TwoCamps

SIDE_WEIGHTS = {"seed": 0.85, "camps": 1.1, "text": 0.2, "second_opinion": 0.45, "tone": 0.5}
SIDED_WEIGHTS = {
    "constant": 0.85,
    "seed": 1.2,
    "no_seed": -1.0,
    "strength": 0.7,
    "ties": 0.3,
    "like_seed_users": 0.3,
    "opinion": 0.7,
    "links": -0.45,
    "aloofness": -1.0,  # Not fitted: it is a log-likelihood ratio already.
}
# The prior variance of what labels can teach through each description of the authors.
_BADGE_VARIANCE = 3.0
_TOPIC_VARIANCE = 8.0
_MEANING_VARIANCE = 14.0
_SEED_VARIANCE = 10.0
_CUE_VARIANCE = 0.3

FIRM_FROM_SEEDS = 0.6
_FIRM_WITH_LABELS = 0.4
"""The chance that a verdict needs. It falls from the one to the other as labels replace borrowed constants."""
_LABELS_FOR_FULL_TRUST = 100
_HEAD_START_REMOVED = 0.5
"""How much of the larger camp's head start, in log-odds, is taken away once there are labels."""
_SMALLEST_CAMP = 0.05
_MOST_TEACHING_LABELS = 2000  # Learning takes time in the cube of this.


@dataclass(frozen=True)
class Decision:
    """The fields of an `Estimate` that have the same names."""

    stance: np.ndarray
    lean: np.ndarray
    chances: np.ndarray
    parts: dict[str, np.ndarray]


def decide(features: AuthorFeatures, camps: TwoCamps, cues: Cues, labels: np.ndarray) -> Decision:
    teachers = np.flatnonzero(~np.isnan(labels))
    teachers = teachers[:: len(teachers) // (_MOST_TEACHING_LABELS + 1) + 1]
    partisans = teachers[labels[teachers] != 0]
    maturity = min(len(teachers) / _LABELS_FOR_FULL_TRUST, 1)

    sided_prior = np.sum([weight * cues.sided[name] for name, weight in SIDED_WEIGHTS.items()], axis=0)
    sided = expit(learn(_kernel(features, cues.sided), sided_prior, teachers, labels[teachers] != 0))

    parts = _parts_from_seeds(cues)
    side_prior = np.sum(list(parts.values()), axis=0)
    log_odds = learn(_kernel(features, cues.side), side_prior, partisans, labels[partisans] > 0)
    parts["labels"] = log_odds - side_prior
    # A few labels hold few of the smaller camp, whose borderline members would all be lost to the larger.
    pro_share = np.average(expit(log_odds), weights=sided).clip(_SMALLEST_CAMP, 1 - _SMALLEST_CAMP)
    handicap = maturity * _HEAD_START_REMOVED * logit(pro_share)
    parts["camp_sizes"] -= handicap
    log_odds = log_odds - handicap
    chances = np.stack([sided * expit(log_odds), sided * expit(-log_odds), 1 - sided], axis=1)

    has_evidence = camps.has_evidence
    if len(teachers):
        has_evidence = has_evidence | (np.diff(features.badges.indptr) > 0)
    firm = FIRM_FROM_SEEDS + maturity * (_FIRM_WITH_LABELS - FIRM_FROM_SEEDS)
    likeliest = np.where(chances[:, :2].max(axis=1) > chances[:, 2], np.sign(log_odds), 0)
    return Decision(
        stance=np.where(has_evidence & (chances.max(axis=1) >= firm), likeliest, np.nan),
        lean=np.where(has_evidence, chances[:, 0] - chances[:, 1], np.nan),
        chances=chances,
        parts={name: np.where(has_evidence, parts[name], np.nan) for name in PARTS},
    )


def _parts_from_seeds(cues: Cues) -> dict[str, np.ndarray]:
    weighted = {name: weight * cues.side[name] for name, weight in SIDE_WEIGHTS.items()}
    parts = {name: SIDE_WEIGHTS["camps"] * share for name, share in cues.parts_of_camps.items()}
    parts["seeds"] += weighted["seed"]
    parts["text"] += weighted["text"]
    parts["meaning"] = weighted["second_opinion"] + weighted["tone"]
    return parts


def _kernel(features: AuthorFeatures, cues: dict[str, np.ndarray]) -> Kernel:
    """Labels may also reweigh the cues, and above all overrule a seed that the other side has taken over."""
    constant = np.ones(len(features.approval))
    others = [cue for name, cue in cues.items() if name not in ("seed", "constant")]
    dense = [
        (features.topics, _TOPIC_VARIANCE),
        (cues["seed"][:, None].astype(np.float32), _SEED_VARIANCE),
        (np.stack([*others, features.approval, constant], axis=1, dtype=np.float32), _CUE_VARIANCE),
    ]
    return Kernel(features.badges, _BADGE_VARIANCE, dense, features.meaning, _MEANING_VARIANCE)
