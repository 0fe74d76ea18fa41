"""Suggesting pairs of hashtags that may stand for opposing sides.

Opponents write at the same time and in the same language, and yet few of them use each other's hashtags. Hashtags of
different months or languages have different authors too, which says nothing about their sides.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.biaswatch.seeds.warnings import RARE_BELOW
from knownfor.tasks.biaswatch.themes.periods import without_strays

_COLUMNS = {"pro": "str", "anti": "str", "pro_authors": int, "anti_authors": int, "both": int}
_MOST_CANDIDATES = 300
_FEW_SHARED_AUTHORS = 40
"""For each candidate. With fewer, the hashtags' words must tell which belong together."""
_TIME_SLICES = 6
_LEAST_OVERLAP = 0.4
_MOST_USING_BOTH = 0.4
_TINY = 1e-9


def opposing_pairs(corpus: Corpus, count: int = 5) -> pd.DataFrame:
    """Pairs of widely used hashtags whose users are most unlike, the likeliest first. There may be none.

    Two hashtags are kin if they share more authors than their sizes, dates and languages suggest. Camps show as the
    leading eigenvector of that relation, and a good pair has one hashtag far out at each of its ends.
    """
    common = np.count_nonzero(corpus.hashtag_authors >= RARE_BELOW)
    candidates = np.argsort(-corpus.hashtag_authors, kind="stable")[: np.clip(common, 2 * count, _MOST_CANDIDATES)]
    rows: list[tuple[object, ...]] = []
    if len(candidates) >= 2:
        uses = corpus.uses[:, candidates].astype(np.float64)
        shared = (uses.T @ uses).toarray()
        is_slogan = ~_names_a_subject(corpus, candidates)
        opposition = _opposition(corpus, candidates, shared) * np.outer(is_slogan, is_slogan)
        while len(rows) < count and opposition.any():
            pair = list(np.unravel_index(opposition.argmax(), opposition.shape))
            rows.append((*corpus.hashtags[candidates[pair]], *shared[pair, pair], shared[pair[0], pair[1]]))
            opposition[pair, :] = 0
            opposition[:, pair] = 0
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _names_a_subject(corpus: Corpus, candidates: np.ndarray) -> np.ndarray:
    """A hashtag that is as often written as a plain word, such as #vaccine, says what a post is about and no more."""
    word = corpus.tokens.vocabulary.get_indexer(corpus.hashtags[candidates])
    writers = np.zeros(len(candidates))
    writers[word >= 0] = (corpus.wrote @ corpus.tokens.counts(word[word >= 0])).sign().sum(axis=0)
    return writers >= corpus.hashtag_authors[candidates]


def _opposition(corpus: Corpus, candidates: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """For each pair of candidates above the diagonal. It is 0 for a pair that cannot be suggested."""
    sizes = shared.diagonal()
    overlap = _overlap(corpus, candidates)
    together = shared - np.diag(sizes)
    if together.sum() >= _FEW_SHARED_AUTHORS * len(candidates):
        position = _axis_by_authors(together, overlap)
    else:
        position = _axis_by_words(corpus, candidates, overlap)
    reach = position * sizes
    # The second term orders the pairs by size where the axis shows nothing, as with only two hashtags.
    opposite = np.maximum(-np.outer(reach, reach), 0) + _TINY**2 * np.outer(sizes, sizes)
    apart = np.maximum(1 - shared / np.minimum.outer(sizes, sizes) / _MOST_USING_BOTH, 0)
    return np.triu(opposite * apart * np.where(overlap >= _LEAST_OVERLAP, overlap, 0), 1)


def _overlap(corpus: Corpus, candidates: np.ndarray) -> np.ndarray:
    """For each two candidates, the share of their posts that fall in the same slice of time and the same language."""
    times = pd.Series(without_strays(corpus.posts.created_at))
    share_before = times.rank(method="min", pct=True).fillna(0).to_numpy()
    time_slice = np.ceil(share_before * _TIME_SLICES).astype(int)
    group = pd.factorize(corpus.language_groups * (_TIME_SLICES + 1) + time_slice)[0]
    in_group = indicator(group, np.arange(len(group)), (group.max() + 1, len(group)))
    posts = (in_group @ corpus.post_hashtags[:, candidates]).toarray().T
    shares = posts / posts.sum(axis=1, keepdims=True)
    return np.minimum(shares[:, None], shares[None]).sum(axis=2)


def _axis_by_authors(together: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    """The leading eigenvector of the regularised modularity matrix, among the pairs that had a chance to meet."""
    degree = together.sum(axis=1) + _TINY
    expected = np.outer(degree, degree) * overlap
    expected *= together.sum() / expected.sum()
    scale = np.sqrt(degree + np.median(degree) / 4)
    kinship = overlap * (together - expected) / np.outer(scale, scale)
    return np.linalg.eigh(kinship)[1][:, -1] / scale


def _axis_by_words(corpus: Corpus, candidates: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    """Quiet authors seldom use two hashtags, so a hashtag is described by its users' words and repost ties."""
    authors = np.arange(len(corpus.authors))
    traits = sparse.hstack([corpus.vectors_without(candidates, authors), unit_rows(corpus.repost_ties[authors])])
    profiles = sparse.diags_array(1 / corpus.hashtag_authors[candidates]) @ corpus.uses[:, candidates].T @ traits
    kinship = (profiles @ profiles.T).toarray()
    # What a hashtag shares with itself is mostly the noise of a small sample.
    np.fill_diagonal(kinship, 0)
    np.fill_diagonal(kinship, kinship.max(axis=1))
    centring = np.eye(len(candidates)) - 1 / len(candidates)
    return np.linalg.eigh(overlap * (centring @ kinship @ centring))[1][:, -1]
