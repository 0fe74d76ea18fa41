"""One curator's lists and recommendations, placed for a map."""

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset
from knownfor.geo.distance import coordinates, unit_vectors


def curators_by_activity(data: Dataset) -> np.ndarray:
    """Located curators first, and among them those who list most."""
    curators = data.listings.curators
    member_counts = np.diff(data.listings.pairs.indptr)[curators]
    return curators[np.lexsort((-member_counts, ~data.accounts.located[curators]))]


def place(data: Dataset, positions: np.ndarray) -> pd.DataFrame:
    """Each account at its `own_location` or else at the centre of its audience, if either is known."""
    accounts = data.accounts
    is_located = accounts.located[positions]
    latitude, longitude = _audience_centres(data, positions)
    return pd.DataFrame(
        {
            "account_id": accounts.ids.take(positions),
            "label": accounts.labels.take(positions),
            "city": accounts.cities(positions),
            "latitude": np.where(is_located, accounts.latitude[positions], latitude),
            "longitude": np.where(is_located, accounts.longitude[positions], longitude),
            "own_location": is_located,
        }
    )


def _audience_centres(data: Dataset, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitude and longitude amid each member's located curators, or NaN if it has none."""
    audiences = data.listings.pairs[:, members].tocoo()
    curator_points = unit_vectors(data.accounts.latitude[audiences.row], data.accounts.longitude[audiences.row])
    centres = np.zeros((len(members), 3))
    np.add.at(centres, audiences.col, np.nan_to_num(curator_points))
    centres[~centres.any(axis=1)] = np.nan
    return coordinates(centres)


def own_members(data: Dataset, curator: int) -> pd.DataFrame:
    """Whom the curator lists already, placed, with what their `lists` say."""
    listings = data.listings.select(data.listings.curator == curator)
    members, lists = listings.wordings_by(listings.member)
    return place(data, members).assign(lists=lists)


def busiest_cities(data: Dataset) -> list[str]:
    """Where curators are, from the city with most."""
    return list(data.accounts.metros(data.listings.curators).value_counts().index)
