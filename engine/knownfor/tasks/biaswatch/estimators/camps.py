"""Knownfor's own estimator: a mixture of two camps of unknown size.

Three things keep its threshold in place where propagation loses it:

- Nothing confirms itself. A post is labelled by what its author's *other* posts, seeds and reposts say, and is scored
  by a model that never saw that author. So the model learns what is constant in a person, not a post's subject.
- Evidence is turned into log-odds by fitting each camp's distribution of it, so one camp may be far smaller, or its
  seed far rarer, without moving the zero.
- The camps' sizes are estimated too, and may differ between quiet and prolific authors.
"""

from dataclasses import dataclass

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit

from knownfor.core.progress import Progress
from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.ridge import FOLDS, CrossFittedRidge
from knownfor.numeric.sparse_rows import scale_columns, unit_rows
from knownfor.tasks.biaswatch.estimators.base import Estimate, Estimator, StanceInput

HALF_SCORE_LOG_ODDS = 3.0
"""score = z / (|z| + this), which keeps the order of the surest authors where a probability would round to 1."""
_SOLVER_STEPS = 4
_MIXTURE_STEPS = 3
_MESSAGE_STEPS = 3
_MARKED_WORD_WEIGHT = 2  # Hashtags and mentions say more than other words.
_PROLIFIC_DAMPING = 0.6  # n posts teach as much as n^(1 - this) authors of one.
_HUB_DAMPING = 0.35  # n repost ties count as n^(1 - this) independent ones.
_LEAST_VARIETY = 0.2  # Variance within a camp, against the squared half-distance between them. It caps the certainty.


class Camps(Estimator):
    """Learns each camp's words, reposts and size together, starting from the seeds' users."""

    iterations: int = Field(6, ge=1, le=100)
    """Rounds of relabelling the posts and learning from them."""
    regularization: float = Field(0.5, gt=0, le=1000)
    """Pull of each word's weight towards zero."""
    anchor_trust: float = Field(3.0, gt=0, le=20)
    """The log-odds that using only one side's seeds adds."""
    repost_loyalty: float = Field(0.9, ge=0, lt=1)
    """The share of reposts that are made because the original is from one's own camp."""

    def estimate(self, data: StanceInput, anchors: np.ndarray, seed: int, progress: Progress) -> Estimate:
        corpus, authors = data.corpus, len(anchors)
        writing = _Writing(corpus, np.concatenate([data.seeds.both, data.dropped]), self.regularization, seed)
        reposts = _Reposts(corpus.repost_ties, self.repost_loyalty)
        activity = np.log(corpus.post_counts)
        pro, anti = (corpus.author_hashtags[:, own].sum(axis=1) for own in (data.seeds.pro, data.seeds.anti))
        from_seeds = self.anchor_trust * (pro - anti).astype(float) / np.maximum(pro + anti, 1)
        prior, from_text, taught, own_share = (
            np.zeros(authors),
            np.zeros(authors),
            np.zeros(authors),
            np.zeros(len(corpus.posts)),
        )

        for iteration in range(self.iterations):
            progress(iteration / self.iterations, "Learning each camp's words and reposts")
            from_reposts = reposts.evidence(from_seeds + taught, prior)
            other = from_seeds + from_reposts
            writing.learn((other + taught)[corpus.author_of_post] - own_share)
            belief = expit(other + prior + (taught if iteration else writing.first_impression()))
            for _ in range(_MIXTURE_STEPS):
                from_text = writing.calibrate(belief)
                belief = expit(from_text + other + prior)
                prior = _fit_prior(belief, activity)
            # Half steps, because whole ones make authors who teach each other oscillate.
            step = 0.5 if iteration else 1
            taught += step * (from_text - taught)
            own_share += step * (writing.own_share(from_text) - own_share)

        from_reposts = reposts.evidence(from_seeds + taught, prior)
        informed = (from_seeds != 0) | (from_text != 0)
        known = informed | reposts.joined_to(informed)
        parts = {"seeds": from_seeds, "text": from_text, "reposts": from_reposts, "camp_sizes": prior}
        parts = {name: np.where(known, part, np.nan) for name, part in parts.items()}
        log_odds = np.sum(list(parts.values()), axis=0)
        return Estimate(log_odds / (np.abs(log_odds) + HALF_SCORE_LOG_ODDS), parts, writing.post_leans())


def _fit_prior(belief: np.ndarray, activity: np.ndarray) -> np.ndarray:
    """Each author's log-odds before any evidence: a logistic regression of the beliefs on how much they post."""
    features = np.stack([np.ones(len(activity)), (activity - activity.mean()) / (activity.std() + 1e-9)])
    weights, penalty = np.array([logit((belief.sum() + 5) / (len(belief) + 10)), 0]), 2.5
    for _ in range(3):
        fitted = expit(weights @ features)
        curvature = (features * (fitted * (1 - fitted))) @ features.T + penalty * np.eye(2)
        weights += np.linalg.solve(curvature, features @ (belief - fitted) - penalty * weights)
    return weights @ features


@dataclass
class _Mixture:
    """An author's mean post score is normal around their camp's centre, with variance `between` + `within` / posts."""

    middle: float = 0
    gap: float = 0
    between: float = 1
    within: float = 0

    def log_odds(self, mean: np.ndarray, posts: np.ndarray) -> np.ndarray:
        return (posts > 0) * self.gap * (mean - self.middle) / (self.between + self.within / np.maximum(posts, 1))


class _Writing:
    """The evidence in what people write."""

    def __init__(self, corpus: Corpus, hidden_hashtags: np.ndarray, penalty: float, seed: int) -> None:
        terms, self.author, authors = corpus.terms, corpus.author_of_post, len(corpus.authors)
        users = corpus.term_authors
        marked = corpus.tokens.vocabulary.str.match("[#@]")[terms.first] & (terms.second < 0)
        weights = np.log1p(authors / np.maximum(users, 1)) * np.where(marked, _MARKED_WORD_WEIGHT, 1)
        weights[(users < 2) | corpus.terms_with(hidden_hashtags)] = 0
        features = unit_rows(scale_columns(terms.counts.sign(), weights))
        fold = np.random.default_rng(seed).permutation(authors) % FOLDS
        self.ridge = CrossFittedRidge(features, fold[self.author], penalty)
        self.readable = np.diff(features.indptr) > 0
        self.posts = np.bincount(self.author, self.readable, authors)
        self.say = self.readable / np.maximum(self.posts, 1)[self.author] ** _PROLIFIC_DAMPING
        self.scores, self.mean, self.mixture = np.zeros(len(self.author)), np.zeros(authors), _Mixture()

    def learn(self, log_odds: np.ndarray) -> None:
        """Scores every post, given each post's log-odds from everything but itself. Both camps weigh the same."""
        weights, is_pro = self.say * np.abs(np.tanh(log_odds / 2)), log_odds > 0
        pro, anti = weights @ is_pro, weights @ ~is_pro
        if min(pro, anti) > 0:
            weights *= (pro + anti) / 2 / np.where(is_pro, pro, anti)
            self.scores = self.ridge.fit_predict(np.sign(log_odds), weights, _SOLVER_STEPS)
        self.mean = np.bincount(self.author, self.scores, len(self.posts)) / np.maximum(self.posts, 1)
        scatter = np.square(self.scores - self.mean[self.author]) @ self.readable
        self.mixture = _Mixture(
            between=_LEAST_VARIETY * self.mean.var() + 1e-12,
            within=scatter / max((self.posts - 1).clip(min=0).sum(), 1),
        )

    def first_impression(self) -> np.ndarray:
        return 2 * self.mean / (self.mean.std() + 1e-12)

    def calibrate(self, belief: np.ndarray) -> np.ndarray:
        """One EM step for the mixture, given each author's chance of being pro; returns their log-odds from text."""
        mixture, noise = self.mixture, self.mixture.within / np.maximum(self.posts, 1)
        precision = (self.posts > 0) / (mixture.between + noise)
        if min(belief @ precision, (1 - belief) @ precision) > 0:
            pro, anti = (np.average(self.mean, weights=share * precision) for share in (belief, 1 - belief))
            misses = belief * np.square(self.mean - pro) + (1 - belief) * np.square(self.mean - anti)
            mixture.middle, mixture.gap = (pro + anti) / 2, max(pro - anti, 0)
            between = np.average(misses - noise, weights=np.square(precision))
            mixture.between = max(between, _LEAST_VARIETY * (mixture.gap / 2) ** 2, 1e-12)
        return mixture.log_odds(self.mean, self.posts)

    def own_share(self, from_text: np.ndarray) -> np.ndarray:
        """What each post adds to its author's log-odds."""
        others = self.posts[self.author] - 1
        mean_of_others = ((self.mean * self.posts)[self.author] - self.scores) / np.maximum(others, 1)
        return self.readable * (from_text[self.author] - self.mixture.log_odds(mean_of_others, others))

    def post_leans(self) -> np.ndarray:
        half_gap = self.mixture.gap / 2 or np.nan
        return np.where(self.readable, (self.scores - self.mixture.middle) / half_gap, np.nan)


class _Reposts:
    """The evidence in who reposts whom, by belief propagation. A tie to a small camp says more than one to a large."""

    def __init__(self, ties: sparse.csr_array, loyalty: float) -> None:
        self.ties, self.loyalty = ties.sorted_indices(), loyalty
        self.receiver, self.sender = row_numbers(self.ties), self.ties.indices
        self.reply = np.argsort(self.sender, kind="stable")  # Where each tie's reverse is stored.
        self.degree = np.diff(self.ties.indptr)
        self.damping = np.maximum(self.degree, 1.0)[self.receiver] ** -_HUB_DAMPING
        self.messages = np.zeros(len(self.sender))

    def evidence(self, log_odds: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """Given the authors' other evidence. A message leaves out what its receiver told its sender."""
        people, authors = len(self.degree), len(log_odds)
        own, prior = np.pad(log_odds, (0, people - authors)), np.pad(prior, (0, people - authors))
        for _ in range(_MESSAGE_STEPS if len(self.sender) else 0):
            heard = (own + np.bincount(self.receiver, self.messages, people))[self.sender]
            pro_share = np.clip(expit(heard + prior[self.sender]).mean(), 0.03, 0.97)
            pro = expit(heard - self.messages[self.reply] + logit(pro_share))
            if_pro, if_anti = self.loyalty * pro / pro_share, self.loyalty * (1 - pro) / (1 - pro_share)
            self.messages = self.damping * np.log((1 - self.loyalty + if_pro) / (1 - self.loyalty + if_anti))
        return np.bincount(self.receiver, self.messages, people)[:authors].astype(float)

    def joined_to(self, informed: np.ndarray) -> np.ndarray:
        """The authors whom reposts connect to one of the `informed`."""
        component = connected_components(self.ties, directed=False)[1][: len(informed)]
        return np.isin(component, component[informed]) & (self.loyalty > 0)
