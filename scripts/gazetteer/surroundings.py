"""Which towns are only districts of a city, and which lie in a city's metropolitan area."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from knownfor.geo.distance import miles_to_chord, unit_vectors

_DISTRICT_SHARE = 0.1
"""A district has at most this share of its city's people."""
_LEAST_CITY = 100_000
# A city's radius in miles is the square root of its population over one of these.
_CORE_DIVISOR = 220
_METRO_DIVISOR = 40
_METRO_MILES = 25


def cities_of(towns: pd.DataFrame) -> np.ndarray:
    """For each town, the row of the city of which it is a district, or else its own."""
    population = towns.population.to_numpy()
    division = towns.second_division.to_numpy()
    city = np.arange(len(towns))
    for row, near in _reaches(towns, _LEAST_CITY, lambda people: np.sqrt(people) / _CORE_DIVISOR):
        is_inside = np.isnan(division[row]) | (division[near] == division[row])
        is_district = is_inside & (population[near] <= population[row] * _DISTRICT_SHARE) & (city[near] == near)
        city[near[is_district]] = city[row]

    is_real = towns.stands_for.isna()
    row_of_id = pd.Series(towns.index[is_real], towns.geonameid[is_real])
    largest_inside = towns.stands_for[~is_real].map(row_of_id).dropna().astype(int)
    city[largest_inside.index] = city[largest_inside]
    return city


def metros_of(towns: pd.DataFrame) -> np.ndarray:
    """Largest first, each town that is still free takes the free ones around it."""
    metro = np.full(len(towns), -1)
    for row, near in _reaches(towns, 0, lambda people: np.minimum(np.sqrt(people) / _METRO_DIVISOR, _METRO_MILES)):
        if metro[row] < 0 and towns.city.iat[row] == row:
            metro[near[metro[near] < 0]] = row
    return np.where(metro < 0, towns.city, metro)[towns.city]


def _reaches(
    towns: pd.DataFrame, least_population: int, miles: Callable[[int], float]
) -> Iterator[tuple[int, np.ndarray]]:
    """From the largest town down: its row, and the rows within its reach that are in the same state."""
    vectors = unit_vectors(towns.latitude, towns.longitude)
    tree = KDTree(vectors)
    state = towns.groupby(["country", "state"], dropna=False).ngroup().to_numpy()
    population = towns.population[towns.stands_for.isna() & (towns.population >= least_population)]
    for row, people in population.sort_values(ascending=False, kind="stable").items():
        near = np.array(tree.query_ball_point(vectors[row], miles_to_chord(miles(people))), int)
        yield row, near[state[near] == state[row]]
