"""Choosing the candidate tags for a block of accounts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.features.signals import SignalSet
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.known_for.blend.sources import Sources

# Candidates are chosen by votes. A signal gives its best tag about one vote, and the others fewer.
_VOTES_FOR_POPULARITY = 3
_VOTES_FOR_LISTED = 100
_VOTE_SHRINKAGE = 0.05
"""A signal whose best score is much below this has little to say, and casts only part of its votes."""
_SMALLEST_BEST = 1e-3


@dataclass(frozen=True)
class AccountBlock:
    """Some accounts, and what several signals need to know of them. Each matrix has a row for each."""

    sources: Sources
    accounts: np.ndarray

    @cached_property
    def tags_by_words(self) -> np.ndarray:
        vectors = self.sources.side.evidence.words.vectors[self.accounts]
        return self.sources.predict(vectors, self.sources.word_coefficients)

    @cached_property
    def tag_names_used(self) -> np.ndarray:
        return self.sources.side.tag_names.used[self.accounts].log1p().toarray()

    @cached_property
    def list_topics(self) -> np.ndarray:
        return self.sources.list_topics[self.accounts].log1p().toarray()

    @cached_property
    def writes_alike(self) -> sparse.csr_array:
        return self.sources.writes_alike[self.accounts]

    @cached_property
    def followers(self) -> sparse.csr_array:
        return self.sources.followers[self.accounts]

    @cached_property
    def friends(self) -> sparse.csr_array:
        return self.sources.side.follows.friend_shares[self.accounts]

    @cached_property
    def homes(self) -> sparse.csr_array:
        return self.sources.side.homes[self.accounts]


@dataclass(frozen=True)
class TagScore:
    """A signal's recipe: a score for every tag of every account in a block. It helps to choose the candidates."""

    compute: Callable[[AccountBlock], np.ndarray]
    votes: float = 1


@dataclass(frozen=True)
class Pairs:
    """Pairs of an account and a candidate tag, with all that signals need to describe them."""

    block: AccountBlock
    tag: np.ndarray
    """A row for each account."""
    scores: dict[str, np.ndarray]
    """Each `TagScore`, in the shape of `tag`."""
    best_scores: dict[str, np.ndarray]
    """A column of each account's largest."""


def find_candidates(
    signals: SignalSet[Pairs], sources: Sources, accounts: np.ndarray, count: int, listed: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """A row of each account's `count` likeliest tags, and a row of features for each of those tags in turn.

    Tags with a positive value in `listed`, which is accounts by tags, come first.
    """
    block = AccountBlock(sources, accounts)
    tags = len(sources.tags)
    votes = np.tile(_VOTES_FOR_POPULARITY * sources.tags.shares, (len(accounts), 1))
    if listed is not None:
        votes = votes + _VOTES_FOR_LISTED * listed

    all_scores = {}
    best_scores = {}
    for name, recipe in signals.recipes(TagScore).items():
        all_scores[name] = recipe.compute(block)
        best_scores[name] = all_scores[name].max(axis=1, keepdims=True, initial=0) + _SMALLEST_BEST
        votes += all_scores[name] * (recipe.votes / (best_scores[name] + _VOTE_SHRINKAGE))
    tag, _ = top_k_dense(votes, min(count, tags))

    cells = tag + tags * np.arange(len(accounts))[:, None]
    scores = {name: values.take(cells) for name, values in all_scores.items()}
    return tag, signals.matrix(Pairs(block, tag, scores, best_scores), tag.size, order="F")
