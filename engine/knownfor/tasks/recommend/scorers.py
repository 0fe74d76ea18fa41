"""Two common shapes of a fitted recommender. In both, popularity settles ties and serves curators without history."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.listings import Listings
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.ranking import Bilinear, top_k, top_k_dense
from knownfor.numeric.vectors import pair_dots

_TIE_BREAK = 1e-6
_CELLS_A_BLOCK = 2_000_000


def _tie_break(listings: Listings) -> np.ndarray:
    """A tiny score for each account, which grows with its number of curators."""
    return (_TIE_BREAK * listings.curator_counts / listings.curator_counts.max()).astype(np.float32)


def _bias(listings: Listings, allowed: np.ndarray | None) -> np.ndarray:
    """What is added to each member's score. Minus infinity keeps one out of every ranking."""
    bias = _tie_break(listings)
    if allowed is not None:
        bias[~allowed] = -np.inf
    return bias[listings.members]


def _parts(listings: Listings, part: str, values: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame({"from_popularity": _tie_break(listings)[experts]})
    column = f"from_{part}"  # It may be popularity itself.
    table[column] = table.get(column, 0) + values.astype(np.float32)
    return table


def accounts_at(catalogue: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The accounts in these columns of a catalogue. The padding -1 stays -1."""
    return np.append(catalogue, -1)[columns]


@dataclass(frozen=True)
class BlockScorer:
    """For a model that can score every member for a few curators at a time."""

    listings: Listings
    part: str
    """The signal to which the scores are credited."""
    score: Callable[[np.ndarray], np.ndarray]
    """From curators to a row each, with a column for each of the listings' members."""
    notes: list[str] = field(default_factory=list)

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        members = self.listings.members
        excluded = excluded[:, members]
        bias = _bias(self.listings, allowed)

        def rank_block(block: slice) -> tuple[np.ndarray, np.ndarray]:
            scores = self.score(curators[block]) + bias
            scores[excluded[block].nonzero()] = -np.inf
            return top_k_dense(scores, k)

        best, scores = zip(*in_parallel(rank_block, self._blocks(len(curators))), strict=True)
        return accounts_at(members, np.vstack(best)), np.vstack(scores)

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        distinct, row = np.unique(curators, return_inverse=True)
        column = np.searchsorted(self.listings.members, experts)
        values = np.empty(len(row))

        def fill(block: slice) -> None:
            inside = (row >= block.start) & (row < block.stop)
            scores = self.score(distinct[block])
            values[inside] = scores[row[inside] - block.start, column[inside]]

        in_parallel(fill, self._blocks(len(distinct)))
        return _parts(self.listings, self.part, values, experts)

    def _blocks(self, curators: int) -> list[slice]:
        size = max(_CELLS_A_BLOCK // len(self.listings.members), 1)
        return [slice(start, start + size) for start in range(0, curators, size)]


@dataclass(frozen=True)
class FactorScorer:
    """For a score that is a dot product. Rows are padded, and follow the listings' curators and members."""

    listings: Listings
    tastes: np.ndarray
    traits: np.ndarray
    notes: list[str] = field(default_factory=list)

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        members = self.listings.members
        used = self.traits.any(axis=0)  # Leaves out the padding.
        score = Bilinear.plain(
            self._tastes[self._rows(curators)][:, used], self.traits[:, used], _bias(self.listings, allowed)
        )
        best, scores = top_k(score, k, excluded[:, members])
        return accounts_at(members, best), scores

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        expert_rows = np.searchsorted(self.listings.members, experts)
        products = pair_dots(self._tastes, self._rows(curators), self.traits, expert_rows)
        return _parts(self.listings, "taste", products, experts)

    @cached_property
    def _tastes(self) -> np.ndarray:
        """With a last row of zeros, for curators without history."""
        return np.vstack([self.tastes, np.zeros_like(self.tastes[:1])])

    def _rows(self, curators: np.ndarray) -> np.ndarray:
        rows = pd.Index(self.listings.curators).get_indexer(curators)
        return np.where(rows < 0, len(self.tastes), rows)
