"""Learns two camps of unknown size from the seeds, as if everyone were in one of them.

Nothing confirms itself: a post is labelled by what its author's other posts, seeds and ties say, and is scored by a
model that never saw that author. So the model learns what is constant in a person, not a post's subject.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from knownfor.core.progress import Progress
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.estimators.camps.matrices import standardised
from knownfor.tasks.biaswatch.estimators.camps.ties import Ties
from knownfor.tasks.biaswatch.estimators.camps.writing import Writing
from knownfor.tasks.biaswatch.seeds.matching import Seeds

_CHANCE_Z = 1.5
_CONVINCING_Z = 3.0
_MIXTURE_STEPS = 3
_NEWTON_STEPS = 3
_PRIOR_PENALTY = 2.5
_PRIOR_AUTHORS = 5  # Imaginary authors in each camp, which keep a tiny corpus from an extreme prior.


@dataclass(frozen=True)
class TwoCamps:
    """Each author's log-odds of pro against anti, by the kind of evidence."""

    seed_balance: np.ndarray
    """From 1 for an author who uses only the pro seeds to -1 for one who uses only the others."""
    seeds: np.ndarray
    text: np.ndarray
    ties: np.ndarray
    camp_sizes: np.ndarray
    post_leans: np.ndarray
    has_evidence: np.ndarray
    aloofness: np.ndarray
    """Log-odds, 0 or more, of having nothing in common with either side's seed users.

    Self-training draws bystanders with words of their own into one camp or the other, so this is measured before it.
    """
    seed_z: np.ndarray
    """One number: how well the two sides' seed users are told apart without their seeds, in standard errors.

    It too is measured before self-training, which finds some division in any corpus and would flatter any seeds.
    """

    @property
    def trust(self) -> float:
        """From 0, where nothing can be learnt from these seeds, to 1."""
        return float(np.clip((self.seed_z - _CHANCE_Z) / (_CONVINCING_Z - _CHANCE_Z), 0, 1))

    @property
    def log_odds(self) -> np.ndarray:
        return self.seeds + self.text + self.ties + self.camp_sizes


def fit_two_camps(
    corpus: Corpus,
    seeds: Seeds,
    writing: Writing,
    follows: sparse.csr_array,
    seed_trust: float,
    loyalty: float,
    rounds: int,
    progress: Progress,
) -> TwoCamps:
    """`follows` is among the authors. `loyalty` is the share of reposts that are made for being in one camp."""
    ties = Ties(corpus.reposts.sign() * loyalty)
    author = corpus.author_of_post
    activity = standardised(np.log(corpus.post_counts))
    pro = np.bincount(author, seeds.pro.posts)
    anti = np.bincount(author, seeds.anti.posts)
    balance = (pro - anti) / np.maximum(pro + anti, 1)
    from_seeds = seed_trust * balance
    prior = np.zeros(len(activity))
    taught = np.zeros(len(activity))
    own_share = np.zeros(len(author))

    for done in range(rounds):
        progress(done / rounds, "Learning each camp's words and ties")
        from_ties = ties.evidence(from_seeds + taught, prior)
        other = from_seeds + from_ties
        writing.learn((other + taught)[author] - own_share)
        if not done:
            ties = ties.with_follows(follows, other + writing.first_impression(), loyalty)
            from_ties = ties.evidence(from_seeds, prior) if follows.nnz else from_ties
            other = from_seeds + from_ties
            seed_z = _mann_whitney_z(writing.first_impression() + from_ties, from_seeds)
            aloofness = (writing.aloofness(from_seeds) - np.abs(other)).clip(min=0)
        belief = expit(other + prior + (taught if done else writing.first_impression()))
        for _ in range(_MIXTURE_STEPS):
            from_text = writing.calibrate(belief)
            belief = expit(from_text + other + prior)
            prior = _fit_prior(belief, activity)
        # Half steps, because whole ones make authors who teach each other oscillate.
        step = 0.5 if done else 1
        taught += step * (from_text - taught)
        own_share += step * (writing.own_share(from_text) - own_share)

    from_ties = ties.evidence(from_seeds + taught, prior)
    has_evidence = (from_seeds != 0) | (writing.posts > 0) | ~np.isclose(from_ties, 0)
    return TwoCamps(
        balance,
        from_seeds,
        from_text,
        from_ties,
        prior,
        writing.post_leans(),
        has_evidence,
        aloofness,
        np.array(seed_z),
    )


def _mann_whitney_z(evidence: np.ndarray, from_seeds: np.ndarray) -> float:
    """By how many standard errors the users of the pro seeds outscore the others more often than a coin toss."""
    users = from_seeds != 0
    is_pro = from_seeds[users] > 0
    pro = int(is_pro.sum())
    anti = len(is_pro) - pro
    if not pro or not anti:
        return 0.0
    auc = float(pd.Series(evidence[users]).rank().to_numpy()[is_pro].mean() - (pro + 1) / 2) / anti
    standard_error = math.sqrt((pro + anti + 1) / (12 * pro * anti))
    return (auc - 0.5) / standard_error


def _fit_prior(belief: np.ndarray, activity: np.ndarray) -> np.ndarray:
    """Each author's log-odds before any evidence: a logistic regression of the beliefs on how much they post."""
    design = np.stack([np.ones(len(activity)), activity])
    pro_share = (belief.sum() + _PRIOR_AUTHORS) / (len(belief) + 2 * _PRIOR_AUTHORS)
    weights = np.array([logit(pro_share), 0])
    for _ in range(_NEWTON_STEPS):
        fitted = expit(weights @ design)
        curvature = (design * (fitted * (1 - fitted))) @ design.T + _PRIOR_PENALTY * np.eye(2)
        weights += np.linalg.solve(curvature, design @ (belief - fitted) - _PRIOR_PENALTY * weights)
    return weights @ design
