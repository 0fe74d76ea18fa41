"""What the blend's signals read: what is known of accounts, and what has been learnt from those with tags."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.listings import Listings
from knownfor.features.follows import FollowGraph
from knownfor.features.selection import most_shared
from knownfor.features.similarity import EXACT_UP_TO, most_similar, strongest_terms
from knownfor.numeric.regression import ridge
from knownfor.numeric.sparse_rows import as_rows, dense_product, largest_in_rows, sparse_times, unit_rows
from knownfor.tasks.known_for.profiler import Evidence, filled, region_matrix
from knownfor.text.tfidf import tfidf

_MOST_LINKS = 200
_TERMS_PER_ACCOUNT = 100
_TEXT_NEIGHBOURS = 120
_TEXT_NEIGHBOURS_ON_LARGE_DATA = 40
_LIKENESS_POWER = 3
"""Cosines are raised to this power, so that the nearest neighbours count far more than the rest."""
_TAGS_FROM_FRIENDS = 30
_REGION_SHRINKAGE = 2

_RIDGE_PENALTY = 2.0
_RIDGE_STEPS = 8
_MOST_REGRESSION_ROWS = 80_000
MOST_LINK_COLUMNS = 20_000

# A precision is estimated as if there had been two more accounts, and a tenth of one of them had the tag.
_PRIOR_RIGHT = 0.1
_PRIOR_MARKED = 2


@dataclass(frozen=True)
class SideFeatures:
    """What does not depend on the listings, and so serves every fold."""

    evidence: Evidence
    region: np.ndarray

    @cached_property
    def follows(self) -> FollowGraph:
        return FollowGraph.with_reposts(self.evidence.data, _MOST_LINKS)

    @cached_property
    def strongest_words(self) -> sparse.csr_array:
        return strongest_terms(self.evidence.words.vectors, _TERMS_PER_ACCOUNT)

    @cached_property
    def writes_alike(self) -> sparse.csr_array:
        is_large = filled(self.strongest_words).sum() > EXACT_UP_TO
        alike = most_similar(self.strongest_words, _TEXT_NEIGHBOURS_ON_LARGE_DATA if is_large else _TEXT_NEIGHBOURS)
        alike.data **= _LIKENESS_POWER
        return alike

    @cached_property
    def tag_names(self) -> "TagNames":
        words = self.evidence.words
        texts = words.texts_on(self.evidence.tags.names)
        used = words.uses(texts)
        return TagNames(used, used.sign(), words.naming_texts @ texts)

    @cached_property
    def homes(self) -> sparse.csr_array:
        """Accounts by regions."""
        return region_matrix(self.region)


@dataclass(frozen=True)
class TagNames:
    """Where the tags' names occur in texts. Each matrix is accounts by tags."""

    used: sparse.csr_array
    """How many of the account's own texts have the name."""
    ever_used: sparse.csr_array
    used_by_others: sparse.csr_array
    """How many texts of others have it beside the account's handle."""


class Sources:
    """Learnt from `listings` alone, so that it can be tried on accounts whose listings are hidden."""

    def __init__(self, side: SideFeatures, listings: Listings) -> None:
        words = side.evidence.words
        self.side = side
        self.tags = side.evidence.tags.given_by(listings)
        self.is_tagged = filled(self.tags.given).astype(np.float32)
        self.tag_vectors = unit_rows(self.tags.given)

        # The lists that accounts curate themselves.
        self.list_topics = listings.curator_topics[:, self.tags.topic].sorted_indices()
        self.list_vectors = unit_rows(self.list_topics)
        self.has_lists = filled(self.list_vectors).astype(np.float32)
        self.list_precision = self._precision(self.list_topics)
        self.members = largest_in_rows(tfidf(listings.pairs), _MOST_LINKS)

        self.links = self._link_vectors(listings)
        self.link_coefficients = self._regress(self.links)
        self.friends_tags = largest_in_rows(side.follows.friend_shares @ self.tags.given, _TAGS_FROM_FRIENDS)

        self.word_coefficients = self._regress(words.vectors)
        self.name_precision = self._precision(side.tag_names.used)
        writers = self._tagged_with(words.vectors)
        self.writers_shares = self.tags.given[writers].sum(axis=0) / max(len(writers), 1)

        self.region_tags = shrunk_mean(side.homes.T, self.tags.given, self.is_tagged, _REGION_SHRINKAGE)
        self.region_lists = shrunk_mean(side.homes.T, self.list_vectors, self.has_lists, _REGION_SHRINKAGE)

        # These are derived here, once, and not by each thread that asks for them.
        self.words_of_others = words.said_vectors
        self.writes_alike = side.writes_alike
        self.followed = side.follows.damped_followed
        self.followers = side.follows.damped_followers

    def predict(self, vectors: sparse.csr_array, coefficients: np.ndarray) -> np.ndarray:
        """A regression's prediction for each row and tag, less the tag's mean."""
        return sparse_times(as_rows(vectors, ordered=False), coefficients)[:, : len(self.tags)]

    def _link_vectors(self, listings: Listings) -> sparse.csr_array:
        """TF-IDF vectors of whom each account follows, is followed by and lists, if tagged accounts share the link."""
        follows = self.side.follows
        links = sparse.hstack([follows.followed, follows.followers, listings.pairs], format="csr")
        users = np.bincount(links[self.tags.tagged].indices, minlength=links.shape[1])
        return tfidf(links[:, most_shared(users, MOST_LINK_COLUMNS)])

    def _tagged_with(self, vectors: sparse.csr_array) -> np.ndarray:
        return self.tags.tagged[filled(vectors)[self.tags.tagged]]

    def _regress(self, vectors: sparse.csr_array) -> np.ndarray:
        rows = self._tagged_with(vectors)
        rows = rows[:: len(rows) // _MOST_REGRESSION_ROWS + 1]
        return ridge(vectors[rows], self.tags.given[rows], _RIDGE_PENALTY, _RIDGE_STEPS)

    def _precision(self, marks: sparse.csr_array) -> np.ndarray:
        """For each tag: of the tagged accounts with a mark on it, the share that have it."""
        marked = marks[self.tags.tagged].sign()
        right = marked.multiply(self.tags.given[self.tags.tagged]).sum(axis=0)
        return ((right + _PRIOR_RIGHT) / (marked.sum(axis=0) + _PRIOR_MARKED)).astype(np.float32)


def shrunk_mean(links: sparse.sparray, values: sparse.csr_array, counted: np.ndarray, shrinkage: float) -> np.ndarray:
    """The weighted mean of `values` over each row's links to `counted` accounts, and one of weight `shrinkage` to 0."""
    return dense_product(links.tocsr(), values) / (links @ counted + shrinkage)[:, None]
