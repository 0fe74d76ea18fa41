"""Seed expansion: from the seeds to each side's themes, and from those to anchors (dissertation 5.2.1)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from knownfor.biaswatch.corpus import Corpus
from knownfor.errors import InputError


@dataclass(frozen=True)
class Sides:
    """Each side's hashtags, as positions in the corpus's."""

    pro: np.ndarray
    anti: np.ndarray

    @property
    def both(self) -> np.ndarray:
        return np.concatenate([self.pro, self.anti])


def anchors(corpus: Corpus, sides: Sides) -> np.ndarray:
    """1 or -1 for an author who used hashtags of that side and none of the other, else 0."""
    labels = corpus.users_of(sides.pro).astype(np.int8) - corpus.users_of(sides.anti)
    for label, own, other in ((1, sides.pro, sides.anti), (-1, sides.anti, sides.pro)):
        if label not in labels:
            raise InputError(
                f"Everyone who used #{corpus.hashtags[own[0]]} also used a hashtag on the side of "
                f"#{corpus.hashtags[other[0]]}, so that side has no anchor. Choose seeds that the two camps do not share."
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


def expand_by_information_gain(corpus: Corpus, seeds: Sides, per_side: int) -> Sides:
    """An SVM trained on the seeds' users sorts all hashtag users; the hashtags that best tell them apart are kept."""
    from sklearn.svm import LinearSVC

    side = anchors(corpus, seeds)
    vectors = corpus.vectors_without(seeds.both)  # The seeds alone would separate the classes, and nothing be learnt.
    undecided = (side == 0) & (np.diff(corpus.author_hashtags.indptr) > 0) & (np.diff(vectors.indptr) > 0)
    if undecided.any():
        svm = LinearSVC(class_weight="balanced", random_state=0).fit(vectors[side != 0], side[side != 0])
        side[undecided] = svm.predict(vectors[undecided])
    gain = signed_information_gain(corpus.uses, side)
    gain[seeds.both] = 0
    return Sides(_with_best(seeds.pro, gain, per_side), _with_best(seeds.anti, -gain, per_side))


def _with_best(seeds: np.ndarray, merit: np.ndarray, count: int) -> np.ndarray:
    best = np.argsort(-merit, kind="stable")[: max(count - len(seeds), 0)]
    return np.concatenate([seeds, best[merit[best] > 0]])
