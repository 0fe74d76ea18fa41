"""What a fitted BCPF says about regions and about friends."""

import numpy as np
import pandas as pd

from knownfor.geo.cities import group_names
from knownfor.geo.distance import coordinates, unit_vectors
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.bcpf.inference import Influence
from knownfor.tasks.known_for.profiler import Evidence, region_matrix

_TAGS_A_REGION = 15


def region_table(evidence: Evidence, region: np.ndarray, affinity: np.ndarray) -> pd.DataFrame:
    """Each region's tags of the highest affinity (Table 4.3), and those that its accounts have most in excess."""
    tags = evidence.tags
    residents = tags.tagged[region[tags.tagged] >= 0]
    present, row_of_resident = np.unique(region[residents], return_inverse=True)
    homes = region_matrix(row_of_resident).T
    latitude = evidence.accounts.latitude[residents]
    longitude = evidence.accounts.longitude[residents]
    centre_latitude, centre_longitude = coordinates(homes @ unit_vectors(latitude, longitude))

    sizes = np.bincount(row_of_resident)
    holders = (homes @ tags.given[residents]).toarray()
    expected = np.outer(sizes, holders.sum(axis=0) / max(sizes.sum(), 1))
    excess = (holders - expected) / np.sqrt(expected + 1)  # Pearson's residual, damped where counts are small.

    shown = np.zeros(holders.shape, bool)
    for values in (affinity[present], excess):
        best, _ = top_k_dense(values, min(_TAGS_A_REGION, len(tags)))
        np.put_along_axis(shown, best, True, axis=1)
    row, tag = np.nonzero(shown)
    return pd.DataFrame(
        {
            "region": row,
            "name": group_names(row_of_resident, latitude, longitude).to_numpy()[row],
            "latitude": centre_latitude[row],
            "longitude": centre_longitude[row],
            "accounts": sizes[row],
            "tag": tags.names.take(tag),
            "affinity": affinity[present[row], tag],
            "excess": excess[row, tag],
            "with_tag": holders[row, tag].astype(int),
        }
    )


def influence_table(evidence: Evidence, influence: Influence) -> pd.DataFrame:
    """Whose followers share which tag (Table 4.4). A friend without tagged followers has no evidence, and no row."""
    given = evidence.tags.given
    table = evidence.accounts.describe(row_numbers(given)).assign(
        tag=evidence.tags.names.take(given.indices),
        influence=influence.means[influence.group],
        tagged_followers=influence.followers.astype(int),
        followers_with_tag=influence.sharing,
    )
    return table[table.tagged_followers > 0].sort_values("influence", ascending=False, kind="stable", ignore_index=True)
