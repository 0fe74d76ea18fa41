"""Sorts posts into languages by their short, common words, without knowing any language.

Two languages differ in their function words, which two camps in one language share. So a set of posts is split in two
only if each half has many short words that are common in it and nearly absent from the other half.
"""

import numpy as np
from scipy import sparse

from knownfor.text.tokens import Tokens

_LONGEST_FUNCTION_WORD = 5
_WORDS = 200
_SAMPLE = 20_000
_FEWEST_POSTS = 20
_COMMON_SHARE = 0.05
_EXCLUSIVE_RATIO = 10
_FEWEST_EXCLUSIVE_WORDS = 8
_LEAST_EXCLUSIVE_SHARE = 0.25
_AXES_TRIED = 3
_REFINEMENTS = 5
_SMOOTHING = 0.5
_DEEPEST_SPLIT = 4


def find_languages(tokens: Tokens, original: np.ndarray) -> np.ndarray:
    """Each post's language as a number from 0, the commonest first.

    `original` marks one post of each distinct text, so that a text that was copied many times is no language.
    """
    vocabulary = tokens.vocabulary
    is_short = (vocabulary.str.len() <= _LONGEST_FUNCTION_WORD) & ~vocabulary.str.match(r"[#@\d]")
    uses = tokens.counts(np.flatnonzero(is_short)).sign()
    language = np.zeros(uses.shape[0], np.int32)
    waiting = [(np.arange(uses.shape[0]), 0)]
    while waiting:
        posts, depth = waiting.pop()
        in_second = _split(uses[posts], original[posts]) if depth < _DEEPEST_SPLIT else None
        if in_second is not None:
            language[posts[in_second]] = language.max() + 1
            waiting += [(posts[in_second], depth + 1), (posts[~in_second], depth + 1)]
    by_size = np.argsort(-np.bincount(language), kind="stable")
    return np.argsort(by_size).astype(np.int32)[language]


def _split(uses: sparse.csr_array, original: np.ndarray) -> np.ndarray | None:
    """Which posts are in a second language, or None if all seem to be in one."""
    candidates = np.flatnonzero(original)
    sample = uses[candidates[:: len(candidates) // _SAMPLE + 1]]
    frequency = sample.sum(axis=0)
    words = np.argsort(-frequency, kind="stable")[: min(_WORDS, np.count_nonzero(frequency))]
    if len(words) < 2 * _FEWEST_EXCLUSIVE_WORDS:
        return None
    sample = sample[:, words].astype(np.float64)
    for axis in _leading_axes(sample):
        weights = _refine(sample, axis)
        if _are_two_languages(sample, sample @ weights > 0):
            return uses[:, words] @ weights > 0
    return None


def _leading_axes(uses: sparse.csr_array) -> np.ndarray:
    """Correspondence analysis: the ways to divide the words so that the two parts seldom meet in a post."""
    frequency = uses.sum(axis=0)
    together = (uses.T @ sparse.diags_array(1 / np.maximum(uses.sum(axis=1), 1)) @ uses).toarray()
    residual = together - np.outer(frequency, frequency) / frequency.sum()
    scale = np.sqrt(frequency)
    vectors = np.linalg.eigh(residual / np.outer(scale, scale))[1]
    return vectors.T[::-1][:_AXES_TRIED] / scale


def _refine(uses: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Hard EM for a mixture of two multinomials. Returns each word's log-odds for the second."""
    for _ in range(_REFINEMENTS):
        in_second = uses @ weights > 0
        first = ~in_second @ uses + _SMOOTHING
        second = in_second @ uses + _SMOOTHING
        weights = np.log(second / second.sum()) - np.log(first / first.sum())
    return weights


def _are_two_languages(uses: sparse.csr_array, in_second: np.ndarray) -> bool:
    if min(in_second.sum(), (~in_second).sum()) < _FEWEST_POSTS:
        return False
    first = uses[~in_second].mean(axis=0)
    second = uses[in_second].mean(axis=0)
    return _has_own_words(first, second) and _has_own_words(second, first)


def _has_own_words(own: np.ndarray, other: np.ndarray) -> bool:
    """Given each word's uses per post in two sets of posts."""
    exclusive = own[own >= _EXCLUSIVE_RATIO * other]
    common = np.count_nonzero(exclusive >= _COMMON_SHARE)
    return bool(common >= _FEWEST_EXCLUSIVE_WORDS and exclusive.sum() >= _LEAST_EXCLUSIVE_SHARE * own.sum())
