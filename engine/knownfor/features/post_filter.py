"""Choosing the posts that an analysis reads."""

from collections.abc import Sequence
from datetime import date
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import field_validator

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.settings import Part, TaskOptions
from knownfor.data.dataset import Dataset
from knownfor.data.posts import Posts
from knownfor.features.communities import Communities
from knownfor.features.copying import Copying
from knownfor.features.corpus import Corpus
from knownfor.text.grammar import fold
from knownfor.text.languages import languages_of
from knownfor.text.strings import folded

_LANGUAGES_NAMED = 6


def _items(given: str | Sequence[str] | None) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given or [])
    return sorted({item.strip() for item in text.split(",")} - {""})


class PostFilter(TaskOptions):
    keywords: list[str] = []  # noqa: RUF012
    """A post must contain one of these, in any letter case."""
    since: date | None = None
    until: date | None = None
    """The last day that counts. Days are UTC."""
    languages: list[str] = []  # noqa: RUF012
    """A post must be in one of these, which are ISO 639 codes such as es."""
    exclude_words: list[str] = []  # noqa: RUF012
    """A post that contains one of these is left out."""
    exclude_accounts: list[str] = []  # noqa: RUF012
    """These accounts' posts are left out, and so are the reposts of them."""
    communities: list[str] = []  # noqa: RUF012
    """A post's author must be in the same community as one of these accounts."""
    without_copies: bool = False
    """Of the posts that pass the rest, the copied texts and the posts of hashtag stuffers are left out."""

    PARTS: ClassVar[tuple[Part, ...]] = ("posts", "follows")
    """The parts of the data that it needs."""

    _accounts = field_validator("exclude_accounts", "communities", mode="before")(_items)

    @field_validator("keywords", "languages", "exclude_words", mode="before")
    @classmethod
    def _in_lower_case(cls, given: Any) -> list[str]:
        return sorted({fold(item) for item in _items(given)})

    def corpus(self, data: Dataset) -> Corpus:
        return Corpus.of(data, self.chosen(data))

    def chosen(self, data: Dataset) -> np.ndarray:
        """Marks the posts that pass."""
        data.need_posts()
        posts = data.posts
        keep = self._in_period(posts)
        if self.keywords:
            keep &= _containing(posts.text, self.keywords)
        if self.exclude_words:
            keep &= ~_containing(posts.text, self.exclude_words)
        if self.exclude_accounts:
            excluded = [data.accounts.find(name) for name in self.exclude_accounts]
            keep &= ~np.isin(posts.author, excluded) & ~np.isin(posts.repost_of, excluded)
        if self.languages:
            keep &= self._in_languages(data)
        if self.communities:
            communities = Communities(data)
            keep &= np.any([communities.around(name) for name in self.communities], axis=0)[posts.author]
        if self.without_copies:
            with_copies = self.model_copy(update={"without_copies": False}).corpus(data)
            keep[keep] = ~Copying(with_copies).left_out
        if not keep.any():
            raise InputError(f"None of the {len(posts):,} posts passes the filter. Widen it.")
        return keep

    def _in_period(self, posts: Posts) -> np.ndarray:
        keep = np.ones(len(posts), bool)
        if (self.since or self.until) and np.isnat(posts.created_at).all():
            raise MissingDataError("These posts have no dates to filter by. Import them with a created_at column.")
        if self.since:
            keep &= posts.created_at >= np.datetime64(self.since)
        if self.until:
            keep &= posts.created_at < np.datetime64(self.until) + 1
        return keep

    def _in_languages(self, data: Dataset) -> np.ndarray:
        language = data.cache.arrays("languages", lambda: {"codes": languages_of(data.posts.text)})["codes"]
        present = pd.Series(language).value_counts().index
        if absent := [code for code in self.languages if code not in present]:
            commonest = ", ".join(present[:_LANGUAGES_NAMED])
            raise InputError(f"No post is in the language {absent[0]}. Give a code; the commonest are: {commonest}.")
        return np.isin(language, self.languages)


def _containing(texts: pd.Series, words: Sequence[str]) -> np.ndarray:
    lowered = folded(texts)
    return np.any([lowered.str.contains(word, regex=False) for word in words], axis=0)
