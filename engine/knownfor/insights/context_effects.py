"""Whether context bears on whom curators list (TAPER Figures 3-5, dissertation Figure 3.3)."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError
from knownfor.data.dataset import Dataset
from knownfor.evaluation.curves import cumulative_shares
from knownfor.evaluation.paired import mean_interval
from knownfor.geo.cities import metro_names
from knownfor.geo.distance import miles_between
from knownfor.numeric.sparse_rows import overlaps, row_cosines, values_at

_GROUPS = 7
_PAIRS = 200_000
_MOST_SHARED = 5


def distance_by_city(data: Dataset) -> pd.DataFrame:
    """The distribution of curators' mean distance to their members, for the cities with most curators."""
    pairs = data.listings.pairs.tocoo()
    miles = pd.Series(_miles(data, pairs.row, pairs.col)).groupby(pairs.row).mean()
    return _curves(miles, metro_names(data.accounts.latitude[miles.index], data.accounts.longitude[miles.index]))


def distance_by_topic(data: Dataset) -> pd.DataFrame:
    listings = data.listings
    listings.need_topics()
    listing, topic = listings.by_topic()
    listing_miles = _miles(data, listings.curator, listings.member)
    miles = pd.Series(listing_miles[listing]).groupby([topic, listings.curator[listing]]).mean()
    return _curves(miles, listings.topics.take(miles.index.get_level_values(0)))


def shared_topics(data: Dataset) -> pd.DataFrame:
    """The mean likeness of random pairs of curators, and of experts, by how many topics they share."""
    data.listings.need_topics()
    rows = []
    for kind, accounts, profiles, topics in _kinds(data):
        first, second = _random_pairs(accounts)
        shared = np.minimum(overlaps(topics, first, second), _MOST_SHARED)
        likeness = row_cosines(profiles, first, second)
        for count in np.unique(shared):
            values = likeness[shared == count]
            label = f"{count}+" if count == _MOST_SHARED else str(count)
            low, high = np.clip(mean_interval(values), 0, 1)
            rows.append((kind, label, len(values), values.mean(), low, high))
    return pd.DataFrame(rows, columns=["kind", "shared_topics", "pairs", "likeness", "likeness_low", "likeness_high"])


def ties(data: Dataset) -> pd.DataFrame:
    """The distribution of likeness between curators, and between experts, with and without a follow."""
    curves = []
    for kind, accounts, profiles, _ in _kinds(data):
        edges = data.follows[accounts][:, accounts].tocoo()
        if edges.nnz:
            some = np.random.default_rng(0).permutation(edges.nnz)[:_PAIRS]
            first, second = _random_pairs(accounts)
            untied = values_at(data.follows + data.follows.T, first, second) == 0
            groups = {
                "one follows the other": row_cosines(profiles, accounts[edges.row[some]], accounts[edges.col[some]]),
                "no tie": row_cosines(profiles, first[untied], second[untied]),
            }
            curves.append(cumulative_shares(groups, "likeness", "pairs").assign(kind=kind))
    if not curves:
        raise MissingDataError(
            "This needs follows among curators or among experts. Import follower_id and followee_id."
        )
    return pd.concat(curves, ignore_index=True)


def follows(data: Dataset) -> pd.DataFrame:
    """The chance that a curator lists an expert whom they follow, and one whom they do not."""
    listings = data.listings
    followed = data.follows[listings.curators][:, listings.members]
    if not followed.nnz:
        raise MissingDataError("This needs curators who follow listed accounts. Import follower_id and followee_id.")
    both = followed.multiply(listings.pairs[listings.curators][:, listings.members]).count_nonzero()
    rows = [
        ("followed", followed.nnz, both),
        ("not followed", np.prod(followed.shape) - followed.nnz, listings.pairs.nnz - both),
    ]
    table = pd.DataFrame(rows, columns=["group", "pairs", "listed"])
    return table.assign(chance=table.listed / table.pairs)


VIEWS: dict[str, Callable[[Dataset], pd.DataFrame]] = {
    "distance-by-city": distance_by_city,
    "distance-by-topic": distance_by_topic,
    "shared-topics": shared_topics,
    "ties": ties,
    "follows": follows,
}


def evidence(data: Dataset, view: str) -> pd.DataFrame:
    if view not in VIEWS:
        raise InputError(f"There is no evidence view {view}. Choose one of: {', '.join(VIEWS)}.")
    data.need_listings()
    return VIEWS[view](data)


def _miles(data: Dataset, curator: np.ndarray, member: np.ndarray) -> np.ndarray:
    places = data.accounts.points
    miles = miles_between(places[curator], places[member])
    if np.isnan(miles).all():
        raise MissingDataError(
            "This needs located curators and members. Import accounts with a location or coordinates."
        )
    return miles


def _curves(miles: pd.Series, group: pd.Index) -> pd.DataFrame:
    known = pd.DataFrame({"group": group, "miles": miles.to_numpy()}).dropna()
    largest = known.group.value_counts().index[:_GROUPS]
    return cumulative_shares(
        {name: known.miles[known.group == name].to_numpy() for name in largest}, "miles", "curators"
    )


def _kinds(data: Dataset) -> Iterator[tuple[str, np.ndarray, sparse.csr_array, sparse.csr_array]]:
    """Curators are described by their members, and experts by their curators."""
    listings = data.listings
    yield "curators", listings.curators, listings.pairs, listings.curator_topics
    yield "experts", listings.members, listings.pairs.T.tocsr(), listings.member_topics


def _random_pairs(accounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distinct pairs of different accounts."""
    first, second = np.random.default_rng(0).choice(accounts, (2, _PAIRS))
    size = accounts.max() + 1
    keys = np.minimum(first, second) * size + np.maximum(first, second)
    return np.divmod(np.unique(keys[first != second]), size)
