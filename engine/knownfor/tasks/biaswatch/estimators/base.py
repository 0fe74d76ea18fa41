"""What every estimator takes and gives, and the steps that they share."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.core.settings import Model
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.seeds.expansion import expand_by_cooccurrence, expand_by_information_gain
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.sides import STANCES, one_hot

_EXPANSIONS = {"cooccurrence": expand_by_cooccurrence, "sig": expand_by_information_gain}
_FORCED_CHOICE = (
    "As it was published, this method puts everyone whom it reaches on a side, bystanders too, and learns nothing from "
    "labels. It is here for comparison: use the default for results."
)


@dataclass(frozen=True)
class StanceInput:
    """The posts, and what the analyst has said about them. Authors are numbered as in the corpus."""

    dataset: Dataset
    corpus: Corpus
    seeds: Seeds
    dropped: np.ndarray
    """The hashtags that must not count for either side."""
    labels: np.ndarray
    """1, -1 or 0 for each author whom the analyst has labelled, and NaN for the others."""
    encoder: str = ""
    """The text encoder to use, as the run records it."""

    @property
    def anchors(self) -> np.ndarray:
        """1 or -1 for an author who used only that side's seeds, and 0 for the rest."""
        return self.seeds.anchors(self.corpus)

    def swapped(self) -> "StanceInput":
        return replace(self, seeds=self.seeds.swapped(), labels=0.0 - self.labels)


@dataclass(frozen=True)
class Estimate:
    """What a model says of each author. For a labelled author, that is without having seen their own label."""

    stance: np.ndarray
    """1, -1, 0 for neither, or NaN for undetermined."""
    lean: np.ndarray
    """From -1 to 1, and NaN where there is no evidence at all."""
    chances: np.ndarray
    """A column for each of `STANCES`."""
    seeds: Seeds
    """The seeds, with any hashtags that expansion added."""
    parts: dict[str, np.ndarray] = field(default_factory=dict)
    """What each kind of evidence adds to the log-odds of pro against anti, if the model can tell."""
    post_leans: np.ndarray | None = None
    """How far each post leans, with 1 for a typical post of the pro side, if the model reads single posts."""
    notes: list[str] = field(default_factory=list)

    def swapped(self) -> "Estimate":
        return replace(
            self,
            stance=0.0 - self.stance,
            lean=0.0 - self.lean,
            chances=self.chances[:, [1, 0, 2]],
            seeds=self.seeds.swapped(),
            parts={name: 0.0 - part for name, part in self.parts.items()},
            post_leans=None if self.post_leans is None else -self.post_leans,
        )


class Estimator(Model[StanceInput, Estimate]):
    expansion: Literal["none", "cooccurrence", "sig"] = "sig"
    """How more hashtags are added to the seeds: not at all, by shared users, or by signed information gain."""
    themes: int = Field(10, ge=1, le=200)
    """How many hashtags are kept for each side, seeds included."""

    follows_seeds: ClassVar[bool] = True
    uses_encoder: ClassVar[bool] = False

    def fit(self, data: StanceInput, seed: int, progress: Progress) -> Estimate:
        """The sides are always fitted in one order, so that swapping the seeds negates the result exactly."""
        if self.follows_seeds and data.seeds.pro.names > data.seeds.anti.names:
            return self.fit(data.swapped(), seed, progress).swapped()
        data.seeds.need_anchors(data.corpus)
        if self.expansion != "none":
            progress(0, "Expanding the seeds")
            expanded = _EXPANSIONS[self.expansion](data.corpus, data.seeds, self.themes, data.dropped)
            expanded.need_anchors(data.corpus)
            data = replace(data, seeds=expanded)
        progress(0.05, "Scoring the authors")
        return self.estimate(data, seed, portion(progress, 0.05, 1))

    @abstractmethod
    def estimate(self, data: StanceInput, seed: int, progress: Progress) -> Estimate: ...


def forced_choice(data: StanceInput, scores: np.ndarray, post_leans: np.ndarray | None = None) -> Estimate:
    """The estimate of a published method, for which the sign of a score is the side. A perfect tie is none."""
    lean = np.where(scores == 0, np.nan, scores)
    stance = np.sign(lean)
    chances = np.where(np.isnan(stance)[:, None], 1 / len(STANCES), one_hot(stance))
    return Estimate(stance, lean, chances, data.seeds, post_leans=post_leans, notes=[_FORCED_CHOICE])
