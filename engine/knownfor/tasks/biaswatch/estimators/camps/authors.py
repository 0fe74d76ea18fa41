"""Describes each author in several ways. This is the slow part that neither seeds nor labels change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.corpus import Corpus
from knownfor.features.meanings import Meanings
from knownfor.numeric.sparse_rows import scale_columns
from knownfor.tasks.biaswatch.estimators.camps.matrices import (
    TINY,
    letter_grams,
    principal_components,
    side_by_side,
    standardised,
    tfidf_rows,
    unit_vectors,
)
from knownfor.tasks.biaswatch.estimators.camps.tone import tone_axes
from knownfor.text.tokens import tokenise

_MOST_WORDS_FOR_GRAMS = 600_000  # A larger corpus has enough examples of whole words, and grams cost ten times more.
_TOPICS = 96
_PROFILE_TOPICS = 32
_MEANINGS = 128
_IMITATION_PENALTY = 1.0
_LINK_OPENING = "https?://"


@dataclass(frozen=True)
class Wording:
    """Which words and terms each post has, without the dropped hashtags."""

    corpus: Corpus
    dropped: np.ndarray

    @cached_property
    def words(self) -> sparse.csr_array:
        """Posts by the whole vocabulary."""
        tokens = self.corpus.tokens
        words = np.arange(len(tokens.vocabulary))
        return _present(tokens.counts(words), np.isin(words, self.corpus.tokens_of(self.dropped)))

    @cached_property
    def terms(self) -> sparse.csr_array:
        """Posts by the words and pairs of words that are worth learning from."""
        terms = self.corpus.terms
        return _present(terms.counts, terms.containing(self.corpus.tokens_of(self.dropped)))

    @cached_property
    def term_is_marked(self) -> np.ndarray:
        """Marks the terms that are a single hashtag or mention."""
        terms = self.corpus.terms
        return np.asarray(self.corpus.tokens.vocabulary.str.match("[#@]"))[terms.first] & (terms.second < 0)

    @cached_property
    def grams(self) -> sparse.csr_array | None:
        """The vocabulary by runs of letters. A large corpus has none."""
        return letter_grams(self.corpus.tokens.vocabulary) if self.words.nnz <= _MOST_WORDS_FOR_GRAMS else None


@dataclass(frozen=True)
class AuthorFeatures:
    """A row for each author."""

    wording: sparse.csr_array
    """TF-IDF of words, word pairs and runs of letters."""
    badges: sparse.csr_array
    """TF-IDF of hashtags, repost partners, follows and descriptions, side by side."""
    topics: np.ndarray
    """The main components of `wording` (latent semantic analysis)."""
    profile_topics: np.ndarray
    link_share: np.ndarray
    meaning: np.ndarray
    """The main components of the encoder's vectors; no columns without an encoder."""
    approval: np.ndarray
    """From hostile to approving, standardised; 0 without an encoder."""
    opinion: np.ndarray
    """From reporting to giving an opinion, likewise."""


def describe_authors(dataset: Dataset, posts: Wording, meanings: Meanings | None, seed: int) -> AuthorFeatures:
    corpus = posts.corpus
    wrote = corpus.wrote
    authors = len(corpus.authors)
    rng = np.random.default_rng(seed)
    words = wrote @ posts.words
    wording = tfidf_rows(wrote @ posts.terms)
    if posts.grams is not None:
        wording = side_by_side(wording, tfidf_rows(words @ posts.grams))
    topics, spread = principal_components(wording, _TOPICS, rng)

    profiles = _profiles(pd.Series(dataset.accounts.descriptions.take(corpus.authors)))
    hashtags = tfidf_rows(words[:, np.flatnonzero(corpus.tokens.is_hashtag)])
    circles = [_circle(corpus.reposts, np.arange(authors)), _circle(dataset.follows, corpus.authors)]
    meaning, tone = _meaning(meanings, wrote, topics)
    has_link = corpus.posts.text.str.contains(_LINK_OPENING).to_numpy(np.float32)
    return AuthorFeatures(
        wording=wording,
        badges=sparse.hstack([hashtags, *circles, profiles], "csr"),
        # Weighting by spread favours what many authors share, which a few labels can teach.
        topics=topics * (spread / (np.sqrt(np.sum(spread**4)) + np.float32(TINY))),
        profile_topics=principal_components(profiles, _PROFILE_TOPICS, rng)[0],
        link_share=wrote @ has_link / wrote.sum(axis=1),
        meaning=meaning,
        approval=tone[:, 0],
        opinion=tone[:, 1],
    )


def _present(counts: sparse.csr_array, hidden: np.ndarray) -> sparse.csr_array:
    present = counts.sign()
    if hidden.any():
        present = scale_columns(present, ~hidden)
        present.eliminate_zeros()
    return present


def _circle(graph: sparse.csr_array, authors: np.ndarray) -> sparse.csr_array:
    """Each author's partners in either direction, and the author too, so that two partners resemble each other."""
    partners = (graph + graph.T + sparse.eye_array(graph.shape[0], dtype=np.float32)).tocsr()
    return tfidf_rows(partners[authors].sign())


def _profiles(descriptions: pd.Series) -> sparse.csr_array:
    tokens = tokenise(descriptions.fillna(""))
    counts = tokens.counts(np.arange(len(tokens.vocabulary)))
    if counts.nnz <= _MOST_WORDS_FOR_GRAMS:
        counts = counts @ letter_grams(tokens.vocabulary)
    return tfidf_rows(counts)


def _meaning(encoded: Meanings | None, wrote: sparse.csr_array, topics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each author's components and tone. Those of authors with no encoded post are predicted from their topics."""
    authors = wrote.shape[0]
    if encoded is None or len(encoded.posts) < 2:
        return np.zeros((authors, 0), np.float32), np.zeros((authors, 2), np.float32)
    own_posts = wrote[:, encoded.posts]
    known = np.flatnonzero(np.diff(own_posts.indptr))
    vectors = encoded.vectors.astype(np.float32)
    vectors = unit_vectors(own_posts[known] @ (vectors - vectors.mean(axis=0)))
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :_MEANINGS]
    measured = np.hstack([vectors @ components, standardised(vectors @ tone_axes(encoded.examples))])
    measured = measured.astype(np.float32)

    examples = topics[known]
    gram = examples.T @ examples + _IMITATION_PENALTY * np.eye(topics.shape[1], dtype=np.float32)
    everyone = topics @ np.linalg.solve(gram, examples.T @ measured)
    everyone[known] = measured
    return everyone[:, :-2], everyone[:, -2:]
