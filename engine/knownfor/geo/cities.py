"""Naming points by city, from the bundled GeoNames extract (CC BY 4.0)."""

import re
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from knownfor.errors import InputError, suggest
from knownfor.geo.distance import miles_to_chord, unit_vectors

CITY_REACH_MILES = 50


@cache
def cities() -> pd.DataFrame:
    """Largest first. `metro` is the row of the city whose area a town belongs to, which may be its own."""
    with files("knownfor.geo").joinpath("cities.tsv.gz").open("rb") as file:
        table = pd.read_csv(file, sep="\t", compression="gzip", keep_default_na=False, dtype={"admin1": "str"})
    table["label"] = table.name + ", " + table.admin1.where(table.country == "US", table.country_name)
    return table


@cache
def _tree() -> KDTree:
    return KDTree(unit_vectors(cities().latitude, cities().longitude), balanced_tree=False)


def city_names(latitude: ArrayLike, longitude: ArrayLike) -> pd.Index:
    """The metropolitan area of each point's nearest town. Missing where the point is unknown or far from any."""
    vectors = unit_vectors(latitude, longitude)
    known = ~np.isnan(vectors[:, 0])
    town = np.full(len(vectors), len(cities()))
    town[known] = _tree().query(vectors[known], distance_upper_bound=miles_to_chord(CITY_REACH_MILES), workers=-1)[1]
    metro = np.append(cities().metro, -1)[town]
    return pd.Index(cities().label.array.take(metro, allow_fill=True))


def find_place(text: str) -> tuple[str, float, float]:
    """The name and coordinates of "30.27, -97.74", "Austin, TX", or the largest town called "Austin"."""
    if numbers := re.fullmatch(r"\s*(-?\d+\.?\d*)\s*[, ]\s*(-?\d+\.?\d*)\s*", text):
        latitude, longitude = map(float, numbers.groups())
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise InputError(f"{text} is out of range. Give the latitude (-90 to 90) first, then the longitude.")
        return coordinates_name(latitude, longitude), latitude, longitude

    def plain(names: pd.Series) -> pd.Series:
        return names.str.normalize("NFKD").str.lower().str.replace(r"[^a-z0-9]| city\b", "", regex=True)

    towns, wanted = cities(), plain(pd.Series([text]))[0]
    spellings = (towns.label, towns.name, towns.name + towns.country, towns.name + towns.country_name)
    for town in (
        towns[np.any([plain(names) == wanted for names in spellings], axis=0) & bool(wanted)].head(1).itertuples()
    ):
        return town.label, town.latitude, town.longitude
    remedy = suggest(text, towns.label[:5000]) or " Give a town of 15,000 people or more, or a latitude and longitude."
    raise InputError(f"There is no town called {text}.{remedy}")


def coordinates_name(latitude: float, longitude: float) -> str:
    return f"{abs(latitude):.1f}°{'NS'[int(latitude < 0)]} {abs(longitude):.1f}°{'EW'[int(longitude < 0)]}"


def group_names(groups: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> pd.Series:
    """Names each group of points by the city that holds most of them, or else by where its first point lies."""
    points = pd.DataFrame({"group": groups, "city": city_names(latitude, longitude)})
    commonest = points.value_counts(sort=False).sort_values(ascending=False, kind="stable").reset_index()
    labels, first = np.unique(groups, return_index=True)
    names = commonest.drop_duplicates("group").set_index("group").city.reindex(labels)
    remote = names.isna().to_numpy()
    names[remote] = [coordinates_name(latitude[at], longitude[at]) for at in first[remote]]
    return names
