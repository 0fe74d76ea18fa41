"""One-vs-rest logistic regression."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.numeric.regression import logistic
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, ranking_by

_SOLVER_STEPS = 10


class OneVsRest(KnownForModel):
    """A logistic regression on TF-IDF words for each tag. Scores are log odds."""

    penalty: float = Field(0.1, gt=0, le=1000)
    """Higher values pull the words' weights towards zero, so that the model trusts rare words less."""

    search_space: ClassVar = {"penalty": (0.01, 0.03, 0.1, 0.3, 1.0)}

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        examples = data.examples()
        vectors = data.words.vectors
        tags = data.tags
        progress(0, "Learning each tag's words")
        coefficients = logistic(vectors[examples], tags.given[examples], self.penalty, steps=_SOLVER_STEPS)
        intercepts = coefficients[-1, : len(tags)]

        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            return {
                "popularity": np.tile(intercepts, (len(accounts), 1)),
                "words": sparse_times(as_rows(vectors[accounts]), coefficients)[:, : len(tags)],
            }

        return Profiler(data.kinds["words"], ranking_by(parts))
