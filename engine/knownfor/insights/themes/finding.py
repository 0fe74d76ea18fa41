"""From a set of posts to its themes. A text's reposts and copies count once, and then all get its theme."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.blas import single_threaded_blas
from knownfor.core.progress import Progress, portion, silent
from knownfor.features.corpus import Corpus
from knownfor.features.meanings import Meanings, encode_posts
from knownfor.features.modularity import membership
from knownfor.features.near_copies import leading_copies
from knownfor.features.post_words import of_texts
from knownfor.insights.themes.grouping import MOST_IN_NETWORK, group_texts, weighted
from knownfor.insights.themes.phrases import PHRASES_A_THEME, most_distinct, theme_phrases
from knownfor.insights.themes.stems import Stems, count_stems
from knownfor.numeric.matrices import row_numbers, row_sizes
from knownfor.numeric.sparse_rows import unit_rows, values_at

_KEY_WORDS = 20
_MOST_NAMED_FROM = 1000
"""Texts of each theme."""
_QUOTABLE_STEMS = 8


@dataclass(frozen=True)
class FoundThemes:
    """Themes are numbered from 0, by their number of distinct texts."""

    of_post: np.ndarray
    """Each post's theme, or -1."""
    typicality: np.ndarray
    """For each post, how near its words are to its theme's."""
    phrases: np.ndarray
    """A row for each theme, from its most telling phrase down, and filled up with empty texts."""
    key_words: np.ndarray
    """A row of stems for each theme, by which it is known again after the posts have changed."""


def find_themes(corpus: Corpus, encoder: str = "", seed: int = 0, progress: Progress = silent) -> FoundThemes:
    """`encoder` is the text encoder as a run records it, or empty to work from words alone."""

    def find() -> FoundThemes:
        meanings = encode_posts(corpus, encoder, [], portion(progress, 0, 0.9)) if encoder else None
        progress(0.9 if encoder else 0, "Finding themes")
        with single_threaded_blas():
            return _find(corpus, meanings, seed)

    return corpus.cache.record(FoundThemes, find, encoder, seed)


def _find(corpus: Corpus, meanings: Meanings | None, seed: int) -> FoundThemes:
    posts, text_of_post = np.unique(leading_copies(corpus), return_inverse=True)
    stems = count_stems(of_texts(corpus.tokens, posts))
    # In the order of the texts' hashes, so that a few more or fewer posts leave the sample much as it was.
    order = np.argsort(pd.util.hash_array(corpus.posts.text.iloc[posts].to_numpy(object), categorize=False))
    if meanings is None or not len(meanings.posts):
        sample, vectors = order[row_sizes(stems.uses)[order] > 0][:MOST_IN_NETWORK], None
    else:
        sample, vectors = _encoded_sample(meanings, text_of_post, order, stems.uses)
    theme = group_texts(stems.uses, sample, vectors, seed)

    named_from = order[pd.Series(order).groupby(theme[order]).cumcount().to_numpy() < _MOST_NAMED_FROM]
    named_posts = posts[named_from]
    phrases = []
    if theme.max() >= 0:
        phrases = theme_phrases(
            of_texts(corpus.tokens, named_posts), corpus.posts.text.iloc[named_posts], theme[named_from]
        )
    return FoundThemes(
        of_post=theme[text_of_post],
        typicality=_typicality(stems.uses, theme)[text_of_post],
        phrases=_padded(phrases, PHRASES_A_THEME),
        key_words=_padded(_key_words(stems, named_from, theme), _KEY_WORDS),
    )


def _encoded_sample(
    meanings: Meanings, text_of_post: np.ndarray, order: np.ndarray, uses: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """The texts that the encoder has read and as many others as fit, with a vector or zeros for each."""
    row = np.full(len(order), -1)
    row[text_of_post[meanings.posts]] = np.arange(len(meanings.posts))
    is_read = row[order] >= 0
    sample = np.concatenate([order[is_read], order[~is_read & (row_sizes(uses)[order] > 0)]])[:MOST_IN_NETWORK]
    return sample, meanings.vectors[row[sample]] * (row[sample, None] >= 0)


def _key_words(stems: Stems, texts: np.ndarray, theme: np.ndarray) -> list[list[str]]:
    """Mentions are left out, since the key words are stored with the analyst's changes."""
    words = np.flatnonzero(~stems.spellings.str.startswith("@"))
    best = most_distinct(stems.uses[texts][:, words], theme[texts], _KEY_WORDS)
    return [stems.spellings[words[own]].tolist() for own in best]


def _typicality(uses: sparse.csr_array, theme: np.ndarray) -> np.ndarray:
    """The cosine with the theme's centre. It is cut for a text that is too short to be worth quoting."""
    if theme.max() < 0:
        return np.zeros(len(theme), np.float32)
    vectors = weighted(uses)
    centres = unit_rows(membership(theme) @ vectors)
    text = row_numbers(vectors)
    products = vectors.data * values_at(centres, theme.clip(min=0)[text], vectors.indices)
    cosine = np.bincount(text, products, minlength=len(theme))
    return (cosine * np.minimum(row_sizes(uses) / _QUOTABLE_STEMS, 1)).astype(np.float32)


def _padded(rows: list[list[str]], width: int) -> np.ndarray:
    return np.array([row + [""] * (width - len(row)) for row in rows], str).reshape(len(rows), width)
