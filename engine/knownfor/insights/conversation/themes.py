"""The themes of the chosen posts as the analyst has edited them, with their authors, sides and typical posts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.wording import counted
from knownfor.features.modularity import by_size
from knownfor.features.near_copies import leading_copies
from knownfor.insights.conversation.voices import Voices
from knownfor.insights.themes.editing import EditedThemes, find_name
from knownfor.tasks.biaswatch.sides import ANTI, PRO
from knownfor.tasks.biaswatch.themes.discovery import one_sided
from knownfor.tasks.biaswatch.themes.periods import without_strays

_PHRASES_SHOWN = 8
_READ_FOR_EACH_QUOTED = 50


@dataclass(frozen=True)
class Themes:
    """Themes are numbered from 0 by their posts. Merged ones are one, and hidden ones are none."""

    voices: Voices
    edited: EditedThemes

    @cached_property
    def _of_found(self) -> np.ndarray:
        found = self.edited.found.of_post
        posts = np.bincount(found + 1, minlength=len(self.edited.names) + 1)[1:]
        return by_size(np.where(self.edited.is_hidden, -1, pd.factorize(self.edited.names)[0]), weights=posts)

    @cached_property
    def of_post(self) -> np.ndarray:
        """Each post's theme, or -1."""
        return np.append(self._of_found, -1)[self.edited.found.of_post]

    @cached_property
    def names(self) -> pd.Index:
        shown = self._of_found >= 0
        return self.edited.names[shown][np.argsort(self._of_found[shown], kind="stable")].unique()

    @property
    def hidden(self) -> list[str]:
        return self.edited.names[self.edited.is_hidden].unique().tolist()

    @cached_property
    def users(self) -> sparse.csr_array:
        """Themes by authors: how many posts each wrote."""
        return self.voices.users(self.of_post, len(self.names))

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a theme, from the largest.

        `share` is of all the chosen posts, and `of_pro` of the pro side's. `texts` counts reposts and copies once.
        `side` is 1 or -1 if that side's authors take the theme up three times as often as the other's, and else 0.
        """
        voices = self.voices
        posts = self.users.sum(axis=1).astype(int)
        table = pd.DataFrame({"theme": self.names, "posts": posts, "share": posts / len(self.of_post)})
        table["texts"] = self._count(leading_copies(voices.corpus) == np.arange(len(self.of_post)))
        table["authors"] = np.diff(self.users.indptr)
        if voices.has_sides:
            table = table.assign(**voices.by_side(self.users), side=self._sides)
            for name, side in {"of_pro": PRO, "of_anti": ANTI}.items():
                on_side = voices.post_camp == side
                table[name] = self._count(on_side) / (on_side.sum() or np.nan)
        table["peak"] = self._busiest_days
        table["phrases"] = pd.array([self._phrases(at) for at in range(len(table))], "str")
        quoted = [self._typical(self.of_post == at, 1)[0] for at in range(len(table))]
        table["text"] = voices.corpus.posts.text.array.take(np.array(quoted, int))
        table["edited"] = np.isin(np.arange(len(table)), self._of_found[self.edited.is_edited])
        table.attrs["notes"] = self.notes
        return table

    @property
    def notes(self) -> list[str]:
        if not len(self.edited.names):
            return ["These posts are too few, too short or too much alike to show themes."]
        without = int((self.edited.found.of_post < 0).sum())
        notes = [f"Of {counted(len(self.of_post), 'post')}, {without:,} fit no theme."]
        if self.hidden:
            notes.append(f"You have hidden {counted(len(self.hidden), 'theme')}.")
        if self.edited.unmatched:
            notes.append(f"Your edits of {counted(self.edited.unmatched, 'theme')} fit none of these, and are kept.")
        return notes

    def number(self, theme: str) -> int:
        """`theme` is a name, or a part of one."""
        return int(self.names.get_loc(find_name(theme, self.names)))

    def typical(self, theme: str | None = None, count: int = 5) -> pd.DataFrame:
        """Posts to quote for one theme or for each, by different authors. With sides, each side has `count`."""
        voices = self.voices
        chosen = [np.zeros(0, int)]
        for at in range(len(self.names)) if theme is None else [self.number(theme)]:
            chosen += [self._typical((self.of_post == at) & (voices.post_camp == side), count) for side in (1, -1, 0)]
        posts = np.concatenate(chosen)
        table = voices.posts(posts)
        table.insert(0, "theme", self.names.take(self.of_post[posts]))
        return table

    def authors(self, theme: str) -> pd.DataFrame:
        """Who posted on a theme, with their `posts` on it and their `share` of it."""
        own = self.users[[self.number(theme)]]
        table = self.voices.authors(own.indices).assign(posts=own.data.astype(int), share=own.data / own.data.sum())
        return table.sort_values(["posts", "account_id"], ascending=[False, True], ignore_index=True)

    def _count(self, posts: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_post[posts] + 1, minlength=len(self.names) + 1)[1:]

    def _typical(self, among: np.ndarray, count: int) -> np.ndarray:
        corpus = self.voices.corpus
        posts = np.flatnonzero(among)
        # An original is quoted before a repost, which may be cut short and is not its author's wording.
        worth = pd.Series(self.edited.found.typicality[posts] + (corpus.posts.repost_of[posts] < 0), posts)
        posts = worth.nlargest(_READ_FOR_EACH_QUOTED * count).index.to_numpy()
        for same in (leading_copies(corpus), corpus.author_of_post):
            posts = posts[~pd.Index(same[posts]).duplicated()]
        return posts[:count]

    def _phrases(self, theme: int) -> str:
        """Merged themes take turns."""
        in_turn = self.edited.found.phrases[self._of_found == theme].T.ravel().tolist()
        return ", ".join(list(dict.fromkeys(filter(None, in_turn)))[:_PHRASES_SHOWN])

    @property
    def _sides(self) -> np.ndarray:
        sides = np.zeros(len(self.names), int)
        for at, side in one_sided(self.users.T.sign().tocsc(), self.voices.camp, len(sides), np.zeros(0, int)):
            sides[at] = side
        return sides

    @property
    def _busiest_days(self) -> pd.Series:
        day = without_strays(self.voices.corpus.posts.created_at).astype("datetime64[D]")
        posts = pd.DataFrame({"theme": self.of_post, "day": day}).value_counts().reset_index()
        return posts.drop_duplicates("theme").set_index("theme").day.reindex(range(len(self.names)))
