"""What all estimators share: seed expansion, anchors, and sides that swap when the seeds do."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from knownfor.biaswatch.corpus import Corpus
from knownfor.biaswatch.themes import Sides, anchors, expand_by_cooccurrence, expand_by_information_gain
from knownfor.model import Settings
from knownfor.progress import Progress, portion

_EXPANSIONS = {"cooccurrence": expand_by_cooccurrence, "sig": expand_by_information_gain}


@dataclass(frozen=True)
class Debate:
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


class Estimator(Settings):
    expansion: Literal["none", "cooccurrence", "sig"] = "sig"
    """How the seeds grow into the themes that make an author an anchor; sig is signed information gain."""
    themes: int = Field(10, ge=1, le=200)
    """Hashtags kept for each side, seeds included (m)."""

    follows_seeds: ClassVar[bool] = True

    def fit(self, debate: Debate, seed: int, progress: Progress) -> tuple[Sides, Estimate]:
        """The anchoring themes and the scores. Sides are always fitted in one order, so a swap negates them exactly."""
        if self.follows_seeds and debate.seeds.pro.min() > debate.seeds.anti.min():
            themes, estimate = self.fit(Debate(debate.corpus, debate.seeds.swapped(), debate.dropped), seed, progress)
            return themes.swapped(), estimate.negated()
        themes = debate.seeds
        if self.expansion != "none":
            progress(0, "Expanding the seeds")
            themes = _EXPANSIONS[self.expansion](debate.corpus, debate.seeds, self.themes, debate.dropped)
        progress(0.2, "Scoring the authors")
        anchored = Debate(debate.corpus, themes, debate.dropped)
        return themes, self.estimate(anchored, anchors(debate.corpus, themes), seed, portion(progress, 0.2, 1))

    @abstractmethod
    def estimate(self, debate: Debate, anchors: np.ndarray, seed: int, progress: Progress) -> Estimate:
        """`anchors` is 1, -1 or 0 for each author."""
