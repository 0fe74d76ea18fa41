"""Texts that several accounts posted as their own, and accounts that stuff their posts with hashtags."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.features.corpus import Corpus
from knownfor.features.modularity import by_size
from knownfor.features.near_copies import FEWEST_WORDS, leading_copies, lengths_in_words, plain_words
from knownfor.features.post_words import text_of_tokens
from knownfor.numeric.matrices import Arrays, row_sizes

FEWEST_COPIERS = 5
STUFFED_FROM = 6
"""A post with this many hashtags is stuffed."""
_FEWEST_STUFFED_POSTS = 3
_CREDITED = r"(?i)(?:^|\W)[RM]T:? ?@|^[\"“]@\S+:"
"""A repost that was typed by hand names its source, so it is no copy."""
_UNMISTAKABLE_WORDS = 15
"""A shorter text may be a saying that people come out with now and then. So it must also come in a burst."""
_BURST = np.timedelta64(7, "D")
_BURST_SHARE = 0.25
_OWN_PHRASE_SHARE = 1 / 3
_LEAST_OWN_WORDING = 0.5
_POSTS_AT_ONCE = 200_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Copying:
    corpus: Corpus

    @cached_property
    def copied_text(self) -> np.ndarray:
        """For each post, the number of the copied text that it has, or -1. The text with most accounts is 0.

        The reposts of a copy have its number too. `is_own` tells them apart.
        """
        return self.corpus.cache.arrays("copied-texts", self._find)["numbers"]

    @cached_property
    def is_own(self) -> np.ndarray:
        """Marks the posts that their authors put forward as their own."""
        posts = self.corpus.posts
        return (posts.repost_of < 0) & ~posts.text.str.contains(_CREDITED).to_numpy(bool)

    @cached_property
    def is_stuffed(self) -> np.ndarray:
        return self.is_own & (row_sizes(self.corpus.post_hashtags) >= STUFFED_FROM)

    @cached_property
    def stuffers(self) -> np.ndarray:
        """Marks the authors who stuffed several posts, and at least half of their own."""
        stuffed = self.corpus.wrote @ self.is_stuffed
        return (stuffed >= _FEWEST_STUFFED_POSTS) & (2 * stuffed >= self.corpus.wrote @ self.is_own)

    @property
    def left_out(self) -> np.ndarray:
        """Marks the copies, the stuffers' posts, and the reposts of either."""
        corpus = self.corpus
        by_stuffers = self.stuffers[corpus.author_of_post]
        return (self.copied_text >= 0) | by_stuffers | np.isin(corpus.posts.repost_of, corpus.authors[self.stuffers])

    def _find(self) -> Arrays:
        corpus = self.corpus
        leader = leading_copies(corpus)
        own = np.flatnonzero(self.is_own)
        posted = pd.DataFrame({"leader": leader[own], "author": corpus.author_of_post[own]}).drop_duplicates()
        accounts = np.bincount(posted.leader, minlength=len(leader))
        candidates = np.flatnonzero(accounts >= FEWEST_COPIERS)
        if len(candidates):
            length = lengths_in_words(plain_words(corpus, candidates))
            is_stock = (length < _UNMISTAKABLE_WORDS) & self._trickles(candidates, leader, own)
            candidates = candidates[(length >= FEWEST_WORDS) & ~is_stock]
        if len(candidates):
            candidates = candidates[self._own_wording(candidates, leader, own) >= _LEAST_OWN_WORDING]
        number = np.full(len(leader), -1, np.int32)
        number[candidates] = by_size(np.arange(len(candidates)), weights=accounts[candidates])
        return {"numbers": number[leader]}

    def _trickles(self, candidates: np.ndarray, leader: np.ndarray, own: np.ndarray) -> np.ndarray:
        """Marks the candidates whose dates show that their copies never came in a burst."""
        posts = own[np.isin(leader[own], candidates)]
        times = pd.Series(self.corpus.posts.created_at[posts]).groupby(leader[posts])
        return np.array([_is_a_trickle(copies.dropna().to_numpy()) for _, copies in times], bool)

    def _own_wording(self, candidates: np.ndarray, leader: np.ndarray, own: np.ndarray) -> np.ndarray:
        """The share of each candidate's runs of three words that belong to it, and not to many different posts.

        People arrive at "our thoughts and prayers are with the victims" without copying, and then its parts are common.
        """
        phrases = self._phrases(candidates).drop_duplicates()
        found = []
        for posts in np.array_split(own, len(own) // _POSTS_AT_ONCE + 1):
            used = self._phrases(posts)
            used = used[used.phrase.isin(phrases.phrase)]
            found.append(used.assign(post=leader[used.post]))
        uses = pd.concat(found)
        inside = uses.value_counts().reindex(pd.MultiIndex.from_frame(phrases), fill_value=0).to_numpy()
        everywhere = uses.phrase.value_counts().reindex(phrases.phrase, fill_value=0).to_numpy()
        belongs = pd.Series(inside >= _OWN_PHRASE_SHARE * everywhere)
        return belongs.groupby(phrases.post.to_numpy()).mean().reindex(candidates).to_numpy()

    def _phrases(self, posts: np.ndarray) -> pd.DataFrame:
        """A row for each run of three words in these posts, with a hash of it."""
        words = plain_words(self.corpus, posts)
        hashes = pd.util.hash_array(words.vocabulary.to_numpy(object), categorize=False)[words.token]
        text = text_of_tokens(words)
        whole = text[:-2] == text[2:]
        phrase = (hashes[:-2] * _MIXER + hashes[1:-1]) * _MIXER + hashes[2:]
        return pd.DataFrame({"post": posts[text[:-2][whole]], "phrase": phrase[whole]})


def _is_a_trickle(times: np.ndarray) -> bool:
    """`times` are in order. With too few of them, nothing is shown."""
    most_in_a_burst = (np.searchsorted(times, times + _BURST, "right") - np.arange(len(times))).max(initial=0)
    return len(times) >= FEWEST_COPIERS and most_in_a_burst < max(FEWEST_COPIERS, _BURST_SHARE * len(times))
