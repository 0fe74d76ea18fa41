"""Questions about a table of profiles, and about the tags that curators gave."""

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError, suggest
from knownfor.core.run import Run
from knownfor.data.dataset import Dataset
from knownfor.geo.cities import group_names, metro_names
from knownfor.geo.distance import coordinates, unit_vectors
from knownfor.geo.grid import Grid
from knownfor.tasks.known_for.tags import curators_by_topic

_LISTED_WEIGHT = 1e-6
"""So small that listed accounts only settle ties."""


def first_tags(run: Run) -> pd.DataFrame:
    """Each account's row of rank 1. In a run from before there were probabilities, only given tags are likely."""
    first = run.table("profiles", depth=1)
    return (
        first if "likely" in first else first.assign(probability=np.where(first.given, 1, np.nan), likely=first.given)
    )


def holders(profiles: pd.DataFrame, tag: str) -> pd.DataFrame:
    """The likely rows of the tag with this name in any letter case, the likeliest accounts first."""
    tags = pd.Index(profiles.tag.unique())
    wanted = tag.strip().casefold()
    matches = tags[tags.str.casefold().isin([wanted, wanted.removeprefix("#")])]
    if not len(matches):
        remedy = suggest(tag, tags) or f" The commonest are: {', '.join(profiles.tag.value_counts().index[:5])}."
        raise InputError(f"No account is predicted to have the tag {tag}.{remedy}")
    return by_probability(profiles[(profiles.tag == matches[0]) & profiles.likely])


def by_probability(profiles: pd.DataFrame) -> pd.DataFrame:
    return profiles.sort_values(["probability", "score"], ascending=False, kind="stable", ignore_index=True)


def given_topics(data: Dataset, account: int) -> pd.DataFrame:
    """Every topic that curators give the account, and how many give it, most first."""
    listings = data.listings.select(data.listings.member == account)
    counts = curators_by_topic(listings)[[account]]
    table = pd.DataFrame({"tag": data.listings.topics.take(counts.indices), "curators": counts.data.astype(int)})
    return table.sort_values("curators", ascending=False, kind="stable", ignore_index=True)


def tag_accounts(data: Dataset, profiles: pd.DataFrame, tag: str, min_curators: int) -> pd.DataFrame:
    """The accounts that have the tag, then those for which it is likely, with their places."""
    counts = data.listings.on_topic(tag).curator_counts
    given = np.flatnonzero(counts >= min_curators)
    predicted = profiles[(profiles.tag == tag) & profiles.likely & ~profiles.given]
    account = np.append(given, data.accounts.positions(predicted.account_id))
    return data.accounts.describe(account).assign(
        given=np.arange(len(account)) < len(given),
        tag_curators=counts[account],
        latitude=data.accounts.latitude[account],
        longitude=data.accounts.longitude[account],
    )


def by_place(accounts: pd.DataFrame) -> pd.DataFrame:
    """What `tag_accounts` gives, counted by city or, far from any, by one-degree cell. The fullest come first."""
    located = accounts.dropna(subset="latitude")
    latitude = located.latitude.to_numpy()
    longitude = located.longitude.to_numpy()
    city, _ = pd.factorize(metro_names(latitude, longitude))
    city_or_cell = np.where(city >= 0, city, Grid(1).cells(latitude, longitude))
    _, group = np.unique(city_or_cell, return_inverse=True)
    summed_points = pd.DataFrame(unit_vectors(latitude, longitude)).groupby(group).sum().to_numpy()
    centre_latitude, centre_longitude = coordinates(summed_points)
    sizes = np.bincount(group)
    given = np.bincount(group, located.given).astype(int)
    table = pd.DataFrame(
        {
            "name": group_names(group, latitude, longitude).to_numpy(),
            "latitude": centre_latitude,
            "longitude": centre_longitude,
            "given": given,
            "predicted": sizes - given,
        }
    )
    return table.iloc[np.argsort(-sizes, kind="stable")]


def tags_by_use(profiles: pd.DataFrame) -> list[str]:
    """Every tag that is likely for someone, starting with those that are so for the most accounts on no list."""
    likely = profiles[profiles.likely]
    weights = pd.Series(np.where(likely.curators == 0, 1, _LISTED_WEIGHT), likely.index)
    return list(weights.groupby(likely.tag).sum().sort_values(ascending=False, kind="stable").index)
