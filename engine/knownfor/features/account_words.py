"""The words that each account uses, and those that others use beside its name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.known_tokens import cached_tokens
from knownfor.features.selection import most_shared
from knownfor.numeric.matrices import indicator
from knownfor.text.grammar import fold
from knownfor.text.strings import folded
from knownfor.text.tfidf import STOP_WORDS, tfidf
from knownfor.text.tokens import Tokens

MOST_WORDS = 30_000
_ALL_WORDS = 0.999
"""The shares of a name's words sum to 1, but for rounding, in a text that has them all."""


@dataclass(frozen=True)
class AccountWords:
    """Texts are the posts, and then each account's name and description if the dataset has them."""

    data: Dataset

    @cached_property
    def _texts(self) -> tuple[Tokens, np.ndarray]:
        """The texts' tokens, and each text's author."""
        accounts = self.data.accounts
        posts = self.data.posts
        profiles = accounts.names.fillna("") + " " + accounts.descriptions.fillna("")
        described = np.flatnonzero(profiles != " ")
        handles = None if posts.marks is None else dict(zip(accounts.ids, accounts.handles.fillna(""), strict=True))
        texts = pd.concat([posts.text_to_tokenise(handles), pd.Series(profiles.take(described))], ignore_index=True)
        return cached_tokens(texts, self.data.cache), np.concatenate([posts.author, described])

    @cached_property
    def _authors(self) -> sparse.csr_array:
        tokens, author = self._texts
        return indicator(author, np.arange(tokens.texts), (len(self.data.accounts), tokens.texts))

    @cached_property
    def _kept(self) -> tuple[np.ndarray, sparse.csr_array]:
        """The tokens that most accounts use, and their counts. One that a single account uses links it to nobody."""
        tokens = self._texts[0]
        words = np.flatnonzero(~tokens.vocabulary.isin(STOP_WORDS))
        counts = self._authors @ tokens.counts(words)
        users = np.bincount(counts.indices, minlength=len(words))
        kept = most_shared(users, MOST_WORDS)
        counts = counts[:, kept]
        counts.sort_indices()
        return words[kept], counts

    @property
    def counts(self) -> sparse.csr_array:
        """Accounts by words."""
        return self._kept[1]

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """The counts as TF-IDF vectors of length 1."""
        return tfidf(self.counts)

    @cached_property
    def naming_texts(self) -> sparse.csr_array:
        """Accounts by the texts of others that name their handle."""
        tokens, accounts = self._texts[0], self.data.accounts
        labels = folded(accounts.labels.to_series())
        token = tokens.vocabulary.get_indexer(labels) if len(tokens.vocabulary) else np.zeros(0, int)
        named = np.flatnonzero((token >= 0) & accounts.labels[: len(token)].str.startswith("@"))
        words, column = np.unique(token[named], return_inverse=True)
        naming = indicator(named, column, (len(accounts), len(words))) @ tokens.counts(words).T
        return (naming.sign() > self._authors).astype(np.float32).tocsr()

    @cached_property
    def said_vectors(self) -> sparse.csr_array:
        """Unit vectors of the words in the texts that name each account."""
        return tfidf(self.naming_texts @ self._texts[0].counts(self._kept[0]))

    def texts_on(self, topics: pd.Index) -> sparse.csr_array:
        """Texts by topics: a 1 where a text has the topic's name, as a hashtag, as one word or as all of its words."""
        words = pd.Series([fold(topic) for topic in topics], dtype=object).str.findall(r"[^\W_]+")
        stem_of_token, stems = pd.factorize(_stems(self._texts[0].vocabulary))
        as_one_word = self._texts_with_all(words.str.join(""), len(topics), stem_of_token, stems)
        as_separate_words = self._texts_with_all(words.explode().dropna(), len(topics), stem_of_token, stems)
        return as_one_word.maximum(as_separate_words)

    def _texts_with_all(
        self, words: pd.Series, topics: int, stem_of_token: np.ndarray, stems: pd.Index
    ) -> sparse.csr_array:
        """Texts by topics: a 1 where a text has every one of a topic's `words`, whose index says whose they are."""
        stem = stems.get_indexer(_stems(pd.Index(words, dtype="str")))
        tokens = np.flatnonzero(np.isin(stem_of_token, stem))
        token_stems = indicator(np.arange(len(tokens)), stem_of_token[tokens], (len(tokens), len(stems)))
        text_stems = (self._texts[0].counts(tokens) @ token_stems).sign()

        topic = words.index.to_numpy()
        known = stem >= 0
        share_of_name = 1 / np.bincount(topic, minlength=topics)[topic[known]]
        cells = (stem[known].astype(np.int32), topic[known].astype(np.int32))
        stem_shares = sparse.csr_array((share_of_name.astype(np.float32), cells), shape=(len(stems), topics))
        return (text_stems @ stem_shares > _ALL_WORDS).astype(np.float32)

    def uses(self, texts: sparse.csr_array) -> sparse.csr_array:
        """Sums the rows of a matrix of texts by their authors."""
        return self._authors @ texts


def _stems(words: pd.Index) -> pd.Index:
    """Only for matching a topic's name: "#Networks" meets "network"."""
    return words.str.removeprefix("#").str.replace(r"^(.{3,}[^s])s$", r"\1", regex=True)
