"""Everything about a set of posts that does not depend on the seeds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.dataset import Posts, indicator
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.text.tfidf import Terms, count_terms, tfidf
from knownfor.text.tokens import Tokens, tokenise


@dataclass(frozen=True)
class Corpus:
    """Authors are numbered from 0, in the order of `authors`."""

    posts: Posts

    @cached_property
    def authors(self) -> np.ndarray:
        return np.flatnonzero(np.bincount(self.posts.author))

    @cached_property
    def author_of_post(self) -> np.ndarray:
        return np.searchsorted(self.authors, self.posts.author).astype(np.int32)

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.posts.text)

    @property
    def hashtags(self) -> pd.Index:
        return self.tokens.hashtags

    @property
    def post_hashtags(self) -> sparse.csr_array:
        return self.tokens.text_hashtags

    @cached_property
    def author_hashtags(self) -> sparse.csr_array:
        """In how many posts each author used each hashtag."""
        wrote = indicator(self.author_of_post, np.arange(len(self.posts)), (len(self.authors), len(self.posts)))
        return wrote @ self.post_hashtags

    @cached_property
    def uses(self) -> sparse.csc_array:
        """1 where an author used a hashtag at all."""
        return self.author_hashtags.sign().tocsc()

    @cached_property
    def hashtag_authors(self) -> np.ndarray:
        return np.diff(self.uses.indptr)

    @cached_property
    def terms(self) -> Terms:
        return count_terms(self.tokens, self.author_of_post, len(self.authors))

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return tfidf(self.terms.counts)

    def vectors_without(self, hashtags: np.ndarray) -> sparse.csr_array:
        """The authors' vectors as if these hashtags had never been written."""
        hidden = self.terms.containing(np.flatnonzero(self.tokens.is_hashtag)[hashtags])
        return tfidf(self.terms.counts[:, np.flatnonzero(~hidden)])

    def users_of(self, hashtags: np.ndarray) -> np.ndarray:
        return self.uses[:, hashtags].sum(axis=1) > 0

    @cached_property
    def reposts(self) -> sparse.csr_array:
        """Who reposted whom. After the authors come the accounts that were only reposted, which still join others."""
        is_repost = (self.posts.repost_of >= 0) & (self.posts.repost_of != self.posts.author)
        originals = self.posts.repost_of[is_repost]
        people = pd.Index(np.concatenate([self.authors, np.setdiff1d(originals, self.authors)]))
        return indicator(self.author_of_post[is_repost], people.get_indexer(originals), (len(people), len(people)))

    def graph(self, neighbours: int, repost_weight: float) -> sparse.csr_array:
        """Symmetric ties by text and by reposts (Eq. 5.4), with the rows of `reposts`."""
        content = nearest_neighbours(self.vectors, neighbours)
        content.resize(self.reposts.shape)
        graph = content.maximum(content.T) + repost_weight * self.reposts.maximum(self.reposts.T)
        graph.eliminate_zeros()
        return graph.tocsr().astype(np.float64)
