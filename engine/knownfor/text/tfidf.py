"""TF-IDF vectors of words and word pairs (dissertation 5.2.2)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.array_cache import Arrays, packed, unpacked
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.text.tokens import Tokens

# English function words. In other languages the inverse document frequency does this work.
STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been but by can could did do does for from had has have
    he her here him his how i i'm if in into is it it's its just me more my of on or our out rt she so some than that
    the their them then there these they this those to too up us via was we were what when where which who why will
    with would you your""".split()  # noqa: SIM905
)
MIN_USES = 3


@dataclass(frozen=True)
class Terms:
    """How often each text uses each term. A term is the token `first`, followed by `second` unless that is -1."""

    counts: sparse.csr_array
    first: np.ndarray
    second: np.ndarray

    def containing(self, tokens: np.ndarray) -> np.ndarray:
        return np.isin(self.first, tokens) | np.isin(self.second, tokens)

    def packed(self) -> Arrays:
        return packed(self.counts) | {"first": self.first, "second": self.second}

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Terms":
        return cls(unpacked(arrays), arrays["first"], arrays["second"])


def count_terms(tokens: Tokens) -> Terms:
    """Tokens and neighbouring pairs within a text that are used at least `MIN_USES` times, without stop words."""
    size = len(tokens.vocabulary)
    meaningful = ~tokens.vocabulary.isin(STOP_WORDS)[tokens.token]
    token, text = tokens.token[meaningful], tokens.text[meaningful]
    common = (np.bincount(token, minlength=size) >= MIN_USES)[token]
    paired = (text[1:] == text[:-1]) & common[1:] & common[:-1]
    pair, pairs = pd.factorize(token[:-1][paired].astype(np.int64) * size + token[1:][paired])

    term = np.concatenate([token, (size + pair).astype(np.int32)])
    text = np.concatenate([text, text[1:][paired]])
    kept = np.bincount(term, minlength=size + len(pairs)) >= MIN_USES
    used, column = kept[term], np.cumsum(kept, dtype=np.int32) - 1
    entries = np.ones(used.sum(), np.float32), (text[used], column[term[used]])
    return Terms(
        sparse.csr_array(entries, shape=(tokens.texts, int(kept.sum()))),
        first=np.concatenate([np.arange(size), pairs // max(size, 1)])[kept],
        second=np.concatenate([np.full(size, -1), pairs % max(size, 1)])[kept],
    )


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows of (1 + log count) x (1 + log((1 + documents) / (1 + documents with the term)))."""
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
    weights = (1 + np.log(counts.data)) * rarity.astype(np.float32)[counts.indices]
    return unit_rows(sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))
