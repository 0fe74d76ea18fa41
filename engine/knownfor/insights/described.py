"""Experts by a description, such as "sourdough baking", which no list needs to have in its name."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.progress import Progress
from knownfor.core.wording import short
from knownfor.data.dataset import Dataset
from knownfor.features.meanings import choose_posts, encode_texts
from knownfor.features.post_words import only_where, words_of
from knownfor.numeric.matrices import indicator, row_sizes
from knownfor.text.function_words import function_words
from knownfor.text.grammar import without_accents
from knownfor.text.tokens import tokenise

_LONGEST_DESCRIPTION = 300
_ENDING = r"^(.{3,}?)(?:ing|ers|ery|er|ed|es|s|e|y)$"
_STEM_LETTERS = 7
_MOST_ENCODED = 2000
"""Of each kind of text."""
_LEAST_COSINE = 0.35
_FAME_WEIGHT = 0.25
_LONGEST_QUOTE = 140


class _Source(NamedTuple):
    opening: str
    """How a reason begins that quotes one of its texts."""
    texts: pd.Series
    weights: sparse.csr_array
    """Accounts by texts: how much a text that fits says for the account."""
    encoded: np.ndarray
    """The texts that the encoder is to read."""


def experts_about(
    data: Dataset, about: str, allowed: np.ndarray, k: int, encoder: bool, progress: Progress
) -> pd.DataFrame:
    """The `allowed` accounts whose lists, profile or own posts fit best. Among those, the more listed come first."""
    wanted = _wanted_stems(about)
    sources = _sources(data)
    fits = [_fit_by_words(source.texts, wanted) for source in sources]
    if encoder:
        _add_fit_by_meaning(data, about, sources, fits, progress)
    parts = np.array([np.log1p(source.weights @ fit) for source, fit in zip(sources, fits, strict=True)])
    curators = data.listings.curator_counts
    score = parts.sum(axis=0) * (1 + _FAME_WEIGHT * np.log1p(curators)) * allowed
    experts = np.argsort(-score, kind="stable")[: min(k, np.count_nonzero(score))]
    if not len(experts):
        remedy = "Try other words." if encoder else "Try other words, or use the text encoder, which reads meaning."
        raise MissingDataError(f"No such account has a list, a profile or a post about {about}. {remedy}")

    table = data.accounts.describe(experts, "expert_id", "expert_handle")
    table.insert(0, "rank", np.arange(len(experts)) + 1)
    table.insert(2, "score", score[experts])
    reasons = [
        _reason(sources[best], fits[best], at)
        for at, best in zip(experts, parts[:, experts].argmax(axis=0), strict=True)
    ]
    table = table.assign(reason=reasons, curators=curators[experts])
    basis = "words and meaning" if encoder else "words"
    table.attrs["notes"] = [f"These are ranked by the {basis} of their lists, profiles and own posts."]
    return table


def _sources(data: Dataset) -> list[_Source]:
    accounts = data.accounts
    listings = data.listings
    posts = data.posts
    size = len(accounts)
    cells = (listings.member, listings.wording)
    listed = sparse.csr_array((np.ones(len(listings)), cells), shape=(size, len(listings.wordings)))
    commonest = np.argsort(-listed.sum(axis=0), kind="stable")[:_MOST_ENCODED]

    described = np.flatnonzero(accounts.descriptions.fillna("") != "")
    profiles = indicator(described, np.arange(len(described)), (size, len(described)))
    most_listed = np.argsort(-listings.curator_counts[described], kind="stable")[:_MOST_ENCODED]

    own = posts.select(posts.repost_of < 0)
    # Someone who posts all day will touch on everything, so each of their posts says less.
    share = 1 / np.sqrt(np.bincount(own.author, minlength=size)[own.author])
    wrote = sparse.csr_array((share, (own.author, np.arange(len(own)))), shape=(size, len(own)))
    sources = [
        _Source("listed as", pd.Series(listings.wordings), listed, commonest),
        _Source("the profile says", pd.Series(accounts.descriptions[described]), profiles, most_listed),
        _Source("posted", own.text, wrote, choose_posts(own.text, own.author, _MOST_ENCODED)),
    ]
    if not any(len(source.texts) for source in sources):
        raise MissingDataError("Finding experts by a description needs lists with names, profiles or posts.")
    return [source for source in sources if len(source.texts)]


def _stems(words: pd.Index) -> pd.Index:
    """So that "baking" meets "bakers" and "#bakery"."""
    bare = pd.Index([word if word.isascii() else without_accents(word) for word in words.tolist()], dtype="str")
    return bare.str.removeprefix("#").str.replace(_ENDING, r"\1", regex=True).str[:_STEM_LETTERS]


def _wanted_stems(about: str) -> pd.Index:
    words = words_of(tokenise(pd.Series([about[:_LONGEST_DESCRIPTION]], dtype="str")))
    if not len(words.token) or len(about) > _LONGEST_DESCRIPTION:
        raise InputError(f"Describe the experts in a few words, of at most {_LONGEST_DESCRIPTION} characters.")
    is_telling = ~function_words(words) & np.asarray(words.vocabulary.str.len() > 1)[words.token]
    return _stems(words.vocabulary[(only_where(words, is_telling) if is_telling.any() else words).token]).unique()


def _fit_by_words(texts: pd.Series, wanted: pd.Index) -> np.ndarray:
    """The square of the share of the wanted words that each text has, with the rarer ones weighing more."""
    words = words_of(tokenise(texts))
    stem = wanted.get_indexer(_stems(words.vocabulary))
    matching = np.flatnonzero(stem >= 0)
    has = (
        words.counts(matching) @ indicator(np.arange(len(matching)), stem[matching], (len(matching), len(wanted)))
    ).sign()
    rarity = np.log(1 + len(texts) / (1 + row_sizes(has.T.tocsr())))
    return np.square(has @ rarity / rarity.sum())


def _add_fit_by_meaning(
    data: Dataset, about: str, sources: list[_Source], fits: list[np.ndarray], progress: Progress
) -> None:
    texts = [text for source in sources for text in source.texts.iloc[source.encoded]]
    vectors = encode_texts([about, *texts], data.cache, progress)
    ends = np.cumsum([len(source.encoded) for source in sources])[:-1]
    for source, fit, cosine in zip(sources, fits, np.split(vectors[1:] @ vectors[0], ends), strict=True):
        fit[source.encoded] += np.square(2 * np.maximum(cosine - _LEAST_COSINE, 0))


def _reason(source: _Source, fit: np.ndarray, account: int) -> str:
    own = source.weights[[account]]
    text = source.texts.iloc[own.indices[(own.data * fit[own.indices]).argmax()]]
    return f"{source.opening} “{short(' '.join(text.split()), _LONGEST_QUOTE)}”"
