"""A dataset's posts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Posts:
    """One entry a post, oldest first. `repost_of` is -1 for an original, and `created_at` is UTC or NaT."""

    author: np.ndarray
    text: pd.Series
    created_at: np.ndarray
    repost_of: np.ndarray

    def __len__(self) -> int:
        return len(self.author)

    def select(self, keep: np.ndarray) -> "Posts":
        return Posts(
            self.author[keep], self.text[keep].reset_index(drop=True), self.created_at[keep], self.repost_of[keep]
        )
