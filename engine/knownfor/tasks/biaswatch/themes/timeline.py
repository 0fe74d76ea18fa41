"""Themes over time (dissertation Tables 5.1 and 5.7). A post counts for the side of its author.

In these tables `side` is 1 for pro, -1 for anti, and 0 for the authors who have no side: neither, or undetermined.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.sides import ANTI, PRO, SIDE_NAMES, camp_of, side_names
from knownfor.tasks.biaswatch.themes.periods import Period, every_period, period_starts, without_strays

OTHER_POSTS = ""
"""Stands in place of a hashtag for the posts that have none of the chosen ones."""
_CAMPS = np.array([ANTI, 0, PRO])
_EARLIER_PERIODS = 3
_TREND_FACTOR = 2
_TREND_POSTS = 3


@dataclass(frozen=True)
class Timeline:
    corpus: Corpus
    stance: np.ndarray
    """For each author: 1, -1, 0 for neither, or NaN for undetermined."""
    themes: pd.DataFrame
    by: Period

    @cached_property
    def starts(self) -> np.ndarray:
        """The start of each post's period. It is NaT for a post without a date, and for a stray."""
        times = self.corpus.posts.created_at
        if np.isnat(times).all():
            raise MissingDataError(
                "Themes over time need dates, and these posts have none. Import them with created_at."
            )
        return period_starts(without_strays(times), self.by)

    @cached_property
    def notes(self) -> list[str]:
        """Which posts are missing from it."""
        undated = int(np.isnat(self.corpus.posts.created_at).sum())
        strays = int(np.isnat(self.starts).sum()) - undated
        left_out = {"no date": undated, "a date far from all the others": strays}
        return [f"Posts with {reason} are left out: {count:,}." for reason, count in left_out.items() if count]

    @cached_property
    def volumes(self) -> pd.DataFrame:
        """In every period, the posts of the authors who are pro, anti, neither and undetermined."""
        posts = pd.DataFrame({"period": self.starts, "side": side_names(self.stance).take(self.corpus.author_of_post)})
        counts = posts.value_counts().unstack(fill_value=0)
        counts = counts.reindex(index=every_period(self.starts, self.by), columns=list(SIDE_NAMES), fill_value=0)
        return counts.rename_axis(columns=None).reset_index()

    def usage(self, hashtags: list[str]) -> pd.DataFrame:
        """The `posts` and `authors` that used each hashtag, by period and side."""
        entries = self.corpus.post_hashtags[:, self._positions(hashtags)].tocoo()
        uses = pd.DataFrame(
            {
                "period": self.starts[entries.row],
                "hashtag": pd.Index(hashtags, dtype="str").take(entries.col),
                "side": self._post_camp[entries.row],
                "author": self.corpus.author_of_post[entries.row],
            }
        )
        return uses.groupby(["period", "hashtag", "side"]).author.agg(posts="size", authors="nunique").reset_index()

    @cached_property
    def theme_usage(self) -> pd.DataFrame:
        return self.usage(list(self.themes.hashtag))

    def colour_of_posts(self, hashtags: list[str]) -> np.ndarray:
        """For each post, the position in `hashtags` of the rarest one that it has, or their number if it has none."""
        has = self.corpus.post_hashtags[:, self._positions(hashtags)].tocsc()
        colour = np.full(len(self.starts), len(hashtags))
        for at in np.argsort(-np.diff(has.indptr), kind="stable"):
            colour[has.indices[has.indptr[at] : has.indptr[at + 1]]] = at
        return colour

    def stacked(self, hashtags: list[str]) -> pd.DataFrame:
        """The `posts` by period, hashtag and side. Each post counts once, as `colour_of_posts` says."""
        periods = self.volumes.period
        names = pd.Index([*hashtags, OTHER_POSTS])
        dated = ~np.isnat(self.starts)
        shape = (len(periods), len(names), len(_CAMPS))
        cell = (
            np.searchsorted(periods.to_numpy(), self.starts[dated]),
            self.colour_of_posts(hashtags)[dated],
            np.searchsorted(_CAMPS, self._post_camp[dated]),
        )
        posts = np.bincount(np.ravel_multi_index(cell, shape), minlength=np.prod(shape)).reshape(shape)
        period, name, camp = np.nonzero(posts)
        table = {"period": periods.array[period], "hashtag": names[name], "side": _CAMPS[camp]}
        return pd.DataFrame(table | {"posts": posts[period, name, camp]})

    def top_themes(self, count: int = 5) -> pd.DataFrame:
        """In each period, each side's most used themes. A side is not credited with the other's."""
        usage = self.theme_usage
        owner = usage.hashtag.map(self.themes.set_index("hashtag").side)
        own = usage[(usage.side == 0) | (usage.side != -owner)]
        ranked = own.sort_values(["period", "side", "authors", "posts"], ascending=[True, False, False, False])
        ranked["rank"] = ranked.groupby(["period", "side"]).cumcount() + 1
        return ranked[ranked["rank"] <= count].reset_index(drop=True)

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """The themes in order of their busiest period, with their `posts` in all and `peak_posts` in it."""
        posts = self.theme_usage.groupby(["hashtag", "period"]).posts.sum().reset_index()
        busiest = posts.loc[posts.groupby("hashtag").posts.idxmax()]
        peaks = self.themes.merge(busiest.rename(columns={"period": "peak", "posts": "peak_posts"}))
        return peaks.sort_values(["peak", "peak_posts"], ascending=[True, False], ignore_index=True)

    def leading(self, count: int) -> list[str]:
        """The themes to show first: the seeds, then those that made up most of a side's posts at their height."""
        volumes = self.volumes
        busiest = {PRO: volumes.pro.max(), ANTI: volumes.anti.max(), 0: (volumes.neither + volumes.undetermined).max()}
        usage = self.theme_usage
        # The root is a compromise: plain shares would favour the quieter side, and plain counts the louder.
        height = usage.posts / np.sqrt(usage.side.map(busiest).clip(lower=1))
        highest = height.groupby(usage.hashtag).max().sort_values(ascending=False)
        return list(dict.fromkeys([*self.themes.hashtag[self.themes.origin == "seed"], *highest.index]))[:count]

    def trends(self, period: pd.Timestamp | None = None) -> pd.DataFrame:
        """Themes whose posts have doubled or halved in `period` (by default the last), against the three before it."""
        periods = pd.Index(self.volumes.period)
        at = len(periods) - 1 if period is None else max(int(periods.get_indexer([period], method="pad")[0]), 0)
        counts = self.theme_usage.pivot_table("posts", "hashtag", "period", "sum", fill_value=0)
        counts = counts.reindex(columns=periods, fill_value=0)
        now = counts.iloc[:, at]
        earlier = counts.iloc[:, max(at - _EARLIER_PERIODS, 0) : at].mean(axis=1)
        emerging = (now >= _TREND_POSTS) & (now >= _TREND_FACTOR * earlier)
        fading = (earlier >= _TREND_POSTS) & (earlier >= _TREND_FACTOR * now)
        table = pd.DataFrame({"period": periods[at], "posts": now, "earlier_posts": earlier})
        table = table.assign(trend=np.where(emerging, "emerging", "fading"), change=now - earlier)
        table = self.themes[["hashtag", "side"]].merge(table[emerging | fading].reset_index())
        return table.sort_values("change", key=np.abs, ascending=False, ignore_index=True)

    @cached_property
    def _post_camp(self) -> np.ndarray:
        return camp_of(self.stance)[self.corpus.author_of_post]

    def _positions(self, hashtags: list[str]) -> np.ndarray:
        return self.corpus.hashtags.get_indexer(pd.Index(hashtags, dtype="str"))
