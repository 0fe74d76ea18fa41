"""Learning how much each signal counts, from counts that are hidden from the signals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.special import expit

from knownfor.core.progress import Progress, portion
from knownfor.data.dataset import Dataset
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.ranker import Ranker, learn_odds
from knownfor.tasks.geo_topic.blend.network import Network
from knownfor.tasks.geo_topic.blend.signals import FEATURES, Signals
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples, in_blocks
from knownfor.tasks.geo_topic.tensor import Axis, Tensor

_HIDING_MEMBERS = 0.3
_HIDDEN_SHARE = 0.4
_ENOUGH_MEMBERS = 6000
_MISSES_KEPT = 0.3


class PairBlend(GeoTopicModel):
    """Scores are the chance that a pair is among a member's missing ones, if two in five of its pairs are missing."""

    candidates: int = Field(30, ge=6, le=300)
    """How many pairs each signal may propose for a member."""
    splits: int = Field(4, ge=1, le=20)
    """The most times that counts are hidden to learn from. Large data needs only one."""

    search_space: ClassVar = {"candidates": (15, 30, 60)}

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        tensor = data.tensor

        def learn() -> Arrays:
            examples = list(
                self._examples(data.context, tensor, np.random.default_rng(seed), portion(progress, 0, 0.6))
            )
            return learn_odds(examples, np.full(FEATURES, 0.02), seed, portion(progress, 0.6, 1)).packed()

        cache = data.context.cache.about(self, seed)
        ranker = Ranker(**cache.arrays("pair-blend", learn))
        network = Network.unpacked(cache.arrays("network", lambda: Network.of(tensor).packed()))
        return _Fitted(tensor, Signals(data.context, tensor, network), ranker, self.candidates)

    def _examples(
        self, data: Dataset, tensor: Tensor, rng: np.random.Generator, progress: Progress
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The hidden pairs among members' candidates, and a sample of the others."""
        wanted = _ENOUGH_MEMBERS
        for split in range(self.splits):
            progress(max(split / self.splits, 1 - wanted / _ENOUGH_MEMBERS), "Trying the signals on hidden counts")
            kept, held = tensor.split(_HIDING_MEMBERS, _HIDDEN_SHARE, rng)
            members = np.sort(rng.permutation(held.members)[:wanted])
            if len(members):
                signals, blocks = Signals(data, kept, Network.of(kept)), in_blocks(members)
                jobs = [(signals, held, block, own) for block, own in zip(blocks, rng.spawn(len(blocks)), strict=True)]
                yield from in_parallel(lambda job: self._block_examples(*job), jobs)
            if (wanted := wanted - len(members)) <= 0:
                return

    def _block_examples(
        self, signals: Signals, held: Tensor, members: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        triples, features = signals.candidates(members, self.candidates)
        hit = held.at(*triples) > 0
        keep = hit | (rng.random(len(hit)) < _MISSES_KEPT)
        return features[keep], hit[keep].astype(np.float32)


@dataclass(frozen=True)
class _Fitted(Predictor):
    signals: Signals
    ranker: Ranker
    candidates: int

    unit: ClassVar = "chance"

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        triples, features = self.signals.candidates(members, max(self.candidates, k))
        return triples, self._chances(features)

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """NaN for a pair that has a count: the question does not arise."""
        if not len(member):
            return np.zeros(0, np.float32)
        chances = self._chances(self.signals.features(member, tag, cell))
        return np.where(self.tensor.at(member, tag, cell) > 0, np.nan, chances)

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        (member, tag, cell), chances = self.contenders(members, 0)
        entries = np.searchsorted(members, member), tag if axis == "tag" else cell
        shape = len(members), self.tensor.totals(axis).shape[1]
        return sparse.csr_array((chances, entries), shape).toarray()

    def _chances(self, features: np.ndarray) -> np.ndarray:
        return expit(self.ranker.scores(features) + np.float32(np.log(_MISSES_KEPT)))
