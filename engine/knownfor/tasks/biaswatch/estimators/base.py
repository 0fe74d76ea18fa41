"""What all estimators share: seed expansion, anchors, and sides that swap when the seeds do."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.core.settings import Model
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.themes import Sides, anchors, expand_by_cooccurrence, expand_by_information_gain

_EXPANSIONS = {"cooccurrence": expand_by_cooccurrence, "sig": expand_by_information_gain}


@dataclass(frozen=True)
class StanceInput:
    """The posts, and what the analyst said about their hashtags."""

    corpus: Corpus
    seeds: Sides
    dropped: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """Hashtags that must not become themes."""


@dataclass(frozen=True)
class Estimate:
    scores: np.ndarray
    """For each author, from -1 to 1; NaN where there is no evidence."""
    parts: dict[str, np.ndarray] = field(default_factory=dict)
    """Where the estimator can tell, each kind of evidence's share of an author's log-odds."""
    post_leans: np.ndarray | None = None
    """Where the estimator reads single posts: how far each leans, with 1 for a typical post of the pro side."""

    def negated(self) -> "Estimate":
        leans = None if self.post_leans is None else -self.post_leans
        return Estimate(-self.scores, {name: -part for name, part in self.parts.items()}, leans)


class Estimator(Model[StanceInput, tuple[Sides, Estimate]]):
    expansion: Literal["none", "cooccurrence", "sig"] = "sig"
    """How the seeds grow into the themes that make an author an anchor; sig is signed information gain."""
    themes: int = Field(10, ge=1, le=200)
    """Hashtags kept for each side, seeds included (m)."""

    follows_seeds: ClassVar[bool] = True

    def fit(self, data: StanceInput, seed: int, progress: Progress) -> tuple[Sides, Estimate]:
        """The anchoring themes and the scores. Sides are always fitted in one order, so a swap negates them exactly."""
        if self.follows_seeds and data.seeds.pro.min() > data.seeds.anti.min():
            themes, estimate = self.fit(StanceInput(data.corpus, data.seeds.swapped(), data.dropped), seed, progress)
            return themes.swapped(), estimate.negated()
        themes = data.seeds
        if self.expansion != "none":
            progress(0, "Expanding the seeds")
            themes = _EXPANSIONS[self.expansion](data.corpus, data.seeds, self.themes, data.dropped)
        progress(0.2, "Scoring the authors")
        anchored = StanceInput(data.corpus, themes, data.dropped)
        return themes, self.estimate(anchored, anchors(data.corpus, themes), seed, portion(progress, 0.2, 1))

    @abstractmethod
    def estimate(self, data: StanceInput, anchors: np.ndarray, seed: int, progress: Progress) -> Estimate:
        """`anchors` is 1, -1 or 0 for each author."""
