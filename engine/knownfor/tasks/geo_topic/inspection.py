"""Questions to a fitted geo-topic model: an account's tags, a tag's map, and who is known for what in a place."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.core.blas import single_threaded_blas
from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.data.dataset import Dataset
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor

_MOST_ROWS = 2000


@dataclass(frozen=True)
class Inspection:
    """Accounts are given by id or handle. `predicted` is in the model's `unit`."""

    data: Dataset
    fitted: Predictor

    @classmethod
    def of(cls, data: Dataset, model: GeoTopicModel, seed: int, progress: Progress) -> "Inspection":
        """Quick if the model was fitted lately, since its arrays are then in the workspace's cache."""
        with single_threaded_blas():
            return cls(data, model.fit(GeoTopicInput.of(data, model.grid), seed, progress))

    @property
    def unit(self) -> str:
        return self.fitted.unit

    @property
    def cells(self) -> pd.DataFrame:
        return self.fitted.tensor.cells

    def tags(self, account: str, most: int = 30) -> pd.DataFrame:
        """The account's tags by their located listings, then by prediction."""
        tensor = self.fitted.tensor
        member = self._member(account)
        observed = tensor.totals("tag")[member].toarray()[0]
        predicted = self.fitted.marginal(member, "tag")[0]
        order = np.lexsort((-predicted, -observed))[:most]
        table = pd.DataFrame({"tag": tensor.tags, "observed": observed.astype(int), "predicted": predicted})
        return table.iloc[order].query("observed > 0 or predicted > 0").reset_index(drop=True)

    def map(self, account: str, tag: str) -> pd.DataFrame:
        """Every cell, with the listings from there that give the account this tag, and what the model expects."""
        cell = np.arange(len(self.cells))
        column = self.fitted.tensor.tags.get_loc(self.data.listings.find_topic(tag))
        member = self._member(account).repeat(len(cell))
        return self.cells.assign(cell=cell, **self._values(member, np.full(len(cell), column), cell))

    def known_in(self, cell: int, predictions: pd.DataFrame | None = None) -> pd.DataFrame:
        """The largest counts from a cell, then the rows of a run's `predictions` that fall in it."""
        tensor = self.fitted.tensor
        accounts = self.data.accounts
        member, tag, cells = tensor.entries
        entries = np.flatnonzero(cells == cell)
        entries = entries[np.argsort(-tensor.count[entries], kind="stable")[:_MOST_ROWS]]
        table = accounts.describe(member[entries]).assign(
            tag=tensor.tags.take(tag[entries]), observed=tensor.count[entries]
        )
        if predictions is None:
            return table
        centre = self.cells.loc[cell]
        here = (predictions.latitude == centre.latitude) & (predictions.longitude == centre.longitude)
        guessed = predictions[here].nlargest(_MOST_ROWS, "score").rename(columns={"score": "predicted"})
        return pd.concat(
            [table, guessed[["account_id", "handle", "tag", "predicted"]].assign(observed=0)], ignore_index=True
        )

    def _values(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> dict[str, np.ndarray]:
        return {
            "observed": self.fitted.tensor.at(member, tag, cell),
            "predicted": self.fitted.predict(member, tag, cell),
            "predicted_sd": self.fitted.posterior_sd(member, tag, cell),
        }

    def _member(self, account: str) -> np.ndarray:
        member = np.array([self.data.accounts.find(account)])
        if member[0] not in self.fitted.tensor.members:
            raise MissingDataError(f"{account} is on no list that has a topic, so it has no geo-topic profile.")
        return member
