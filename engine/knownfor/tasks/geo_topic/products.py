"""Models that predict a member's tags and its places apart, and multiply the two."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knownfor.core.progress import Progress, portion
from knownfor.numeric.poisson import factorise_counts
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.geo_topic.bptf import Variational
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples, crossed, in_blocks
from knownfor.tasks.geo_topic.tensor import Axis

_LEADING = 40


class OwnTagsAndPlaces(GeoTopicModel):
    """A member's own tags times its own places. It never proposes a new tag or a new place."""

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        return Product(tensor, lambda members, axis: tensor.totals(axis)[members].toarray())


class TwoWay(Variational):
    """Poisson factorisations of members by tags, and of members by cells (dissertation 6.4.2)."""

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor
        rng, sizes = np.random.default_rng(seed), (self.factors, self.prior, self.iterations)
        axes: tuple[Axis, Axis] = ("tag", "cell")
        factors = {
            axis: factorise_counts(
                tensor.totals(axis)[tensor.members], *sizes, rng, portion(progress, at / 2, at / 2 + 0.5)
            )
            for at, axis in enumerate(axes)
        }

        def expected(members: np.ndarray, axis: Axis) -> np.ndarray:
            return factors[axis][0][np.searchsorted(tensor.members, members)] @ factors[axis][1].T

        return Product(tensor, expected)


@dataclass(frozen=True)
class Product(Predictor):
    expected: Callable[[np.ndarray, Axis], np.ndarray]

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        tags, cells = (
            top_k_dense(own, max(_LEADING, k))
            for own in (self.expected(members, "tag"), self.expected(members, "cell"))
        )
        return self.scored(crossed(members, *(np.where(values > 0, best, -1) for best, values in (tags, cells))))

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        out = np.zeros(len(member), np.float32)
        for block in in_blocks(np.unique(member)):
            own = np.flatnonzero(np.isin(member, block))
            row, places = np.searchsorted(block, member[own]), self.expected(block, "cell")
            shares = places[row, cell[own]] / np.maximum(places.sum(axis=1), 1e-30)[row]
            out[own] = self.expected(block, "tag")[row, tag[own]] * shares
        return out

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        return self.expected(members, axis)
