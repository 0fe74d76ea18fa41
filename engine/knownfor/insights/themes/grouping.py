"""Sorts distinct texts into themes, without being told how many there are.

A sample of the texts is tied to its nearest neighbours, and the groups of that network are the first themes. Naive
Bayes then learns each theme's words from them, and sorts every text by those.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from knownfor.features.modularity import by_size, louvain, membership
from knownfor.numeric.compiling import in_slices
from knownfor.numeric.matrices import row_sizes
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import dense_product, scale_columns, unit_rows

MOST_IN_NETWORK = 12_000
_NEIGHBOURS = 40
_FEWEST_NEIGHBOURS = 5
_TEXTS_FOR_A_NEIGHBOUR = 5
_FEWEST_TEXTS = 5
_LEAST_SHARE = 0.003
_MEANING_WEIGHT = 0.2
"""The encoder groups posts by their kind, such as condolences, as readily as by their subject. So words lead."""
_ROWS_AT_ONCE = 256
_TEXTS_AT_ONCE = 50_000
_TWINS_COSINE = 0.75
_ROUNDS = 3
_SMOOTHING = 0.1
_PRIOR_TEXTS = 2
_LEAST_WORD_WEIGHT = 0.02


def group_texts(uses: sparse.csr_array, sample: np.ndarray, meanings: np.ndarray | None, seed: int) -> np.ndarray:
    """Each text's theme, numbered from the largest, or -1 for none.

    Args:
        uses: Texts by stems, with a 1 for any use.
        sample: The texts that make up the network.
        meanings: The encoder's vector for each of the sample, or zeros for one that it has not read.
        seed: It settles the order in which the network is gone through.
    """
    theme = np.full(uses.shape[0], -1, np.int32)
    if len(sample) < 2 * _FEWEST_TEXTS:
        return theme
    groups = louvain(_network(uses[sample], meanings), np.random.default_rng(seed))
    theme[sample] = by_size(groups, _fewest(len(sample)))
    for _ in range(_ROUNDS):
        if theme.max() > 0:
            theme = by_size(_likeliest_themes(uses, theme), _fewest(len(theme)))
    return by_size(_without_twins(uses, theme), 1) if theme.max() > 0 else theme


def _without_twins(uses: sparse.csr_array, theme: np.ndarray) -> np.ndarray:
    """Where subjects are few, modularity cuts one in two by chance. The halves have nearly the same words."""
    centres = unit_rows(membership(theme) @ weighted(uses))
    _, joined = connected_components((centres @ centres.T).toarray() >= _TWINS_COSINE)
    return np.where(theme >= 0, joined[theme], -1)


def weighted(uses: sparse.csr_array) -> sparse.csr_array:
    """Unit rows under the root of the inverse document frequency. Its full weight lets one rare word tie two posts."""
    texts_with = np.bincount(uses.indices, minlength=uses.shape[1])
    return unit_rows(scale_columns(uses, np.sqrt(np.log((uses.shape[0] + 1) / np.maximum(texts_with, 1)))))


def _fewest(texts: int) -> float:
    return max(_FEWEST_TEXTS, _LEAST_SHARE * min(texts, MOST_IN_NETWORK))


def _network(uses: sparse.csr_array, meanings: np.ndarray | None) -> sparse.csr_array:
    vectors = weighted(uses)
    k = int(np.clip(uses.shape[0] // _TEXTS_FOR_A_NEIGHBOUR, _FEWEST_NEIGHBOURS, _NEIGHBOURS))
    nearest = nearest_neighbours(vectors, k) if meanings is None else _nearest_with_meanings(vectors, meanings, k)
    return (nearest + nearest.T).tocsr()


def _nearest_with_meanings(vectors: sparse.csr_array, meanings: np.ndarray, k: int) -> sparse.csr_array:
    is_read = np.linalg.norm(meanings, axis=1) > 0
    # What all the posts have in common says nothing of their themes.
    centred = (meanings - meanings.sum(axis=0) / max(is_read.sum(), 1)) * is_read[:, None]
    centred = (centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)).astype(np.float32)
    by_stem = vectors.T.tocsr()
    size = len(meanings)
    parts = []
    for start in range(0, size, _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, size))
        likeness = dense_product(vectors[rows], by_stem) + _MEANING_WEIGHT * centred[rows] @ centred.T
        np.fill_diagonal(likeness[:, rows], 0)
        nearest = np.argpartition(likeness, -k, axis=1)[:, -k:]
        weights = np.take_along_axis(likeness, nearest, axis=1).clip(min=0)
        row_starts = np.arange(0, weights.size + 1, k)
        parts.append(sparse.csr_array((weights.ravel(), nearest.ravel(), row_starts), likeness.shape))
    return sparse.vstack(parts, "csr")


def _likeliest_themes(uses: sparse.csr_array, theme: np.ndarray) -> np.ndarray:
    """Naive Bayes, in which no text votes for itself, and a word counts for more the more it keeps to one theme."""
    members = membership(theme)
    counts = (members @ uses).T.toarray()
    words_in_theme = counts.sum(axis=0) + _SMOOTHING * np.count_nonzero(counts.any(axis=1))
    weight = _concentration(counts)[:, None]
    usual = (counts.sum(axis=1, keepdims=True) + _SMOOTHING * counts.shape[1]) / words_in_theme.sum()

    def evidence(seen: np.ndarray) -> np.ndarray:
        """How much likelier each word is in each theme than in all posts."""
        return (weight * np.log((seen + _SMOOTHING) / words_in_theme / usual)).astype(np.float32)

    for_others = evidence(counts)
    for_members = evidence(np.maximum(counts - 1, 0))
    prior = np.log(row_sizes(members))

    def sort(start: int, stop: int) -> np.ndarray:
        part = uses[start:stop]
        support = part @ for_others
        is_member = theme[start:stop, None] == np.arange(len(prior))
        support[is_member] = (part @ for_members)[is_member]
        best = (support + prior).argmax(axis=1)
        return np.where(support[np.arange(len(best)), best] > 0, best, -1)

    return np.concatenate(in_slices(sort, len(theme), parts=len(theme) // _TEXTS_AT_ONCE + 1))


def _concentration(counts: np.ndarray) -> np.ndarray:
    """For each word: near 1 if one theme has all its uses, and near 0 if they are spread as all words' are."""
    usual = (counts.sum(axis=0) + 1) / (counts.sum() + counts.shape[1])
    uses = counts.sum(axis=1, keepdims=True)
    spread = entr((counts + _PRIOR_TEXTS * usual) / (uses + _PRIOR_TEXTS)).sum(axis=1)
    return np.clip(1 - spread / entr(usual).sum(), _LEAST_WORD_WEIGHT, 1) * (uses[:, 0] > 0)
