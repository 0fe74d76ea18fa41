"""TF-IDF vectors of words and word pairs (dissertation 5.2.2)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays, packed, unpacked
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
    size, meaningful = len(tokens.vocabulary), ~tokens.vocabulary.isin(STOP_WORDS)
    parts = tokens.parts()
    common = meaningful & (sum(np.bincount(part.token, minlength=size) for part in parts) >= MIN_USES)
    words = np.flatnonzero(common)

    def pairs_in(part: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair's text and its place among the part's distinct pairs, and those."""
        keep = meaningful[part.token]
        token, text = part.token[keep], np.repeat(np.arange(part.texts, dtype=np.int32), np.diff(part.starts))[keep]
        paired = (text[1:] == text[:-1]) & common[token[1:]] & common[token[:-1]]
        encoded = pc.dictionary_encode(token[:-1][paired].astype(np.int64) * size + token[1:][paired])
        return text[1:][paired], encoded.indices.to_numpy(), encoded.dictionary.to_numpy()

    found = in_parallel(pairs_in, parts)
    number, pairs = pd.factorize(np.concatenate([distinct for _, _, distinct in found]))
    kept = np.bincount(number, np.concatenate([np.bincount(pair) for _, pair, _ in found])) >= MIN_USES
    columns = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[number]
    firsts, pairs = np.cumsum([0, *(len(distinct) for _, _, distinct in found)]), pairs[kept]

    def count(at: int) -> sparse.csr_array:
        text, pair, _ = found[at]
        column = columns[firsts[at] :][pair]
        entries = np.ones((column >= 0).sum(), np.float32), (text[column >= 0], column[column >= 0])
        return sparse.hstack([parts[at].counts(words), sparse.csr_array(entries, (parts[at].texts, len(pairs)))], "csr")

    return Terms(
        sparse.vstack(in_parallel(count, range(len(parts))), "csr"),
        first=np.concatenate([words, pairs // max(size, 1)]),
        second=np.concatenate([np.full(len(words), -1), pairs % max(size, 1)]),
    )


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows of (1 + log count) x (1 + log((1 + documents) / (1 + documents with the term)))."""
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
    weights = np.log(counts.data, dtype=np.float32)
    weights += 1
    weights *= rarity.astype(np.float32)[counts.indices]
    return unit_rows(sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))
