"""Ranking with the blend. A score says how far a candidate stands above the query's average one, in log-odds."""

import threading
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.cities import metro_names
from knownfor.geo.distance import coordinates
from knownfor.numeric.compiling import in_parallel, in_slices
from knownfor.numeric.matrices import indicator, row_sizes
from knownfor.numeric.ranker import Ranker
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import as_rows, leading_columns, row_products, values_at
from knownfor.tasks.recommend.blend.candidates import CandidateFinder, Candidates
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.columns import PARTS
from knownfor.tasks.recommend.reasons import NEAR_MILES

QUERIES_PER_BLOCK = 1000
_MANY_CURATORS = 20_000
_LEADING = 10
_NEARLY_THE_SAME = 0.99
# The cuts between threads change the rounding, so their number is the same on every machine.
_SCORING_SLICES = {"smallest": 8000, "parts": 8}


@dataclass(frozen=True)
class FittedBlend:
    data: Dataset
    finder: CandidateFinder
    ranker: Ranker
    depth: int
    """How many candidates each signal proposes, unless more are asked for."""
    lacking: dict[str, str]
    """The parts of a score for which the workspace has no data, each with a note that says so."""
    _last: threading.local = field(default_factory=threading.local, repr=False)
    """The `parts` of each thread's last ranking. They depend on the other candidates, so they are taken at once."""

    @property
    def notes(self) -> list[str]:
        return list(self.lacking.values())

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:

        def serve_block(block: slice) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
            return self.serve(Queries.of_curators(self.data, curators[block]), k, excluded[block], allowed, depth)

        depth = self._enough_depth if allowed is None else self.depth
        first, *others = (slice(at, at + QUERIES_PER_BLOCK) for at in range(0, len(curators), QUERIES_PER_BLOCK))
        # The first block derives what all of them share.
        served = [serve_block(first), *in_parallel(serve_block, others)]
        experts, scores, parts = zip(*served, strict=True)
        best = np.vstack(experts)
        row, place = np.nonzero(best >= 0)
        self._last.parts = pd.concat(parts).set_axis(self._keys(curators[row], best[row, place]))
        return best, np.vstack(scores)

    @cached_property
    def _enough_depth(self) -> int:
        """With many curators: the least depth that gives a sample of them nearly the same leading experts."""
        curators = self.data.listings.curators
        if len(curators) < _MANY_CURATORS:
            return self.depth
        queries = Queries.of_curators(self.data, curators[:: len(curators) // QUERIES_PER_BLOCK])

        def leading(depth: int) -> np.ndarray:
            return self.serve(queries, _LEADING, queries.members + queries.identity, None, depth)[0]

        full = leading(self.depth)
        for depth in (self.depth // 3, 2 * self.depth // 3):
            if (full[:, :, None] == leading(depth)[:, None]).any(axis=2).mean() >= _NEARLY_THE_SAME:
                return depth
        return self.depth

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        parts = self._last.parts.reindex(self._keys(curators, experts)).reset_index(drop=True)
        distinct, query = np.unique(curators, return_inverse=True)
        return parts.join(self.evidence(Queries.of_curators(self.data, distinct), query, experts))

    def _keys(self, curators: np.ndarray, experts: np.ndarray) -> np.ndarray:
        return curators.astype(np.int64) * len(self.data.accounts) + experts

    @cached_property
    def _listed_with(self) -> sparse.csr_array:
        return _either_way(self.finder.sources.listed_with)

    @cached_property
    def _writes_alike(self) -> sparse.csr_array:
        return _either_way(self.finder.sources.side.writes_alike)

    def serve(
        self, queries: Queries, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None, depth: int
    ) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
        """Experts and scores as `rank` gives them, and the parts of each score, query by query."""
        found = self.finder.find(queries, excluded, max(depth, k // 2), allowed)
        pairs = np.arange(len(found.query))
        by_query = indicator(found.query, pairs, (len(queries), len(pairs)))
        sizes = np.maximum(row_sizes(by_query), 1).astype(np.float32)
        average = (by_query @ found.features) / sizes[:, None]

        by_query.data = self._scores(found) - self.ranker.scores(average)[found.query]
        best, scores = top_k_of(by_query, k)
        filled = best >= 0
        chosen = best[filled]
        experts = np.full(best.shape, -1)
        experts[filled] = found.account[chosen]

        present = [part for part in PARTS if part not in self.lacking]
        baseline = average[found.query[chosen]]
        parts = self.finder.signals.score_parts(self.ranker, found.features[chosen], baseline, present)
        return experts, scores, pd.DataFrame(parts).add_prefix("from_")

    def _scores(self, found: Candidates) -> np.ndarray:
        def score_slice(start: int, stop: int) -> np.ndarray:
            return self.ranker.scores(found.features[start:stop])

        return np.concatenate(in_slices(score_slice, len(found.query), **_SCORING_SLICES))

    def evidence(self, queries: Queries, query: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        """The facts behind each signal, for the reasons."""
        data = self.data
        sources = self.finder.sources
        size = len(data.accounts)

        def count(first: sparse.csr_array, into_expert: sparse.csr_array) -> np.ndarray:
            return row_products(as_rows(first.sign()), as_rows(into_expert), size, query, experts).astype(np.int64)

        def closest_member(likeness: sparse.csr_array) -> pd.api.extensions.ExtensionArray:
            closest = leading_columns(as_rows(queries.members), as_rows(likeness), size, query, experts)
            return data.accounts.labels.array.take(closest, allow_fill=True)

        table = pd.DataFrame({"similar_to": closest_member(self._listed_with)})
        if "topics" not in self.lacking:
            topics = sources.topics
            topic = leading_columns(topics.vectors_of(queries.topics), topics.vectors, topics.count, query, experts)
            table["topic"] = data.listings.topics.array.take(topic, allow_fill=True)
        if "region" not in self.lacking:
            table["region"] = metro_names(*coordinates(queries.places)).take(query)
            table["curators_in_region"] = count(sources.nearby_curators(queries, NEAR_MILES), data.listings.audiences)
        if "follows" not in self.lacking:
            followed = queries.identity @ data.follows
            table["followed"] = values_at(followed, query, experts) > 0
            table["members_following"] = count(queries.members, data.followers)
            table["members_followed"] = count(queries.members, data.follows)
            table["friends_listing"] = count(followed, data.listings.audiences)
        if "text" not in self.lacking:
            table["writes_like"] = closest_member(self._writes_alike)
        return table


def _either_way(likeness: sparse.csr_array) -> sparse.csr_array:
    return likeness.maximum(likeness.T)
