"""Everything about a set of posts that does not depend on the seeds. The slow parts are kept in the cache."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pydantic import field_validator
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.settings import TaskOptions
from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.data.posts import Posts
from knownfor.numeric.matrices import indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import scale_columns, unit_rows
from knownfor.text.tfidf import Terms, count_terms, tfidf
from knownfor.text.tokens import Tokens, tokenise


class PostFilter(TaskOptions):
    """Which posts are about the topic."""

    keywords: list[str] = []  # noqa: RUF012
    """A post must contain one of these, in any letter case."""
    since: date | None = None
    until: date | None = None
    """The last day that counts. Days are UTC."""

    @field_validator("keywords", mode="before")
    @classmethod
    def _split(cls, given: Any) -> list[str]:
        text = given if isinstance(given, str) else ",".join(given or [])
        return sorted({word.strip().lower() for word in text.split(",")} - {""})

    def corpus(self, data: Dataset) -> "Corpus":
        data.need_posts()
        posts, keep = data.posts, np.ones(len(data.posts), bool)
        if self.keywords:
            lowered = posts.text.str.lower()
            keep = np.any([lowered.str.contains(word, regex=False) for word in self.keywords], axis=0)
        if (self.since or self.until) and np.isnat(posts.created_at).all():
            raise MissingDataError("These posts have no dates to filter by. Import them with a created_at column.")
        if self.since:
            keep &= posts.created_at >= np.datetime64(self.since)
        if self.until:
            keep &= posts.created_at < np.datetime64(self.until) + 1
        if not keep.any():
            raise InputError(f"None of the {len(posts):,} posts passes the filter. Widen its keywords or dates.")
        return Corpus(
            posts if keep.all() else posts.select(keep), data.cache.about(self.keywords, self.since, self.until)
        )


@dataclass(frozen=True)
class Corpus:
    """Authors are numbered from 0, in the order of `authors`."""

    posts: Posts
    cache: ArrayCache = field(default_factory=ArrayCache)

    @cached_property
    def authors(self) -> np.ndarray:
        return np.flatnonzero(np.bincount(self.posts.author))

    @cached_property
    def author_of_post(self) -> np.ndarray:
        return (np.cumsum(np.bincount(self.posts.author) > 0, dtype=np.int32) - 1)[self.posts.author]

    @cached_property
    def post_counts(self) -> np.ndarray:
        return np.bincount(self.author_of_post)

    @cached_property
    def wrote(self) -> sparse.csr_array:
        """Authors by posts."""
        posts = np.arange(len(self.posts), dtype=np.int32)
        return indicator(self.author_of_post, posts, (len(self.authors), len(self.posts)))

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.unpacked(self.cache.arrays("tokens", lambda: tokenise(self.posts.text).packed()))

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
        """1 where an author used a hashtag at all."""
        return self.author_hashtags.sign().tocsc()

    @cached_property
    def hashtag_authors(self) -> np.ndarray:
        return np.diff(self.uses.indptr)

    def users_of(self, hashtags: np.ndarray) -> np.ndarray:
        return self.uses[:, hashtags].sum(axis=1) > 0

    @cached_property
    def terms(self) -> Terms:
        return Terms.unpacked(self.cache.arrays("terms", lambda: count_terms(self.tokens).packed()))

    def terms_with(self, hashtags: np.ndarray) -> np.ndarray:
        return self.terms.containing(np.flatnonzero(self.tokens.is_hashtag)[hashtags])

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """Each author's posts as one TF-IDF vector."""
        return self.cache.matrix("vectors", lambda: tfidf((self.wrote @ self.terms.counts).sorted_indices()))

    @cached_property
    def term_authors(self) -> np.ndarray:
        def count() -> dict[str, np.ndarray]:
            return {"authors": np.bincount(self.vectors.indices, minlength=self.vectors.shape[1])}

        return self.cache.arrays("term-authors", count)["authors"]

    def vectors_without(self, hashtags: np.ndarray, authors: np.ndarray) -> sparse.csr_array:
        """These authors' vectors, as if these hashtags had never been written."""
        return unit_rows(scale_columns(self.vectors[authors], ~self.terms_with(hashtags)))

    @cached_property
    def is_repost(self) -> np.ndarray:
        return (self.posts.repost_of >= 0) & (self.posts.repost_of != self.posts.author)

    @cached_property
    def people(self) -> np.ndarray:
        """The authors, and after them the accounts that were only reposted, which still join others."""
        reposted = np.flatnonzero(np.bincount(self.posts.repost_of[self.is_repost]))
        return np.concatenate([self.authors, reposted[~np.isin(reposted, self.authors, kind="table")]])

    @cached_property
    def reposts(self) -> sparse.csr_array:
        """Who reposted whom, among `people`."""
        originals = pd.Index(self.people).get_indexer(self.posts.repost_of[self.is_repost]).astype(np.int32)
        return indicator(self.author_of_post[self.is_repost], originals, (len(self.people), len(self.people)))

    @cached_property
    def repost_ties(self) -> sparse.csr_array:
        return self.reposts.maximum(self.reposts.T).tocsr()

    def graph(self, neighbours: int, repost_weight: float) -> sparse.csr_array:
        """Symmetric ties among `people`, by text and by reposts (Eq. 5.4)."""

        def content() -> sparse.csr_array:
            nearest = nearest_neighbours(self.vectors, neighbours)
            nearest.resize(self.reposts.shape)
            return nearest.maximum(nearest.T).tocsr()

        return self.cache.matrix(f"neighbours-{neighbours}", content) + repost_weight * self.repost_ties
