"""Candidate tags for accounts, and what each signal says of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.listings import Listings
from knownfor.numeric.neighbours import BLENDS_EXACT_UP_TO, nearest_neighbours
from knownfor.numeric.ranking import top_k_dense
from knownfor.numeric.regression import ridge
from knownfor.numeric.sparse_rows import (
    as_rows,
    dense_product,
    largest_in_rows,
    scale_rows,
    shares,
    sparse_times,
    unit_rows,
)
from knownfor.tasks.known_for.profiler import Evidence, filled, region_matrix
from knownfor.text.tfidf import tfidf

_PENALTY = 2.0
_STEPS = 8
_MOST_EXAMPLES = 80_000
_MOST_LINKS = 200
_LINK_COLUMNS = 20_000
_TEXT_NEIGHBOURS, _TEXT_NEIGHBOURS_AMONG_MANY = 120, 40

SIGNALS = {
    "words": "words",
    "words, for a rare tag": "words",
    "words of others": "words",
    "names the tag": "words",
    "names a telling tag": "words",
    "named beside the tag": "words",
    "writes alike": "words",
    "named by those who write alike": "words",
    "friends' words": "friends",
    "links": "friends",
    "followed": "friends",
    "followers": "friends",
    "friends of friends": "friends",
    "followers' lists": "friends",
    "region": "region",
    "region's lists": "region",
    "lists on the tag": "own_lists",
    "lists on a telling tag": "own_lists",
    "members": "own_lists",
}
"""Each signal, and the part of a score that it counts under."""
_CONTEXT = 8
FEATURE_PARTS = [*SIGNALS.values(), *SIGNALS.values(), *["popularity"] * _CONTEXT]
"""Each signal as it is, then against the account's strongest, then what is known of the tag and of the account."""


@dataclass(frozen=True)
class SideFeatures:
    """What does not depend on the listings, and so serves every fold."""

    evidence: Evidence
    region: np.ndarray

    @cached_property
    def followed(self) -> sparse.csr_array:
        """Follows and reposts."""
        data = self.evidence.data
        reposted = (data.posts.repost_of >= 0) & (data.posts.repost_of != data.posts.author)
        links = np.ones(reposted.sum(), np.float32), (data.posts.author[reposted], data.posts.repost_of[reposted])
        return (data.follows + sparse.csr_array(links, data.follows.shape)).sign()

    @cached_property
    def steps(self) -> tuple[sparse.csr_array, sparse.csr_array, sparse.csr_array]:
        """To the followed, to followers, and either way. Accounts with many links say less of each."""
        either = self.followed + self.followed.T
        weight = (1 / np.sqrt(either.sum(axis=1) + 1)).astype(np.float32)
        out, back, both = (
            largest_in_rows(scale_rows(links.T.tocsr(), weight).T.tocsr(), _MOST_LINKS)
            for links in (self.followed, self.followed.T, either)
        )
        return out, back, shares(both)

    @cached_property
    def telling_words(self) -> sparse.csr_array:
        return unit_rows(largest_in_rows(self.evidence.words.vectors, 100))

    @cached_property
    def writes_alike(self) -> sparse.csr_array:
        words = self.telling_words
        if not words.nnz:
            return self.followed * 0
        count = _TEXT_NEIGHBOURS if filled(words).sum() <= BLENDS_EXACT_UP_TO else _TEXT_NEIGHBOURS_AMONG_MANY
        alike = nearest_neighbours(words, count, BLENDS_EXACT_UP_TO)
        alike.data **= 3
        return alike

    @cached_property
    def naming(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """How often each account uses each tag's name, and how often others use it beside the account's."""
        words = self.evidence.words
        texts = words.texts_on(self.evidence.tags.names)
        return words.uses(texts), words.naming_texts @ texts

    @cached_property
    def homes(self) -> sparse.csr_array:
        return region_matrix(self.region)


class Signals:
    """Learnt from `listings` alone, so that they can be tried on accounts whose listings are hidden."""

    def __init__(self, around: SideFeatures, listings: Listings) -> None:
        self.around, self.tags = around, around.evidence.tags.given_by(listings)
        given, vectors = self.tags.given, around.evidence.words.vectors
        self._is_tagged = filled(given).astype(np.float32)
        self._list_topics = listings.curator_topics[:, self.tags.topic].sorted_indices()
        self._list_shares = unit_rows(self._list_topics)
        self._members = largest_in_rows(tfidf(listings.pairs), _MOST_LINKS)
        self._tag_shares = unit_rows(given)
        links = sparse.hstack([around.followed, around.followed.T, listings.pairs], format="csr")
        uses = np.bincount(links[self.tags.tagged].indices, minlength=links.shape[1])
        self._links = tfidf(links[:, np.sort(np.argsort(-uses, kind="stable")[: min((uses > 1).sum(), _LINK_COLUMNS)])])
        self._by_words, self._by_links = self._regress(vectors), self._regress(self._links)
        self._telling_name, self._telling_list = self._precision(around.naming[0]), self._precision(self._list_topics)
        self._namers = around.naming[0].sign()
        self._friends_tags = largest_in_rows(around.steps[2] @ given, 30)
        self._region_tags = self._mean(around.homes.T, given, self._is_tagged, 2)
        self._region_lists = self._mean(around.homes.T, self._list_shares, filled(self._list_shares), 2)
        self._has_lists = filled(self._list_shares).astype(np.float32)
        self._amounts = [
            np.log1p(np.diff(matrix.indptr), dtype=np.float32)
            for matrix in (vectors, *around.steps[:2], self._members, around.homes)
        ]
        # Derived here, before threads ask for them.
        self._said, self._alike = around.evidence.words.said_vectors, around.writes_alike
        described = self.tags.tagged[filled(vectors)[self.tags.tagged]]
        self._described_shares = given[described].sum(axis=0) / max(len(described), 1)

    def candidates(self, accounts: np.ndarray, count: int, also: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Each account's `count` likeliest tags, those of `also` first, and their features by account and tag."""
        signals = self._signals(accounts)
        strongest = [values.max(axis=1, keepdims=True, initial=0) + 1e-3 for values in signals]
        validation_score = 3 * self.tags.shares + 100 * also.toarray()
        for name, values, most in zip(SIGNALS, signals, strongest, strict=True):
            validation_score += values * ((4 if name == "words" else 1) / (most + 0.05))
        tag, _ = top_k_dense(validation_score, min(count, len(self.tags)))
        cells = tag + len(self.tags) * np.arange(len(tag))[:, None]
        chosen = [own.take(cells) for own in signals]
        columns = [
            *(np.sign(own) * np.sqrt(np.abs(own)) for own in chosen),
            *(np.maximum(own, 0) / most for own, most in zip(chosen, strongest, strict=True)),
            np.log(self.tags.shares + 1e-4)[tag],
            np.log(self._described_shares + 1e-4)[tag],
            np.sqrt(self._telling_name)[tag],
            *(amounts[accounts, None] for amounts in self._amounts),
        ]
        return tag, np.moveaxis(np.stack(np.broadcast_arrays(*columns), dtype=np.float32), 0, -1)

    def _signals(self, accounts: np.ndarray) -> list[np.ndarray]:
        """In the order of `SIGNALS`, for every tag."""
        around, given, words = self.around, self.tags.given, self.around.evidence.words
        followed, followers, friends = (step[accounts] for step in around.steps)
        names, named_beside = (counts[accounts].log1p().toarray() for counts in around.naming)
        homes, lists = around.homes[accounts], self._list_topics[accounts].log1p().toarray()
        by_words, alike = self._predict(words.vectors[accounts], self._by_words), self._alike[accounts]
        return [
            by_words,
            by_words * (0.1 / np.sqrt(self.tags.shares + 1e-3)),
            self._predict(self._said[accounts], self._by_words),
            names,
            (names > 0) * self._telling_name,
            named_beside,
            self._mean(alike, given, self._is_tagged, 0.005),
            dense_product(alike, self._namers),
            self._predict(largest_in_rows(friends, 20) @ around.telling_words, self._by_words),
            self._predict(self._links[accounts], self._by_links),
            self._mean(followed, given, self._is_tagged, 0.3),
            self._mean(followers, given, self._is_tagged, 0.3),
            dense_product(friends, self._friends_tags),
            self._mean(followers, self._list_shares, self._has_lists, 0.3),
            homes @ self._region_tags,
            homes @ self._region_lists,
            lists,
            (lists > 0) * self._telling_list,
            self._mean(self._members[accounts], self._tag_shares, self._is_tagged, 0.3),
        ]

    def _regress(self, features: sparse.csr_array) -> np.ndarray:
        examples = self.tags.tagged[filled(features)[self.tags.tagged]]
        examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
        return ridge(features[examples], self.tags.given[examples], _PENALTY, _STEPS)

    def _predict(self, features: sparse.csr_array, coefficients: np.ndarray) -> np.ndarray:
        """Less the tag's mean."""
        return sparse_times(as_rows(features, ordered=False), coefficients)[:, : len(self.tags)]

    def _precision(self, marks: sparse.csr_array) -> np.ndarray:
        """For each tag: of the tagged accounts with a mark on it, the share that have it."""
        marked = marks[self.tags.tagged].sign()
        right = marked.multiply(self.tags.given[self.tags.tagged]).sum(axis=0)
        return ((right + 0.1) / (marked.sum(axis=0) + 2)).astype(np.float32)

    @staticmethod
    def _mean(links: sparse.sparray, values: sparse.csr_array, counted: np.ndarray, doubt: float) -> np.ndarray:
        """Over each row's links to the `counted` accounts, drawn towards 0 by a weight of `doubt`."""
        return dense_product(links.tocsr(), values) / (links @ counted.astype(np.float32, copy=False) + doubt)[:, None]
