"""TF-IDF vectors of words and word pairs (dissertation 5.2.2)."""

from dataclasses import dataclass
from typing import NamedTuple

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


class _Pairs(NamedTuple):
    """The pairs of neighbouring tokens in some texts. `text` and `pair` have one entry for each use."""

    text: np.ndarray
    pair: np.ndarray
    """A place in `distinct`."""
    distinct: np.ndarray
    """Each pair as one number: its first token times the size of the vocabulary, plus its second."""


def count_terms(tokens: Tokens) -> Terms:
    """Tokens and neighbouring pairs within a text that are used at least `MIN_USES` times, without stop words."""
    size = len(tokens.vocabulary)
    parts = tokens.parts()
    meaningful = ~tokens.vocabulary.isin(STOP_WORDS)
    uses = sum(np.bincount(part.token, minlength=size) for part in parts)
    common = meaningful & (uses >= MIN_USES)
    words = np.flatnonzero(common)

    found = in_parallel(lambda part: _pairs_in(part, meaningful, common), parts)
    pairs, columns = _common_pairs(found)

    def count(at: int) -> sparse.csr_array:
        column = columns[at][found[at].pair]
        kept = column >= 0
        ones = np.ones(kept.sum(), np.float32)
        pair_counts = sparse.csr_array((ones, (found[at].text[kept], column[kept])), (parts[at].texts, len(pairs)))
        return sparse.hstack([parts[at].counts(words), pair_counts], "csr")

    first_of_pair, second_of_pair = np.divmod(pairs, max(size, 1))
    return Terms(
        sparse.vstack(in_parallel(count, range(len(parts))), "csr"),
        first=np.concatenate([words, first_of_pair]),
        second=np.concatenate([np.full(len(words), -1), second_of_pair]),
    )


def _pairs_in(part: Tokens, meaningful: np.ndarray, common: np.ndarray) -> _Pairs:
    """Stop words are passed over, so that "gun the control" has the pair "gun control"."""
    keep = meaningful[part.token]
    token = part.token[keep]
    text = np.repeat(np.arange(part.texts, dtype=np.int32), np.diff(part.starts))[keep]
    paired = (text[1:] == text[:-1]) & common[token[1:]] & common[token[:-1]]
    encoded = pc.dictionary_encode(token[:-1][paired].astype(np.int64) * len(part.vocabulary) + token[1:][paired])
    return _Pairs(text[1:][paired], encoded.indices.to_numpy(), encoded.dictionary.to_numpy())


def _common_pairs(found: list[_Pairs]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The pairs that are used often enough; and for each part, the place of its distinct pairs among them, or -1."""
    number, pairs = pd.factorize(np.concatenate([part.distinct for part in found]))
    uses = np.bincount(number, np.concatenate([np.bincount(part.pair) for part in found]))
    kept = uses >= MIN_USES
    columns = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[number]
    part_ends = np.cumsum([len(part.distinct) for part in found])
    return pairs[kept], np.split(columns, part_ends[:-1])


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows of (1 + log count) x (1 + log((1 + documents) / (1 + documents with the term)))."""
    documents_with_term = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = 1 + np.log((1 + counts.shape[0]) / (1 + documents_with_term))
    weights = np.log(counts.data, dtype=np.float32)
    weights += 1
    weights *= idf.astype(np.float32)[counts.indices]
    return unit_rows(sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))
