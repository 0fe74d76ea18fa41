"""The matrices that the blend's signals read. Most are derived when a signal first asks for them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.features.follows import FollowGraph, inverse_root
from knownfor.features.places import PlaceIndex, mean_places
from knownfor.features.similarity import EXACT_UP_TO, TextVectors, most_similar
from knownfor.numeric.matrices import identity, row_sizes
from knownfor.numeric.sparse_rows import Rows, as_rows, largest_in_rows, scale_columns, scale_rows, shares, unit_rows
from knownfor.numeric.walks import Walks
from knownfor.tasks.recommend.blend.queries import Queries

_MOST_LINKS = 1000
"""A walk leaves any one account or topic by at most this many of its strongest links, so that hubs cost little."""
_NEIGHBOURS = 60
_NEIGHBOURS_AMONG_MANY = 40
_NEARBY_ACCOUNTS = 40
_TEXT_NEIGHBOURS = 30
_TERMS_PER_ACCOUNT = 60
_TOPICS_PER_QUERY = 30
_TOPICS_PER_MEMBER = 50
_AUDIENCE_SHRINKAGE = 2
"""The likeness of two members is shrunk as if each had this many more curators, who share nothing."""


@dataclass(frozen=True)
class SideFeatures:
    """What does not depend on the listings, and so serves every split of them."""

    data: Dataset

    @cached_property
    def follows(self) -> FollowGraph:
        return FollowGraph.of(self.data, _MOST_LINKS)

    @cached_property
    def text(self) -> TextVectors:
        return TextVectors.of_posts(self.data, _TERMS_PER_ACCOUNT)

    @cached_property
    def writes_alike(self) -> sparse.csr_array:
        return self.text.neighbours(_TEXT_NEIGHBOURS)


def lacking_parts(side: SideFeatures) -> dict[str, str]:
    """The parts of a score for which the workspace has no data, each with a note that says so."""
    notes = {}
    if not side.data.accounts.located.any():
        notes["region"] = "Places are switched off: no account is located."
    if not side.data.listings.member_topics.nnz:
        notes["topics"] = "Topics are switched off: the lists have none."
    if not side.data.follows.nnz:
        notes["follows"] = "Follows are switched off: there are none."
    if not side.text.vectors.nnz:
        notes["text"] = "Text is switched off: there are too few posts."
    return notes


def _neighbours(listings: Listings) -> int:
    return _NEIGHBOURS if len(listings.members) <= EXACT_UP_TO else _NEIGHBOURS_AMONG_MANY


def listed_with(listings: Listings) -> sparse.csr_array:
    """Each member's nearest members by shared curators. Small audiences and prolific curators count less."""
    curator_weights = inverse_root(row_sizes(listings.pairs)) ** 0.5
    audiences = unit_rows(scale_columns(listings.audiences, curator_weights))
    counts = listings.curator_counts
    trust = np.sqrt(counts / (counts + _AUDIENCE_SHRINKAGE))
    return most_similar(scale_rows(audiences, trust), _neighbours(listings))


@dataclass(frozen=True)
class Sources:
    """Everything that is known of accounts, given one set of listings."""

    listings: Listings
    side: SideFeatures
    listed_with: sparse.csr_array
    _measured: dict[Callable[["Sources"], np.ndarray], np.ndarray] = field(default_factory=dict, repr=False)

    def similar_curators(self, queries: Queries) -> sparse.csr_array:
        """The curators whose members are most like each query's. A rarely listed member counts more."""
        return self._to_curators.best(self._by_rarity(queries.members), _neighbours(self.listings), queries.identity)

    def nearby_curators(self, queries: Queries, within_miles: float = np.inf) -> sparse.csr_array:
        return self._curator_places.nearest(queries.places, _NEARBY_ACCOUNTS, queries.identity, within_miles)

    def nearby_members(self, queries: Queries) -> sparse.csr_array:
        return self._member_places.nearest(queries.places, _NEARBY_ACCOUNTS, queries.identity)

    @cached_property
    def audience_centres(self) -> np.ndarray:
        return mean_places(self.listings.audiences, self.side.data.accounts.points)

    def per_account(self, measure: Callable[["Sources"], np.ndarray]) -> np.ndarray:
        """`measure(self)`, which is kept for the next block of queries."""
        if measure not in self._measured:
            self._measured[measure] = measure(self).astype(np.float32)
        return self._measured[measure]

    @cached_property
    def topics(self) -> "MemberTopics":
        return MemberTopics(self.listings)

    def _by_rarity(self, members: sparse.csr_array) -> sparse.csr_array:
        return unit_rows(scale_columns(members, inverse_root(self.listings.curator_counts) ** 0.5))

    @cached_property
    def _to_curators(self) -> Walks:
        return Walks([largest_in_rows(self._by_rarity(self.listings.pairs).T.tocsr(), _MOST_LINKS)])

    @cached_property
    def _curator_places(self) -> PlaceIndex:
        return PlaceIndex(self.side.data.accounts.points, self.listings.curators)

    @cached_property
    def _member_places(self) -> PlaceIndex:
        return PlaceIndex(self.side.data.accounts.points, self.listings.members)


class MemberTopics:
    """Each member's commonest topics, as TF-IDF unit vectors and as shares."""

    def __init__(self, listings: Listings) -> None:
        counts = largest_in_rows(listings.member_topics, _TOPICS_PER_MEMBER)
        self.count = counts.shape[1]
        members_with_topic = np.bincount(counts.indices, minlength=self.count)
        self._idf = np.log(1 + len(listings.members) / (1 + members_with_topic))
        self.vectors = self.vectors_of(counts)
        self.shares = as_rows(shares(counts))

    def vectors_of(self, topic_counts: sparse.csr_array) -> Rows:
        return as_rows(unit_rows(scale_columns(topic_counts.log1p(), self._idf)))


@dataclass(frozen=True)
class FirstSteps:
    """From a block of queries to accounts or topics."""

    queries: Queries
    sources: Sources

    def members(self) -> sparse.csr_array:
        return self.queries.members

    def themselves(self) -> sparse.csr_array:
        return self.queries.identity

    def similar_curators(self) -> sparse.csr_array:
        return self.sources.similar_curators(self.queries)

    def own_curators(self) -> sparse.csr_array:
        """Those who list the query's own account."""
        return self.queries.identity @ self.sources.listings.audiences

    def follows_either_way(self) -> sparse.csr_array:
        """Following someone counts twice as much as being followed by them."""
        follows = self.sources.side.follows
        return 2 * (self.queries.identity @ follows.followed) + self.queries.identity @ follows.followers

    def ties(self) -> sparse.csr_array:
        return self.queries.identity @ self.sources.side.follows.ties

    def circle(self) -> sparse.csr_array:
        """The accounts that are most strongly tied to those whom the query lists or follows."""
        follows = self.sources.side.follows
        known = self.queries.members + self.queries.identity @ follows.followed
        return follows.closest_ties(known, _NEIGHBOURS, self.queries.identity)

    def topics(self) -> sparse.csr_array:
        return largest_in_rows(shares(self.queries.topics), _TOPICS_PER_QUERY)

    def nearby_curators(self) -> sparse.csr_array:
        return self.sources.nearby_curators(self.queries)

    def nearby_members(self) -> sparse.csr_array:
        return self.sources.nearby_members(self.queries)


class SecondSteps:
    """From accounts or topics to candidates. Walks that get the same matrix from here share its memory."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._members = largest_in_rows(sources.listings.pairs, _MOST_LINKS)
        self._damped_members = scale_rows(self._members, inverse_root(row_sizes(self._members)))
        self._stay = identity(sources.listings.accounts)

    def stay(self) -> sparse.csr_array:
        """For a walk of only one step."""
        return self._stay

    def members(self) -> sparse.csr_array:
        return self._members

    def damped_members(self) -> sparse.csr_array:
        """A curator with many members says less about each."""
        return self._damped_members

    def listed_with(self) -> sparse.csr_array:
        return self._sources.listed_with

    def members_on_topic(self) -> sparse.csr_array:
        return largest_in_rows(shares(self._sources.listings.member_topics.T.tocsr()), _MOST_LINKS)

    def followed(self) -> sparse.csr_array:
        return self._sources.side.follows.to_followed

    def followers(self) -> sparse.csr_array:
        return self._sources.side.follows.to_followers

    def mutual_follows(self) -> sparse.csr_array:
        return self._sources.side.follows.to_mutual

    def ties(self) -> sparse.csr_array:
        return self._sources.side.follows.ties

    def writes_alike(self) -> sparse.csr_array:
        return self._sources.side.writes_alike
