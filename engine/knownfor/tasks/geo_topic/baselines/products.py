"""Models that predict a member's tags and its places apart, and multiply the two."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from knownfor.core.progress import Progress, portion
from knownfor.numeric.poisson import factorise_counts
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.geo_topic.baselines.bptf import Variational
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples, crossed, in_blocks
from knownfor.tasks.geo_topic.tensor import Axis

_LEADING = 40
"""Pairs are searched among this many of a member's best tags and best cells."""


class OwnTagsAndPlaces(GeoTopicModel):
    """A member's own tags times its own places. It never proposes a new tag or a new place."""

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        return Product(tensor, lambda members, axis: tensor.totals(axis)[members].toarray())


class TwoWay(Variational):
    """Poisson factorisations of members by tags, and of members by cells (dissertation 6.4.2)."""

    citation: ClassVar = ""

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        rng = np.random.default_rng(seed)

        def factorise(axis: Axis, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
            counts = tensor.totals(axis)[tensor.members]
            return factorise_counts(counts, self.factors, self.prior, self.iterations, rng, progress)

        factors = {
            "tag": factorise("tag", portion(progress, 0, 0.5)),
            "cell": factorise("cell", portion(progress, 0.5, 1)),
        }

        def expected(members: np.ndarray, axis: Axis) -> np.ndarray:
            by_member, by_item = factors[axis]
            return by_member[np.searchsorted(tensor.members, members)] @ by_item.T

        return Product(tensor, expected)


@dataclass(frozen=True)
class Product(Predictor):
    expected: Callable[[np.ndarray, Axis], np.ndarray]
    """The expected listings of some members, by tag or by cell."""

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        return self.scored(crossed(members, self._leading(members, "tag", k), self._leading(members, "cell", k)))

    def _leading(self, members: np.ndarray, axis: Axis, k: int) -> np.ndarray:
        best, values = top_k_dense(self.expected(members, axis), max(_LEADING, k))
        return np.where(values > 0, best, -1)

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        predictions = np.zeros(len(member), np.float32)
        for block in in_blocks(np.unique(member)):
            inside = np.flatnonzero(np.isin(member, block))
            row = np.searchsorted(block, member[inside])
            by_cell = self.expected(block, "cell")
            share_of_cell = by_cell[row, cell[inside]] / np.maximum(by_cell.sum(axis=1), 1e-30)[row]
            predictions[inside] = self.expected(block, "tag")[row, tag[inside]] * share_of_cell
        return predictions

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        return self.expected(members, axis)
