"""iALS: matrix factorisation by least squares over all cells (Hu, Koren and Volinsky, 2008)."""

from typing import ClassVar

from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.numeric.least_squares import factorise
from knownfor.numeric.memory import need_memory
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import FactorScorer

_PENALTY_SCALE = 0.75
_BYTES_A_FACTOR = 12


class Ials(RecommendModel):
    factors: int = Field(64, ge=1, le=1024)
    """How many numbers describe each curator and expert. More can capture finer tastes, and take longer."""
    iterations: int = Field(10, ge=1, le=1000)
    """How many times the model refits all curators and then all members."""
    confidence: float = Field(40, ge=0, le=10_000)
    """How much more a listing weighs than its absence."""
    regularization: float = Field(0, ge=0, le=1e6)
    """Higher values make the model trust chance patterns less. 0 chooses a value from how dense the listings are."""

    search_space: ClassVar = {
        "factors": (32, 64, 128, 256),
        "confidence": (3, 10, 20, 40),
        "regularization": (0, 10, 30, 60, 150),
    }

    citation: ClassVar = "Hu, Koren and Volinsky, 2008"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> FactorScorer:
        listings = data.listings
        listed = listings.pairs[listings.curators][:, listings.members]
        need_memory(_BYTES_A_FACTOR * sum(listed.shape) * self.factors, "Lower the setting factors.")
        penalty = self.regularization or self._penalty_from_density(listed)
        tastes, traits = factorise(listed, self.factors, self.confidence, penalty, self.iterations, seed, progress)
        return FactorScorer(listings, tastes, traits)

    def _penalty_from_density(self, listed: sparse.csr_array) -> float:
        """Denser listings bear, and need, a stronger penalty."""
        curators, members = listed.shape
        typical_degree = listed.nnz / (curators * members) ** 0.5
        return _PENALTY_SCALE * (1 + self.confidence) * typical_degree**0.5
