"""One curator's lists and recommendations, placed for a map."""

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset


def curators_by_activity(data: Dataset) -> np.ndarray:
    """Located curators first, and among them those who list most."""
    curators = data.listings.curators
    member_counts = np.diff(data.listings.pairs.indptr)[curators]
    return curators[np.lexsort((-member_counts, ~data.accounts.located[curators]))]


def place(data: Dataset, positions: np.ndarray) -> pd.DataFrame:
    """Each account with its coordinates, if it has its `own_location`."""
    accounts = data.accounts
    return pd.DataFrame(
        {
            "account_id": accounts.ids.take(positions),
            "label": accounts.labels.take(positions),
            "city": accounts.cities(positions),
            "latitude": accounts.latitude[positions],
            "longitude": accounts.longitude[positions],
            "own_location": accounts.located[positions],
        }
    )


def own_members(data: Dataset, curator: int) -> pd.DataFrame:
    """Whom the curator lists already, placed, with what their `lists` say."""
    listings = data.listings.select(data.listings.curator == curator)
    members, lists = listings.wordings_by(listings.member)
    return place(data, members).assign(lists=lists)


def busiest_cities(data: Dataset) -> list[str]:
    """Where curators are, from the city with most."""
    return list(data.accounts.metros(data.listings.curators).value_counts().index)
