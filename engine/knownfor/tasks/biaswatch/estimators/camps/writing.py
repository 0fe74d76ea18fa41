"""The evidence in what people write: scores for single posts, and their conversion to each author's log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.numeric.ridge import FOLDS, CrossFittedRidge
from knownfor.tasks.biaswatch.estimators.camps.authors import Wording
from knownfor.tasks.biaswatch.estimators.camps.matrices import TINY, column_counts, rarity, side_by_side, weighted_rows
from knownfor.tasks.biaswatch.seeds.matching import Seeds

_SOLVER_STEPS = 4
_MARKED_WORD_WEIGHT = 2  # Hashtags and mentions say more than other words.
_FEWEST_GRAM_POSTS = 3
_PROLIFIC_DAMPING = 0.6  # n posts teach as much as n^(1 - this) authors of one.
_COPY_DAMPING = 0.5  # n copies of a text teach as much as n^(1 - this) different texts.
_LEAST_VARIETY = 0.2  # Variance within a camp, against the squared half-distance between them. It caps the certainty.
_LEAST_SEED_VARIETY = 0.05


@dataclass
class _Mixture:
    """An author's mean post score is normal around their camp's centre, with variance `between` + `within` / posts."""

    middle: float = 0
    gap: float = 0
    between: float = 1
    within: float = 0

    def variance(self, posts: np.ndarray) -> np.ndarray:
        return self.between + self.within / np.maximum(posts, 1)

    def log_odds(self, mean: np.ndarray, posts: np.ndarray) -> np.ndarray:
        return np.where(posts > 0, self.gap * (mean - self.middle) / self.variance(posts), 0)


class Writing:
    """Scores each post by a ridge regression that never saw its author."""

    def __init__(self, wording: Wording, seeds: Seeds, groups: np.ndarray, penalty: float, seed: int) -> None:
        rows = _post_rows(wording, seeds)
        self._author = wording.corpus.author_of_post
        self._groups = groups
        self._readable = np.diff(rows.indptr) > 0
        self.posts = np.bincount(self._author, self._readable)
        fold = np.random.default_rng(seed).permutation(len(self.posts)) % FOLDS
        self._ridge = CrossFittedRidge(rows, fold[self._author], penalty)
        text = wording.corpus.text_numbers
        originality = self._readable / np.bincount(text)[text] ** _COPY_DAMPING
        self._originality = np.bincount(self._author, originality) / np.maximum(self.posts, 1)
        self._influence = originality / np.maximum(self.posts, 1)[self._author] ** _PROLIFIC_DAMPING
        self._group_influence = np.bincount(groups, self._influence) + TINY
        self._scores = np.zeros(len(self._author))
        self._mixture = _Mixture()
        self.mean = np.zeros(len(self.posts))

    def learn(self, log_odds: np.ndarray) -> None:
        """Scores every post, given each post's log-odds from everything but itself. Both camps weigh the same."""
        votes = self._influence * np.tanh(log_odds / 2)
        pro = votes[votes > 0].sum()
        anti = -votes[votes < 0].sum()
        if min(pro, anti) > 0:
            self._scores = self._fit(votes * (pro + anti) / 2 / np.where(votes > 0, pro, anti))
        self.mean = np.bincount(self._author, self._scores) / np.maximum(self.posts, 1)
        scatter = np.square(self._scores - self.mean[self._author]) @ self._readable
        freedom = max((self.posts - 1).clip(min=0).sum(), 1)
        self._mixture = _Mixture(between=_LEAST_VARIETY * self.mean.var() + TINY, within=scatter / freedom)

    def _fit(self, votes: np.ndarray) -> np.ndarray:
        # Where a group's votes favour one camp, all its posts vote a little for the other. The words that the whole
        # group uses, such as those of its language, then earn no weight.
        surplus = np.bincount(self._groups, votes) / self._group_influence
        counter_votes = -surplus[self._groups] * self._influence
        weights = np.abs(votes) + np.abs(counter_votes)
        targets = (votes + counter_votes) / np.maximum(weights, TINY)
        scores = self._ridge.fit_predict(targets, weights, _SOLVER_STEPS)
        group_means = np.bincount(self._groups, scores * self._influence) / self._group_influence
        offsets = group_means - np.average(group_means, weights=self._group_influence)
        return np.where(self._readable, scores - offsets[self._groups], 0)

    def first_impression(self) -> np.ndarray:
        """Rough log-odds, for starting the mixture."""
        return 2 * self.mean / (self.mean.std() + TINY)

    def calibrate(self, belief: np.ndarray) -> np.ndarray:
        """One EM step for the mixture, given each author's chance of being pro. Returns their log-odds from text."""
        mixture = self._mixture
        noise = mixture.within / np.maximum(self.posts, 1)
        precision = 1 / (mixture.between + noise)
        weights = self._originality * precision
        if min(belief @ weights, (1 - belief) @ weights) > 0:
            pro = np.average(self.mean, weights=belief * weights)
            anti = np.average(self.mean, weights=(1 - belief) * weights)
            misses = belief * np.square(self.mean - pro) + (1 - belief) * np.square(self.mean - anti)
            between = np.average(misses - noise, weights=weights * precision)
            mixture.middle = (pro + anti) / 2
            mixture.gap = max(pro - anti, 0)
            mixture.between = max(between, _LEAST_VARIETY * (mixture.gap / 2) ** 2, TINY)
        return mixture.log_odds(self.mean, self.posts)

    def aloofness(self, seed_side: np.ndarray) -> np.ndarray:
        """The log-likelihood ratio of scoring midway, as a bystander would, against scoring like a side's seed users.

        It is near 0 for everyone where the two sides' seed users score much alike.
        """
        users = (seed_side != 0) & (self.posts > 0)
        pro = self.mean[users & (seed_side > 0)]
        anti = self.mean[users & (seed_side < 0)]
        if min(len(pro), len(anti)) < 2 or pro.mean() <= anti.mean():
            return np.zeros(len(self.mean))
        half_gap = (pro.mean() - anti.mean()) / 2
        noise = self._mixture.within / np.maximum(self.posts, 1)
        between = (len(pro) * pro.var(ddof=1) + len(anti) * anti.var(ddof=1)) / users.sum() - noise[users].mean()
        variance = max(between, _LEAST_SEED_VARIETY * half_gap**2) + noise
        from_middle = np.abs(self.mean - anti.mean() - half_gap)
        return (self.posts > 0) * half_gap * (half_gap / 2 - from_middle) / variance

    def own_share(self, from_text: np.ndarray) -> np.ndarray:
        """What each post adds to its author's log-odds."""
        others = self.posts[self._author] - 1
        mean_of_others = ((self.mean * self.posts)[self._author] - self._scores) / np.maximum(others, 1)
        return self._readable * (from_text[self._author] - self._mixture.log_odds(mean_of_others, others))

    def post_leans(self) -> np.ndarray:
        """How far each post leans, with 1 for a typical post of the pro side; NaN where nothing can be read."""
        half_gap = self._mixture.gap / 2 or np.nan
        return np.where(self._readable, (self._scores - self._mixture.middle) / half_gap, np.nan)


def _post_rows(wording: Wording, seeds: Seeds) -> sparse.csr_array:
    """TF-IDF of posts. Words found only beside a seed are hidden: they would explain its posts and no others."""
    unseeded = (~(seeds.pro.posts | seeds.anti.posts)).astype(np.float32)
    terms = wording.terms
    wrote = wording.corpus.wrote
    users = column_counts(wrote @ terms)
    weights = rarity(users, wrote.shape[0]) * np.where(wording.term_is_marked, _MARKED_WORD_WEIGHT, 1)
    kept = (users > 1) & (unseeded @ terms > 0)
    rows = weighted_rows(terms, weights * kept)
    if wording.grams is None:
        return rows
    words = wording.words
    visible = np.flatnonzero(unseeded @ words)
    grams = (words[:, visible] @ wording.grams[visible]).sign()
    posts = column_counts(grams)
    kept = posts >= _FEWEST_GRAM_POSTS
    gram_rows = weighted_rows(grams, rarity(posts, grams.shape[0]) * kept)
    return side_by_side(rows, gram_rows)
