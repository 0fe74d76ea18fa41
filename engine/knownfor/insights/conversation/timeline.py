"""The timeline of themes from words, with hashtags beside them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.features.modularity import membership
from knownfor.features.near_copies import leading_copies
from knownfor.features.post_words import of_texts
from knownfor.insights.conversation.themes import Themes
from knownfor.insights.themes.phrases import theme_phrases
from knownfor.tasks.biaswatch.themes.timeline import Timeline

_TEXTS_FOR_STORIES = 20_000


@dataclass(frozen=True)
class ThemeTimeline(Timeline):
    """Its tables have a `theme`, which starts with # if it is a hashtag."""

    from_words: Themes = field(kw_only=True)
    key: ClassVar[str] = "theme"

    def marks(self, names: list[str]) -> sparse.csr_array:
        themes = self.from_words
        wanted = pd.Index(names, dtype="str")
        is_hashtag = np.asarray(wanted.str.startswith("#"), bool)
        by_theme = membership(themes.of_post, len(themes.names))[themes.names.get_indexer(wanted[~is_hashtag])].T
        both = sparse.hstack([by_theme, super().marks(wanted[is_hashtag].str[1:].tolist())], "csr")
        return both[:, np.argsort(np.argsort(is_hashtag, kind="stable"))]

    @cached_property
    def stories(self) -> pd.DataFrame:
        """Each `period` with its `posts`, and the `phrases` that set them apart from those of the other periods."""
        corpus = self.corpus
        table = self.volumes[["period"]].assign(posts=self.volumes.sum(axis=1, numeric_only=True))
        period = pd.Index(table.period).get_indexer(self.starts)
        texts = pd.DataFrame({"period": period, "text": leading_copies(corpus)})[period >= 0].drop_duplicates()
        texts = texts.sample(frac=1, random_state=0).groupby("period").head(_TEXTS_FOR_STORIES // len(table) + 1)
        at = texts.index.to_numpy()
        told, group = np.unique(period[at], return_inverse=True)
        phrases = theme_phrases(of_texts(corpus.tokens, at), corpus.posts.text.iloc[at], group)
        return table.assign(phrases=pd.Series([", ".join(own) or None for own in phrases], told, dtype="str"))


def themes_and_hashtags(themes: Themes, hashtags: pd.DataFrame) -> pd.DataFrame:
    """`hashtags` has each `hashtag`, its `side`, its `origin` and its `posts`."""
    columns = ["theme", "side", "origin", "posts"]
    from_words = themes.table.assign(side=themes.table.get("side", 0), origin="words")
    return pd.concat([from_words[columns], hashtags.assign(theme="#" + hashtags.hashtag)[columns]], ignore_index=True)
