"""Collaborative filtering by nearest neighbours: among curators (dissertation 3.4.2), or among members."""

from typing import ClassVar

from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.sparse_rows import scale_rows, shares, unit_rows
from knownfor.tasks.recommend.recommender import RecommendModel
from knownfor.tasks.recommend.scorers import BlockScorer


class _Neighbours(RecommendModel):
    neighbours: int = Field(100, ge=1, le=2000)
    """How many of the most similar accounts count towards a score."""

    search_space: ClassVar = {"neighbours": (10, 25, 50, 100, 200, 400)}


class CuratorNeighbours(_Neighbours):
    """The share of a curator's neighbours who list the expert, weighted by their cosine similarity."""

    citation: ClassVar = "Lu, 2017, section 3.4.2"

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listed = data.listings.pairs[:, data.listings.members]
        alike = shares(nearest_neighbours(unit_rows(listed), self.neighbours))
        return BlockScorer(data.listings, "taste", lambda curators: (alike[curators] @ listed).toarray())


class MemberNeighbours(_Neighbours):
    """The expert's summed cosine similarity to the curator's members, among each member's nearest."""

    shrink: float = Field(10, ge=0, le=10_000)
    """A member with this many curators counts half as much, because tiny audiences are alike by chance."""

    def fit(self, data: Dataset, seed: int, progress: Progress) -> BlockScorer:
        listed = data.listings.pairs[:, data.listings.members]
        counts = listed.sum(axis=0)
        shrinkage = (counts / (counts + self.shrink)) ** 0.5
        audiences = scale_rows(unit_rows(listed.T.tocsr()), shrinkage)
        alike = nearest_neighbours(audiences, self.neighbours)
        return BlockScorer(data.listings, "taste", lambda curators: (listed[curators] @ alike).toarray())
