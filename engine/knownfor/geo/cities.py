"""Naming points and groups of points, and finding the place that the analyst types."""

import re
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knownfor.core.errors import InputError, suggest
from knownfor.geo import spelling, towns
from knownfor.geo.distance import unit_vectors
from knownfor.geo.gazetteer import Entry, Level, gazetteer
from knownfor.geo.geocoder import Place, coordinates_name, geocode

_SAMPLE_PER_GROUP = 300
_CITIES_TO_SUGGEST = 5000
_LEAST_METROPOLIS = 50_000
_TYPED_COORDINATES = re.compile(r"\s*(-?\d+\.?\d*)\s*[, ]\s*(-?\d+\.?\d*)\s*")


@cache
def cities() -> pd.DataFrame:
    """The towns of 15,000 people or more, largest first, from GeoNames (CC BY 4.0)."""
    with files("knownfor.geo").joinpath("cities.tsv.gz").open("rb") as file:
        table = pd.read_csv(file, sep="\t", compression="gzip", keep_default_na=False, dtype={"admin1": "str"})
    label = table.name + ", " + table.admin1.where(table.country == "US", table.country_name)
    table["label"] = label.where(table.name != table.country_name, table.name)
    return table


def city_names(latitude: ArrayLike, longitude: ArrayLike) -> pd.Index:
    """Each point's own town. Missing where the point is unknown or far from any."""
    return towns.labels(towns.towns_at(unit_vectors(latitude, longitude)))


def metro_names(latitude: ArrayLike, longitude: ArrayLike) -> pd.Index:
    """Each point's metropolitan area, which counts suburbs as their city. This is for grouping, not for one account."""
    return towns.labels(towns.metros_of(towns.towns_at(unit_vectors(latitude, longitude))))


def metropolis_of(label: str) -> str | None:
    """For a town's name, that of its metropolitan area, if the central city is large enough to hide anyone in."""
    town = _town_labelled(label)
    if town is None:
        return None
    [metro] = towns.metros_of(np.array([town.row]))
    city = gazetteer().entry(int(metro))
    return city.label if city.population >= _LEAST_METROPOLIS else None


def _town_labelled(label: str) -> Entry | None:
    """The largest town that screens call exactly this."""
    name = label.rpartition(", ")[0] or label
    places = (meaning.entry for meaning in gazetteer().meanings(spelling.key(name)))
    labelled = [place for place in places if place.level is Level.TOWN and place.label == label]
    return max(labelled, key=lambda town: (not town.is_district, town.population), default=None)


def typed_place(text: str) -> Place:
    """What the analyst means by "30.27, -97.74", "Austin, TX" or "Texas"; of several towns, the best known."""
    if numbers := _TYPED_COORDINATES.fullmatch(text):
        latitude, longitude = map(float, numbers.groups())
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise InputError(f"{text} is out of range. Give the latitude (-90 to 90) first, then the longitude.")
        return Place(coordinates_name(latitude, longitude), "point", latitude, longitude)
    # A name that a screen gave to a city means that city, even where a province has it too.
    if town := _town_labelled(text):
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
    """Names each group of points by a town that holds some of them, or else by where its first point lies.

    Of the metropolitan area that holds most of the points, that is the largest town with any.
    A large group is judged by a few hundred of its points, taken at even steps.
    """
    group, _ = pd.factorize(groups)
    place_in_group = pd.Series(group).groupby(group).cumcount().to_numpy()
    step = np.bincount(group) // _SAMPLE_PER_GROUP + 1
    sampled = place_in_group % step[group] == 0
    groups = groups[sampled]
    latitude = latitude[sampled]
    longitude = longitude[sampled]

    town = towns.towns_at(unit_vectors(latitude, longitude))
    points = pd.DataFrame({"group": groups, "town": town, "metro": towns.metros_of(town)})
    points["population"] = towns.populations(town)
    points["in_metro"] = points.groupby(["group", "metro"]).town.transform("size").where(town >= 0, 0)
    leading = points.sort_values(["in_metro", "population"], ascending=False, kind="stable").drop_duplicates("group")
    numbers, first = np.unique(groups, return_index=True)
    names = pd.Series(towns.labels(leading.town.to_numpy()), leading.group, name="city").reindex(numbers)
    remote = names.isna().to_numpy()
    names[remote] = [coordinates_name(latitude[at], longitude[at]) for at in first[remote]]
    return names
