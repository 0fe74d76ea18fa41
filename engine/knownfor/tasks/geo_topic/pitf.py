"""Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme, 2010), trained to rank a member's pairs."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import below, fresh_key, scramble
from knownfor.numeric.memory import need_memory
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.vectors import LANES, Index, dot, load, padded, pair_dots, store
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples
from knownfor.tasks.geo_topic.tensor import Axis


class Pitf(GeoTopicModel):
    factors: int = Field(64, ge=1, le=1000)
    """The size of each of the three interactions."""
    iterations: int = Field(60, ge=1, le=10_000)
    """Passes over the counts."""
    step: float = Field(0.05, gt=0, le=0.5)
    """The learning rate, which falls to 0 over the passes."""
    penalty: float = Field(0.01, ge=0, le=1)
    """How much each step shrinks the vectors that it touches."""

    search_space: ClassVar = {"factors": (32, 64, 128), "penalty": (0.003, 0.01, 0.03)}
    citation: ClassVar = "Rendle and Schmidt-Thieme, 2010"

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        rng, (member, tag, cell) = np.random.default_rng(seed), tensor.entries
        sizes = (
            len(tensor.members),
            len(tensor.tags),
            len(tensor.members),
            len(tensor.cells),
            len(tensor.tags),
            len(tensor.cells),
        )
        need_memory(8 * (self.factors + 16) * (sum(sizes) + len(tensor.pairs[0])), "Lower factors.")
        vectors = tuple(padded(rng.normal(0, 0.03, (rows, self.factors))) for rows in sizes)
        entries = np.searchsorted(tensor.members, member).astype(np.int32), tag, cell
        for done in range(self.iterations):
            progress(done / self.iterations, "Learning the interactions")
            step = np.float32(self.step * (1 - done / self.iterations))
            _train(*entries, vectors, step, np.float32(1 - step * self.penalty), fresh_key(rng))
        return _Interactions(tensor, vectors)


@dataclass(frozen=True)
class _Interactions(Predictor):
    vectors: tuple[np.ndarray, ...]
    """The two sides of member with tag, of member with cell, and of tag with cell."""

    unit: ClassVar = "score"

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        tag, cell, _ = self.tensor.pairs
        return np.hstack([self.vectors[1][tag], self.vectors[3][cell]]), pair_dots(
            self.vectors[4], tag, self.vectors[5], cell
        )

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        """Among the pairs that anyone has."""
        (tag, cell, counts), row = self.tensor.pairs, np.searchsorted(self.tensor.members, members)
        queries = np.hstack([self.vectors[0][row], self.vectors[2][row]])
        best, _ = top_k(Bilinear.plain(queries, *self._pairs), k, counts[members])
        at, place = np.nonzero(best >= 0)
        return self.scored((members[at], tag[best[at, place]], cell[best[at, place]]))

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        row, tag, cell = (own.astype(np.int32) for own in (np.searchsorted(self.tensor.members, member), tag, cell))
        sides = enumerate(((row, tag), (row, cell), (tag, cell)))
        return np.sum([pair_dots(self.vectors[2 * at], a, self.vectors[2 * at + 1], b) for at, (a, b) in sides], axis=0)

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        """Of exp(score), which factorises."""
        row = np.searchsorted(self.tensor.members, members)
        tags, cells = (np.exp(self.vectors[at][row] @ self.vectors[at + 1].T) for at in (0, 2))
        both = np.exp(self.vectors[4] @ self.vectors[5].T)
        return tags * (cells @ both.T) if axis == "tag" else cells * (tags @ both)


@inlined
def _pull(left: np.ndarray, row: Index, right: np.ndarray, other: Index, size: np.float32, keep: np.float32) -> None:
    """Raises left[row] . right[other]."""
    for column in range(0, left.shape[1], LANES):
        here, there = load(left, row, column), load(right, other, column)
        store(left, row, column, here * keep + there * size)
        store(right, other, column, there * keep + here * size)


@kernel
def _train(
    member: np.ndarray,
    tag: np.ndarray,
    cell: np.ndarray,
    vectors: tuple[np.ndarray, ...],
    step: np.float32,
    keep: np.float32,
    key: int,
) -> None:
    """Sets each drawn entry against its member with another tag, another cell, or both."""
    for draw in range(3 * len(member)):
        at = below(scramble(key + 3 * draw), len(member))
        own, good_tag, good_cell = member[at], tag[at], cell[at]
        bad_tag = good_tag if draw % 3 == 0 else np.int32(below(scramble(key + 3 * draw + 1), len(vectors[1])))
        bad_cell = good_cell if draw % 3 == 1 else np.int32(below(scramble(key + 3 * draw + 2), len(vectors[3])))
        sides = (
            (own, good_tag, own, bad_tag),
            (own, good_cell, own, bad_cell),
            (good_tag, good_cell, bad_tag, bad_cell),
        )
        lead = np.float32(0)
        for side in range(3):
            a, b, c, d = sides[side]
            left, right = vectors[2 * side], vectors[2 * side + 1]
            lead += dot(left, a, right, b) - dot(left, c, right, d)
        size = np.float32(step / (1 + np.exp(lead)))
        for side in range(3):
            a, b, c, d = sides[side]
            if a != c or b != d:
                _pull(vectors[2 * side], a, vectors[2 * side + 1], b, size, keep)
                _pull(vectors[2 * side], c, vectors[2 * side + 1], d, -size, keep)
