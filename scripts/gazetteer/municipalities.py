"""Municipalities, wards and boroughs. People give them as their town, though GeoNames files them as areas."""

import re

import numpy as np
import pandas as pd
from scripts.gazetteer.divisions import division_names

from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.geo.spelling import key

_WIDEST_MILES = 12
_LEAST_POPULATION = 5000
_TITLE = re.compile(
    r"^(?:Kota(?: Administrasi|madya)?|Kabupaten|Amphoe|Khet|Munic[ií]pio(?: de)?|Partido de|Departamento(?: de)?"
    r"|Gemeente|Distrito(?: de)?|Cantón|Provincia de|Quận|Huyện|Thành [Pp]hố|Gorod|City of) "
    r"|[ -](?:[Ss]hi|[Kk]u|si|gu|[Gg]un|Qu|İlçesi|District|Municipality|[Kk]ommune?|City|Rayon)$"
)


def with_municipalities(towns: pd.DataFrame, eligible: pd.Series) -> pd.DataFrame:
    """Gives the names of each small second-level division of the `eligible` towns to the town that bears one of them.

    If none does, the division becomes a town of its own, which `stands_for` the largest in it.
    """
    towns = towns.assign(stands_for=np.nan, division_names=[()] * len(towns))
    vectors = unit_vectors(towns.latitude, towns.longitude)
    population = towns.population.to_numpy().copy()
    names_by_row = towns.division_names.tolist()
    added = {}
    for number, inside in towns[eligible].groupby("second_division").population:
        largest = inside.idxmax()
        if miles_between(vectors[inside.index], vectors[largest]).max() > _WIDEST_MILES:
            continue
        titled = division_names()[int(number)]
        names = (*(_TITLE.sub("", name) for name in titled), *titled)
        keys = set(map(key, names))
        seat = next((row for row in inside.sort_values().index[::-1] if key(towns.name[row]) in keys), None)
        if seat is not None:
            names_by_row[seat] = names
            population[seat] = population[seat] or inside.sum()  # GeoNames has not counted every seat.
        elif inside.sum() >= _LEAST_POPULATION:
            added[largest] = (names, inside.sum())

    new = towns.loc[list(added)].assign(
        name=[names[0] for names, _ in added.values()],
        division_names=[names for names, _ in added.values()],
        population=[people for _, people in added.values()],
        alternatenames=[[]] * len(added),
        stands_for=towns.geonameid,
    )
    return pd.concat([towns.assign(population=population, division_names=names_by_row), new], ignore_index=True)
