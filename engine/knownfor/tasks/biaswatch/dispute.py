"""A BiasWatch run beside its posts: every view of it that the page, the command and the API offer."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.run import Run
from knownfor.core.settings import Part
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.geo.cities import group_names
from knownfor.geo.grid import Grid
from knownfor.numeric.layout import force_layout
from knownfor.tasks.biaswatch import like_minded
from knownfor.tasks.biaswatch.estimators.base import StanceInput
from knownfor.tasks.biaswatch.options import Options, hashtag_names
from knownfor.tasks.biaswatch.periods import Period, period_starts, usual_period
from knownfor.tasks.biaswatch.polarisation import polarisation
from knownfor.tasks.biaswatch.seeds import find_hashtags
from knownfor.tasks.biaswatch.timeline import SIDE_NAMES, Timeline


@dataclass(frozen=True)
class Dispute:
    """Accounts are given by id or handle, and hashtags with or without their #. Times are UTC."""

    data: Dataset
    corpus: Corpus
    run: Run
    _timelines: dict[Period, Timeline] = field(default_factory=dict, repr=False)

    PARTS: ClassVar[tuple[Part, ...]] = ("posts", "follows")
    """The parts of the data that it needs."""

    @classmethod
    def of(cls, data: Dataset, run: Run) -> "Dispute":
        return cls(data, Options.checked(run.request.options).corpus(data), run)

    @cached_property
    def options(self) -> Options:
        return Options.checked(self.run.request.options)

    @cached_property
    def stance_input(self) -> StanceInput:
        return self.options.stance_input(self.corpus)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row an author."""
        return self.run.table("scores")

    @cached_property
    def themes(self) -> pd.DataFrame:
        return self.run.table("themes")

    @cached_property
    def side(self) -> np.ndarray:
        return np.sign(self.scores.score.fillna(0)).to_numpy(np.int8)

    @cached_property
    def people(self) -> pd.DataFrame:
        """The scores, with the `label` by which screens name each author."""
        return self.scores.assign(label=self.data.accounts.labels.take(self.corpus.authors))

    def timeline(self, by: Period | None = None) -> Timeline:
        """Volumes, themes and trends by day, week or month; by default whichever suits the span of the posts."""
        by = by or usual_period(self.corpus.posts.created_at)
        return self._timelines.setdefault(by, Timeline(self.corpus, self.side, self.themes, by))

    def distribution(self, bins: int = 40) -> pd.DataFrame:
        """How many authors have each score. The undetermined are in no bin."""
        counts, edges = np.histogram(self.scores.score.dropna(), bins, (-1, 1))
        return pd.DataFrame({"score": (edges[:-1] + edges[1:]) / 2, "authors": counts})

    def partisans(self, side: int, by: str = "score", count: int = 10) -> pd.DataFrame:
        """A side's authors with the strongest `score`, or the most `reposted_by`."""
        standing = self.people[[by, "posts"]].abs()[(self.side == side) & (self.people[by] != 0)]
        return self.people.loc[standing.nlargest(count, [by, "posts"]).index]

    def posts(
        self,
        account: str | None = None,
        hashtag: str | None = None,
        period: str | pd.Timestamp | None = None,
        by: Period | None = None,
    ) -> pd.DataFrame:
        """The posts of an author, with a hashtag, or in the day, week or month around a date; oldest first."""
        corpus, keep = self.corpus, np.ones(len(self.corpus.posts), bool)
        if account is not None:
            keep &= corpus.author_of_post == self.author(account)
        if hashtag is not None:
            keep &= corpus.post_hashtags[:, find_hashtags(corpus, hashtag_names(hashtag))].sum(axis=1) > 0
        if period is not None:
            timeline = self.timeline(by)
            keep &= timeline.starts == period_starts(np.array([pd.Timestamp(period).to_datetime64()]), timeline.by)
        at = np.flatnonzero(keep)
        author, original = corpus.author_of_post[at], corpus.posts.repost_of[at]
        table = self.people.iloc[author][["account_id", "handle", "label", "side", "score"]].reset_index(drop=True)
        return table.assign(
            created_at=corpus.posts.created_at[at],
            text=corpus.posts.text.array.take(at),
            repost_of=self.data.accounts.labels.array.take(original, allow_fill=True),
            lean=self._post_leans[at],
        )

    def examples(self, posts: pd.DataFrame, count: int = 50) -> pd.DataFrame:
        """Distinct texts among `posts`, the most repeated first, each with its number of `copies`."""
        posts = posts[posts.text.str.strip() != ""]  # Pictures without words are no copies of one another.
        counted = posts.assign(copies=posts.groupby("text").text.transform("size")).drop_duplicates("text")
        return counted.sample(frac=1, random_state=0).nlargest(count, "copies")

    def author(self, account: str) -> int:
        """The row of `scores` for this id or handle."""
        position = self.data.accounts.find(account)
        if position not in self.corpus.authors:
            raise InputError(f"{account} wrote none of these posts, and so has no score. Choose an author.")
        return int(np.searchsorted(self.corpus.authors, position))

    def hashtags_of(self, account: str) -> pd.DataFrame:
        """An author's hashtags, with how many authors of each side use them."""
        own = self.corpus.author_hashtags[[self.author(account)]]
        uses = self.corpus.uses[:, own.indices]
        table = pd.DataFrame({"hashtag": self.corpus.hashtags.take(own.indices), "posts": own.data.astype(int)})
        for side in (1, -1):
            table[f"{SIDE_NAMES[side]}_authors"] = ((self.side == side) @ uses).astype(int)
        table["theme_of"] = table.hashtag.map(self.themes.set_index("hashtag").side.map(SIDE_NAMES))
        return table.sort_values(["posts", "hashtag"], ascending=[False, True], ignore_index=True)

    def neighbours(self, account: str, count: int = 10) -> pd.DataFrame:
        """The authors tied to one by reposts, and the `count` who write most alike."""
        author, authors = self.author(account), len(self.side)
        [(content, opinion)] = like_minded.similarities(self.corpus.vectors, self.side, [author])
        alike = like_minded.most_similar(content, opinion, author, 1, count)
        ties = {
            "writes alike": alike[content[alike] > 0],
            "was reposted by them": self.corpus.reposts[[author], :authors].indices,
            "reposted them": self.corpus.reposts[:, [author]].tocsc().indices,
        }
        tables = [self.people.iloc[rows].assign(tie=tie, similarity=content[rows]) for tie, rows in ties.items()]
        return pd.concat(tables, ignore_index=True)[
            ["account_id", "handle", "label", "tie", "similarity", "score", "side"]
        ]

    def movement(self, account: str, by: Period | None = None) -> pd.DataFrame:
        """The mean lean of an author's posts in each period."""
        posts = self.posts(account).dropna(subset=["lean", "created_at"])
        period = pd.Index(period_starts(posts.created_at.to_numpy(), self.timeline(by).by), name="period")
        return posts.groupby(period).lean.agg(lean="mean", posts="size").reset_index()

    def like_minded(self, account: str, k: int = like_minded.DEPTH, approach: str = "opinion-weighted") -> pd.DataFrame:
        """Whom an author might follow, by `opinion-weighted` or `content-only` likeness."""
        author = self.author(account)
        [(content, opinion)] = like_minded.similarities(self.corpus.vectors, self.scores.score.to_numpy(), [author])
        best = like_minded.most_similar(content, opinion, author, like_minded.CONTENT_WEIGHTS[approach], k)
        followed = self.data.follows[[self.corpus.authors[author]]].indices
        table = self.people.iloc[best][["account_id", "handle", "label", "score"]].reset_index(drop=True)
        return table.assign(
            content=content[best], opinion=opinion[best], followed=np.isin(self.corpus.authors[best], followed)
        )

    @cached_property
    def like_minded_accuracy(self) -> pd.DataFrame:
        follows = self.data.follows[self.corpus.authors][:, self.corpus.authors]
        return like_minded.against_follows(self.corpus.vectors, self.scores.score.to_numpy(), follows)

    @cached_property
    def polarisation(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(polarisation(self.stance_input))])

    def network(self, most: int = 500) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The best connected authors of each side at `x` and `y`, and the reposts among them as pairs of rows."""
        authors = len(self.side)
        ties = self.corpus.repost_ties[:authors, :authors]
        if not ties.nnz:
            raise MissingDataError(
                "The network needs reposts among the authors. Import posts with repost_of_author_id."
            )
        degree = pd.Series(np.diff(ties.indptr))
        standing = degree[degree > 0].groupby(self.side[degree > 0]).rank(ascending=False, method="first", pct=True)
        shown = standing.nsmallest(most).index.to_numpy()
        shown = shown[np.diff(ties[shown][:, shown].indptr) > 0]
        among = ties[shown][:, shown]
        x, y = force_layout(among).T
        x = x if x @ (self.side[shown] - self.side[shown].mean()) >= 0 else -x
        edges = pd.DataFrame(dict(zip(("first", "second"), among.tocoo().coords, strict=True))).query("first < second")
        return self.people.iloc[shown].assign(x=x, y=y).reset_index(drop=True), edges

    def leaning(self, grid: float = 1.0) -> pd.DataFrame:
        """Each grid cell's located authors by side, and the `pro_share` among them."""
        cells, accounts = Grid(grid), self.data.accounts
        placed = accounts.located[self.corpus.authors] & (self.side != 0)
        if not placed.any():
            raise MissingDataError(
                "The map needs located authors. Import an accounts file with latitude and longitude."
            )
        latitude, longitude = (
            accounts.latitude[self.corpus.authors[placed]],
            accounts.longitude[self.corpus.authors[placed]],
        )
        authors = pd.DataFrame({"pro": self.side[placed] > 0, "latitude": latitude, "longitude": longitude})
        cell = cells.cells(latitude, longitude)
        table = authors.groupby(cell).agg(
            authors=("pro", "size"), pro=("pro", "sum"), latitude=("latitude", "mean"), longitude=("longitude", "mean")
        )
        table = table.assign(anti=table.authors - table.pro, pro_share=table.pro / table.authors)
        table.insert(0, "name", group_names(cell, latitude, longitude))
        return table.sort_values("authors", ascending=False, kind="stable", ignore_index=True)

    def blind_sample(self, count: int = 100) -> pd.DataFrame:
        """Authors in a random order that no score has a part in, to be labelled. The order stays the same."""
        order = np.argsort(pd.util.hash_pandas_object(self.scores.account_id, index=False).to_numpy())[:count]
        return self.scores.iloc[order][["account_id", "posts"]].reset_index(drop=True)

    @cached_property
    def _post_leans(self) -> np.ndarray:
        """The model's own reading of each post or, if it has none, the side of the anchoring themes that it holds."""
        if "post_leans" in self.run.tables:
            return self.run.table("post_leans").lean.to_numpy()
        anchoring = self.themes[self.themes.origin.isin(["seed", "expansion"])]
        held = self.corpus.post_hashtags[:, self.corpus.hashtags.get_indexer(anchoring.hashtag)]
        return held @ anchoring.side.to_numpy() / np.where(held.sum(axis=1) > 0, held.sum(axis=1), np.nan)
