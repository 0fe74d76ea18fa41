"""The experts of one topic on one grid, summed up by cell, city, state and country."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.cities import group_names
from knownfor.geo.distance import miles_between
from knownfor.geo.grid import Grid
from knownfor.insights.locality.measures import highest_by_chance, measure, need_located_curators
from knownfor.insights.locality.summaries import summarise

USUAL_MIN_CURATORS = 2
"""One curator always gives an entropy of 0, so the dissertation leaves such members out too."""
FAR_REACHING_BELOW = 0.2
"""An expert is far-reaching if the whole interval of their locality is below this."""

Division = Literal["cell", "metro", "state", "country"]
"""Outside the United States, a whole country stands for a `state`."""
WORKING_COLUMNS = ["label", "cell", "state", "country"]
"""Those of `Atlas.experts` that a file leaves out."""


@dataclass(frozen=True)
class Atlas:
    data: Dataset
    topic: str | None = None
    degrees: float = 1.0
    min_curators: int = USUAL_MIN_CURATORS

    def on_topic(self, topic: str | None) -> "Atlas":
        return replace(self, topic=topic)

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.degrees)

    @cached_property
    def _listings(self) -> Listings:
        self.data.need_listings()
        return self.data.listings.on_topic(self.topic)

    @property
    def is_measured(self) -> bool:
        """Without a located curator, the Atlas can only say where the members are."""
        return bool(self.curators.cell.count())

    def need_measures(self) -> None:
        need_located_curators(self.data.accounts, self._listings)

    @cached_property
    def experts(self) -> pd.DataFrame:
        """The locality table of those with enough curators, each with its `label` and its `Division`s."""
        members, table = measure(self.data.accounts, self._listings, self.grid)
        wanted = (table.curators >= self.min_curators).to_numpy() | (not self.is_measured)
        members = members[wanted]
        divisions = self._placed(members).drop(columns=["latitude", "longitude"])
        return table[wanted].reset_index(drop=True).assign(label=self.data.accounts.labels.take(members), **divisions)

    @cached_property
    def curators(self) -> pd.DataFrame:
        """The coordinates and `Division`s of each, as far as they are known."""
        return self._placed(self._listings.curators)

    @cached_property
    def headline(self) -> dict[str, float]:
        overall = summarise(self.experts.assign(everyone=0), "everyone").reindex([0]).iloc[0]
        return {
            "experts": len(self.experts),
            "located_experts": int(self.experts.cell.count()),
            "with_spread": int(self.experts.spread_miles.count()),
            "curators": len(self.curators),
            "located_curators": int(self.curators.cell.count()),
            **overall[["locality", "entropy", "spread_miles"]],
        }

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each cell that holds an expert or a curator, at its centre."""
        table = self._summary("cell")
        points = self._points("cell")
        table["name"] = _cell_names(points)
        table["latitude"], table["longitude"] = self.grid.centres(table.index.to_numpy(np.int64))
        return table.reset_index()

    @cached_property
    def metros(self) -> pd.DataFrame:
        """Each metropolitan area that holds an expert or a curator, amid them. Those with most experts come first."""
        middles = self._points("metro").groupby("metro")[["latitude", "longitude"]].median()
        table = self._summary("metro").join(middles).sort_values("experts", ascending=False, kind="stable")
        return table.assign(name=table.index).reset_index()

    @property
    def cities(self) -> pd.DataFrame:
        """The `metros` that hold an expert."""
        return self.metros[self.metros.experts > 0].rename(columns={"metro": "city"})

    def by(self, division: Division) -> pd.DataFrame:
        """A row for each place: its `name`, its counts of experts and curators, and its experts' measures.

        A state or a country also counts the accounts that give no town in it.
        """
        if division == "cell":
            return self.cells
        if division == "metro":
            return self.metros
        table = self._summary(division)
        return table.assign(name=table.index).reset_index()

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
        audience = self._placed(listings.curators).dropna(subset="cell")
        table = audience.groupby("cell").agg(
            curators=("cell", "size"), latitude=("latitude", "mean"), longitude=("longitude", "mean")
        )
        table["name"] = _cell_names(audience)
        return table.sort_values("curators", ascending=False, kind="stable").reset_index()

    @cached_property
    def local(self) -> pd.DataFrame:
        """The experts who are more local than chance could make any of them, from the surest down."""
        measured = self.experts.dropna(subset="locality")
        if measured.empty:
            return measured
        threshold = highest_by_chance(self.data.accounts, self._listings, measured.curators.to_numpy())
        sure = measured[(measured.locality_low > threshold) & (measured.locality_high >= FAR_REACHING_BELOW)]
        return sure.sort_values("locality_low", ascending=False, kind="stable")

    @cached_property
    def far_reaching(self) -> pd.DataFrame:
        """The experts whose curators are shown to be about as scattered as any, from the surest down."""
        sure = self.experts[self.experts.locality_high < FAR_REACHING_BELOW]
        return sure.sort_values("locality_high", kind="stable")

    def _listings_of(self, account_ids: list[str] | pd.Series) -> tuple[np.ndarray, Listings]:
        experts = self.data.accounts.positions(account_ids)
        return experts, self._listings.select(np.isin(self._listings.member, experts))

    def _summary(self, division: Division) -> pd.DataFrame:
        curators = self.curators[division].value_counts().rename("curators")
        table = summarise(self.experts, division).join(curators, how="outer").rename_axis(division)
        counts = ["experts", "with_spread", "curators"]
        table[counts] = table[counts].fillna(0).astype(int)
        return table

    def _points(self, division: Division) -> pd.DataFrame:
        columns = [division, "latitude", "longitude"]
        return pd.concat([self.experts[columns], self.curators[columns]]).dropna()

    def _placed(self, positions: np.ndarray) -> pd.DataFrame:
        accounts = self.data.accounts
        latitude = accounts.latitude[positions]
        longitude = accounts.longitude[positions]
        cell = pd.Series(self.grid.cells(np.nan_to_num(latitude), np.nan_to_num(longitude)), dtype="Int64")
        points = {"latitude": latitude, "longitude": longitude, "cell": cell.mask(np.isnan(latitude))}
        return pd.DataFrame(points).assign(metro=accounts.metros(positions), **accounts.areas(positions))


def _cell_names(points: pd.DataFrame) -> pd.Series:
    return group_names(points.cell.to_numpy(np.int64), points.latitude.to_numpy(), points.longitude.to_numpy())
