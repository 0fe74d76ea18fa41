"""A set of posts, with everything about them that does not depend on a question. The slow parts are cached."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.data.posts import Posts
from knownfor.features.known_tokens import cached_tokens
from knownfor.features.language_groups import find_languages
from knownfor.numeric.matrices import Arrays, indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import scale_columns, unit_rows
from knownfor.text.grammar import REPOST_OPENING
from knownfor.text.tfidf import Terms, count_terms, tfidf
from knownfor.text.tokens import Tokens

_SHORTENED_LINK = r"https?://\S*"
"""Each copy of a text gets a link of its own, so links must not tell copies apart."""


@dataclass(frozen=True)
class Corpus:
    """Authors are numbered from 0, in the order of `authors`."""

    posts: Posts
    cache: ArrayCache = field(default_factory=ArrayCache)
    whole: Dataset | None = None
    """The data from which a filter chose these posts."""

    @classmethod
    def of(cls, data: Dataset, chosen: np.ndarray | None = None) -> "Corpus":
        """Of all posts, or of the marked ones. Whoever chooses the same posts finds the same cached arrays."""
        if chosen is None or chosen.all():
            return cls(data.posts, data.cache.about("all posts"), data)
        choice = hashlib.sha256(np.packbits(chosen).tobytes()).hexdigest()
        return cls(data.posts.select(chosen), data.cache.about(choice), data)

    @cached_property
    def authors(self) -> np.ndarray:
        """Their positions among all accounts."""
        return np.flatnonzero(np.bincount(self.posts.author))

    @cached_property
    def author_of_post(self) -> np.ndarray:
        number_of_account = np.cumsum(np.bincount(self.posts.author) > 0, dtype=np.int32) - 1
        return number_of_account[self.posts.author]

    @cached_property
    def post_counts(self) -> np.ndarray:
        return np.bincount(self.author_of_post)

    @cached_property
    def wrote(self) -> sparse.csr_array:
        """Authors by posts."""
        posts = np.arange(len(self.posts), dtype=np.int32)
        return indicator(self.author_of_post, posts, (len(self.authors), len(self.posts)))

    def authors_of(self, posts: np.ndarray) -> np.ndarray:
        """Marks the authors of any of the marked posts."""
        return np.bincount(self.author_of_post[posts], minlength=len(self.authors)) > 0

    @cached_property
    def text_numbers(self) -> np.ndarray:
        """For each post, a number that it shares with its copies and reposts."""

        def number() -> Arrays:
            texts = self.posts.text.str.replace(REPOST_OPENING, "", regex=True)
            return {"numbers": pd.factorize(texts.str.replace(_SHORTENED_LINK, "", regex=True).str.strip())[0]}

        return self.cache.arrays("text-numbers", number)["numbers"]

    @cached_property
    def tokens(self) -> Tokens:
        return cached_tokens(self.posts.text_to_tokenise(), self.cache)

    @cached_property
    def language_groups(self) -> np.ndarray:
        """For each post, the number of its language among the few that are common in these posts."""

        def find() -> Arrays:
            is_first_copy = ~pd.Series(self.text_numbers).duplicated().to_numpy()
            return {"groups": find_languages(self.tokens, is_first_copy)}

        return self.cache.arrays("language-groups", find)["groups"]

    @property
    def hashtags(self) -> pd.Index:
        return self.tokens.hashtags

    @cached_property
    def post_hashtags(self) -> sparse.csr_array:
        return self.cache.matrix("hashtags", lambda: self.tokens.text_hashtags)

    @cached_property
    def author_hashtags(self) -> sparse.csr_array:
        """In how many posts each author used each hashtag."""
        return self.wrote @ self.post_hashtags

    @cached_property
    def uses(self) -> sparse.csc_array:
        """Authors by hashtags, with a 1 for any use."""
        return self.author_hashtags.sign().tocsc()

    @cached_property
    def hashtag_authors(self) -> np.ndarray:
        return np.diff(self.uses.indptr)

    def users_of(self, hashtags: np.ndarray) -> np.ndarray:
        return self.uses[:, hashtags].sum(axis=1) > 0

    def posts_with(self, hashtags: np.ndarray) -> np.ndarray:
        return self.post_hashtags[:, hashtags].sum(axis=1) > 0

    @cached_property
    def terms(self) -> Terms:
        return Terms.unpacked(self.cache.arrays("terms", lambda: count_terms(self.tokens).packed()))

    def tokens_of(self, hashtags: np.ndarray) -> np.ndarray:
        """These hashtags' places in the vocabulary."""
        return np.flatnonzero(self.tokens.is_hashtag)[hashtags]

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """Each author's posts as one TF-IDF vector."""
        return self.cache.matrix("vectors", lambda: tfidf((self.wrote @ self.terms.counts).sorted_indices()))

    @cached_property
    def post_vectors(self) -> sparse.csr_array:
        return tfidf(self.terms.counts)

    @cached_property
    def term_authors(self) -> np.ndarray:
        def count() -> Arrays:
            return {"authors": np.bincount(self.vectors.indices, minlength=self.vectors.shape[1])}

        return self.cache.arrays("term-authors", count)["authors"]

    def vectors_without(self, hashtags: np.ndarray, authors: np.ndarray) -> sparse.csr_array:
        """These authors' vectors, as if these hashtags had never been written."""
        return unit_rows(scale_columns(self.vectors[authors], ~self.terms.containing(self.tokens_of(hashtags))))

    @cached_property
    def is_repost(self) -> np.ndarray:
        return (self.posts.repost_of >= 0) & (self.posts.repost_of != self.posts.author)

    @cached_property
    def people(self) -> np.ndarray:
        """The authors, and after them the accounts that were only reposted, which still join others."""
        reposted = np.flatnonzero(np.bincount(self.posts.repost_of[self.is_repost]))
        return np.concatenate([self.authors, reposted[~np.isin(reposted, self.authors, kind="table")]])

    @cached_property
    def reposted_people(self) -> np.ndarray:
        """For each repost, the number among `people` of whom it reposts."""
        return pd.Index(self.people).get_indexer(self.posts.repost_of[self.is_repost]).astype(np.int32)

    @cached_property
    def reposts(self) -> sparse.csr_array:
        """Who reposted whom, among `people`."""
        size = len(self.people)
        return indicator(self.author_of_post[self.is_repost], self.reposted_people, (size, size))

    @cached_property
    def repost_ties(self) -> sparse.csr_array:
        return self.reposts.maximum(self.reposts.T).tocsr()

    def graph(self, neighbours: int, repost_weight: float) -> sparse.csr_array:
        """Symmetric ties among `people`, by text and by reposts (dissertation Eq. 5.4)."""

        def by_text() -> sparse.csr_array:
            nearest = nearest_neighbours(self.vectors, neighbours)
            nearest.resize(self.reposts.shape)
            return nearest.maximum(nearest.T).tocsr()

        return self.cache.matrix(f"neighbours-{neighbours}", by_text) + repost_weight * self.repost_ties
