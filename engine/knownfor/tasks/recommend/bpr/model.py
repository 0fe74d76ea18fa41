"""The settings of Bayesian personalised ranking (BPR), with a switch for each of the dissertation's signals."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress, portion
from knownfor.data.dataset import Dataset
from knownfor.tasks.recommend.bpr.fitted import FittedBpr
from knownfor.tasks.recommend.bpr.signals import gather_signals
from knownfor.tasks.recommend.bpr.training import train
from knownfor.tasks.recommend.recommender import RecommendModel


class Bpr(RecommendModel):
    """score = popularity + taste + region + topics + follows, learnt by ranking listed experts above others."""

    factors: int = Field(20, ge=1, le=1024)
    """How many numbers describe each curator and expert. More can capture finer tastes, and take longer."""
    iterations: int = Field(40, ge=1, le=10_000)
    """How many passes the model makes over the listings."""
    negatives: int = Field(12, ge=1, le=1000)
    """How many unlisted experts are compared with each listing in a pass."""
    learning_rate: float = Field(0.15, gt=0, le=0.5)
    """How far each comparison moves the model in the first pass."""
    decay: float = Field(0.93, gt=0, le=1)
    """The learning rate is multiplied by this after each pass."""
    regularization: float = Field(0.02, ge=0, le=1)
    """Higher values make the model trust chance patterns less (the dissertation's beta)."""
    use_regions: bool = False
    """Learn each expert's popularity in each region."""
    regions: int = Field(80, ge=1, le=1000)
    """How many regions the curators are grouped into."""
    use_topics: bool = False
    """Learn each curator's liking for each topic."""
    max_topics: int = Field(1000, ge=1, le=20_000)
    """How many of the largest topics are used."""
    topics_per_expert: int = Field(8, ge=1, le=1000)
    """How many of an expert's commonest topics describe them."""
    curator_ties: bool = False
    """Draw together the tastes of curators who follow one another."""
    curator_tie_weight: float = Field(0.01, ge=0, le=1)
    """How strongly such curators are drawn together (the dissertation's beta 1)."""
    expert_ties: bool = False
    """Draw together experts who follow one another."""
    expert_tie_weight: float = Field(0.015, ge=0, le=1)
    """How strongly such experts are drawn together (the dissertation's beta 2)."""
    follow_bias: bool = False
    """Learn how much each curator favours the accounts they follow."""

    search_space: ClassVar = {"factors": (20, 64, 128), "regularization": (0.01, 0.02, 0.04), "negatives": (4, 12, 32)}
    citation: ClassVar = "Lu, 2017, sections 3.2-3.3"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FittedBpr:
        # Separate streams, so that switching a signal on changes nothing else about a fit.
        for_signals, for_training = np.random.default_rng(seed).spawn(2)
        progress(0, "Gathering regions, topics and follows")
        signals = gather_signals(data, self, for_signals)
        parameters = train(signals, self, for_training, portion(progress, 0.05, 1))
        return FittedBpr(data, signals, parameters, self.factors)
