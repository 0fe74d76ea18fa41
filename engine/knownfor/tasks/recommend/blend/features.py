"""Candidates for a query, and what each signal says about them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from knownfor.data.listings import Listings
from knownfor.features.side_features import MOST_STEPS, SideFeatures, inverse_root
from knownfor.numeric.compiling import kernel
from knownfor.numeric.least_squares import Solver
from knownfor.numeric.neighbours import BLENDS_EXACT_UP_TO, nearest_neighbours
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.sparse_rows import (
    Rows,
    as_rows,
    largest_in_rows,
    row_products,
    scale_columns,
    scale_rows,
    shares,
    unit_rows,
)
from knownfor.numeric.vectors import LANES, broadcast, greatest, load, padded_zeros, pair_dots, root, store
from knownfor.numeric.walks import Walks
from knownfor.tasks.recommend.blend.places import nearest_accounts, nearness
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.ials import Ials

WALKS = {
    "listed with their members": "taste",
    "listed by curators like them": "taste",
    "listed by their members": "taste",
    "listed either way": "taste",
    "follows either way": "follows",
    "listed by their friends": "follows",
    "followed by their members": "follows",
    "follows their members": "follows",
    "friend of their members": "follows",
    "tied to their members": "follows",
    "tied to their circle": "follows",
    "listed on their topics": "topics",
    "listed by curators nearby": "region",
    "lives nearby": "region",
    "writes like a member": "text",
    "writes like them": "text",
}
"""Each walk, and the signal that it belongs to."""
OTHERS = {
    "curators": "popularity",
    "unlisted": "popularity",
    "listings a curator": "popularity",
    "followers": "popularity",
    "followees": "popularity",
    "own members": "popularity",
    "topic likeness": "topics",
    "topic overlap": "topics",
    "text likeness": "text",
    "own text likeness": "text",
    "has text": "popularity",
    "located": "popularity",
    "nearness": "region",
    "nearness of audience": "region",
    "nearness to a member": "region",
    "members around": "region",
    "their members": "taste",
    "their follows": "follows",
}
TASTES = (
    Ials(factors=16, confidence=5, regularization=10, iterations=6),
    Ials(factors=128, confidence=20, regularization=60, iterations=6),
)
"""A broad view of taste and a fine one. The ranker decides which the data supports."""
FEATURES = [
    *((f"{name}{form}", part) for form in ("", ", against the best") for name, part in WALKS.items()),
    *((f"taste {number}{form}", "taste") for number in range(len(TASTES)) for form in ("", ", against the best")),
    *OTHERS.items(),
]
NEARBY_CURATORS = 40
SEARCHED_BY_TASTE = 30_000
_NEIGHBOURS = 60
_PROFILE_TERMS = 200


@dataclass(frozen=True)
class Candidates:
    """Pairs in order of query."""

    query: np.ndarray
    account: np.ndarray
    features: np.ndarray


@dataclass(frozen=True)
class Signals:
    """Everything that proposes or describes a candidate, given one set of listings."""

    listings: Listings
    around: SideFeatures
    traits: list[np.ndarray]
    """The members' vectors under each of `TASTES`."""

    @cached_property
    def listed_with(self) -> sparse.csr_array:
        """Members' nearest by shared curators, trusting small audiences less."""
        counts = self.listings.curator_counts
        audiences = unit_rows(
            scale_columns(self.listings.audiences, inverse_root(np.diff(self.listings.pairs.indptr)) ** 0.5)
        )
        return nearest_neighbours(
            scale_rows(audiences, np.sqrt(counts / (counts + 2))), _NEIGHBOURS, BLENDS_EXACT_UP_TO
        )

    def nearby_curators(self, queries: Queries, within_miles: float = np.inf) -> sparse.csr_array:
        return nearest_accounts(self._trees[0], queries, NEARBY_CURATORS, within_miles)

    def candidates(
        self, queries: Queries, barred: sparse.csr_array, depth: int, allowed: np.ndarray | None = None
    ) -> Candidates:
        """Each signal's `depth` best, thrice as many by fine taste, and the most listed; all of them `allowed`."""
        tastes = [self._fold_in(queries, model, solver) for model, solver in zip(TASTES, self._solvers, strict=True)]
        searched, traits = self._most_listed if allowed is None else self._searched(allowed)
        popularity, outside = np.log1p(self.listings.curator_counts[searched]), barred[:, searched]
        scores = [Bilinear.plain(taste, own, 1e-6 * popularity) for taste, own in zip(tastes, traits, strict=True)]
        scores.append(Bilinear.plain(np.empty((len(queries), 0)), np.empty((len(searched), 0)), popularity))
        proposed = [
            np.append(searched, -1)[top_k(score, count, outside)[0]]
            for score, count in zip(scores, (depth, 3 * depth, depth), strict=True)
        ]
        proposals = np.hstack(proposed)
        row, place = np.nonzero(proposals >= 0)
        extra = sparse.csr_array((np.ones(len(row), np.float32), (row, proposals[row, place])), shape=barred.shape)
        reached = self._walks.reach(self._first_steps(queries), depth, barred, extra)

        keep = slice(None) if allowed is None else allowed[reached.item]
        query, account = reached.query[keep], reached.item[keep]
        features = np.empty((len(query), len(FEATURES)), np.float32)
        _compress(query, reached.totals[keep], features)
        member_row, column = self._member_row[account], 2 * len(WALKS)
        for taste, own in zip(tastes, self.traits, strict=True):
            products = pair_dots(taste, query.astype(np.int64), own, member_row.clip(min=0)) * (member_row >= 0)
            best = np.full(len(queries), 0.01, np.float32)
            np.maximum.at(best, query, products)
            features[:, column], features[:, column + 1] = products, products / best[query]
            column += 2
        others = self._others(queries, query, account)
        _interleave(np.array([others[name] for name in OTHERS], np.float32), features, column)
        return Candidates(query, account, features)

    @cached_property
    def _member_row(self) -> np.ndarray:
        return np.where(self.listings.curator_counts > 0, np.cumsum(self.listings.curator_counts > 0) - 1, -1)

    def _searched(self, allowed: np.ndarray | bool) -> tuple[np.ndarray, list[np.ndarray]]:
        """The members among whom taste looks for candidates, and their traits. The walks reach the others."""
        counts = self.listings.curator_counts * allowed
        searched = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), SEARCHED_BY_TASTE)])
        return searched, [traits[self._member_row[searched]] for traits in self.traits]

    @cached_property
    def _most_listed(self) -> tuple[np.ndarray, list[np.ndarray]]:
        return self._searched(True)

    @cached_property
    def _solvers(self) -> list[Solver]:
        return [
            Solver(own, model.confidence, model.regularization) for model, own in zip(TASTES, self.traits, strict=True)
        ]

    def _fold_in(self, queries: Queries, model: Ials, solver: Solver) -> np.ndarray:
        tastes, own = (
            padded_zeros(len(queries), model.factors),
            as_rows(scale_columns(queries.members, self._member_row >= 0)),
        )
        solver.improve(own._replace(columns=self._member_row[own.columns].astype(np.int32)), tastes, steps=8)
        return tastes

    @cached_property
    def _trees(self) -> list[tuple[KDTree, np.ndarray]]:
        located = self.around.data.accounts.located
        return [
            (KDTree(self.around.data.accounts.points[own[located[own]]]), own[located[own]])
            for own in (self.listings.curators, self.listings.members)
        ]

    @cached_property
    def _walks(self) -> Walks:
        listings, around = self.listings, self.around
        pairs = largest_in_rows(listings.pairs, MOST_STEPS)
        modest = scale_rows(pairs, inverse_root(np.diff(pairs.indptr)))
        itself = sparse.eye_array(listings.accounts, dtype=np.float32, format="csr")
        on_topic = largest_in_rows(shares(listings.member_topics.T.tocsr()), MOST_STEPS)
        steps = [
            self.listed_with,
            modest,
            modest,
            itself,
            itself,
            modest,
            *around.follow_steps,
            around.ties,
            around.ties,
        ]
        return Walks([*steps, on_topic, pairs, itself, around.writes_alike, around.writes_alike])

    @cached_property
    def _to_curators(self) -> Walks:
        rarity = inverse_root(self.listings.curator_counts) ** 0.5
        return Walks([largest_in_rows(unit_rows(scale_columns(self.listings.pairs, rarity)).T.tocsr(), MOST_STEPS)])

    def _first_steps(self, queries: Queries) -> list[sparse.csr_array]:
        members, identity, around = queries.members, queries.identity, self.around
        rare_members = unit_rows(scale_columns(members, inverse_root(self.listings.curator_counts) ** 0.5))
        alike = self._to_curators.best(rare_members, _NEIGHBOURS, identity)
        followed, followers = identity @ around.data.follows, identity @ around.data.followers
        circle = around.along_ties.best(members + followed, _NEIGHBOURS, identity)
        return [
            members,
            alike,
            members,
            identity @ self.listings.audiences,
            2 * followed + followers,
            identity @ around.ties,
            members,
            members,
            members,
            members,
            circle,
            largest_in_rows(shares(queries.topics), 30),
            self.nearby_curators(queries),
            nearest_accounts(self._trees[1], queries, NEARBY_CURATORS),
            members,
            identity,
        ]

    @cached_property
    def topic_vectors(self) -> tuple[Rows, Rows, np.ndarray]:
        """Members' topics as unit vectors and as shares, and each topic's rarity."""
        counts = largest_in_rows(self.listings.member_topics, 50)
        rarity = np.log(1 + len(self.listings.members) / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
        return as_rows(unit_rows(scale_columns(counts.log1p(), rarity))), as_rows(shares(counts)), rarity

    def topic_sides(self, queries: Queries) -> tuple[Rows, Rows, int]:
        """Queries' and members' topics as unit vectors, and the number of topics."""
        vectors, _, rarity = self.topic_vectors
        return as_rows(unit_rows(scale_columns(queries.topics.log1p(), rarity))), vectors, len(rarity)

    @cached_property
    def _about_accounts(self) -> dict[str, np.ndarray]:
        listings, around = self.listings, self.around
        counts = listings.curator_counts
        return {
            "curators": np.log1p(counts),
            "unlisted": counts == 0,
            "listings a curator": np.log((np.bincount(listings.member, minlength=len(counts)) + 1) / (counts + 1)),
            "followers": np.log1p(np.diff(around.data.followers.indptr)),
            "followees": np.log1p(np.diff(around.data.follows.indptr)),
            "own members": np.log1p(np.diff(listings.pairs.indptr)),
            "has text": np.diff(around.words.indptr) > 0,
            "located": around.data.accounts.located,
        }

    @cached_property
    def _audience_centres(self) -> np.ndarray:
        sums = self.listings.audiences @ np.nan_to_num(self.around.data.accounts.points)
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        return sums / np.where(lengths > 0, lengths, np.nan)

    def _others(self, queries: Queries, query: np.ndarray, account: np.ndarray) -> dict[str, np.ndarray]:
        around, (_, topic_shares, rarity) = self.around, self.topic_vectors
        words, width = around.word_rows, around.words.shape[1]
        profile = unit_rows(largest_in_rows(queries.members @ around.words, _PROFILE_TERMS))
        located_members = as_rows(scale_columns(queries.members, around.data.accounts.located))
        near = nearness(
            query, account, queries.places, located_members, around.data.accounts.points, self._audience_centres
        )
        return {name: values[account] for name, values in self._about_accounts.items()} | {
            "topic likeness": row_products(*self.topic_sides(queries), query, account),
            "topic overlap": row_products(as_rows(queries.topics.sign()), topic_shares, len(rarity), query, account),
            "text likeness": np.sqrt(row_products(as_rows(profile, ordered=False), words, width, query, account)),
            "own text likeness": np.sqrt(
                row_products(as_rows(queries.identity @ around.words), words, width, query, account)
            ),
            "nearness": near[0],
            "nearness of audience": near[1],
            "nearness to a member": near[2],
            "members around": near[3],
            "their members": np.log1p(np.diff(queries.members.indptr))[query],
            "their follows": np.log1p(queries.identity @ np.diff(around.data.follows.indptr))[query],
        }


@kernel
def _compress(query: np.ndarray, totals: np.ndarray, features: np.ndarray) -> None:
    """Each walk's total on a gentle scale, and against the query's best, which makes large and small curators alike."""
    assert totals.shape[1] == LANES
    first = 0
    while first < len(query):
        last, best = first, broadcast(1e-20)
        while last < len(query) and query[last] == query[first]:
            best, last = greatest(best, load(totals, last, 0)), last + 1
        for row in range(first, last):
            store(features, row, 0, root(root(load(totals, row, 0))))
            store(features, row, LANES, load(totals, row, 0) / best)
        first = last


@kernel
def _interleave(columns: np.ndarray, features: np.ndarray, first: int) -> None:
    for row in range(len(features)):
        for column in range(len(columns)):
            features[row, first + column] = columns[column, row]
