"""A dataset's accounts, numbered in the order of their ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from knownfor.core.errors import InputError, suggest
from knownfor.core.wording import account_labels
from knownfor.geo import areas, towns
from knownfor.geo.distance import unit_vectors
from knownfor.text.strings import arrow_text

_NOT_LOOKED_UP = -2
_NAMES_TO_SUGGEST_FROM = 5000


@dataclass(frozen=True)
class Accounts:
    """The one place where ids and positions meet."""

    ids: pd.Index
    handles: pd.Index
    latitude: np.ndarray
    longitude: np.ndarray
    names: pd.Index
    descriptions: pd.Index
    """Like `names`: missing where unknown, and everywhere unless the part "profiles" was asked for."""
    stated_towns: pd.Index
    """The town that a profile or a correction names. Missing if none does, or if the account is placed elsewhere."""
    stated_regions: pd.Index
    stated_countries: pd.Index
    """These two are for an account that gives nothing more exact."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def located(self) -> np.ndarray:
        return ~np.isnan(self.latitude)

    @cached_property
    def points(self) -> np.ndarray:
        """Unit vectors, of NaN for the unlocated."""
        return unit_vectors(self.latitude, self.longitude)

    @cached_property
    def _towns(self) -> np.ndarray:
        return np.full(len(self), _NOT_LOOKED_UP, np.int32)

    def _towns_of(self, positions: np.ndarray) -> np.ndarray:
        """Each account's is looked up once."""
        new = positions[self._towns[positions] == _NOT_LOOKED_UP]
        self._towns[new] = towns.towns_at(self.points[new])
        return self._towns[positions]

    def cities(self, positions: np.ndarray) -> pd.Index:
        """Their own towns: as they state them, or else as their coordinates say."""
        stated = self.stated_towns.take(positions)
        return stated.where(stated.notna(), towns.labels(self._towns_of(positions)))

    def metros(self, positions: np.ndarray) -> pd.Index:
        """Their metropolitan areas, by which accounts are grouped."""
        return towns.labels(towns.metros_of(self._towns_of(positions)))

    def areas(self, positions: np.ndarray) -> pd.DataFrame:
        """Their `state` and `country`, also for those who give no town."""
        known = areas.of_towns(self._towns_of(positions))
        known = known.fillna(areas.of_regions(self.stated_regions.take(positions)))
        return known.fillna(areas.of_countries(self.stated_countries.take(positions)))

    @cached_property
    def labels(self) -> pd.Index:
        return account_labels(self.ids, self.handles)

    @cached_property
    def _shares_label(self) -> np.ndarray:
        return self.labels.str.lower().duplicated(keep=False)

    def unique_labels(self, positions: np.ndarray) -> list[str]:
        """Names that `find` takes back to these accounts: the id, where a handle is shared."""
        return self.labels.take(positions).where(~self._shares_label[positions], self.ids.take(positions)).tolist()

    def positions(self, ids: pd.Series | pd.Index | list[str]) -> np.ndarray:
        """The position of each id, or -1 if it is unknown."""
        # Hashes the few ids that are wanted and scans the many, which needs no index of all the ids.
        wanted = pc.dictionary_encode(arrow_text(ids))
        known = pc.index_in(arrow_text(self.ids), wanted.dictionary).fill_null(-1).to_numpy()
        position = np.full(len(wanted.dictionary) + 1, -1)
        is_wanted = known >= 0
        position[known[is_wanted]] = np.flatnonzero(is_wanted)
        return position[wanted.indices.fill_null(-1).to_numpy()]

    def find(self, name: str) -> int:
        """The account with this id or, failing that, this handle in any letter case."""
        name = name.strip()
        bare = name.removeprefix("@").lower()
        matches = np.flatnonzero(self.ids == name)
        for names in (self.handles, self.ids):
            if not len(matches):
                matches = np.flatnonzero(names.str.removeprefix("@").str.lower() == bare)
        if len(matches) == 1:
            return int(matches[0])
        if len(matches):
            some_ids = ", ".join(self.ids[matches[:5]])
            raise InputError(f"Several accounts are called {name}. Give one of their ids: {some_ids}.")
        alike = self.labels[self.labels.str.lower().str.contains(bare[:3], regex=False)][:_NAMES_TO_SUGGEST_FROM]
        remedy = suggest(name, alike) or " Check the spelling against your accounts file."
        raise InputError(f"No account has the id or handle {name}.{remedy}")

    def find_id(self, name: str) -> str:
        return str(self.ids[self.find(str(name))])

    def describe(
        self, positions: np.ndarray, id_column: str = "account_id", handle_column: str = "handle"
    ) -> pd.DataFrame:
        """A frame of these accounts' ids and handles, as the first columns of a result."""
        return pd.DataFrame({id_column: self.ids.take(positions), handle_column: self.handles.take(positions)})
