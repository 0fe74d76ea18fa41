"""The baseline that gives everyone the most listed experts (dissertation 3.4.2)."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.dataset import Dataset
from knownfor.model import Settings
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.progress import Progress


class Popularity(Settings):
    """An expert's score is the number of curators who list them."""

    def fit(self, data: Dataset, seed: int, progress: Progress) -> "MostListed":
        return MostListed(data.listings.curator_counts)


@dataclass(frozen=True)
class MostListed:
    curator_counts: np.ndarray
    notes: list[str] = field(default_factory=list)

    def rank(self, curators: np.ndarray, k: int, excluded: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        # Nobody can exclude more than this many of the top, so the rest need no look.
        depth = min(k + np.diff(excluded.indptr).max(initial=0), np.count_nonzero(self.curator_counts))
        top = np.argsort(-self.curator_counts, kind="stable")[:depth]
        nothing = np.empty((len(curators), 0), np.float32)
        score = Bilinear(
            queries=nothing,
            items=np.empty((depth, 0)),
            query_weights=nothing,
            item_features=sparse.csr_array((depth, 0)),
            bias=self.curator_counts[None, top],
            group=np.zeros(len(curators), np.int32),
        )
        best, scores = top_k(score, k, excluded[:, top])
        return np.append(top, -1)[best], scores

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"from_popularity": self.curator_counts[experts].astype(np.float32)})
