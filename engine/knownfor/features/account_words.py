"""The words that each account uses, and those that others use beside its name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.numeric.matrices import indicator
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
        kept = np.sort(np.argsort(-users, kind="stable")[: min((users > 1).sum(), MOST_WORDS)])
        counts = counts[:, kept]
        counts.sort_indices()
        return words[kept], counts

    @property
    def counts(self) -> sparse.csr_array:
        """Accounts by words."""
        return self._kept[1]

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
        words, column = np.unique(token[named], return_inverse=True)
        naming = indicator(named, column, (len(accounts), len(words))) @ tokens.counts(words).T
        return (naming.sign() > self._authors).astype(np.float32).tocsr()

    @cached_property
    def said_vectors(self) -> sparse.csr_array:
        """Unit vectors of the words in the texts that name each account."""
        return tfidf(self.naming_texts @ self._texts[0].counts(self._kept[0]))

    def texts_on(self, topics: pd.Index) -> sparse.csr_array:
        """Texts by topics: a 1 where a text has the topic's name, as a hashtag, as one word or as all of its words."""
        tokens = self._texts[0]
        stems, stem_names = pd.factorize(_stems(tokens.vocabulary))
        parts = pd.Series([fold(topic) for topic in topics], dtype=object).str.findall(r"[^\W_]+")
        found = sparse.csr_array((tokens.texts, len(topics)), dtype=np.float32)
        for spelling in (parts.str.join(""), parts.explode().dropna()):
            stem = stem_names.get_indexer(_stems(pd.Index(spelling, dtype="str")))
            words = np.flatnonzero(np.isin(stems, stem))
            of_word = indicator(np.arange(len(words)), stems[words], (len(words), len(stem_names)))
            text_stems = (tokens.counts(words) @ of_word).sign()
            topic, known = spelling.index.to_numpy(), stem >= 0
            share = 1 / np.bincount(topic, minlength=len(topics))[topic[known]]
            needs = sparse.csr_array(
                (share.astype(np.float32), (stem[known].astype(np.int32), topic[known].astype(np.int32))),
                shape=(len(stem_names), len(topics)),
            )
            found = found.maximum((text_stems @ needs > 0.999).astype(np.float32))
        return found

    def uses(self, texts: sparse.csr_array) -> sparse.csr_array:
        """Sums the rows of a matrix of texts by their authors."""
        return self._authors @ texts


def _stems(words: pd.Index) -> pd.Index:
    """Only for matching a topic's name: "#Networks" meets "network"."""
    return words.str.removeprefix("#").str.replace(r"^(.{3,}[^s])s$", r"\1", regex=True)
