"""Groups of posts that must not pass for camps: languages, and periods when the seeds belong to different ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.features.corpus import Corpus
from knownfor.numeric.matrices import indicator
from knownfor.tasks.biaswatch.seeds.matching import Seeds

_APART_IN_TIME = 0.8
"""The Kolmogorov-Smirnov distance between the dates of the two sides' seed posts."""
_APART_IN_LANGUAGE = 0.3
"""The total variation distance between their languages."""
_FEWEST_AUTHORS = 5


@dataclass(frozen=True)
class Confounds:
    corpus: Corpus
    seeds: Seeds

    @cached_property
    def post_groups(self) -> np.ndarray:
        """Each post's group, numbered from 0. Sides are only ever compared within a group."""
        language = self.corpus.language_groups
        if self._dividing_time is None:
            return language
        is_later = self.corpus.posts.created_at > self._dividing_time
        return np.unique(2 * language + is_later, return_inverse=True)[1]

    @cached_property
    def author_shares(self) -> sparse.csr_array:
        """The share of each author's posts that is in each group."""
        groups = self.post_groups
        posts_in_group = self.corpus.wrote @ indicator(np.arange(len(groups)), groups, (len(groups), groups.max() + 1))
        return sparse.csr_array(sparse.diags_array(1 / posts_in_group.sum(axis=1)) @ posts_in_group)

    def notes(self) -> Iterator[str]:
        language = self.corpus.language_groups
        pro, anti = (
            np.bincount(language[side.posts], minlength=language.max() + 1) / side.posts.sum()
            for side in (self.seeds.pro, self.seeds.anti)
        )
        if np.abs(pro - anti).sum() / 2 >= _APART_IN_LANGUAGE:
            yield (
                "The two sides' seeds are used in different languages. Authors are compared only with those who write "
                "in the same language, so nobody gets a side for their language. Add seeds in each language."
            )
        if self._dividing_time is not None:
            yield (
                f"One side's seeds were used before {self._dividing_time.astype('datetime64[D]')}, and the other's "
                "after it. Authors are compared only within each period. Check that these seeds really are opposed."
            )

    @cached_property
    def _dividing_time(self) -> np.datetime64 | None:
        """The moment that has nearly all of one side's seed posts up to it and the other's after it, if any has."""
        created_at = self.corpus.posts.created_at
        dated = [side.posts & ~np.isnat(created_at) for side in (self.seeds.pro, self.seeds.anti)]
        if min(self.corpus.authors_of(posts).sum() for posts in dated) < _FEWEST_AUTHORS:
            return None
        pro, anti = (np.sort(created_at[posts]) for posts in dated)
        moments = np.union1d(pro, anti)
        pro_so_far = np.searchsorted(pro, moments, "right") / len(pro)
        anti_so_far = np.searchsorted(anti, moments, "right") / len(anti)
        distance = np.abs(pro_so_far - anti_so_far)
        best = distance.argmax()
        if distance[best] < _APART_IN_TIME:
            return None
        return moments[best] + (moments[best + 1] - moments[best]) // 2
