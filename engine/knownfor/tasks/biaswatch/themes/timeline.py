"""Themes over time (dissertation Tables 5.1 and 5.7). A post counts for the side of its author.

In these tables `side` is 1 for pro, -1 for anti, and 0 for the authors who have no side: neither, or undetermined.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.wording import counted
from knownfor.features.corpus import Corpus
from knownfor.features.modularity import membership
from knownfor.tasks.biaswatch.sides import ANTI, PRO, SIDE_NAMES, camp_of, side_names
from knownfor.tasks.biaswatch.themes.files import file_numbers, file_spans, joined_spans
from knownfor.tasks.biaswatch.themes.periods import (
    Period,
    every_period,
    local_times,
    period_end,
    period_starts,
    without_strays,
)
from knownfor.tasks.biaswatch.themes.trends import EARLIER_PERIODS, SLACK, covered, judge

OTHER_POSTS = ""
"""Stands in place of a theme for the posts that have none of the chosen ones."""
_CAMPS = np.array([ANTI, 0, PRO])


@dataclass(frozen=True)
class Timeline:
    corpus: Corpus
    stance: np.ndarray
    """For each author: 1, -1, 0 for neither, or NaN for undetermined."""
    themes: pd.DataFrame
    by: Period
    zone: str = "UTC"
    days: tuple[date | None, date | None] = (None, None)
    """The first and the last day that the filter lets through."""
    key: ClassVar[str] = "hashtag"
    """The column that names a theme, in `themes` and in every table."""

    def marks(self, names: list[str]) -> sparse.csr_array:
        """Posts by these themes, with a 1 where a post has one."""
        return self.corpus.post_hashtags[:, self.corpus.hashtags.get_indexer(pd.Index(names, dtype="str"))]

    @cached_property
    def starts(self) -> np.ndarray:
        """The start of each post's period. It is NaT for a post without a date, and for a stray."""
        times = self.corpus.posts.created_at
        if np.isnat(times).all():
            raise MissingDataError(
                "Themes over time need dates, and these posts have none. Import them with created_at."
            )
        return period_starts(local_times(without_strays(times), self.zone), self.by)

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

    @cached_property
    def files(self) -> pd.DataFrame:
        """Each imported `file` with its `first_post` and `last_post`, whichever of its `posts` are chosen."""
        spans = file_spans(self.corpus.whole.posts if self.corpus.whole else self.corpus.posts)
        ends = {name: local_times(spans[name].to_numpy(), self.zone) for name in ("first_post", "last_post")}
        return spans.assign(**ends)

    def usage(self, names: list[str]) -> pd.DataFrame:
        """The `posts` and `authors` on each theme by period and side, with their `share` of that side's posts then."""
        entries = self.marks(names).tocoo()
        uses = pd.DataFrame(
            {
                "period": self.starts[entries.row],
                self.key: pd.Index(names, dtype="str").take(entries.col),
                "side": self._post_camp[entries.row],
                "author": self.corpus.author_of_post[entries.row],
            }
        )
        usage = uses.groupby(["period", self.key, "side"]).author.agg(posts="size", authors="nunique")
        return self._with_shares(usage.reset_index())

    @cached_property
    def theme_usage(self) -> pd.DataFrame:
        return self.usage(list(self.themes[self.key]))

    def colour_of_posts(self, names: list[str]) -> np.ndarray:
        """For each post, the position in `names` of the rarest theme that it has, or their number if it has none."""
        has = self.marks(names).tocsc()
        colour = np.full(len(self.starts), len(names))
        for at in np.argsort(-np.diff(has.indptr), kind="stable"):
            colour[has.indices[has.indptr[at] : has.indptr[at + 1]]] = at
        return colour

    def stacked(self, names: list[str]) -> pd.DataFrame:
        """The `posts` and their `share` by period, theme and side. Each post counts once, as `colour_of_posts` says."""
        periods = self.volumes.period
        colours = pd.Index([*names, OTHER_POSTS])
        dated = ~np.isnat(self.starts)
        shape = (len(periods), len(colours), len(_CAMPS))
        cell = (
            np.searchsorted(periods.to_numpy(), self.starts[dated]),
            self.colour_of_posts(names)[dated],
            np.searchsorted(_CAMPS, self._post_camp[dated]),
        )
        posts = np.bincount(np.ravel_multi_index(cell, shape), minlength=np.prod(shape)).reshape(shape)
        period, colour, camp = np.nonzero(posts)
        table = {"period": periods.array[period], self.key: colours[colour], "side": _CAMPS[camp]}
        return self._with_shares(pd.DataFrame(table | {"posts": posts[period, colour, camp]}))

    def in_period(self, day: str | pd.Timestamp) -> np.ndarray:
        """Marks the posts of the period around a day."""
        return self.starts == period_starts(np.array([pd.Timestamp(day).to_datetime64()]), self.by)

    def in_bars(self, day: str | pd.Timestamp, names: list[str], theme: str | None, side: int | None) -> np.ndarray:
        """Marks the very posts that rows of `stacked(names)` count. None is any theme, or any side."""
        keep = self.in_period(day)
        if theme is not None:
            keep &= self.colour_of_posts(names) == (names.index(theme) if theme in names else len(names))
        if side is not None:
            keep &= self._post_camp == side
        return keep

    def top_themes(self, count: int = 5) -> pd.DataFrame:
        """In each period, each side's most used themes. A side is not credited with the other's."""
        usage = self.theme_usage
        owner = usage[self.key].map(self.themes.set_index(self.key).side)
        own = usage[(usage.side == 0) | (usage.side != -owner)]
        ranked = own.sort_values(["period", "side", "authors", "posts"], ascending=[True, False, False, False])
        ranked["rank"] = ranked.groupby(["period", "side"]).cumcount() + 1
        return ranked[ranked["rank"] <= count].reset_index(drop=True)

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """The themes in order of their busiest period, with their `posts` in all and `peak_posts` in it."""
        posts = self.theme_usage.groupby([self.key, "period"]).posts.sum().reset_index()
        busiest = posts.loc[posts.groupby(self.key).posts.idxmax()]
        peaks = self.themes.merge(busiest.rename(columns={"period": "peak", "posts": "peak_posts"}))
        return peaks.sort_values(["peak", "peak_posts"], ascending=[True, False], ignore_index=True)

    def leading(self, count: int | None = None) -> list[str]:
        """The themes to show first: the seeds, then those that made up most of a side's posts at their height."""
        usage = self.theme_usage
        busiest = self._side_posts.groupby("side").max()
        # The root is a compromise: plain shares would favour the quieter side, and plain counts the louder.
        height = usage.posts / np.sqrt(usage.side.map(busiest).clip(lower=1))
        highest = height.groupby(usage[self.key]).max().sort_values(ascending=False)
        return list(dict.fromkeys([*self.themes[self.key][self.themes.origin == "seed"], *highest.index]))[:count]

    def trends(self, period: pd.Timestamp | None = None) -> pd.DataFrame:
        """Themes whose posts have doubled or halved in `period` (by default the last), against the three before it.

        A trend must also hold without the files that begin or end within those periods.
        """
        periods = pd.Index(self.volumes.period)
        at = len(periods) - 1 if period is None else max(int(periods.get_indexer([period], method="pad")[0]), 0)
        compared = periods[max(at - EARLIER_PERIODS, 0) : at + 1]
        bounds = np.append(compared.to_numpy(), period_end(periods[at], self.by))
        cover = covered(bounds, *self._collected)

        def judged(posts: np.ndarray) -> pd.DataFrame:
            in_period = membership(np.where(posts, compared.get_indexer(self.starts), -1), len(compared))
            return judge((in_period @ self._theme_marks).toarray().T, cover)

        seen = judged(np.ones(len(self.starts), bool))
        holds = seen.trend == judged(self._collected_throughout(bounds)).trend
        table = self.themes[[self.key, "side"]].reset_index(drop=True).assign(period=periods[at]).join(seen)[holds]
        table = table.sort_values("change", key=np.abs, ascending=False, ignore_index=True)
        doubtful = int((seen.trend.notna() & ~holds).sum())
        cannot_tell = f"A file begins or ends here, so the trend of {counted(doubtful, 'theme')} cannot be told."
        table.attrs["notes"] = [cannot_tell] if doubtful else []
        return table

    @cached_property
    def _theme_marks(self) -> sparse.csr_array:
        return self.marks(list(self.themes[self.key]))

    @cached_property
    def _collected(self) -> np.ndarray:
        """From when to when there could be chosen posts."""
        since, until = self.days
        days = np.array([since, until], "datetime64[D]") + np.array([0, 1])
        limits = local_times(days.astype("datetime64[s]"), self.zone)
        first = np.fmax(limits[0], self.files.first_post.to_numpy().min())
        last = self.files.last_post.to_numpy().max()
        # Where posts have only a date, the last day is whole.
        if (self.files.last_post == self.files.last_post.dt.normalize()).all():
            last += np.timedelta64(1, "D")
        return np.array([first, np.fmin(limits[1], last)])

    @cached_property
    def _collections(self) -> pd.DataFrame:
        return joined_spans(self.files, file_numbers(self.corpus.posts), self._theme_marks)

    def _collected_throughout(self, bounds: np.ndarray) -> np.ndarray:
        """Marks the posts of the files that were running from the first of `bounds` to the last."""
        start, end = np.clip(bounds[[0, -1]], *self._collected)
        slack = SLACK * (bounds[-1] - bounds[-2])
        spans = self._collections
        # The last file may stop at the start of a whole day, as `_collected` says.
        lasts = spans.last_post >= min(end - slack, spans.last_post.max())
        return np.isin(file_numbers(self.corpus.posts), spans.index[(spans.first_post <= start + slack) & lasts])

    @cached_property
    def _side_posts(self) -> pd.Series:
        """By period and side."""
        return pd.DataFrame({"period": self.starts, "side": self._post_camp.astype(int)}).value_counts()

    def _with_shares(self, table: pd.DataFrame) -> pd.DataFrame:
        all_posts = self._side_posts.reindex(pd.MultiIndex.from_frame(table[["period", "side"]])).to_numpy()
        return table.assign(share=table.posts / all_posts)

    @cached_property
    def _post_camp(self) -> np.ndarray:
        return camp_of(self.stance)[self.corpus.author_of_post]
