"""Which accounts are alike: by what they write, or by any other sparse vectors."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import Rows, as_rows, largest_in_rows, row_products, scale_columns, unit_rows

EXACT_UP_TO = 60_000
"""Past this many distinct accounts the search is approximate. A blend has many other signals to make up for it."""


def strongest_terms(vectors: sparse.csr_array, count: int) -> sparse.csr_array:
    """Unit vectors of each row's `count` largest entries."""
    return unit_rows(largest_in_rows(vectors, count))


def most_similar(vectors: sparse.csr_array, count: int) -> sparse.csr_array:
    """Accounts by accounts: the cosines of each one's `count` nearest neighbours."""
    if not vectors.nnz:
        return sparse.csr_array((vectors.shape[0], vectors.shape[0]), dtype=np.float32)
    return nearest_neighbours(vectors, count, EXACT_UP_TO)


@dataclass(frozen=True)
class TextVectors:
    """What each account writes, as a unit vector. Rows are all accounts, and that of one without text is empty."""

    vectors: sparse.csr_array
    cache: ArrayCache = field(default_factory=ArrayCache)
    name: str = ""
    """Tells these vectors' neighbours from other vectors' in the cache."""

    @classmethod
    def of_posts(cls, data: Dataset, terms_per_account: int) -> "TextVectors":
        """Each author's strongest TF-IDF terms, among those that another author uses too."""
        accounts = len(data.accounts)
        if not len(data.posts):
            return cls(sparse.csr_array((accounts, 0), dtype=np.float32))

        def compute() -> sparse.csr_array:
            corpus = Corpus(data.posts, data.cache.texts_only())
            shared_terms = scale_columns(corpus.vectors, corpus.term_authors > 1)
            authors = len(corpus.authors)
            to_accounts = indicator(corpus.authors, np.arange(authors), (accounts, authors))
            return (to_accounts @ strongest_terms(shared_terms, terms_per_account)).sorted_indices()

        name = f"words-{terms_per_account}"
        return cls(data.cache.matrix(name, compute), data.cache, name)

    def neighbours(self, count: int) -> sparse.csr_array:
        """For each account, the cosines of the `count` accounts that write most like it."""
        return self.cache.matrix(f"{self.name}-neighbours-{count}", lambda: most_similar(self.vectors, count))

    def cosines(self, profiles: sparse.csr_array, profile: np.ndarray, account: np.ndarray) -> np.ndarray:
        """Between row `profile[i]` of these unit vectors and the text of `account[i]`."""
        return row_products(as_rows(profiles, ordered=False), self._rows, self.vectors.shape[1], profile, account)

    @cached_property
    def _rows(self) -> Rows:
        return as_rows(self.vectors)
