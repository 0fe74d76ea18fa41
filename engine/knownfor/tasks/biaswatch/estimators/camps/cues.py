"""Condenses what the seeds reveal into a few numbers for each author, which mean the same in every dispute."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.tasks.biaswatch.estimators.camps.authors import AuthorFeatures
from knownfor.tasks.biaswatch.estimators.camps.matrices import group_centred, standardised
from knownfor.tasks.biaswatch.estimators.camps.mixture import TwoCamps

_SECOND_OPINION_PENALTY = 2.0
_TONE_SHRINKAGE = 3.0  # Imaginary seed users whose tone does not differ between the sides.
_LEAST_TRUST = 0.05  # Too little to decide anyone, and enough to keep them in order.
_MOST_DEVIATIONS = 6


@dataclass(frozen=True)
class Cues:
    side: dict[str, np.ndarray]
    """For pro against anti."""
    sided: dict[str, np.ndarray]
    """For taking a side against taking none."""
    parts_of_camps: dict[str, np.ndarray]
    """The cue `camps`, split in proportion among the kinds of evidence."""


def find_cues(features: AuthorFeatures, camps: TwoCamps, group_shares: sparse.csr_array) -> Cues:
    """`group_shares` is the share of each author's posts in each group that must not pass for a camp."""
    seed = camps.seed_balance
    trust = max(camps.trust, _LEAST_TRUST)
    approval = group_centred(features.approval, group_shares)
    parts = {
        "seeds": camps.seeds,
        "text": trust * camps.text,
        "reposts": trust * camps.ties,
        "camp_sizes": trust * camps.camp_sizes,
    }
    total = np.sum(list(parts.values()), axis=0)
    shrinkage = np.divide(_tempered(total), total, out=np.ones_like(total), where=total != 0)
    side = {
        "seed": seed,
        "camps": _tempered(total),
        "text": _tempered(trust * camps.text),
        "ties": _tempered(trust * camps.ties),
        "second_opinion": trust * _second_opinion(features, camps, group_shares),
        "tone": approval * _tone_gap(approval, seed),
    }
    sided = {
        "constant": np.ones(len(seed)),
        "seed": np.abs(seed),
        # Where most authors use a seed, so do most partisans, and doing without one says something.
        "no_seed": (seed == 0) * -np.log((np.sum(seed == 0) + 1) / (len(seed) + 1)),
        "strength": np.abs(_tempered(trust * (camps.text + camps.ties))),
        "ties": np.abs(side["ties"]),
        "like_seed_users": _resemblance(features.wording, seed != 0),
        "aloofness": camps.aloofness,
        "opinion": features.opinion,
        "links": features.link_share - features.link_share.mean(),
    }
    return Cues(side, sided, {name: shrinkage * part for name, part in parts.items()})


def _tempered(log_odds: np.ndarray) -> np.ndarray:
    """The camps' model treats dependent evidence as independent, so its large log-odds are far too large."""
    return np.sign(log_odds) * np.log1p(np.abs(log_odds))


def _second_opinion(features: AuthorFeatures, camps: TwoCamps, group_shares: sparse.csr_array) -> np.ndarray:
    """Each author's camp as predicted from meaning and description alone, by leave-one-out ridge regression."""
    rows = group_centred(np.hstack([features.meaning, features.profile_topics]), group_shares)
    target = group_centred(np.tanh(camps.log_odds / 2).astype(np.float32), group_shares)
    gram = rows.T @ rows + _SECOND_OPINION_PENALTY * np.eye(rows.shape[1], dtype=np.float32)
    solved = rows @ np.linalg.inv(gram)
    leverage = np.einsum("ij,ij->i", solved, rows)
    return (solved @ (rows.T @ target) - leverage * target) / (1 - leverage)


def _tone_gap(approval: np.ndarray, seed: np.ndarray) -> float:
    """How much more approving the pro seeds' users are than the anti seeds', shrunk where either are few."""
    pro = approval[seed > 0]
    anti = approval[seed < 0]
    if not len(pro) or not len(anti):
        return 0.0
    effective = len(pro) * len(anti) / (len(pro) + len(anti))
    return float(pro.mean() - anti.mean()) * effective / (effective + _TONE_SHRINKAGE)


def _resemblance(wording: sparse.csr_array, chosen: np.ndarray) -> np.ndarray:
    """Each author's mean cosine with the chosen authors other than themselves, standardised."""
    own = chosen * wording.multiply(wording).sum(axis=1)
    total = wording @ (chosen.astype(np.float32) @ wording) - own
    resemblance = standardised(total / np.maximum(chosen.sum() - chosen, 1)).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.where(np.diff(wording.indptr) > 0, resemblance, 0)
