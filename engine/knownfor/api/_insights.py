"""Answers that need no fitted model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from knownfor.core import units
from knownfor.core.stand_in import marked
from knownfor.core.units import Unit

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.insights.account.summary import AccountSummary


def readiness(self: Workspace) -> pd.DataFrame:
    """Says which analyses the workspace supports.

    Returns:
        A row for each `analysis`: whether it is `ready`, what it `rests_on`, what it still `needs`, and what it
        `would_gain_from`.
    """
    from knownfor.insights.overview.readiness import Holdings

    return Holdings.of(self.folder, self.dataset("listings", "follows")).readiness(self.tasks().values())


def search(self: Workspace, text: str, most: int = 50) -> pd.DataFrame:
    """Finds accounts.

    Args:
        text: An id, or parts of a handle or a name. Letter case, accents and spaces do not matter.
        most: How many accounts to give.

    Returns:
        `account_id`, `handle`, `name` and `curators`, with an exact match first, and then the most listed.
    """
    from knownfor.insights.account.search import Directory

    data = self.dataset("listings", "profiles")
    return marked(Directory(data).search(text, most), data.listings.stand_in)


def account(self: Workspace, name: str) -> AccountSummary:
    """Gathers what the data itself says of one account.

    Args:
        name: Its id or handle.

    Returns:
        An object with the account's `facts`, the `topics` that curators give it, whom it is `listed_by`, its own
        `members`, its `posts()` and `similar()` accounts.
    """
    from knownfor.insights.account.summary import AccountSummary

    data = self.dataset("listings", "follows", "posts", "profiles")
    return AccountSummary(data, data.accounts.find(str(name)))


def locality(self: Workspace, topic: str | None = None, grid: float = 1.0) -> pd.DataFrame:
    """Measures how widely each expert is known.

    Args:
        topic: Use only the listings on this topic.
        grid: The side of a map cell, in degrees.

    Returns:
        A row for each member that a located curator lists. `curators` counts those curators. `entropy` is 0 if they
        are all in one cell, and grows as they spread over more. `spread_miles` and `spread_km` are their median
        distance from the member, and are empty if the member has no location. `locality` is 0 if they are as scattered
        as any curators of the topic, and 1 if all are neighbours; `locality_low` and `locality_high` are its 95%
        interval.
    """
    from knownfor.insights.locality.measures import locality

    data = self.dataset("listings")
    return marked(locality(data, topic, grid), data.listings.stand_in)


def distance_unit(self: Workspace, unit: str | None = None) -> str:
    """Says whether pages, printed tables and reports give distances in "mi" or "km".

    Args:
        unit: Switches it, for all workspaces, until it is switched again.
    """
    if unit is not None:
        units.prefer(Unit.named(unit))
    return str(units.preferred())


def evidence(self: Workspace, view: str) -> pd.DataFrame:
    """Shows whether places, topics and follows bear on whom curators list.

    Args:
        view: "distance-by-city" or "distance-by-topic" for how far curators are from their members; "shared-topics"
            or "ties" for whether curators who share topics, or follow each other, list the same members; or
            "follows" for whether curators list those whom they follow.
    """
    from knownfor.insights.context_effects import evidence

    data = self.dataset("listings", "follows")
    return marked(evidence(data, view), data.listings.stand_in)


def profile_similarity(self: Workspace, view: str = "distance", grid: float = 2.5, unit: str = "mi") -> pd.DataFrame:
    """Shows whether members who are near each other, or share followers, are known for the same things and places.

    Args:
        view: Group pairs of members by their "distance", their "nearness" or their shared "followers", or give the
            "correlations".
        grid: The side of a map cell, in degrees.
        unit: "mi" or "km", for the view "distance".
    """
    from knownfor.insights.profile_similarity import similarity

    data = self.dataset("listings", "follows")
    return marked(similarity(data, view, grid, Unit.named(unit)), data.listings.stand_in)
