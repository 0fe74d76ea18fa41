"""Seed expansion: adding the hashtags that go with each side's seeds (dissertation 5.2.1)."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.seeds.matching import Seeds, Side

ONE_SIDED = 3
"""How many times commoner on one side a hashtag must be to count as its theme (the dissertation's epsilon)."""


def signed_information_gain(uses: sparse.sparray, camp: np.ndarray) -> np.ndarray:
    """For each column, what its use says about an author's camp, in nats, with the sign of the camp it points to."""
    pro = (camp > 0).astype(float)
    anti = (camp < 0).astype(float)
    # The four cells of the contingency table.
    a = pro @ uses
    b = anti @ uses
    c = pro.sum() - a
    d = anti.sum() - b
    everyone = a + b + c + d
    gain = sum(xlogy(n, n) for n in (a, b, c, d, everyone)) - sum(xlogy(n, n) for n in (a + b, c + d, a + c, b + d))
    return np.sign(a * d - b * c) * np.maximum(gain, 0) / everyone


def expand_by_cooccurrence(corpus: Corpus, seeds: Seeds, per_side: int, dropped: np.ndarray) -> Seeds:
    """Adds the hashtags whose users overlap most with one side's (by Jaccard), and far less with the other's."""

    def overlap(side: Side) -> np.ndarray:
        users = side.users(corpus)
        shared = users.astype(float) @ corpus.uses
        return shared / (users.sum() + corpus.hashtag_authors - shared)

    pro = overlap(seeds.pro)
    anti = overlap(seeds.anti)
    lean = np.where(pro > ONE_SIDED * anti, pro, 0) - np.where(anti > ONE_SIDED * pro, anti, 0)
    return _with_best(corpus, seeds, lean, per_side, dropped)


def expand_by_information_gain(corpus: Corpus, seeds: Seeds, per_side: int, dropped: np.ndarray) -> Seeds:
    """An SVM trained on the seeds' users sorts all hashtag users. The hashtags that best tell them apart are added."""
    from sklearn.svm import LinearSVC

    camp = seeds.anchors(corpus)
    users = np.flatnonzero((np.diff(corpus.author_hashtags.indptr) > 0) | (camp != 0))
    # The seeds alone would separate the classes, and nothing else be learnt.
    vectors = corpus.vectors_without(seeds.hashtags, users)
    known = camp[users] != 0
    undecided = ~known & (np.diff(vectors.indptr) > 0)
    if undecided.any():
        svm = LinearSVC(class_weight="balanced", tol=1e-2, random_state=0).fit(vectors[known], camp[users[known]])
        camp[users[undecided]] = svm.predict(vectors)[undecided]
    return _with_best(corpus, seeds, signed_information_gain(corpus.uses, camp), per_side, dropped)


def _with_best(corpus: Corpus, seeds: Seeds, lean: np.ndarray, per_side: int, dropped: np.ndarray) -> Seeds:
    """Fills up each side from the hashtags that lean to it most."""
    lean[seeds.hashtags] = 0
    lean[dropped] = 0

    def filled(side: Side, towards: np.ndarray) -> Side:
        best = np.argsort(-towards, kind="stable")[: max(per_side - len(side.names), 0)]
        return side.with_hashtags(corpus, best[towards[best] > 0])

    return Seeds(filled(seeds.pro, lean), filled(seeds.anti, -lean))
