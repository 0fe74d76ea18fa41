"""The posts' hashtags, for choosing seeds from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knownfor.core.errors import InputError, suggest
from knownfor.features.corpus import Corpus
from knownfor.text.grammar import without_accents

_SEARCHED_FOR_TYPOS = 20_000
_NAMED = 5


def hashtag_table(corpus: Corpus) -> pd.DataFrame:
    """Every hashtag with its numbers of authors and posts, the most widely used first."""
    posts = np.bincount(corpus.post_hashtags.indices, minlength=len(corpus.hashtags))
    table = pd.DataFrame({"hashtag": corpus.hashtags, "authors": corpus.hashtag_authors, "posts": posts})
    return table.sort_values("authors", ascending=False, kind="stable")


def with_overlaps(corpus: Corpus, table: pd.DataFrame, pro: Sequence[str], anti: Sequence[str]) -> pd.DataFrame:
    """Rows of `hashtag_table`, with how many of each hashtag's authors also use each side's hashtags."""
    uses = corpus.uses[:, table.index]

    def shared_authors(names: Sequence[str]) -> np.ndarray:
        return (corpus.users_of(np.flatnonzero(corpus.hashtags.isin(names))) @ uses).astype(int)

    return table.assign(with_pro=shared_authors(pro), with_anti=shared_authors(anti))


def find_hashtags(corpus: Corpus, names: Sequence[str]) -> np.ndarray:
    """Mastodon states #café as cafe, so a name that is not found is tried without its accents."""
    spelt = [name if name in corpus.hashtags else without_accents(name) for name in names]
    found = corpus.hashtags.get_indexer(pd.Index(spelt, dtype="str"))
    if (found < 0).any():
        name = names[found.argmin()]
        raise InputError(
            f"None of the {len(corpus.posts):,} chosen posts has the hashtag #{name}.{_remedy(corpus, name)}"
        )
    return found


def _remedy(corpus: Corpus, name: str) -> str:
    if name in corpus.tokens.vocabulary:
        return f' For the word, write it in quotation marks: "{name}".'
    common = hashtag_table(corpus).hashtag
    if common.empty:
        return ' They have no hashtags at all, so give an @account, a "phrase" or the domain of a link.'
    return suggest(name, common[:_SEARCHED_FOR_TYPOS], "#") or f" The commonest are: #{', #'.join(common[:_NAMED])}."
