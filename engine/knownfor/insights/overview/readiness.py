"""How complete a workspace is, and what each analysis still needs. It compiles nothing, so it answers at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from knownfor.core.task import AnyTask, Ingredient, Requirements
from knownfor.core.wording import counted
from knownfor.data.dataset import Dataset
from knownfor.geo.cities import group_names
from knownfor.geo.grid import Grid
from knownfor.text.stated import SQL_HAS_HASHTAG
from knownfor.workspace.storage import database

_ATLAS = Requirements(needs=("listings", "located curators"), gains_from=("topics",), rests_on="{located_curators}")
_INGREDIENT_WORDS: dict[Ingredient, str] = {
    "listings": "listings: a file with curator_id and member_id",
    "located curators": "curators with a location, as profile text or coordinates",
    "topics": "list names or topics",
    "times": "times of posts",
}
_MOST_CELLS = 3000
_SMALL_AREA_DEGREES = 10
"""Accounts that mostly lie within this span are mapped on a finer grid."""


@dataclass(frozen=True)
class Holdings:
    """What a workspace holds. Its posts are counted in the database, so that they need not be loaded."""

    data: Dataset
    """With its listings and follows."""
    authors: int
    posts: int
    dated_posts: int
    posts_with_hashtags: int

    @classmethod
    def of(cls, folder: Path, data: Dataset) -> "Holdings":
        query = f"""SELECT count(DISTINCT author), count(*), count(created_at),
                           count(*) FILTER ({SQL_HAS_HASHTAG}) FROM posts"""
        with database.reading(folder) as db:
            [counts] = db.execute(query).fetchall()
        return cls(data, *counts)

    @cached_property
    def completeness(self) -> pd.DataFrame:
        """Rows of `what`, `count` and `of`, for the wholes that are not empty."""
        data = self.data
        listings = data.listings
        accounts = len(data.accounts)
        has_topic = np.diff(listings.wording_topics.indptr)[listings.wording] > 0
        follows_someone = np.diff(data.follows.indptr) > 0
        is_followed = np.bincount(data.follows.indices, minlength=accounts) > 0
        rows = [
            ("Accounts with a place", data.accounts.located.sum(), accounts),
            ("Accounts on a list", len(listings.members), accounts),
            ("Accounts with posts", self.authors, accounts),
            ("Accounts with follows", (follows_someone | is_followed).sum(), accounts),
            ("Curators with a place", self._located_curators, len(listings.curators)),
            ("Listings with a topic", has_topic.sum(), len(listings)),
            ("Posts with a time", self.dated_posts, self.posts),
            ("Posts with a hashtag", self.posts_with_hashtags, self.posts),
        ]
        rows = [(what, count, whole) for what, count, whole in rows if whole]
        return pd.DataFrame(rows, columns=["what", "count", "of"])

    def readiness(self, tasks: Iterable[AnyTask]) -> pd.DataFrame:
        """For the Atlas and each task: whether the workspace supports it, on what basis, and what it still needs."""
        analyses = [("Atlas", "Who is local, and who is known everywhere?", _ATLAS)]
        analyses += [(task.title, task.question, task.requirements) for task in tasks]
        rows = []
        for title, question, requirements in analyses:
            lacking = [need for need in requirements.needs if not self.has[need]]
            if requirements.needs[0] in lacking:  # Without listings, say, there are no curators to ask places for.
                lacking = lacking[:1]
            helpful = [extra for extra in requirements.gains_from if not self.has[extra]]
            rows.append(
                {
                    "analysis": title,
                    "question": question,
                    "ready": not lacking,
                    "rests_on": "" if lacking else requirements.rests_on.format_map(self._amounts),
                    "needs": "; ".join(map(self._describe, lacking)),
                    "would_gain_from": "" if lacking else ", ".join(map(self._describe, helpful)),
                }
            )
        return pd.DataFrame(rows)

    @cached_property
    def has(self) -> dict[Ingredient, bool]:
        return {
            "listings": len(self.data.listings) > 0,
            "topics": len(self.data.listings.topic_sizes) > 0,
            "located curators": self._located_curators > 0,
            "locations": bool(self.data.accounts.located.any()),
            "follows": self.data.follows.nnz > 0,
            "posts": self.posts > 0,
            "hashtags": self.posts_with_hashtags > 0,
            "times": self.dated_posts > 0,
        }

    @cached_property
    def _located_curators(self) -> int:
        return int(self.data.accounts.located[self.data.listings.curators].sum())

    @cached_property
    def _amounts(self) -> dict[str, str]:
        listings = self.data.listings
        curators = counted(len(listings.curators), "curator")
        return {
            "curators": curators,
            "located_curators": f"{self._located_curators:,} of {curators} located",
            "members": counted(len(listings.members), "member"),
            "topics": counted(len(listings.topic_sizes), "topic"),
            "authors": counted(self.authors, "author"),
            "hashtags": f"{counted(self.posts_with_hashtags, 'post')} with a hashtag",
        }

    def _describe(self, ingredient: Ingredient) -> str:
        words = _INGREDIENT_WORDS.get(ingredient, ingredient)
        if ingredient == "listings" and self.posts:
            return f"{words}, or the switch by which reposts and mentions stand in"
        return words

    def places(self) -> pd.DataFrame:
        """Located accounts by grid cell, at the mean of each cell's points, the fullest first."""
        accounts = self.data.accounts
        points = pd.DataFrame({"latitude": accounts.latitude, "longitude": accounts.longitude})[accounts.located]
        span = (points.quantile(0.95) - points.quantile(0.05)).max()
        grid = Grid(0.1 if span < _SMALL_AREA_DEGREES else 1.0)
        cell = grid.cells(points.latitude, points.longitude)
        table = points.groupby(cell).agg(
            accounts=("latitude", "size"), latitude=("latitude", "mean"), longitude=("longitude", "mean")
        )
        table = table.nlargest(_MOST_CELLS, "accounts")
        names = group_names(np.arange(len(table)), table.latitude.to_numpy(), table.longitude.to_numpy())
        return table.assign(name=names.to_numpy())
