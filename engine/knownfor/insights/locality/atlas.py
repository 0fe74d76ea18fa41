"""The experts of one topic on one grid, summed up by cell and by city."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.cities import group_names
from knownfor.geo.distance import miles_between
from knownfor.geo.grid import Grid
from knownfor.insights.locality.measures import measure

THIN_BELOW = 3
"""A cell or a city's topic with fewer experts than this is too thin to trust."""
USUAL_MIN_CURATORS = 2
"""One curator always gives an entropy of 0, so the dissertation leaves such members out too."""


@dataclass(frozen=True)
class Atlas:
    data: Dataset
    topic: str | None = None
    degrees: float = 1.0
    min_curators: int = USUAL_MIN_CURATORS
    located_only: bool = False
    """Leave out experts who have no location of their own."""

    def on_topic(self, topic: str | None) -> "Atlas":
        return replace(self, topic=topic)

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.degrees)

    @cached_property
    def _listings(self) -> Listings:
        self.data.need_listings()
        return self.data.listings.on_topic(self.topic)

    @cached_property
    def experts(self) -> pd.DataFrame:
        """The locality table of those with enough curators, each with its `metro`, `label` and `cell`."""
        members, table = measure(self.data.accounts, self._listings, self.grid)
        wanted = table.curators >= self.min_curators
        if self.located_only:
            wanted &= table.spread_miles.notna()
        table = table[wanted].reset_index(drop=True)
        labels = self.data.accounts.labels.take(members[wanted])
        metros = self.data.accounts.metros(members[wanted])
        return table.assign(metro=metros, label=labels, cell=self.grid.cells(table.latitude, table.longitude))

    @cached_property
    def _located_curators(self) -> pd.DataFrame:
        curators = self._listings.curators
        return self._placed(curators[self.data.accounts.located[curators]])

    @cached_property
    def headline(self) -> dict[str, float]:
        return {
            "experts": len(self.experts),
            "with_spread": int(self.experts.spread_miles.count()),
            "curators": len(self._listings.curators),
            "located_curators": len(self._located_curators),
            "entropy": self.experts.entropy.mean(),
            "spread_miles": self.experts.spread_miles.median(),
        }

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each cell that holds an expert or a curator: its centre, name, counts, mean entropy and median spread."""
        located = self._located_curators
        table = summarise(self.experts, "cell").join(located.cell.value_counts().rename("curators"), how="outer")
        counts = ["experts", "with_spread", "curators"]
        table[counts] = table[counts].fillna(0).astype(int)
        points = pd.concat([self.experts[list(located)], located])
        table["name"] = _cell_names(points)
        table["latitude"], table["longitude"] = self.grid.centres(table.index)
        return table.rename_axis("cell").reset_index()

    @cached_property
    def cities(self) -> pd.DataFrame:
        """The cities that experts are located in or around, those with most first."""
        table = summarise(self.experts, "metro").rename_axis("city")
        return table.sort_values("experts", ascending=False, kind="stable").reset_index()

    def audience(self, account_ids: list[str] | pd.Series) -> pd.DataFrame:
        """Who lists these experts on the topic: a row a curator, with their `listings` of them and what the lists say.

        For a single expert with a location, `miles` is the distance to it.
        """
        accounts = self.data.accounts
        (experts, listings) = self._listings_of(account_ids)
        curators, counts = np.unique(listings.curator, return_counts=True)
        table = accounts.describe(curators).assign(label=accounts.labels.take(curators))
        table = table.join(self._placed(curators)[["latitude", "longitude", "cell"]])
        table = table.assign(listings=counts, city=accounts.cities(curators))
        if len(experts) == 1:
            table["miles"] = miles_between(accounts.points[curators], accounts.points[experts])
            table["lists"] = listings.wordings_by(listings.curator)[1]
        return table

    def audience_cells(self, account_ids: list[str] | pd.Series) -> pd.DataFrame:
        """The located part of `audience` by cell, at the mean position of each cell's curators, largest first."""
        _, listings = self._listings_of(account_ids)
        audience = self._placed(listings.curators).query("cell >= 0")
        table = audience.groupby("cell").agg(
            curators=("cell", "size"), latitude=("latitude", "mean"), longitude=("longitude", "mean")
        )
        table["name"] = _cell_names(audience)
        return table.sort_values("curators", ascending=False, kind="stable").reset_index()

    def extremes(self, count: int = 10) -> tuple[pd.DataFrame, pd.DataFrame, int]:
        """The most local and the most far-reaching experts, and the number of curators needed to be considered.

        Tiny audiences would fill both ends by chance, so only the better listed half competes.
        """
        if self.experts.empty:
            return self.experts, self.experts, self.min_curators
        by = "spread_miles" if self.headline["with_spread"] else "entropy"
        measured = self.experts.dropna(subset=by)
        needed = int(measured.curators.quantile(0.5, interpolation="lower"))
        contenders = measured[measured.curators >= needed]
        return contenders.nsmallest(count, by), contenders.nlargest(count, by), needed

    def _listings_of(self, account_ids: list[str] | pd.Series) -> tuple[np.ndarray, Listings]:
        experts = self.data.accounts.positions(account_ids)
        return experts, self._listings.select(np.isin(self._listings.member, experts))

    def _placed(self, positions: np.ndarray) -> pd.DataFrame:
        """`cell` is -1 for the unlocated."""
        accounts = self.data.accounts
        latitude = accounts.latitude[positions]
        longitude = accounts.longitude[positions]
        cell = np.where(np.isnan(latitude), -1, self.grid.cells(np.nan_to_num(latitude), np.nan_to_num(longitude)))
        return pd.DataFrame({"cell": cell, "latitude": latitude, "longitude": longitude})


def _cell_names(points: pd.DataFrame) -> pd.Series:
    return group_names(points.cell.to_numpy(), points.latitude.to_numpy(), points.longitude.to_numpy())


def summarise(experts: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """Mean entropy and median spread of each group, as in the dissertation's Tables 3.2 and 3.3."""
    return experts.groupby(by, sort=False).agg(
        experts=("entropy", "size"),
        entropy=("entropy", "mean"),
        with_spread=("spread_miles", "count"),
        spread_miles=("spread_miles", "median"),
    )
