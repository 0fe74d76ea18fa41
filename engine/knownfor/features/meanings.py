"""What posts mean, as the text encoder's vectors. Encoding is slow, so a large corpus has only a sample encoded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from knownfor.core.progress import Progress
from knownfor.data.cache import ArrayCache
from knownfor.features.corpus import Corpus
from knownfor.numeric.compiling import thread_count
from knownfor.text.encoder.card import EncoderError, encoder_folder, installed_encoder
from knownfor.text.prose import as_sentence

MOST_ENCODED = 6000
"""Distinct texts. One processor core needs three to five minutes for them."""
_CACHE_FOLDER = "vectors"


@dataclass(frozen=True)
class Meanings:
    posts: np.ndarray
    vectors: np.ndarray
    """One row for each of `posts`."""
    examples: np.ndarray
    """One row for each of the example sentences that were asked for."""


def encode_posts(corpus: Corpus, wanted: str, examples: Sequence[str], progress: Progress) -> Meanings:
    """`wanted` is the encoder as a run records it. Posts that are only links or mentions are left out."""
    if str(installed_encoder()) != wanted:
        raise EncoderError(
            f"This fit needs the text encoder {wanted}, which is not the one on this machine. "
            "Fetch that encoder, or start a new fit."
        )
    posts = choose_posts(corpus.posts.text, corpus.author_of_post)
    text_number, distinct = pd.factorize(corpus.posts.text.iloc[posts])
    vectors = encode_texts([*distinct, *examples], corpus.cache, progress)
    kept = np.linalg.norm(vectors, axis=1)[text_number] > 0
    return Meanings(posts[kept], vectors[text_number[kept]], vectors[len(distinct) :])


def encode_texts(texts: Sequence[str], cache: ArrayCache, progress: Progress) -> np.ndarray:
    """A vector for each text, read as prose by the installed encoder. It is zeros for one that has no words."""
    from knownfor.text.encoder.encoder import Encoder
    from knownfor.text.encoder.store import cached_vectors

    sentences = [as_sentence(text) for text in texts]
    encoder = Encoder(encoder_folder(), thread_count())
    found = cached_vectors(encoder, [*filter(None, sentences)], _folder_in(cache), progress)
    vectors = np.zeros((len(texts), found.shape[-1]), np.float32)
    vectors[np.array([bool(sentence) for sentence in sentences], bool)] = found
    return vectors


def unread_texts(corpus: Corpus) -> int:
    """How many texts the installed encoder has yet to read for `encode_posts`."""
    from knownfor.text.encoder.store import count_missing

    card = installed_encoder()
    sentences = map(
        as_sentence, corpus.posts.text.iloc[choose_posts(corpus.posts.text, corpus.author_of_post)].unique()
    )
    return count_missing(card, [*filter(None, sentences)], _folder_in(corpus.cache)) if card else 0


def _folder_in(cache: ArrayCache) -> Path | None:
    return cache.root and cache.root / _CACHE_FOLDER


def choose_posts(texts: pd.Series, author_of_post: np.ndarray, limit: int = MOST_ENCODED) -> np.ndarray:
    """The posts to encode: one of every author, then a second, and so on up to `limit` distinct texts.

    The order within a round follows a hash of the text, so that mostly the same texts, which are then in the cache,
    are chosen again after more posts are imported or some are filtered out. Copies of a chosen text come free.
    """
    hashes = pd.util.hash_array(texts.to_numpy(object))
    by_hash = np.argsort(hashes, kind="stable")
    by_hash = by_hash[(texts.str.len() > 0).to_numpy()[by_hash]]
    turn = pd.Series(by_hash).groupby(author_of_post[by_hash]).cumcount().to_numpy()
    chosen = pd.unique(hashes[by_hash[np.argsort(turn, kind="stable")]])[:limit]
    return np.flatnonzero(np.isin(hashes, chosen))
