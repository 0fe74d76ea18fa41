"""Coordinates that a geocoder gave to a whole country or region, and at which nobody is."""

import numpy as np
import pandas as pd

from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.geo.geocoder import whole_area
from knownfor.geo.towns import miles_to_a_town

_ANYWHERE_FROM = 3
"""So many accounts at one point are no chance, even in a town."""
_IN_TOWN_MILES = 3
_MIDDLE = 0.75
"""Of an area's radius. Its towns' centre is often far from that of its land."""


def centres_of_areas(points: pd.DataFrame) -> pd.DataFrame:
    """The latitude and longitude of those points that stand for a whole area.

    `points` has a row for each point and profile text, with the `accounts` that have both and `all_accounts` there.
    """
    areas = {text: named for text in points.location.unique() if (named := whole_area(text))}
    points = points[points.location.isin(areas)]
    if points.empty:
        return points[["latitude", "longitude"]]
    area = [areas[text] for text in points.location]
    vectors = unit_vectors(points.latitude, points.longitude)
    middles = unit_vectors([one.latitude for one in area], [one.longitude for one in area])
    is_central = miles_between(vectors, middles) <= _MIDDLE * np.array([one.radius for one in area])
    is_remote = miles_to_a_town(vectors) > _IN_TOWN_MILES

    alike = points.groupby(["latitude", "longitude", np.array([one.row for one in area])]).accounts.transform("sum")
    is_theirs = 2 * alike > points.all_accounts
    is_centre = (alike >= _ANYWHERE_FROM) | (is_remote & (is_central | (alike > 1)))
    return points.loc[is_theirs & is_centre, ["latitude", "longitude"]].drop_duplicates()
