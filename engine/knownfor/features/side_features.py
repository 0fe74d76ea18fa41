"""What is known about accounts apart from the listings: follows, places and text. Rows are all accounts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.numeric.neighbours import BLENDS_EXACT_UP_TO, nearest_neighbours
from knownfor.numeric.sparse_rows import Rows, as_rows, largest_in_rows, scale_columns, scale_rows, unit_rows
from knownfor.numeric.walks import Walks

MOST_STEPS = 1000
"""A walk leaves any one account or topic by at most this many of its strongest links, so that hubs cost little."""
_TERMS_AN_ACCOUNT = 60
_TEXT_NEIGHBOURS = 30


def inverse_root(counts: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(counts + 1.0)


@dataclass(frozen=True)
class SideFeatures:
    data: Dataset

    @cached_property
    def ties(self) -> sparse.csr_array:
        """A follow either way, weighing less between accounts that have many."""
        either = self.data.follows + self.data.followers
        weight = inverse_root(either.sum(axis=1))
        return largest_in_rows(scale_rows(scale_columns(either, weight), weight), MOST_STEPS)

    @cached_property
    def along_ties(self) -> Walks:
        return Walks([self.ties])

    @cached_property
    def follow_steps(self) -> tuple[sparse.csr_array, sparse.csr_array, sparse.csr_array]:
        """To those whom an account follows, to its followers, and to those who are both."""
        follows = self.data.follows
        steps = (follows, self.data.followers, follows.multiply(self.data.followers).tocsr())
        first, second, third = (largest_in_rows(step, MOST_STEPS) for step in steps)
        return first, second, third

    @cached_property
    def words(self) -> sparse.csr_array:
        """Unit vectors of each author's most telling terms."""

        def compute() -> sparse.csr_array:
            corpus = Corpus(self.data.posts)
            shape = (len(self.data.accounts), len(corpus.authors))
            telling = largest_in_rows(scale_columns(corpus.vectors, corpus.term_authors > 1), _TERMS_AN_ACCOUNT)
            return (indicator(corpus.authors, np.arange(shape[1]), shape) @ unit_rows(telling)).sorted_indices()

        return (
            self.data.cache.matrix("words", compute)
            if len(self.data.posts)
            else sparse.csr_array((len(self.data.accounts), 0), dtype=np.float32)
        )

    @cached_property
    def word_rows(self) -> Rows:
        return as_rows(self.words)

    @cached_property
    def writes_alike(self) -> sparse.csr_array:
        if not self.words.nnz:
            return sparse.csr_array(self.data.follows.shape, dtype=np.float32)
        return self.data.cache.matrix(
            "writes-alike", lambda: nearest_neighbours(self.words, _TEXT_NEIGHBOURS, BLENDS_EXACT_UP_TO)
        )
