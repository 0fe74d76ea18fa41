"""What every geo-topic model gives, and the ranking that they share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.ranking import top_k_of
from knownfor.tasks.geo_topic.tensor import Axis, Tensor

Triples = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Members, tags and cells."""
MEMBERS_A_BLOCK = 256


@dataclass(frozen=True)
class Predictor(ABC):
    """A fitted model."""

    tensor: Tensor
    notes: list[str] = field(default_factory=list, kw_only=True)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict, kw_only=True)

    unit: ClassVar[str] = "listings"
    """What a prediction measures: listings, chance or score. Only listings can be set against counts."""

    @abstractmethod
    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        """For a block of members: distinct triples without a count, with each one's best `k`; and their scores."""

    @abstractmethod
    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        """A block of members by tags or by cells: the predictions, summed over the other of the two."""

    def posterior_sd(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """The posterior standard deviation of each prediction, or NaN if the model has none."""
        return np.full(len(member), np.nan, np.float32)

    def scored(self, proposed: Triples) -> tuple[Triples, np.ndarray]:
        """The proposed triples that have no count yet, and their predictions."""
        new = self.tensor.at(*proposed) == 0
        member, tag, cell = (values[new] for values in proposed)
        return (member, tag, cell), self.predict(member, tag, cell)

    def rank(self, members: np.ndarray, k: int) -> pd.DataFrame:
        """Each member's best pairs without a count, for members in order: member, rank, tag, cell and score."""

        def rank_block(block: np.ndarray) -> pd.DataFrame:
            (member, tag, cell), score = self.contenders(block, k)
            row = np.searchsorted(block, member)
            by_member = sparse.csr_array((score, (row, np.arange(len(member)))), (len(block), len(member)))
            best, _ = top_k_of(by_member, k)
            row, rank = np.nonzero(best >= 0)
            chosen = best[row, rank]
            return pd.DataFrame(
                {
                    "member": member[chosen],
                    "rank": rank + 1,
                    "tag": tag[chosen],
                    "cell": cell[chosen],
                    "score": score[chosen],
                }
            )

        return pd.concat(in_parallel(rank_block, in_blocks(members)), ignore_index=True)


def in_blocks(members: np.ndarray) -> list[np.ndarray]:
    return np.array_split(members, len(members) // MEMBERS_A_BLOCK + 1)


def crossed(members: np.ndarray, tags: np.ndarray, cells: np.ndarray) -> Triples:
    """Every one of a member's row of `tags` with every one of its row of `cells`, but for padding of -1."""
    row, first, second = np.nonzero((tags[:, :, None] >= 0) & (cells[:, None, :] >= 0))
    return members[row], tags[row, first], cells[row, second]
