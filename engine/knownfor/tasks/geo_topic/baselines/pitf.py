"""Pairwise interaction tensor factorisation (Rendle and Schmidt-Thieme, 2010), trained to rank a member's pairs."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import fresh_key, random_below, splitmix64
from knownfor.numeric.memory import need_memory
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.vectors import LANES, Index, dot, load, padded, pair_dots, store
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples
from knownfor.tasks.geo_topic.tensor import Axis

_INITIAL_SD = 0.03


class _Vectors(NamedTuple):
    """The two sides of each interaction. A score is the sum of the three dot products."""

    member_for_tag: np.ndarray
    tag_for_member: np.ndarray
    member_for_cell: np.ndarray
    cell_for_member: np.ndarray
    tag_for_cell: np.ndarray
    cell_for_tag: np.ndarray


class Pitf(GeoTopicModel):
    factors: int = Field(64, ge=1, le=1000)
    """How many numbers describe a member, a tag or a place towards each of the other two."""
    iterations: int = Field(60, ge=1, le=10_000)
    """How many passes the model makes over the counts."""
    step: float = Field(0.05, gt=0, le=0.5)
    """How far each example moves the model at first. It falls to 0 over the passes."""
    penalty: float = Field(0.01, ge=0, le=1)
    """Higher values make the model trust chance patterns less."""

    search_space: ClassVar = {"factors": (32, 64, 128), "penalty": (0.003, 0.01, 0.03)}
    citation: ClassVar = "Rendle and Schmidt-Thieme, 2010"

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        rng = np.random.default_rng(seed)
        member, tag, cell = tensor.entries
        members = len(tensor.members)
        tags = len(tensor.tags)
        cells = len(tensor.cells)
        sizes = (members, tags, members, cells, tags, cells)
        need_memory(
            8 * (self.factors + LANES) * (sum(sizes) + tensor.pair_counts.shape[1]), "Lower the setting factors."
        )
        vectors = tuple(padded(rng.normal(0, _INITIAL_SD, (rows, self.factors))) for rows in sizes)
        entries = np.searchsorted(tensor.members, member).astype(np.int32), tag, cell
        for done in range(self.iterations):
            progress(done / self.iterations, "Learning the interactions")
            step = np.float32(self.step * (1 - done / self.iterations))
            _train(*entries, vectors, step, np.float32(1 - step * self.penalty), fresh_key(rng))
        return _Interactions(tensor, _Vectors(*vectors))


@dataclass(frozen=True)
class _Interactions(Predictor):
    vectors: _Vectors

    unit: ClassVar = "score"

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """For each pair that anyone has: its vector towards members, and the score of its tag with its cell."""
        vectors = self.vectors
        tag, cell, _ = self.tensor.pairs
        towards_members = np.hstack([vectors.tag_for_member[tag], vectors.cell_for_member[cell]])
        return towards_members, pair_dots(vectors.tag_for_cell, tag, vectors.cell_for_tag, cell)

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        """Searches the pairs that anyone has."""
        tag, cell, counts = self.tensor.pairs
        row = np.searchsorted(self.tensor.members, members)
        queries = np.hstack([self.vectors.member_for_tag[row], self.vectors.member_for_cell[row]])
        best, _ = top_k(Bilinear.plain(queries, *self._pairs), k, counts[members])
        at, rank = np.nonzero(best >= 0)
        pair = best[at, rank]
        return self.scored((members[at], tag[pair], cell[pair]))

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        vectors = self.vectors
        row = np.searchsorted(self.tensor.members, member).astype(np.int32)
        tag = tag.astype(np.int32)
        cell = cell.astype(np.int32)
        return (
            pair_dots(vectors.member_for_tag, row, vectors.tag_for_member, tag)
            + pair_dots(vectors.member_for_cell, row, vectors.cell_for_member, cell)
            + pair_dots(vectors.tag_for_cell, tag, vectors.cell_for_tag, cell)
        )

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        """Sums exp(score), which is a product of the three interactions."""
        vectors = self.vectors
        row = np.searchsorted(self.tensor.members, members)
        tags = np.exp(vectors.member_for_tag[row] @ vectors.tag_for_member.T)
        cells = np.exp(vectors.member_for_cell[row] @ vectors.cell_for_member.T)
        both = np.exp(vectors.tag_for_cell @ vectors.cell_for_tag.T)
        return tags * (cells @ both.T) if axis == "tag" else cells * (tags @ both)


@inlined
def _pull(left: np.ndarray, row: Index, right: np.ndarray, other: Index, size: np.float32, keep: np.float32) -> None:
    """Raises left[row] . right[other]."""
    for column in range(0, left.shape[1], LANES):
        here = load(left, row, column)
        there = load(right, other, column)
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
    """One pass of BPR: each drawn entry should outscore its member with another tag, another cell, or both.

    `vectors` is in the order of `_Vectors`.
    """
    for draw in range(3 * len(member)):
        at = random_below(splitmix64(key + 3 * draw), len(member))
        own = member[at]
        good_tag = tag[at]
        good_cell = cell[at]
        bad_tag = good_tag if draw % 3 == 0 else np.int32(random_below(splitmix64(key + 3 * draw + 1), len(vectors[1])))
        bad_cell = (
            good_cell if draw % 3 == 1 else np.int32(random_below(splitmix64(key + 3 * draw + 2), len(vectors[3])))
        )
        sides = (
            (own, good_tag, own, bad_tag),
            (own, good_cell, own, bad_cell),
            (good_tag, good_cell, bad_tag, bad_cell),
        )
        margin = np.float32(0)
        for side in range(3):
            good_left, good_right, bad_left, bad_right = sides[side]
            left = vectors[2 * side]
            right = vectors[2 * side + 1]
            margin += dot(left, good_left, right, good_right) - dot(left, bad_left, right, bad_right)
        size = np.float32(step / (1 + np.exp(margin)))
        for side in range(3):
            good_left, good_right, bad_left, bad_right = sides[side]
            if good_left != bad_left or good_right != bad_right:
                _pull(vectors[2 * side], good_left, vectors[2 * side + 1], good_right, size, keep)
                _pull(vectors[2 * side], bad_left, vectors[2 * side + 1], bad_right, -size, keep)
