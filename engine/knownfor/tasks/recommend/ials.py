"""iALS: matrix factorisation by least squares over all cells (Hu, Koren and Volinsky, 2008)."""

from typing import ClassVar

from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.numeric.least_squares import factorise
from knownfor.numeric.memory import need_memory
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import FactorScorer

_PENALTY_SHARE = 0.75


class Ials(RecommendModel):
    factors: int = Field(64, ge=1, le=1024)
    """Size of each taste vector."""
    iterations: int = Field(10, ge=1, le=1000)
    """Turns of solving for curators and then for members."""
    confidence: float = Field(40, ge=0, le=10_000)
    """How much more a listing weighs than its absence."""
    regularization: float = Field(0, ge=0, le=1e6)
    """Pull of the vectors towards zero. 0 sets it from the data: denser listings bear, and need, a stronger pull."""

    search_space: ClassVar = {
        "factors": (32, 64, 128, 256),
        "confidence": (3, 10, 20, 40),
        "regularization": (0, 10, 30, 60, 150),
    }

    citation: ClassVar = "Hu, Koren and Volinsky, 2008"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FactorScorer:
        listings = data.listings
        listed = listings.pairs[listings.curators][:, listings.members]
        need_memory(12 * sum(listed.shape) * self.factors, "Lower factors.")
        typical_degree = listed.nnz / (listed.shape[0] * listed.shape[1]) ** 0.5
        penalty = self.regularization or _PENALTY_SHARE * (1 + self.confidence) * typical_degree**0.5
        return FactorScorer(
            listings,
            *factorise(listed, self.factors, self.confidence, penalty, self.iterations, seed, progress),
        )
