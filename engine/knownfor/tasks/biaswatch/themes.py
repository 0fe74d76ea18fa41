"""Seed expansion: from the seeds to each side's themes, and from those to anchors (dissertation 5.2.1)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from knownfor.core.errors import InputError
from knownfor.features.corpus import Corpus

ONE_SIDED = 3
"""How many times commoner on one side a hashtag must be to count as its theme (epsilon)."""


@dataclass(frozen=True)
class Sides:
    """Each side's hashtags, as positions in the corpus's."""

    pro: np.ndarray
    anti: np.ndarray

    @property
    def both(self) -> np.ndarray:
        return np.concatenate([self.pro, self.anti])

    def swapped(self) -> "Sides":
        return Sides(self.anti, self.pro)


def anchors(corpus: Corpus, sides: Sides) -> np.ndarray:
    """1 or -1 for an author who used hashtags of that side and none of the other, else 0."""
    labels = corpus.users_of(sides.pro).astype(np.int8) - corpus.users_of(sides.anti)
    for label, own, other in ((1, sides.pro, sides.anti), (-1, sides.anti, sides.pro)):
        if label not in labels:
            raise InputError(
                f"Everyone who used #{corpus.hashtags[own[0]]} also used a hashtag on the side of "
                f"#{corpus.hashtags[other[0]]}, so that side has no anchor. "
                "Choose seeds that the two camps do not share."
            )
    return labels


def signed_information_gain(uses: sparse.sparray, side: np.ndarray) -> np.ndarray:
    """For each hashtag, what its use says about an author's side, in nats, with the sign of the side it points to."""
    pro, anti = (side > 0).astype(float), (side < 0).astype(float)
    a, b = pro @ uses, anti @ uses
    c, d = pro.sum() - a, anti.sum() - b
    everyone = a + b + c + d
    gain = sum(xlogy(n, n) for n in (a, b, c, d, everyone)) - sum(xlogy(n, n) for n in (a + b, c + d, a + c, b + d))
    return np.sign(a * d - b * c) * np.maximum(gain, 0) / everyone


def expand_by_cooccurrence(corpus: Corpus, seeds: Sides, per_side: int, dropped: np.ndarray) -> Sides:
    """The hashtags whose users overlap most with one side's seeds', and far less with the other's."""
    similarity = []
    for users in (corpus.users_of(seeds.pro), corpus.users_of(seeds.anti)):
        shared = users.astype(float) @ corpus.uses
        similarity.append(shared / (users.sum() + corpus.hashtag_authors - shared))
    pro, anti = similarity
    return _with_best(seeds, pro * (pro > ONE_SIDED * anti) - anti * (anti > ONE_SIDED * pro), per_side, dropped)


def expand_by_information_gain(corpus: Corpus, seeds: Sides, per_side: int, dropped: np.ndarray) -> Sides:
    """An SVM trained on the seeds' users sorts all hashtag users; the hashtags that best tell them apart are kept."""
    from sklearn.svm import LinearSVC

    side = anchors(corpus, seeds)
    users = np.flatnonzero(np.diff(corpus.author_hashtags.indptr))
    # The seeds alone would separate the classes, and nothing else be learnt.
    vectors, known = corpus.vectors_without(seeds.both, users), side[users] != 0
    undecided = ~known & (np.diff(vectors.indptr) > 0)
    if undecided.any():
        svm = LinearSVC(class_weight="balanced", tol=1e-2, random_state=0).fit(vectors[known], side[users[known]])
        side[users[undecided]] = svm.predict(vectors)[undecided]
    return _with_best(seeds, signed_information_gain(corpus.uses, side), per_side, dropped)


def _with_best(seeds: Sides, validation_score: np.ndarray, per_side: int, dropped: np.ndarray) -> Sides:
    """Fills up each side from the hashtags whose validation_score has its sign."""
    validation_score[seeds.both] = validation_score[dropped] = 0

    def filled(own: np.ndarray, signed: np.ndarray) -> np.ndarray:
        best = np.argsort(-signed, kind="stable")[: max(per_side - len(own), 0)]
        return np.concatenate([own, best[signed[best] > 0]])

    return Sides(filled(seeds.pro, validation_score), filled(seeds.anti, -validation_score))
