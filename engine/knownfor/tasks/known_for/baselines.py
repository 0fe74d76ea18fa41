"""The dissertation's simple baselines (4.4): popularity, nearest neighbours and one-vs-rest logistic regression."""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.core.progress import Progress
from knownfor.numeric.poisson import latent_topics
from knownfor.numeric.ranking import as_matrix, most_alike, top_k_dense
from knownfor.numeric.regression import logistic
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, ranking_by


class TagPopularity(KnownForModel):
    """The same commonest tags for everyone."""

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        shares = data.tags.shares
        return Profiler(data.any, ranking_by(lambda accounts: {"popularity": np.tile(shares, (len(accounts), 1))}))


class Neighbours(KnownForModel):
    """The tags of the tagged accounts that write most alike, each weighted by the cosine."""

    neighbours: int = Field(50, ge=1, le=1000)
    """How many accounts vote."""
    factors: int = Field(0, ge=0, le=1000)
    """Compare accounts on this many LDA topics. 0 compares their TF-IDF words."""

    search_space: ClassVar = {"neighbours": (10, 25, 50, 100, 200)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        examples, words, given = data.examples(), data.words, data.tags.given
        if self.factors:
            themes, _ = latent_topics(words.counts, self.factors, 200, np.random.default_rng(seed), progress)
            themes /= np.linalg.norm(themes, axis=1, keepdims=True) + 1e-9
            known = themes[examples].T
        else:
            known = words.vectors[examples]

        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            if self.factors:
                nearest, cosines = top_k_dense(themes[accounts] @ known, self.neighbours + 1)
            else:
                nearest, cosines = most_alike(words.vectors[accounts], known, self.neighbours + 1)
            other = (nearest >= 0) & (examples[nearest] != accounts[:, None])
            voting = np.where(other & (other.cumsum(axis=1) <= self.neighbours), nearest, -1)
            votes: sparse.csr_array = as_matrix(voting, cosines, len(examples)) @ given[examples]
            # Tags that get no vote come in order of popularity.
            return {"popularity": np.tile(1e-3 * data.tags.shares, (len(accounts), 1)), "words": votes.toarray()}

        return Profiler(data.kinds["words"], ranking_by(parts))


class OneVsRest(KnownForModel):
    """A logistic regression on TF-IDF words for each tag. Scores are log odds."""

    penalty: float = Field(0.1, gt=0, le=1000)
    """The weight of the coefficients' squared length."""

    search_space: ClassVar = {"penalty": (0.01, 0.03, 0.1, 0.3, 1.0)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        examples, vectors, tags = data.examples(), data.words.vectors, data.tags
        progress(0, "Learning each tag's words")
        coefficients = logistic(vectors[examples], tags.given[examples], self.penalty, steps=10)

        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            return {
                "popularity": np.tile(coefficients[-1, : len(tags)], (len(accounts), 1)),
                "words": sparse_times(as_rows(vectors[accounts]), coefficients)[:, : len(tags)],
            }

        return Profiler(data.kinds["words"], ranking_by(parts))
