"""Learning how much each signal counts, from counts that are hidden from the signals."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.special import expit

from knownfor.core.progress import Progress, portion
from knownfor.features.signals import SignalSet
from knownfor.features.training import Examples, collect_examples, learn_log_odds, odds_examples
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.ranker import Ranker
from knownfor.tasks.geo_topic.blend.candidates import CandidateFinder, Pairs, Sources
from knownfor.tasks.geo_topic.blend.network import Network
from knownfor.tasks.geo_topic.blend.signals import SIGNALS
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, Triples, in_blocks
from knownfor.tasks.geo_topic.tensor import Axis

# In each split, this share of the members lose this share of their pairs.
_SHARE_OF_MEMBERS = 0.3
_SHARE_OF_PAIRS = 0.4
_WANTED_MEMBERS = 6000
_MISS_RATE = 0.3
"""The share of the candidates that were not hidden which the ranker learns from."""


class PairBlend(GeoTopicModel):
    """Scores are the chance that a pair is among a member's missing ones, if two in five of its pairs are missing."""

    candidates: int = Field(30, ge=6, le=300)
    """How many pairs each signal may propose for a member."""
    splits: int = Field(4, ge=1, le=20)
    """The most times that counts are hidden to learn from. Large data needs only one."""

    signals: ClassVar[SignalSet[Pairs]] = SIGNALS
    search_space: ClassVar = {"candidates": (15, 30, 60)}

    def fit(self, data: GeoTopicInput, seed: int, progress: Progress) -> Predictor:
        cache = data.context.cache.about(self, self.signals.names, seed)
        ranker = Ranker(**cache.arrays("pair-blend", partial(self._learn_ranker, data, seed, progress)))
        network = Network.unpacked(cache.arrays("network", lambda: Network.of(data.tensor).packed()))
        finder = CandidateFinder(self.signals, Sources(data.context, data.tensor, network))
        return _Fitted(data.tensor, finder, ranker, self.candidates)

    def _learn_ranker(self, data: GeoTopicInput, seed: int, progress: Progress) -> Arrays:
        def report(done: float) -> None:
            progress(0.6 * done, "Trying the signals on hidden counts")

        split = partial(self._split_examples, data, np.random.default_rng(seed))
        examples = collect_examples(split, self.splits, _WANTED_MEMBERS, report)
        return learn_log_odds(examples, self.signals.start_weights, seed, portion(progress, 0.6, 1)).packed()

    def _split_examples(self, data: GeoTopicInput, rng: np.random.Generator, most_members: int) -> list[Examples]:
        """Hides some counts, and finds candidates for the members who lost any."""
        kept, hidden = data.tensor.split(_SHARE_OF_MEMBERS, _SHARE_OF_PAIRS, rng)
        members = np.sort(rng.permutation(hidden.members)[:most_members])
        if not len(members):
            return []
        finder = CandidateFinder(self.signals, Sources(data.context, kept, Network.of(kept)))

        def block_examples(job: tuple[np.ndarray, np.random.Generator]) -> Examples:
            block, block_rng = job
            triples, features = finder.find(block, self.candidates)
            return odds_examples(features, hidden.at(*triples) > 0, len(block), _MISS_RATE, block_rng)

        # Each block has its own random numbers, so that the threads' order cannot change them.
        blocks = in_blocks(members)
        return in_parallel(block_examples, list(zip(blocks, rng.spawn(len(blocks)), strict=True)))


@dataclass(frozen=True)
class _Fitted(Predictor):
    finder: CandidateFinder
    ranker: Ranker
    candidates: int

    unit: ClassVar = "chance"

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        triples, features = self.finder.find(members, max(self.candidates, k))
        return triples, self._chances(features)

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """NaN for a pair that has a count: the question does not arise."""
        if not len(member):
            return np.zeros(0, np.float32)
        chances = self._chances(self.finder.features(member, tag, cell))
        return np.where(self.tensor.at(member, tag, cell) > 0, np.nan, chances)

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        (member, tag, cell), chances = self.contenders(members, 0)
        row = np.searchsorted(members, member)
        column = tag if axis == "tag" else cell
        shape = (len(members), self.tensor.totals(axis).shape[1])
        return sparse.csr_array((chances, (row, column)), shape).toarray()

    def _chances(self, features: np.ndarray) -> np.ndarray:
        return expit(self.ranker.scores(features) + np.float32(np.log(_MISS_RATE)))
