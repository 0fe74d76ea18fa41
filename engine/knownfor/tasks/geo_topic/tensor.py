"""Geo-topic counts: how many listings from each grid cell give each member each tag."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.data.dataset import Dataset
from knownfor.geo.cities import coordinates_name, group_names
from knownfor.geo.grid import Grid
from knownfor.numeric.matrices import indicator, row_numbers

Axis = Literal["tag", "cell"]


def places_in(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value stands among sorted keys, or -1."""
    if not len(keys):
        return np.full(np.shape(wanted), -1)
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1)


@dataclass(frozen=True)
class Tokens:
    """One entry for each topic of each listing. `cell` is -1 where the curator has no location."""

    curator: np.ndarray
    member: np.ndarray
    tag: np.ndarray
    cell: np.ndarray

    def select(self, keep: np.ndarray) -> "Tokens":
        return Tokens(self.curator[keep], self.member[keep], self.tag[keep], self.cell[keep])


@dataclass(frozen=True)
class Tensor:
    """Members are positions among all accounts. Its entries are the non-zero counts, by member, tag and cell."""

    tokens: Tokens
    ids: pd.Index
    tags: pd.Index
    cells: pd.DataFrame
    """Each cell's name, centre and number of curators."""

    @classmethod
    def of(cls, data: Dataset, degrees: float) -> "Tensor":
        data.need_listings()
        listings = data.listings
        grid = Grid(degrees)
        listings.need_topics()
        listing, topic = listings.by_topic()
        curator = listings.curator[listing]
        if not data.accounts.located[curator].any():
            raise MissingDataError(
                "This needs curators with a location whose lists have a topic, and there are none. "
                "Import accounts with a location, or with a latitude and longitude."
            )
        cells, cell_of = _curator_cells(data, grid)
        tokens = Tokens(curator, listings.member[listing], topic.astype(np.int32), cell_of[curator])
        return cls(tokens, data.accounts.ids, listings.topics, cells)

    def __len__(self) -> int:
        return len(self.count)

    @property
    def accounts(self) -> int:
        return len(self.ids)

    def key(self, member: np.ndarray | int, tag: np.ndarray, cell: np.ndarray | int) -> np.ndarray:
        """One number for each triple, in the entries' order."""
        return (np.asarray(member, np.int64) * len(self.tags) + tag) * len(self.cells) + cell

    def triple(self, key: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rest, cell = np.divmod(key, len(self.cells))
        member, tag = np.divmod(rest, len(self.tags))
        return member.astype(np.int32), tag.astype(np.int32), cell.astype(np.int32)

    @cached_property
    def _counted(self) -> tuple[np.ndarray, np.ndarray]:
        placed = self.tokens.select(self.tokens.cell >= 0)
        return np.unique(self.key(placed.member, placed.tag, placed.cell), return_counts=True)

    @property
    def count(self) -> np.ndarray:
        return self._counted[1]

    @cached_property
    def entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.triple(self._counted[0])

    def at(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """The count of each triple."""
        found = places_in(self._counted[0], self.key(member, tag, cell))
        counts = np.zeros(len(found), int)
        counts[found >= 0] = self.count[found[found >= 0]]
        return counts

    @cached_property
    def members(self) -> np.ndarray:
        """Also those whose curators have no location, and who so have no entry."""
        return np.flatnonzero(np.bincount(self.tokens.member))

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each account's number of entries."""
        return np.bincount(self.entries[0], minlength=self.accounts)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.append(0, np.cumsum(self.sizes))

    def totals(self, axis: Axis) -> sparse.csr_array:
        """Accounts by tags or by cells."""
        return self._totals[axis]

    @cached_property
    def _totals(self) -> dict[Axis, sparse.csr_array]:
        (member, tag, cell) = self.entries
        count = self.count.astype(np.float32)
        return {
            "tag": sparse.csr_array((count, (member, tag)), shape=(self.accounts, len(self.tags))),
            "cell": sparse.csr_array((count, (member, cell)), shape=(self.accounts, len(self.cells))),
        }

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        """The tag and the cell of each pair that anyone has, and the counts as accounts by those pairs."""
        _, tag, cell = self.entries
        keys, column = np.unique(self.key(0, tag, cell), return_inverse=True)
        counts = sparse.csr_array((self.count.astype(np.float32), column, self.starts), (self.accounts, len(keys)))
        _, pair_tag, pair_cell = self.triple(keys)
        return pair_tag, pair_cell, counts

    @property
    def pair_counts(self) -> sparse.csr_array:
        """Accounts by the pairs of a tag and a cell that anyone has."""
        return self.pairs[2]

    def pair_of(self, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """Each pair's place among those that anyone has, or -1."""
        pair_tag, pair_cell, _ = self.pairs
        return places_in(self.key(0, pair_tag, pair_cell), self.key(0, tag, cell))

    def among(self, members: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> sparse.csr_array:
        """Members by the given pairs, which are in order: a 1 where there is a count."""
        pair_tag, pair_cell, counts = self.pairs
        own = counts[members]
        found = places_in(self.key(0, tag, cell), self.key(0, pair_tag[own.indices], pair_cell[own.indices]))
        return indicator(row_numbers(own)[found >= 0], found[found >= 0], (len(members), len(tag)))

    def split(self, members: float, entries: float, rng: np.random.Generator) -> tuple["Tensor", "Tensor"]:
        """What is kept and what is lost when a share of `members` lose a share of `entries`, but never their last."""
        member = self.entries[0]
        losses = np.minimum(np.floor(self.sizes * entries + rng.random(self.accounts)), self.sizes - 1)
        losses[rng.random(self.accounts) >= members] = 0
        shuffled = np.argsort(member + rng.random(len(self)))
        place = np.empty(len(self))
        place[shuffled] = np.arange(len(self)) - self.starts[member]
        tokens = self.tokens
        entry = np.searchsorted(self._counted[0], self.key(tokens.member, tokens.tag, tokens.cell))
        is_lost_entry = np.append(place < losses[member], False)  # An unlocated token may point past the end.
        lost = (tokens.cell >= 0) & is_lost_entry[entry]
        return replace(self, tokens=tokens.select(~lost)), replace(self, tokens=tokens.select(lost))


def _curator_cells(data: Dataset, grid: Grid) -> tuple[pd.DataFrame, np.ndarray]:
    """The cells that hold a curator, and each account's row among them. That is -1 but for located curators."""
    accounts = data.accounts
    curators = data.listings.curators[accounts.located[data.listings.curators]]
    latitude = accounts.latitude[curators]
    longitude = accounts.longitude[curators]
    numbers, row, sizes = np.unique(grid.cells(latitude, longitude), return_inverse=True, return_counts=True)
    cell_of = np.full(len(accounts), -1, np.int32)
    cell_of[curators] = row

    norths, easts = grid.centres(numbers)
    towns = group_names(row, latitude, longitude)
    names = []
    for town, is_ambiguous, north, east in zip(towns, towns.duplicated(keep=False), norths, easts, strict=True):
        names.append(f"{town} ({coordinates_name(north, east)})" if is_ambiguous else town)
    return pd.DataFrame({"name": names, "latitude": norths, "longitude": easts, "curators": sizes}), cell_of
