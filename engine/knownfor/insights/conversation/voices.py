"""The chosen posts beside their authors and those authors' sides, which every view of a conversation draws on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.features.modularity import membership
from knownfor.tasks.biaswatch.sides import ANTI, PRO, camp_of, side_names


@dataclass(frozen=True)
class Voices:
    data: Dataset
    corpus: Corpus
    stance: np.ndarray
    """For each author: 1, -1, 0 for neither, or NaN for undetermined. Before there are seeds, all are NaN."""
    has_sides: bool

    @cached_property
    def camp(self) -> np.ndarray:
        return camp_of(self.stance)

    @cached_property
    def post_camp(self) -> np.ndarray:
        return self.camp[self.corpus.author_of_post]

    def users(self, group_of_post: np.ndarray, groups: int) -> sparse.csr_array:
        """Groups of posts by authors: how many of the group's posts each wrote."""
        return (membership(group_of_post, groups) @ self.corpus.wrote.T).tocsr()

    def by_side(self, users: sparse.csr_array) -> dict[str, np.ndarray]:
        """For each row of `users`, its `pro_authors` and `anti_authors`. Nothing, before there are sides."""
        sides = {"pro_authors": PRO, "anti_authors": ANTI} if self.has_sides else {}
        return {name: (users.sign() @ (self.camp == side)).astype(int) for name, side in sides.items()}

    def authors(self, at: np.ndarray) -> pd.DataFrame:
        """These authors' ids, handles, the `label` by which screens name them, and their sides if there are any."""
        accounts = self.corpus.authors[at]
        table = self.data.accounts.describe(accounts).assign(label=self.data.accounts.labels.take(accounts))
        return table.assign(side=side_names(self.stance[at])) if self.has_sides else table

    def posts(self, at: np.ndarray) -> pd.DataFrame:
        posts = self.corpus.posts
        return self.authors(self.corpus.author_of_post[at]).assign(
            created_at=posts.created_at[at],
            text=posts.text.array.take(at),
            repost_of=self.data.accounts.labels.array.take(posts.repost_of[at], allow_fill=True),
        )
