"""A BiasWatch run beside its posts, with every view of it that the page, the command and the API offer."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError
from knownfor.core.run import Run
from knownfor.core.settings import Part
from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch import like_minded, pictures
from knownfor.tasks.biaswatch.checks import contrasts
from knownfor.tasks.biaswatch.checks.polarisation import polarisation
from knownfor.tasks.biaswatch.labelling.shares import describe_shares
from knownfor.tasks.biaswatch.options import Options
from knownfor.tasks.biaswatch.seeds.hashtags import find_hashtags
from knownfor.tasks.biaswatch.seeds.matching import Seeds
from knownfor.tasks.biaswatch.sides import ANTI, NEITHER, PRO, STANCES, camp_of, stances_of
from knownfor.tasks.biaswatch.stored import accuracy_of, score_table, shares_of
from knownfor.tasks.biaswatch.themes.periods import Period, usual_period
from knownfor.tasks.biaswatch.themes.timeline import Timeline
from knownfor.text.grammar import typed_hashtags

_WHO = ["account_id", "handle", "label", "side", "score"]
_POSTS_IN_AN_EXCERPT = 3


@dataclass(frozen=True)
class Dispute:
    """Accounts are given by id or handle, and hashtags with or without their #. Times are UTC."""

    data: Dataset
    corpus: Corpus
    run: Run
    _timelines: dict[tuple[Period, str], Timeline] = field(default_factory=dict, repr=False)

    PARTS: ClassVar[tuple[Part, ...]] = Options.PARTS
    """The parts of the data that it needs."""

    @classmethod
    def of(cls, data: Dataset, run: Run) -> "Dispute":
        return cls(data, Options.checked(run.request.options).corpus(data), run)

    @cached_property
    def options(self) -> Options:
        return Options.checked(self.run.request.options)

    @cached_property
    def seeds(self) -> Seeds:
        return Seeds.find(self.options.seed_names, self.corpus, self.data.accounts)

    @cached_property
    def seed_users(self) -> np.ndarray:
        """Marks the authors who used a seed of either side."""
        return self.corpus.authors_of(self.seeds.pro.posts | self.seeds.anti.posts)

    @cached_property
    def author_ids(self) -> pd.Index:
        return self.data.accounts.ids.take(self.corpus.authors)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row an author, with their `side`, their `score` if that is pro or anti, and their `lean`."""
        return score_table(self.run)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each side's `share` of all authors, from `low` to `high`. The share is empty until enough are labelled."""
        table = shares_of(self.run)
        table.attrs["notes"] = [describe_shares(table)]
        return table

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """How often a side is `right`, on labels that the fit did not see. It has no row until one can be tested."""
        return accuracy_of(self.run)

    @cached_property
    def themes(self) -> pd.DataFrame:
        return self.run.table("themes")

    @cached_property
    def stance(self) -> np.ndarray:
        """For each author: 1, -1, 0 for neither, or NaN for undetermined."""
        return stances_of(self.scores.side)

    @cached_property
    def camp(self) -> np.ndarray:
        """For each author: 1, -1, or 0 for no side."""
        return camp_of(self.stance)

    @cached_property
    def people(self) -> pd.DataFrame:
        """The scores, with the `label` by which screens name each author."""
        return self.scores.assign(label=self.data.accounts.labels.take(self.corpus.authors))

    def timeline(self, by: Period | None = None, zone: str = "UTC") -> Timeline:
        """Volumes, themes and trends by day, week or month. By default it is whichever suits the posts' span."""
        by = by or usual_period(self.corpus.posts.created_at)
        timeline = Timeline(self.corpus, self.stance, self.themes, by, zone, (self.options.since, self.options.until))
        return self._timelines.setdefault((by, zone), timeline)

    def partisans(self, side: int, by: str = "score", count: int = 10) -> pd.DataFrame:
        """A side's authors with the strongest `score`, or the most `reposted_by`. A label makes nobody stronger."""
        by_model = self.people.assign(score=self.people.chance_pro - self.people.chance_anti)
        people = by_model if self.options.labels_until else self.people
        standing = people[[by, "posts"]].assign(score=side * people.score)[(self.camp == side) & (people[by] != 0)]
        return self.people.loc[standing.nlargest(count, [by, "posts"]).index]

    def posts(
        self,
        account: str | None = None,
        hashtag: str | None = None,
        period: str | pd.Timestamp | None = None,
        by: Period | None = None,
    ) -> pd.DataFrame:
        """The posts of an author, with a hashtag, or in the day, week or month around a date, oldest first."""
        corpus = self.corpus
        keep = np.ones(len(corpus.posts), bool)
        if account is not None:
            keep &= corpus.author_of_post == self.author(account)
        if hashtag is not None:
            keep &= corpus.posts_with(find_hashtags(corpus, typed_hashtags(hashtag)))
        if period is not None:
            keep &= self.timeline(by).in_period(period)
        return self._post_table(np.flatnonzero(keep))

    def posts_of_bars(
        self, period: str | pd.Timestamp, by: Period, hashtags: list[str], hashtag: str | None, side: int | None
    ) -> pd.DataFrame:
        """The very posts that rows of `timeline(by).stacked(hashtags)` count. None is any hashtag, or any side."""
        return self._post_table(np.flatnonzero(self.timeline(by).in_bars(period, hashtags, hashtag, side)))

    @staticmethod
    def examples(posts: pd.DataFrame, count: int = 50) -> pd.DataFrame:
        """Distinct texts among `posts`, the most repeated first, each with its number of `copies`.

        `written_by` names whoever wrote a text's first post or, if that is a repost, its original.
        """
        posts = posts[posts.text.str.strip() != ""]  # Pictures without words are no copies of one another.
        counted = posts.assign(copies=posts.groupby("text").text.transform("size")).drop_duplicates("text")
        chosen = counted.sample(frac=1, random_state=0).nlargest(count, "copies")
        return chosen.assign(written_by=chosen.repost_of.fillna(chosen.label))

    def texts_of(self, authors: Iterable[int], most: int) -> list[list[str]]:
        """For labelling: up to `most` distinct texts of each of these rows of `scores`, spread over their posts."""
        wrote = self.corpus.wrote
        texts = []
        for author in authors:
            own = self.corpus.posts.text.iloc[wrote.indices[wrote.indptr[author] : wrote.indptr[author + 1]]]
            own = own[own.str.strip() != ""].drop_duplicates()
            texts.append(own.iloc[np.linspace(0, len(own) - 1, min(most, len(own))).round().astype(int)].tolist())
        return texts

    def excerpts(self, account_ids: pd.Series) -> list[str]:
        """A few texts of each account on one line. It is empty for an account that wrote none of these posts."""
        rows = self.author_ids.get_indexer(account_ids)
        texts = iter(self.texts_of(rows[rows >= 0], _POSTS_IN_AN_EXCERPT))
        return [" | ".join(next(texts)) if row >= 0 else "" for row in rows]

    @cached_property
    def chances(self) -> np.ndarray:
        """Each author's chances of pro, anti and neither, as the model sees them without their own label."""
        return self.scores[[f"chance_{name}" for name in STANCES]].to_numpy()

    def words(self, count: int = 20) -> pd.DataFrame:
        """For each side, the words that most set its authors apart, with how many of each side use them."""
        return contrasts.telling_words(self.corpus, self.seeds, self.stance, count)

    @cached_property
    def languages(self) -> pd.DataFrame:
        """For each language, its posts by their authors' side, and how many have each side's seeds."""
        return contrasts.languages(self.corpus, self.seeds, self.stance)

    @cached_property
    def dates(self) -> pd.DataFrame:
        """For each side, the days around which it posted."""
        return contrasts.dates(self.corpus, self.stance)

    def typical(self, count: int = 5) -> pd.DataFrame:
        """For pro, anti and neither: posts without a seed by different authors, nearest to their side's words."""
        unseeded = ~(self.seeds.pro.posts | self.seeds.anti.posts)
        stance = self.stance[self.corpus.author_of_post]
        chosen = [
            contrasts.typical_posts(self.corpus, stance == side, unseeded, count) for side in (PRO, ANTI, NEITHER)
        ]
        return self._post_table(np.concatenate(chosen))

    def author(self, account: str) -> int:
        """The row of `scores` for this id or handle."""
        position = self.data.accounts.find(account)
        if position not in self.corpus.authors:
            raise InputError(f"{account} wrote none of these posts, and so has no side. Choose an author.")
        return int(np.searchsorted(self.corpus.authors, position))

    def hashtags_of(self, account: str) -> pd.DataFrame:
        """An author's hashtags, with how many authors of each side use them."""
        own = self.corpus.author_hashtags[[self.author(account)]]
        uses = self.corpus.uses[:, own.indices]
        table = pd.DataFrame({"hashtag": self.corpus.hashtags.take(own.indices), "posts": own.data.astype(int)})
        table["pro_authors"] = ((self.camp == PRO) @ uses).astype(int)
        table["anti_authors"] = ((self.camp == ANTI) @ uses).astype(int)
        owner = self.themes.set_index("hashtag").side.map({value: name for name, value in STANCES.items()})
        table["theme_of"] = table.hashtag.map(owner).astype("str")
        return table.sort_values(["posts", "hashtag"], ascending=[False, True], ignore_index=True)

    def neighbours(self, account: str, count: int = 10) -> pd.DataFrame:
        """The authors tied to one by reposts, and the `count` who write most alike."""
        author = self.author(account)
        [(content, opinion)] = like_minded.similarities(self.corpus.vectors, self.camp, [author])
        alike = like_minded.most_similar(content, opinion, author, 1, count)
        ties = {
            "writes alike": alike[content[alike] > 0],
            "was reposted by them": self.corpus.reposts[[author], : len(self.camp)].indices,
            "reposted them": self.corpus.reposts[:, [author]].tocsc().indices,
        }
        tables = [self.people.iloc[rows][_WHO].assign(tie=tie, similarity=content[rows]) for tie, rows in ties.items()]
        return pd.concat(tables, ignore_index=True)

    def movement(self, account: str, by: Period | None = None) -> pd.DataFrame:
        """The mean lean of an author's posts in each period."""
        timeline = self.timeline(by)
        own = self.corpus.author_of_post == self.author(account)
        dated = self.corpus.posts.created_at[own]
        starts = dated if np.isnat(dated).all() else timeline.starts[own]
        posts = pd.DataFrame({"period": starts, "lean": self._post_leans[own]}).dropna()
        return posts.groupby("period").lean.agg(lean="mean", posts="size").reset_index()

    def like_minded(self, account: str, k: int = like_minded.DEPTH, approach: str = "opinion-weighted") -> pd.DataFrame:
        """Whom an author might follow, by `opinion-weighted` or `content-only` likeness."""
        author = self.author(account)
        [(content, opinion)] = like_minded.similarities(self.corpus.vectors, self.scores.lean.to_numpy(), [author])
        best = like_minded.most_similar(content, opinion, author, like_minded.CONTENT_WEIGHTS[approach], k)
        followed = np.isin(best, self._follows[[author]].indices)
        table = self.people.iloc[best][_WHO].reset_index(drop=True)
        return table.assign(content=content[best], opinion=opinion[best], followed=followed)

    @cached_property
    def like_minded_accuracy(self) -> pd.DataFrame:
        return like_minded.against_follows(self.corpus.vectors, self.scores.lean.to_numpy(), self._follows)

    @cached_property
    def polarisation(self) -> pd.DataFrame:
        """Whether those who repost or follow each other fall into two camps, beside the same for shuffled ties."""
        return pd.DataFrame([asdict(polarisation(self.corpus, self._follows, self.seeds.anchors(self.corpus)))])

    def network(self, most: int = 500) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The best connected authors of each side at `x` and `y`, and the reposts among them as pairs of rows."""
        return pictures.repost_network(self.corpus, self.people, self.camp, most)

    def leaning(self, grid: float = 1.0) -> pd.DataFrame:
        """Each grid cell's located authors by side. `pro_share` is among those who are pro or anti, if any is."""
        return pictures.leaning(self.data.accounts, self.corpus.authors, self.scores.side, grid)

    @cached_property
    def _follows(self) -> sparse.csr_array:
        """Among the authors."""
        return self.data.follows[self.corpus.authors][:, self.corpus.authors]

    def _post_table(self, at: np.ndarray) -> pd.DataFrame:
        posts = self.corpus.posts
        table = self.people.iloc[self.corpus.author_of_post[at]][_WHO].reset_index(drop=True)
        return table.assign(
            created_at=posts.created_at[at],
            text=posts.text.array.take(at),
            repost_of=self.data.accounts.labels.array.take(posts.repost_of[at], allow_fill=True),
            lean=self._post_leans[at],
        )

    @cached_property
    def _post_leans(self) -> np.ndarray:
        """The model's own reading of each post or, if it has none, the side of the seeds that the post has."""
        if "post_leans" in self.run.tables:
            return self.run.table("post_leans").lean.to_numpy()
        added = self.themes[self.themes.origin == "expansion"]
        pro, anti = (
            side.posts | self.corpus.posts_with(self.corpus.hashtags.get_indexer(added.hashtag[added.side == sign]))
            for sign, side in ((PRO, self.seeds.pro), (ANTI, self.seeds.anti))
        )
        return np.where(pro | anti, pro.astype(float) - anti, np.nan)
