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
from knownfor.text.grammar import sql_has_hashtag
from knownfor.workspace.storage import database

_ATLAS = Requirements(needs=("listings", "located curators"), gains_from=("topics",), rests_on="{located_curators}")
_INGREDIENT_WORDS: dict[Ingredient, str] = {
    "listings": "listings: a file with curator_id and member_id",
    "located curators": "curators with a location, as profile text or coordinates",
    "topics": "list names or topics",
    "times": "times of posts",
}


@dataclass(frozen=True)
class Holdings:
    data: Dataset
    """With its listings and follows."""
    authors: int
    posts: int
    dated_posts: int
    tagged_posts: int

    @classmethod
    def of(cls, folder: Path, data: Dataset) -> "Holdings":
        query = f"""SELECT count(DISTINCT author), count(*), count(created_at),
                           count(*) FILTER ({sql_has_hashtag("text")}) FROM posts"""
        with database.reading(folder) as db:
            [counts] = db.execute(query).fetchall()
        return cls(data, *counts)

    @cached_property
    def completeness(self) -> pd.DataFrame:
        """Rows of `what`, `count` and `of`, for the wholes that are not empty."""
        data, listings = self.data, self.data.listings
        accounts, has_topic = len(data.accounts), np.diff(listings.wording_topics.indptr)[listings.wording] > 0
        follows = (np.diff(data.follows.indptr) > 0) | (np.bincount(data.follows.indices, minlength=accounts) > 0)
        rows = [
            ("Accounts with a place", data.accounts.located.sum(), accounts),
            ("Accounts on a list", len(listings.members), accounts),
            ("Accounts with posts", self.authors, accounts),
            ("Accounts with follows", follows.sum(), accounts),
            ("Curators with a place", data.accounts.located[listings.curators].sum(), len(listings.curators)),
            ("Listings with a topic", has_topic.sum(), len(listings)),
            ("Posts with a time", self.dated_posts, self.posts),
            ("Posts with a hashtag", self.tagged_posts, self.posts),
        ]
        return pd.DataFrame([row for row in rows if row[2]], columns=["what", "count", "of"])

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
            "hashtags": self.tagged_posts > 0,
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
            "hashtags": f"{counted(self.tagged_posts, 'post')} with a hashtag",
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
        cell = Grid(1.0 if not span < 10 else 0.1).cells(points.latitude, points.longitude)
        table = points.groupby(cell).agg(
            accounts=("latitude", "size"), latitude=("latitude", "mean"), longitude=("longitude", "mean")
        )
        table = table.nlargest(3000, "accounts")
        return table.assign(
            name=group_names(np.arange(len(table)), table.latitude.to_numpy(), table.longitude.to_numpy()).to_numpy()
        )
