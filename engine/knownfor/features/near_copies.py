"""Sorts texts into sets of near copies: those that have half of all their words in common, in much the same order.

MinHash (Broder, 1997) proposes pairs, and their words decide. Each text is compared with a set's leading text only, so
that a chain of small edits cannot join texts that have nothing in common.
"""

import numpy as np
import pandas as pd

from knownfor.features.corpus import Corpus
from knownfor.features.post_words import is_unspaced, of_texts, only_where, words_of
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.matrices import Arrays
from knownfor.text.tokens import Tokens

FEWEST_WORDS = 8
"""Shorter texts are alike by chance."""
_LEAST_SHARED_WORDS = 0.5
_LEAST_SHARED_PAIRS = 0.4
_UNSPACED_WORD = 0.4
"""How much of a word one character of an unspaced script is."""
_BANDS = 16
_HASHES_IN_A_BAND = 3
_MOST_SETS_IN_A_BUCKET = 4


def leading_copies(corpus: Corpus) -> np.ndarray:
    """For each post, the position of the post that leads its set of copies and reposts. It may be its own."""

    def find() -> Arrays:
        _, first, text = np.unique(corpus.text_numbers, return_index=True, return_inverse=True)
        leader = _leading_texts(plain_words(corpus, first), np.bincount(text))
        return {"leaders": first[leader][text].astype(np.int32)}

    return corpus.cache.arrays("near-copies", find)["leaders"]


def plain_words(corpus: Corpus, posts: np.ndarray) -> Tokens:
    """These posts without the mentions, hashtags and emoji that copiers vary."""
    words = words_of(of_texts(corpus.tokens, posts))
    is_plain = words.vocabulary.str.match(r"[\p{L}\p{N}]") & (words.vocabulary != "rt")
    return only_where(words, is_plain[words.token])


def lengths_in_words(words: Tokens) -> np.ndarray:
    unspaced = np.diff(only_where(words, is_unspaced(words.vocabulary)[words.token]).starts)
    return np.diff(words.starts) - (1 - _UNSPACED_WORD) * unspaced


def _leading_texts(words: Tokens, copies: np.ndarray) -> np.ndarray:
    hashes = np.random.default_rng(0).integers(2**32, size=(2**16, _BANDS * _HASHES_IN_A_BAND), dtype=np.uint32)
    compared = np.flatnonzero(lengths_in_words(words) >= FEWEST_WORDS)
    keys = np.empty((_BANDS, len(compared)), np.uint64)

    def fill_keys(start: int, stop: int) -> None:
        _band_keys(words.token, words.starts, compared[start:stop], hashes, start, keys)

    in_slices(fill_keys, len(compared))
    buckets = np.full((words.texts, _BANDS), -1, np.int32)
    centrality = np.zeros(len(compared))
    for band in range(_BANDS):
        bucket = pd.factorize(keys[band])[0]
        buckets[compared, band] = np.where(np.bincount(bucket)[bucket] > 1, bucket, -1)
        centrality += np.bincount(bucket, copies[compared])[bucket]
    # The unedited text shares most buckets with the others, so it comes first and leads its set.
    order = compared[np.argsort(-centrality, kind="stable")]
    return _leaders(words.token, words.starts, buckets, order, len(words.vocabulary))


@kernel
def _band_keys(
    word: np.ndarray, starts: np.ndarray, texts: np.ndarray, hashes: np.ndarray, first: int, keys: np.ndarray
) -> None:
    """Two texts have the same key in a band if the same words have the least of each of its hashes."""
    least = np.empty(hashes.shape[1], np.uint32)
    for row, text in enumerate(texts):
        least[:] = 0xFFFFFFFF
        for at in range(starts[text], starts[text + 1]):
            # Tabulation hashing: a table of 2^16 rows serves any vocabulary.
            low = hashes[word[at] & 0xFFFF]
            high = hashes[word[at] >> 16]
            for column in range(len(least)):
                least[column] = min(least[column], np.uint32(low[column] + high[column]))
        for band in range(_BANDS):
            key = np.uint64(0)
            for column in range(band * _HASHES_IN_A_BAND, (band + 1) * _HASHES_IN_A_BAND):
                key = key * np.uint64(0x9E3779B97F4A7C15) + np.uint64(least[column])
            keys[band, first + row] = key


@kernel
def _leaders(word: np.ndarray, starts: np.ndarray, buckets: np.ndarray, order: np.ndarray, words: int) -> np.ndarray:
    """Each text joins the most alike of the leaders in its buckets, or else becomes a leader."""
    leader = np.arange(len(buckets))
    # The leaders of a bucket are a linked list, from the newest.
    newest = np.full(buckets.shape, -1, np.int32)
    older = np.empty(buckets.shape, np.int32)
    last_seen_in = np.full(words, -1, np.int32)
    followed_by = np.full((words, 2), -1, np.int32)
    for text in order:
        for at in range(starts[text], starts[text + 1]):
            following = word[at + 1] if at + 1 < starts[text + 1] else -1
            if last_seen_in[word[at]] != text:
                followed_by[word[at], 0] = following
            followed_by[word[at], 1] = following
            last_seen_in[word[at]] = text
        best = 0.0
        open_bands = 0
        for band in range(_BANDS):
            if buckets[text, band] < 0:
                continue
            other = newest[buckets[text, band], band]
            met = 0
            while other >= 0:
                likeness = _likeness(word, starts, text, other, last_seen_in, followed_by)
                if likeness > best:
                    best = likeness
                    leader[text] = other
                other = older[other, band]
                met += 1
            if met < _MOST_SETS_IN_A_BUCKET:
                open_bands |= 1 << band
        for band in range(_BANDS):
            if leader[text] == text and open_bands >> band & 1:
                older[text, band] = newest[buckets[text, band], band]
                newest[buckets[text, band], band] = text
    return leader


@kernel
def _likeness(
    word: np.ndarray, starts: np.ndarray, text: int, other: int, last_seen_in: np.ndarray, followed_by: np.ndarray
) -> float:
    """The share of two texts' words that both have, or 0 if they are no copies. The last two arrays describe `text`."""
    shared = 0
    pairs = 0
    for at in range(starts[other], starts[other + 1]):
        if last_seen_in[word[at]] == text:
            shared += 1
            if at + 1 < starts[other + 1]:
                pairs += word[at + 1] == followed_by[word[at], 0] or word[at + 1] == followed_by[word[at], 1]
    length = starts[text + 1] - starts[text]
    other_length = starts[other + 1] - starts[other]
    shared = min(shared, length)
    overlap = shared / (length + other_length - shared)
    in_order = pairs >= _LEAST_SHARED_PAIRS * (min(length, other_length) - 1)
    return overlap if in_order and overlap >= _LEAST_SHARED_WORDS else 0.0
