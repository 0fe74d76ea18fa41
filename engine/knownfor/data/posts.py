"""A dataset's posts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knownfor.text import stated


@dataclass(frozen=True)
class Posts:
    """One entry a post, oldest first. `repost_of` is -1 for an original, and `created_at` is UTC or NaT."""

    author: np.ndarray
    text: pd.Series
    created_at: np.ndarray
    repost_of: np.ndarray
    marks: pd.DataFrame | None = None
    """The `hashtags` and `mentions` that a platform stated for each post, if it did for any."""
    file: pd.Categorical | None = None
    """The name of the imported file that each came from."""

    def __len__(self) -> int:
        return len(self.author)

    def select(self, keep: np.ndarray) -> "Posts":
        text = self.text[keep].reset_index(drop=True)
        marks = None if self.marks is None else self.marks[keep].reset_index(drop=True)
        file = None if self.file is None else self.file[keep]
        return Posts(self.author[keep], text, self.created_at[keep], self.repost_of[keep], marks, file)

    def text_to_tokenise(self, handles: Mapping[str, str] | None = None) -> pd.Series:
        """The texts with their platforms' hashtags and mentions marked. `handles` has present handles by their ids."""
        if self.marks is None:
            return self.text
        has_signs = self.text.str.contains("[#＃@＠]") | self.marks.fillna("").ne("").any(axis=1)
        rows = self.marks.assign(text=self.text)[has_signs & self.marks.notna().any(axis=1)]
        posts = rows[["text", "hashtags", "mentions"]].to_numpy(object, na_value=None)
        texts = self.text.copy()
        texts[rows.index] = [stated.marked(text, tags, mentions, handles or {}) for text, tags, mentions in posts]
        return texts
