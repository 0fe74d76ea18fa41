"""What every recommender offers. Accounts are positions in the dataset's accounts throughout."""

from dataclasses import replace
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.core.settings import Model
from knownfor.data.dataset import Dataset


class Recommender(Protocol):
    @property
    def notes(self) -> list[str]:
        """Signals that were switched off for want of data."""

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Experts and scores, a row for each curator, padded with -1.

        `excluded` marks, in a row for each curator, the accounts that they must not be offered.
        `allowed` marks the accounts that may be proposed at all.
        """

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        """For each ranked pair, a column `from_<part>` for each signal, adding up to the score, and evidence."""


class RecommendModel(Model[Dataset, Recommender]):
    """A model that ranks experts for curators."""

    def fit_for_topic(self, data: Dataset, topic: str | None, seed: int, progress: Progress) -> Recommender:
        """Fits the model to recommend on one topic, or on all. Most models learn from that topic's listings alone."""
        return self.fit(replace(data, listings=data.listings.on_topic(topic)), seed, progress)
