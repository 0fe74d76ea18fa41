"""The words that each account uses, and those that others use beside its name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.dataset import Dataset, indicator
from knownfor.text.tfidf import STOP_WORDS, tfidf
from knownfor.text.tokens import Tokens, fold, tokenise

MOST_WORDS = 30_000


@dataclass(frozen=True)
class AccountWords:
    """Texts are the posts, and then each account's name and description if the dataset has them."""

    data: Dataset

    @cached_property
    def _texts(self) -> tuple[Tokens, np.ndarray]:
        accounts, posts = self.data.accounts, self.data.posts
        profiles = accounts.names.fillna("") + " " + accounts.descriptions.fillna("")
        described = np.flatnonzero(profiles != " ")
        texts = pd.concat([posts.text, pd.Series(profiles.take(described))], ignore_index=True)
        arrays = self.data.cache.about(len(texts)).arrays("account-tokens", lambda: tokenise(texts).packed())
        return Tokens.unpacked(arrays), np.concatenate([posts.author, described])

    @cached_property
    def _text_tokens(self) -> sparse.csr_array:
        tokens, _ = self._texts
        return tokens.counts(np.arange(len(tokens.vocabulary)))

    @cached_property
    def _authors(self) -> sparse.csr_array:
        tokens, author = self._texts
        return indicator(author, np.arange(tokens.texts), (len(self.data.accounts), tokens.texts))

    @cached_property
    def _all_counts(self) -> sparse.csr_array:
        return self._authors @ self._text_tokens

    @cached_property
    def _kept(self) -> np.ndarray:
        """The tokens that most accounts use. One that only a single account uses links it to nobody."""
        vocabulary = self._texts[0].vocabulary
        users = np.bincount(self._all_counts.indices, minlength=len(vocabulary)) * ~vocabulary.isin(STOP_WORDS)
        return np.sort(np.argsort(-users, kind="stable")[: min((users > 1).sum(), MOST_WORDS)])

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Accounts by words."""
        return self._all_counts[:, self._kept].sorted_indices()

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return tfidf(self.counts)

    @cached_property
    def naming_texts(self) -> sparse.csr_array:
        """Accounts by the texts of others that name their handle."""
        tokens, accounts = self._texts[0], self.data.accounts
        token = (
            tokens.vocabulary.get_indexer(accounts.labels.str.lower()) if len(tokens.vocabulary) else np.zeros(0, int)
        )
        named = np.flatnonzero((token >= 0) & accounts.labels[: len(token)].str.startswith("@"))
        handles = indicator(named, token[named], (len(accounts), len(tokens.vocabulary)))
        return ((handles @ self._text_tokens.T > 0).astype(np.float32) > self._authors).astype(np.float32).tocsr()

    @cached_property
    def said_vectors(self) -> sparse.csr_array:
        """Unit vectors of the words in the texts that name each account."""
        return tfidf(self.naming_texts @ self._text_tokens[:, self._kept])

    def texts_on(self, topics: pd.Index) -> sparse.csr_array:
        """Texts by topics: a 1 where a text has the topic's name, as a hashtag, as one word or as all of its words."""
        vocabulary = self._texts[0].vocabulary
        stems, stem_names = pd.factorize(_stems(vocabulary))
        text_stems = (self._text_tokens @ indicator(np.arange(len(stems)), stems, (len(stems), len(stem_names)))).sign()
        parts = pd.Series([fold(topic) for topic in topics], dtype=object).str.findall(r"[^\W_]+")
        found = sparse.csr_array((text_stems.shape[0], len(topics)), dtype=np.float32)
        for spelling in (parts.str.join(""), parts.explode().dropna()):
            stem = stem_names.get_indexer(_stems(pd.Index(spelling, dtype="str")))
            topic, known = spelling.index.to_numpy(), stem >= 0
            share = 1 / np.bincount(topic, minlength=len(topics))[topic[known]]
            needs = sparse.csr_array((share, (stem[known], topic[known])), shape=(len(stem_names), len(topics)))
            found = found.maximum((text_stems @ needs > 0.999).astype(np.float32))
        return found

    def uses(self, texts: sparse.csr_array) -> sparse.csr_array:
        """Sums the rows of a matrix of texts by their authors."""
        return self._authors @ texts


def _stems(words: pd.Index) -> pd.Index:
    """Only for matching a topic's name: "#Networks" meets "network"."""
    return words.str.removeprefix("#").str.replace(r"^(.{3,}[^s])s$", r"\1", regex=True)
