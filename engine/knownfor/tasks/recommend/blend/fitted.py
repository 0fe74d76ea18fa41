"""Ranking with the blend. A score says how far a candidate stands above the query's average one, in log-odds."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.cities import city_names
from knownfor.geo.distance import coordinates
from knownfor.numeric.compiling import in_parallel, in_slices
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranker import Ranker
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import as_rows, leading_columns, row_products, values_at
from knownfor.tasks.recommend.blend.features import FEATURES, Signals
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.reasons import NEAR_MILES
from knownfor.tasks.recommend.recommender import PARTS

QUERIES_A_BLOCK = 1000
_PART_OF_FEATURE = np.array([[part == name for name in PARTS] for _, part in FEATURES], np.float32)


@dataclass(frozen=True)
class FittedBlend:
    data: Dataset
    signals: Signals
    ranker: Ranker
    depth: int
    _parts: list[pd.DataFrame] = field(default_factory=list, repr=False)
    """Of the last ranking. A score depends on the other candidates, so its parts are taken while they are at hand."""

    @property
    def lacking(self) -> dict[str, str]:
        causes = {
            "region": "" if self.data.accounts.located.any() else "Places are switched off: no account is located.",
            "topics": "" if self.data.listings.member_topics.nnz else "Topics are switched off: the lists have none.",
            "follows": "" if self.data.follows.nnz else "Follows are switched off: there are none.",
            "text": "" if self.signals.around.words.nnz else "Text is switched off: there are too few posts.",
        }
        return {part: cause for part, cause in causes.items() if cause}

    @property
    def notes(self) -> list[str]:
        return list(self.lacking.values())

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:

        def serve_block(block: slice) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
            return self.serve(Queries.of_curators(self.data, curators[block]), k, excluded[block], allowed)

        first, *others = (slice(at, at + QUERIES_A_BLOCK) for at in range(0, len(curators), QUERIES_A_BLOCK))
        # The first block derives what all of them share.
        experts, scores, parts = zip(serve_block(first), *in_parallel(serve_block, others), strict=True)
        best = np.vstack(experts)
        row, place = np.nonzero(best >= 0)
        self._parts[:] = [pd.concat(parts).set_axis(self._keys(curators[row], best[row, place]))]
        return best, np.vstack(scores)

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        parts = self._parts[0].reindex(self._keys(curators, experts)).reset_index(drop=True)
        distinct, query = np.unique(curators, return_inverse=True)
        return parts.join(self.evidence(Queries.of_curators(self.data, distinct), query, experts))

    def _keys(self, curators: np.ndarray, experts: np.ndarray) -> np.ndarray:
        return curators.astype(np.int64) * len(self.data.accounts) + experts

    @cached_property
    def _listed_with(self) -> sparse.csr_array:
        return self.signals.listed_with.maximum(self.signals.listed_with.T)

    @cached_property
    def _writes_alike(self) -> sparse.csr_array:
        return self.signals.around.writes_alike.maximum(self.signals.around.writes_alike.T)

    def serve(
        self, queries: Queries, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
        """Experts and scores as `rank` gives them, and the parts of each score, query by query."""
        found = self.signals.candidates(queries, excluded, max(self.depth, k // 2), allowed)
        pairs = np.arange(len(found.query))
        belongs = indicator(found.query, pairs, (len(queries), len(pairs)))
        average = (belongs @ found.features) / np.maximum(np.diff(belongs.indptr), 1).astype(np.float32)[:, None]
        scores = np.concatenate(in_slices(lambda a, b: self.ranker.scores(found.features[a:b]), len(pairs), 8000, 8))
        belongs.data = scores - self.ranker.scores(average)[found.query]
        best, scores = top_k_of(belongs, k)
        chosen = best[best >= 0]
        parts = self.ranker.contributions(found.features[chosen], average[found.query[chosen]]) @ _PART_OF_FEATURE
        table = pd.DataFrame(parts, columns=[f"from_{part}" for part in PARTS])
        return np.append(found.account, -1)[best], scores, table.drop(columns=[f"from_{part}" for part in self.lacking])

    def evidence(self, queries: Queries, query: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        """The facts behind each signal, for the reasons."""
        data, signals, size = self.data, self.signals, len(self.data.accounts)

        def count(first: sparse.csr_array, into_expert: sparse.csr_array) -> np.ndarray:
            return row_products(as_rows(first.sign()), as_rows(into_expert), size, query, experts).astype(np.int64)

        def closest_member(likeness: sparse.csr_array) -> pd.api.extensions.ExtensionArray:
            closest = leading_columns(as_rows(queries.members), as_rows(likeness), size, query, experts)
            return data.accounts.labels.array.take(closest, allow_fill=True)

        table = pd.DataFrame({"similar_to": closest_member(self._listed_with)})
        if "topics" not in self.lacking:
            table["topic"] = data.listings.topics.array.take(
                leading_columns(*signals.topic_sides(queries), query, experts), allow_fill=True
            )
        if "region" not in self.lacking:
            table["region"] = city_names(*coordinates(queries.places)).take(query)
            table["curators_in_region"] = count(signals.nearby_curators(queries, NEAR_MILES), data.listings.audiences)
        if "follows" not in self.lacking:
            followed = queries.identity @ data.follows
            table["followed"] = values_at(followed, query, experts) > 0
            table["members_following"] = count(queries.members, data.followers)
            table["members_followed"] = count(queries.members, data.follows)
            table["friends_listing"] = count(followed, data.listings.audiences)
        if "text" not in self.lacking:
            table["writes_like"] = closest_member(self._writes_alike)
        return table
