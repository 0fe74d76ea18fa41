"""What every geo-topic model takes."""

from dataclasses import dataclass

from pydantic import Field

from knownfor.core.settings import Model
from knownfor.data.dataset import Dataset
from knownfor.tasks.geo_topic.predictor import Predictor
from knownfor.tasks.geo_topic.tensor import Tensor

DEFAULT_GRID = 2.5


@dataclass(frozen=True)
class GeoTopicInput:
    tensor: Tensor
    """The counts to learn from. A model sees listings only through these, since a test hides some of them."""
    context: Dataset
    """The accounts' places and follows."""

    @classmethod
    def of(cls, data: Dataset, grid: float) -> "GeoTopicInput":
        return cls(Tensor.of(data, grid), data)


class GeoTopicModel(Model[GeoTopicInput, Predictor]):
    """A model that predicts, for each member, how many listings from each grid cell give it each tag."""

    grid: float = Field(DEFAULT_GRID, ge=0.05, le=90)
    """Curators are counted in square cells of the map, whose side is this many degrees."""
