"""How complete a workspace is, and what each analysis still needs. It compiles nothing, so it answers at once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from knownfor.dataset import Dataset
from knownfor.geo.cities import group_names
from knownfor.geo.grid import Grid
from knownfor.wording import counted
from knownfor.workspace import database

_LISTS = "listings: a file with curator_id and member_id"
_PLACES = "curators with a location, as profile text or coordinates"
_TOPICS = "list names or topics"
# The tokeniser's rule as nearly as SQL can say it: not a number, an HTML entity or the end of a word or link.
_HASHTAG = r"(^|[^\w&/])[#＃]\p{Cf}*\pN*[\pL_]"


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
        query = "SELECT count(DISTINCT author), count(*), count(created_at), count(*) FILTER (regexp_matches(text, ?))"
        with database.reading(folder) as db:
            [counts] = db.execute(f"{query} FROM posts", [_HASHTAG]).fetchall()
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

    def readiness(self) -> pd.DataFrame:
        data, listings = self.data, self.data.listings
        curators, located = len(listings.curators), int(data.accounts.located[listings.curators].sum())
        lists = _LISTS + (", or the switch by which reposts and mentions stand in" if self.posts else "")
        has = {lists: curators > 0, _PLACES: located > 0, _TOPICS: len(listings.topic_sizes) > 0}
        has |= {"posts": self.posts > 0, "hashtags": self.tagged_posts > 0, "times of posts": self.dated_posts > 0}
        has |= {"follows": data.follows.nnz > 0, "locations": bool(data.accounts.located.any())}
        placed, topics = (
            f"{located:,} of {counted(curators, 'curator')} located",
            counted(len(listings.topic_sizes), "topic"),
        )
        analyses = [
            ("Atlas", "Who is local, and who is known everywhere?", [lists, _PLACES], [_TOPICS], placed),
            (
                "Recommend",
                "Whom should a curator add?",
                [lists],
                [_TOPICS, "follows", "locations", "posts"],
                f"{counted(curators, 'curator')} and {counted(len(listings.members), 'member')}",
            ),
            (
                "BiasWatch",
                "Who is on which side of a dispute?",
                ["posts", "hashtags"],
                ["times of posts", "locations"],
                f"{counted(self.tagged_posts, 'post')} with a hashtag",
            ),
            (
                "Known for",
                "What is an account known for?",
                [lists, _TOPICS],
                ["posts", "follows", "locations"],
                f"{topics}, {counted(self.authors, 'author')}",
            ),
            ("Geo-topic", "Where is it known for what?", [lists, _TOPICS, _PLACES], ["follows"], f"{topics}, {placed}"),
        ]
        rows = []
        for name, question, needs, helps, basis in analyses:
            lacking = [need for need in needs if not has[need]]
            # Without listings there are no curators or list names to ask for.
            lacking = lacking[:1] if needs[0] in lacking else lacking
            wanted = "" if lacking else ", ".join(help for help in helps if not has[help])
            rows.append((name, question, not lacking, "" if lacking else basis, "; ".join(lacking), wanted))
        return pd.DataFrame(rows, columns=["analysis", "question", "ready", "rests_on", "needs", "would_gain_from"])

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
