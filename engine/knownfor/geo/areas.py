"""The state and the country that a place is in, named as the maps' outlines name them.

Only the United States has outlines of its states. Elsewhere the whole country stands for the state.
"""

import numpy as np
import pandas as pd

from knownfor.geo.gazetteer import Entry, gazetteer
from knownfor.geo.geocoder import named_entry

_COLUMNS = ["state", "country"]
_DIVIDED = "United States"


def of_towns(towns: np.ndarray) -> pd.DataFrame:
    """For rows of the gazetteer, or -1."""
    distinct, codes = np.unique(towns, return_inverse=True)
    return _table([gazetteer().entry(row) if row >= 0 else None for row in distinct.tolist()], codes)


def of_regions(labels: pd.Index) -> pd.DataFrame:
    """For the names that the geocoder gives to states, provinces and counties. Any may be missing."""
    codes, distinct = pd.factorize(labels)
    return _table([*(named_entry(label, best_guess=True) for label in distinct), None], codes)


def of_countries(names: pd.Index) -> pd.DataFrame:
    return pd.DataFrame({"state": names.where(names != _DIVIDED), "country": names})


def _table(entries: list[Entry | None], codes: np.ndarray) -> pd.DataFrame:
    rows = [(_state(entry), entry.country.name) if entry else (None, None) for entry in entries]
    return pd.DataFrame(rows, columns=_COLUMNS, dtype="str").iloc[codes].reset_index(drop=True)


def _state(entry: Entry) -> str | None:
    if entry.country.name != _DIVIDED:
        return entry.country.name
    return next((f"{area.name}, {_DIVIDED}" for area in (*entry.within, entry) if area.code), None)
