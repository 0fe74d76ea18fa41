"""Tags by k nearest neighbours."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.numeric.poisson import latent_topics
from knownfor.numeric.ranking import as_matrix, most_alike, top_k_dense
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, ranking_by

_Search = Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]
"""Finds, for some accounts, this many of the nearest examples and their cosines."""
_LDA_ITERATIONS = 200
_TIE_BREAK = 1e-3
"""The weight of popularity, which orders the tags that get no vote."""


class Neighbours(KnownForModel):
    """The tags of the tagged accounts that write most alike, each weighted by the cosine."""

    neighbours: int = Field(50, ge=1, le=1000)
    """How many of the most similar tagged accounts vote."""
    factors: int = Field(0, ge=0, le=1000)
    """Accounts are compared on this many subjects, which LDA finds in their words. 0 compares the words themselves."""

    search_space: ClassVar = {"neighbours": (10, 25, 50, 100, 200)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        examples = data.examples()
        search = self._search_by_subjects(data, seed, progress) if self.factors else self._search_by_words(data)
        example_tags = data.tags.given[examples]

        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            nearest, cosines = search(accounts, self.neighbours + 1)  # One more, as an account may find itself.
            is_other = (nearest >= 0) & (examples[nearest] != accounts[:, None])
            voters = np.where(is_other & (is_other.cumsum(axis=1) <= self.neighbours), nearest, -1)
            votes: sparse.csr_array = as_matrix(voters, cosines, len(examples)) @ example_tags
            return {"popularity": np.tile(_TIE_BREAK * data.tags.shares, (len(accounts), 1)), "words": votes.toarray()}

        return Profiler(data.kinds["words"], ranking_by(parts, centred=True))

    def _search_by_words(self, data: Evidence) -> _Search:
        vectors = data.words.vectors
        of_examples = vectors[data.examples()]
        return lambda accounts, count: most_alike(vectors[accounts], of_examples, count)

    def _search_by_subjects(self, data: Evidence, seed: int, progress: Progress) -> _Search:
        rng = np.random.default_rng(seed)
        subjects, _ = latent_topics(data.words.counts, self.factors, _LDA_ITERATIONS, rng, progress)
        subjects /= np.linalg.norm(subjects, axis=1, keepdims=True) + 1e-9
        of_examples = subjects[data.examples()].T
        return lambda accounts, count: top_k_dense(subjects[accounts] @ of_examples, count)
