"""Expert entropy and expert spread."""

from functools import partial

import numpy as np
import pandas as pd

from knownfor.dataset import Dataset
from knownfor.errors import MissingDataError
from knownfor.geo.cities import city_names
from knownfor.geo.distance import chord_to_miles, coordinates, unit_vectors
from knownfor.geo.grid import Grid
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.sparse_rows import Rows, as_rows


def locality(data: Dataset, topic: str | None = None, grid: float = 1.0) -> pd.DataFrame:
    """One row for each member that a located curator lists, the most listed first.

    A member without a location of its own is `placed_by` the centre of its audience, and has no spread.
    """
    cells, accounts = Grid(grid), data.accounts
    data.need_listings()
    listings = data.listings.on_topic(topic)
    located = listings.curators[accounts.located[listings.curators]]
    if not len(located):
        raise MissingDataError(
            f"This needs located curators, and none of the {len(listings.curators):,} is placed at a town. "
            "Import an accounts file with account_id and either location or latitude and longitude columns."
        )

    audiences = listings.pairs[located].T.tocsr()
    members = np.flatnonzero(np.diff(audiences.indptr))
    cell = np.unique(cells.cells(accounts.latitude[located], accounts.longitude[located]), return_inverse=True)[1]
    vectors = unit_vectors(accounts.latitude, accounts.longitude)
    entropy, middle_chords, centre = np.empty(len(members)), np.empty((len(members), 2)), np.empty((len(members), 3))
    inputs = (as_rows(audiences), members, vectors, vectors[located], cell)
    in_slices(partial(_measure, *inputs, entropy, middle_chords, centre), len(members), smallest=5000)

    own = accounts.located[members]
    centre_latitude, centre_longitude = coordinates(centre)
    table = pd.DataFrame(
        {
            "account_id": accounts.ids.take(members),
            "curators": np.diff(audiences.indptr)[members].astype(np.int64),
            "entropy": entropy,
            "spread_miles": chord_to_miles(middle_chords).mean(axis=1),
            "handle": accounts.handles.take(members),
            "all_curators": listings.curator_counts[members],
            "city": city_names(accounts.latitude[members], accounts.longitude[members]),
            "latitude": np.where(own, accounts.latitude[members], centre_latitude),
            "longitude": np.where(own, accounts.longitude[members], centre_longitude),
            "placed_by": pd.Index(["audience", "own location"]).take(own.astype(int)),
        }
    ).sort_values("curators", ascending=False, kind="stable", ignore_index=True)
    table.attrs["notes"] = [
        f"{len(located):,} of {len(listings.curators):,} curators are located. "
        f"They list {len(members):,} of {len(listings.members):,} members, "
        f"of whom {own.sum():,} have a location of their own."
    ]
    return table


@kernel
def _measure(
    audiences: Rows,
    members: np.ndarray,
    vectors: np.ndarray,
    curator_vectors: np.ndarray,
    curator_cell: np.ndarray,
    entropy: np.ndarray,
    middle_chords: np.ndarray,
    centre: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Chords sort as distances do, so only the one or two in the middle need turning into miles."""
    in_cell = np.zeros(curator_cell.max() + 1, np.int64)
    for row in range(start, stop):
        member = members[row]
        audience = audiences.columns[audiences.starts[member] : audiences.starts[member + 1]]
        size = len(audience)
        squares = np.zeros(size)
        centre[row] = entropy[row] = 0.0
        for at, curator in enumerate(audience):
            in_cell[curator_cell[curator]] += 1
            for axis in range(3):
                squares[at] += (curator_vectors[curator, axis] - vectors[member, axis]) ** 2
                centre[row, axis] += curator_vectors[curator, axis]
        for curator in audience:
            count = in_cell[curator_cell[curator]]
            if 0 < count < size:
                entropy[row] += count / size * np.log(size / count)
            in_cell[curator_cell[curator]] = 0
        if np.isnan(squares[0]):
            middle_chords[row] = np.nan
        else:
            squares = np.partition(squares, size // 2)
            upper = squares[size // 2]
            middle_chords[row, 0] = np.sqrt(upper if size % 2 else squares[: size // 2].max())
            middle_chords[row, 1] = np.sqrt(upper)
