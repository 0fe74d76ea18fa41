"""Naming points by city, from the bundled GeoNames extract (CC BY 4.0)."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knownfor.core.errors import InputError, suggest
from knownfor.geo.distance import miles_to_chord, unit_vectors
from knownfor.geo.geocoder import Place, coordinates_name, geocode

if TYPE_CHECKING:
    from scipy.spatial import KDTree

CITY_REACH_MILES = 50
_SAMPLE_PER_GROUP = 300
_CITIES_TO_SUGGEST = 5000
_TYPED_COORDINATES = re.compile(r"\s*(-?\d+\.?\d*)\s*[, ]\s*(-?\d+\.?\d*)\s*")


@cache
def cities() -> pd.DataFrame:
    """Largest first. `metro` is the row of the city whose area a town belongs to, which may be its own."""
    with files("knownfor.geo").joinpath("cities.tsv.gz").open("rb") as file:
        table = pd.read_csv(file, sep="\t", compression="gzip", keep_default_na=False, dtype={"admin1": "str"})
    table["label"] = table.name + ", " + table.admin1.where(table.country == "US", table.country_name)
    return table


@cache
def _tree() -> "KDTree":
    from scipy.spatial import KDTree  # Slow to import, and many commands name no city.

    return KDTree(unit_vectors(cities().latitude, cities().longitude), balanced_tree=False)


def city_names(latitude: ArrayLike, longitude: ArrayLike) -> pd.Index:
    """The metropolitan area of each point's nearest town. Missing where the point is unknown or far from any."""
    return metro_names(metros(unit_vectors(latitude, longitude)))


def metros(points: np.ndarray) -> np.ndarray:
    """What `city_names` names, for unit vectors, as rows of `cities` or -1."""
    known = ~np.isnan(points[:, 0])
    if not known.any():
        return np.full(len(points), -1)
    town = np.full(len(points), len(cities()))
    _, town[known] = _tree().query(points[known], distance_upper_bound=miles_to_chord(CITY_REACH_MILES), workers=-1)
    # The tree answers with the number of towns where none is in reach.
    return np.append(cities().metro, -1)[town]


def metro_names(rows: np.ndarray) -> pd.Index:
    return pd.Index(cities().label.array.take(rows, allow_fill=True))


def typed_place(text: str) -> Place:
    """What the analyst means by "30.27, -97.74", "Austin, TX" or "Texas"; of several towns, the best known."""
    if numbers := _TYPED_COORDINATES.fullmatch(text):
        latitude, longitude = map(float, numbers.groups())
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise InputError(f"{text} is out of range. Give the latitude (-90 to 90) first, then the longitude.")
        return Place(coordinates_name(latitude, longitude), "point", latitude, longitude)
    # A name that a screen gave to a city means that city, even where a province has it too.
    labelled = cities()[cities().label == text]
    if len(labelled):
        town = next(labelled.itertuples())
        return Place(town.label, "town", town.latitude, town.longitude)
    if place := geocode(text, best_guess=True):
        return place
    remedy = (
        suggest(text, cities().label[:_CITIES_TO_SUGGEST])
        or " Give a larger town near it, or a latitude and longitude."
    )
    raise InputError(f"There is no town called {text}.{remedy}")


def find_place(text: str) -> tuple[str, float, float]:
    """The name and coordinates of a `typed_place`, which must be a town or a point."""
    name, precision, latitude, longitude = typed_place(text)
    if latitude is None or longitude is None:
        raise InputError(f"{name} is a whole {precision}, so distances cannot be measured from it. Give a town in it.")
    return name, latitude, longitude


def group_names(groups: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> pd.Series:
    """Names each group of points by the city that holds most of them, or else by where its first point lies.

    A large group is judged by a few hundred of its points, taken at even steps.
    """
    group, _ = pd.factorize(groups)
    place_in_group = pd.Series(group).groupby(group).cumcount().to_numpy()
    step = np.bincount(group) // _SAMPLE_PER_GROUP + 1
    sampled = place_in_group % step[group] == 0
    groups = groups[sampled]
    latitude = latitude[sampled]
    longitude = longitude[sampled]

    points = pd.DataFrame({"group": groups, "city": city_names(latitude, longitude)})
    commonest = points.value_counts(sort=False).sort_values(ascending=False, kind="stable").reset_index()
    labels, first = np.unique(groups, return_index=True)
    names = commonest.drop_duplicates("group").set_index("group").city.reindex(labels)
    remote = names.isna().to_numpy()
    names[remote] = [coordinates_name(latitude[at], longitude[at]) for at in first[remote]]
    return names
