"""One curator's lists and recommendations, placed for a map."""

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset
from knownfor.geo.cities import city_names
from knownfor.geo.distance import coordinates, unit_vectors


def curators_by_activity(data: Dataset) -> np.ndarray:
    """Located curators first, and among them those who list most."""
    curators = data.listings.curators
    return curators[np.lexsort((-np.diff(data.listings.pairs.indptr)[curators], ~data.accounts.located[curators]))]


def place(data: Dataset, positions: np.ndarray) -> pd.DataFrame:
    """Each account at its `own_location` or else at the centre of its audience, if either is known."""
    accounts = data.accounts
    audiences = data.listings.pairs[:, positions].tocoo()
    centres = np.zeros((len(positions), 3))
    vectors = unit_vectors(accounts.latitude[audiences.row], accounts.longitude[audiences.row])
    np.add.at(centres, audiences.col, np.nan_to_num(vectors))
    centres[~centres.any(axis=1)] = np.nan
    own, (latitude, longitude) = accounts.located[positions], coordinates(centres)
    return pd.DataFrame(
        {
            "account_id": accounts.ids.take(positions),
            "label": accounts.labels.take(positions),
            "city": city_names(accounts.latitude[positions], accounts.longitude[positions]),
            "latitude": np.where(own, accounts.latitude[positions], latitude),
            "longitude": np.where(own, accounts.longitude[positions], longitude),
            "own_location": own,
        }
    )


def own_members(data: Dataset, curator: int) -> pd.DataFrame:
    """Whom the curator lists already, placed, with what their `lists` say."""
    listings = data.listings.select(data.listings.curator == curator)
    members, lists = listings.wordings_by(listings.member)
    return place(data, members).assign(lists=lists)


def busiest_cities(data: Dataset) -> list[str]:
    """Where curators are, from the city with most."""
    curators = data.listings.curators
    return list(city_names(data.accounts.latitude[curators], data.accounts.longitude[curators]).value_counts().index)
