"""Copying in the chosen posts: the texts, who posted them and when, and the accounts that flood a theme."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError
from knownfor.core.wording import counted
from knownfor.features.copying import Copying
from knownfor.features.near_copies import leading_copies
from knownfor.insights.conversation.themes import Themes
from knownfor.insights.conversation.voices import Voices
from knownfor.numeric.matrices import row_sizes

_FEWEST_POSTS_TO_FLOOD = 20
_FEWEST_AUTHORS_TO_STAND_OUT = 10
NOTE = "Copying is no sign of bots: people also sign petitions, share headlines and pass on a party's wording."


@dataclass(frozen=True)
class Copies:
    voices: Voices
    seed_posts: Mapping[str, np.ndarray]
    """For pro and anti, if there are sides: marks the posts that have one of its seeds."""

    @cached_property
    def copying(self) -> Copying:
        return Copying(self.voices.corpus)

    @cached_property
    def _own_copy(self) -> np.ndarray:
        return np.where(self.copying.is_own, self.copying.copied_text, -1)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a copied text, numbered from 1 in `copy`, with most `authors` first.

        `versions` counts its wordings, and `half_within_hours` is the shortest time in which half of the copies came.
        `of_pro_seed_users` is the share of those who used a pro seed who did so in this text.
        """
        corpus = self.voices.corpus
        number = self.copying.copied_text
        texts = int(number.max(initial=-1)) + 1
        at = np.flatnonzero(self._own_copy >= 0)
        columns = {"time": corpus.posts.created_at, "version": corpus.text_numbers, "leader": leading_copies(corpus)}
        copies = pd.DataFrame({name: values[at] for name, values in columns.items()}).groupby(number[at])
        users = self.voices.users(self._own_copy, texts)
        table = pd.DataFrame({"copy": np.arange(texts) + 1, "authors": row_sizes(users), "posts": copies.size()})
        table = table.assign(
            reposts=np.bincount(number + 1, minlength=texts + 1)[1:] - table.posts,
            versions=copies.version.nunique(),
            first_post=copies.time.min(),
            last_post=copies.time.max(),
            half_within_hours=np.array([_half_within_hours(times) for _, times in copies.time], float),
            **self.voices.by_side(users),
        )
        for side, has_seed in self.seed_posts.items():
            in_copies = row_sizes(self.voices.users(np.where(has_seed, number, -1), texts))
            table[f"of_{side}_seed_users"] = in_copies / corpus.authors_of(has_seed).sum()
        table["text"] = corpus.posts.text.array.take(copies.leader.first().to_numpy(int))
        table.attrs["notes"] = [self.summary, NOTE] if texts else [self.summary]
        return table

    @property
    def summary(self) -> str:
        number = self.copying.copied_text
        if number.max(initial=-1) < 0:
            return "No text was posted, whole or with small edits, by five accounts or more as their own."
        authors = counted(self.voices.corpus.authors_of(self._own_copy >= 0).sum(), "account")
        return (
            f"{authors} posted {counted(number.max() + 1, 'copied text')} as their own. With their reposts, the copies "
            f"are {(number >= 0).mean():.1%} of the posts."
        )

    def posts(self, copy: int | None = None) -> pd.DataFrame:
        """The copies of the text with this number, or of every text, each oldest first. Reposts are not among them."""
        if copy is not None and not 1 <= copy <= len(self.table):
            raise InputError(f"There is no copied text {copy}. These posts have {len(self.table):,}.")
        at = np.flatnonzero(self._own_copy >= 0 if copy is None else self._own_copy == copy - 1)
        at = at[np.argsort(self._own_copy[at], kind="stable")]
        table = self.voices.posts(at).drop(columns="repost_of")
        table.insert(0, "copy", self._own_copy[at] + 1)
        return table

    @cached_property
    def stuffers(self) -> pd.DataFrame:
        """The accounts that put six hashtags or more into most of their posts, with the latest such post."""
        corpus = self.voices.corpus
        authors = np.flatnonzero(self.copying.stuffers)
        at = np.flatnonzero(self.copying.is_stuffed & self.copying.stuffers[corpus.author_of_post])
        posts = pd.DataFrame({"at": at, "hashtags": row_sizes(corpus.post_hashtags)[at]})
        stuffed = posts.groupby(corpus.author_of_post[at])
        table = self.voices.authors(authors).assign(
            posts=corpus.post_counts[authors],
            stuffed_posts=stuffed.size().to_numpy(),
            hashtags_a_post=stuffed.hashtags.mean().to_numpy(),
            text=corpus.posts.text.array.take(stuffed["at"].last().to_numpy()),
        )
        return table.sort_values("stuffed_posts", ascending=False, kind="stable", ignore_index=True)

    def flooders(self, themes: Themes) -> pd.DataFrame:
        """The accounts that wrote most of a theme's posts, or most of those with a hashtag that others use too."""
        corpus = self.voices.corpus
        shared = np.flatnonzero(corpus.hashtag_authors >= _FEWEST_AUTHORS_TO_STAND_OUT // 2)
        users = sparse.vstack([themes.users, corpus.author_hashtags[:, shared].T], "coo")
        names = themes.names.append("#" + corpus.hashtags[shared])
        share = users.data / users.sum(axis=1)[users.row]
        # Among a handful of authors, somebody is bound to write most.
        stands_out = len(corpus.authors) >= _FEWEST_AUTHORS_TO_STAND_OUT
        floods = (share > 0.5) & (users.data >= _FEWEST_POSTS_TO_FLOOD) & stands_out
        table = self.voices.authors(users.col[floods])
        table = table.assign(
            theme=names.take(users.row[floods]), posts=users.data[floods].astype(int), share=share[floods]
        )
        return table.sort_values("posts", ascending=False, kind="stable", ignore_index=True)


def _half_within_hours(times: pd.Series) -> float:
    known = times.dropna().to_numpy()  # Posts are in order of time.
    if len(known) < 2:
        return np.nan
    half = max((len(known) + 1) // 2, 2)
    return float((known[half - 1 :] - known[: len(known) - half + 1]).min() / np.timedelta64(1, "h"))
