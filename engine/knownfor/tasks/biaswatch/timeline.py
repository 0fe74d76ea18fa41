"""Themes over time (dissertation Tables 5.1 and 5.7). A post counts for the side of its author."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.periods import Period, every_period, period_starts

SIDE_NAMES = {1: "pro", -1: "anti", 0: "undetermined"}
_EARLIER_PERIODS = 3
_TREND_FACTOR = 2
_TREND_POSTS = 3


@dataclass(frozen=True)
class Timeline:
    corpus: Corpus
    side: np.ndarray
    """1, -1 or 0 for each author."""
    themes: pd.DataFrame
    by: Period

    @cached_property
    def starts(self) -> np.ndarray:
        """Each post's period."""
        if np.isnat(self.corpus.posts.created_at).all():
            raise MissingDataError(
                "Themes over time need dates, and these posts have none. Import them with created_at."
            )
        return period_starts(self.corpus.posts.created_at, self.by)

    @cached_property
    def volumes(self) -> pd.DataFrame:
        """Each side's posts in every period."""
        posts = pd.DataFrame({"period": self.starts, "side": self._post_side})
        counts = posts.value_counts().unstack(fill_value=0)
        counts = counts.reindex(index=every_period(self.starts, self.by), columns=list(SIDE_NAMES), fill_value=0)
        return counts.rename(columns=SIDE_NAMES).rename_axis(columns=None).reset_index()

    @cached_property
    def _period(self) -> np.ndarray:
        """Each post's row in `volumes`. One without a date is past the last."""
        return np.searchsorted(self.volumes.period.to_numpy(), self.starts).astype(np.int32)

    @cached_property
    def _post_side(self) -> np.ndarray:
        return self.side[self.corpus.author_of_post]

    def usage(self, hashtags: list[str]) -> pd.DataFrame:
        """The `posts` and `authors` that used each hashtag, by period and by the authors' side."""
        entries = self.corpus.post_hashtags[:, self.corpus.hashtags.get_indexer(hashtags)].tocoo()
        author = self.corpus.author_of_post[entries.row]
        uses = pd.DataFrame(
            {
                "period": self.starts[entries.row],
                "hashtag": pd.Index(hashtags, dtype="str").take(entries.col),
                "side": self.side[author],
                "author": author,
            }
        )
        return uses.groupby(["period", "hashtag", "side"]).author.agg(posts="size", authors="nunique").reset_index()

    @cached_property
    def theme_usage(self) -> pd.DataFrame:
        return self.usage(list(self.themes.hashtag))

    def shares(self, hashtags: list[str]) -> pd.DataFrame:
        """Each side's posts by period, split among `hashtags`; "" holds the rest. A post with two counts half."""
        entries = self.corpus.post_hashtags[:, self.corpus.hashtags.get_indexer(hashtags)].tocoo()
        periods, names = self.volumes.period, pd.Index([*hashtags, ""])
        tagged = np.bincount(entries.row, minlength=len(self.starts))
        posts = np.zeros((len(periods) + 1, len(names), 3))
        np.add.at(
            posts, (self._period[entries.row], entries.col, self._post_side[entries.row]), 1 / tagged[entries.row]
        )
        np.add.at(posts[:, -1], (self._period, self._post_side), (tagged == 0).astype(float))
        period, name, side = np.nonzero(posts[:-1, :, 1:])
        table = {"period": periods.array[period], "hashtag": names[name], "side": 1 - 2 * side}
        return pd.DataFrame(table | {"posts": posts[period, name, side + 1]})

    def top_themes(self, count: int = 5) -> pd.DataFrame:
        """Each side's most used themes in each period, of its own and the shared ones."""
        owner = self.theme_usage.hashtag.map(self.themes.set_index("hashtag").side)
        own = self.theme_usage[(self.theme_usage.side != 0) & (self.theme_usage.side != -owner)]
        ranked = own.sort_values(["period", "side", "authors", "posts"], ascending=[True, False, False, False])
        ranked["rank"] = ranked.groupby(["period", "side"]).cumcount() + 1
        return ranked[ranked["rank"] <= count].reset_index(drop=True)

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """The themes in order of their busiest period, with their `posts` in all and `peak_posts` in it."""
        posts = self.theme_usage.groupby(["hashtag", "period"]).posts.sum().reset_index()
        peaks = posts.loc[posts.groupby("hashtag").posts.idxmax()].rename(
            columns={"period": "peak", "posts": "peak_posts"}
        )
        return self.themes.merge(peaks).sort_values(["peak", "peak_posts"], ascending=[True, False], ignore_index=True)

    def leading(self, count: int) -> list[str]:
        """The themes to show first: the seeds, then those that made up most of a side's posts at their height."""
        usage = self.theme_usage[self.theme_usage.side != 0]
        busiest = usage.side.map({side: max(self.volumes[name].max(), 1) for side, name in SIDE_NAMES.items()})
        # The root is a compromise: plain shares would favour the quieter side, and plain counts the louder.
        height = (usage.posts / np.sqrt(busiest)).groupby(usage.hashtag).max().sort_values(ascending=False)
        return list(dict.fromkeys([*self.themes.hashtag[self.themes.origin == "seed"], *height.index]))[:count]

    def trends(self, period: pd.Timestamp | None = None) -> pd.DataFrame:
        """Themes whose posts have doubled or halved in `period` (by default the last), against the three before it."""
        periods = pd.Index(self.volumes.period)
        at = len(periods) - 1 if period is None else int(periods.get_indexer([period], method="pad")[0])
        counts = self.theme_usage.pivot_table("posts", "hashtag", "period", "sum", fill_value=0).reindex(
            columns=periods, fill_value=0
        )
        earlier = counts.iloc[:, max(at - _EARLIER_PERIODS, 0) : max(at, 0)].mean(axis=1)
        table = pd.DataFrame({"period": periods[at], "posts": counts.iloc[:, at], "earlier_posts": earlier})
        emerging = (table.posts >= _TREND_POSTS) & (table.posts >= _TREND_FACTOR * earlier)
        fading = (earlier >= _TREND_POSTS) & (earlier >= _TREND_FACTOR * table.posts)
        table = table.assign(trend=np.where(emerging, "emerging", "fading"), change=table.posts - earlier)[
            emerging | fading
        ]
        table = self.themes[["hashtag", "side"]].merge(table.reset_index())
        return table.sort_values("change", key=np.abs, ascending=False, ignore_index=True)
