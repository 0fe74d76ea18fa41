"""A dispute's authors, placed in their network of reposts and on the map."""

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.data.accounts import Accounts
from knownfor.features.corpus import Corpus
from knownfor.geo.cities import group_names
from knownfor.geo.grid import Grid
from knownfor.numeric.layout import force_layout
from knownfor.tasks.biaswatch.sides import SIDE_NAMES


def repost_network(
    corpus: Corpus, people: pd.DataFrame, camp: np.ndarray, most: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each side, and those without one, are shown in proportion to their numbers."""
    ties = corpus.repost_ties[: len(camp), : len(camp)]
    if not ties.nnz:
        raise MissingDataError("The network needs reposts among the authors. Import posts with repost_of_author_id.")
    degree = pd.Series(np.diff(ties.indptr))
    tied = degree > 0
    standing = degree[tied].groupby(camp[tied]).rank(ascending=False, method="first", pct=True)
    shown = standing.nsmallest(most).index.to_numpy()
    shown = shown[np.diff(ties[shown][:, shown].indptr) > 0]
    among = ties[shown][:, shown]
    x, y = force_layout(among).T
    if x @ (camp[shown] - camp[shown].mean()) < 0:  # Pro is drawn on the right.
        x = -x
    first, second = among.tocoo().coords
    edges = pd.DataFrame({"first": first, "second": second})[first < second]
    return people.iloc[shown].assign(x=x, y=y).reset_index(drop=True), edges


def leaning(accounts: Accounts, authors: np.ndarray, side: pd.Series, degrees: float) -> pd.DataFrame:
    grid = Grid(degrees)
    is_located = accounts.located[authors]
    if not is_located.any():
        raise MissingDataError("The map needs located authors. Import an accounts file with latitude and longitude.")
    latitude = accounts.latitude[authors[is_located]]
    longitude = accounts.longitude[authors[is_located]]
    cell = grid.cells(latitude, longitude)
    located = pd.DataFrame({name: side[is_located].to_numpy() == name for name in SIDE_NAMES})
    table = located.groupby(cell).sum()
    table.insert(0, "authors", table.sum(axis=1))
    table.insert(0, "name", group_names(cell, latitude, longitude))
    table = table.join(pd.DataFrame({"latitude": latitude, "longitude": longitude}).groupby(cell).mean())
    table["pro_share"] = table.pro / (table.pro + table.anti)
    return table.sort_values("authors", ascending=False, kind="stable", ignore_index=True)
