"""Wsabie (Weston, Bengio and Usunier, 2011): words and tags in one space, learnt with the WARP ranking loss."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from knownfor.core.progress import Progress
from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import fresh_key, random_below, splitmix64
from knownfor.numeric.sparse_rows import Rows, as_rows, find, sparse_times
from knownfor.numeric.vectors import Index, add_scaled, dot, padded, padded_zeros
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, Profiler, ranking_by

_MOST_DRAWS = 200
_INITIAL_LENGTH = 0.1
_ACCOUNT = 0
_GRADIENT = 1
"""The rows of the scratch array: the current account's vector, and the step that its words will take."""


class Wsabie(KnownForModel):
    factors: int = Field(100, ge=1, le=1000)
    """How many numbers describe each word and tag."""
    iterations: int = Field(30, ge=1, le=10_000)
    """How many passes the model makes over the tagged accounts."""
    step: float = Field(0.02, gt=0, le=1)
    """How far each example moves the model at first. It falls to 0 over the passes."""
    longest: float = Field(1.5, gt=0, le=100)
    """No word's or tag's vector may be longer than this. Lower values trust chance patterns less."""

    search_space: ClassVar = {"step": (0.005, 0.02, 0.05), "longest": (1.0, 1.5, 3.0)}
    citation: ClassVar = "Weston, Bengio and Usunier, 2011"

    def fit(self, data: Evidence, seed: int, progress: Progress) -> Profiler:
        examples = data.examples()
        vectors = data.words.vectors
        rng = np.random.default_rng(seed)
        initial_sd = _INITIAL_LENGTH / self.factors**0.5
        words = padded(rng.normal(0, initial_sd, (vectors.shape[1], self.factors)))
        tags = padded(rng.normal(0, initial_sd, (len(data.tags), self.factors)))
        rows = as_rows(vectors)
        given = as_rows(data.tags.given)
        work = padded_zeros(2, self.factors)
        for done in range(self.iterations):
            progress(done / self.iterations, "Learning which words and tags belong together")
            step = np.float32(self.step * (1 - done / self.iterations))
            warp_pass(rng.permutation(examples), rows, given, words, tags, step, self.longest, fresh_key(rng), work)

        def parts(accounts: np.ndarray) -> dict[str, np.ndarray]:
            return {"words": sparse_times(as_rows(vectors[accounts]), words) @ tags.T}

        return Profiler(data.kinds["words"], ranking_by(parts))


@inlined
def _move(vectors: np.ndarray, row: Index, step: np.float32, work: np.ndarray, heading: Index, longest: float) -> None:
    """Steps along a row of `work`, and shortens the vector if it has grown too long."""
    add_scaled(vectors, row, step, work, heading)
    length = np.sqrt(dot(vectors, row, vectors, row))
    if length > longest:
        add_scaled(vectors, row, np.float32(0), work, heading, longest / length)


@kernel
def warp_pass(
    accounts: np.ndarray,
    vectors: Rows,
    given: Rows,
    words: np.ndarray,
    tags: np.ndarray,
    step: np.float32,
    longest: float,
    key: int,
    work: np.ndarray,
) -> None:
    """For each of an account's tags, draws others until one is within the margin. Few draws mean a bad rank."""
    account_row = np.int64(_ACCOUNT)
    gradient_row = np.int64(_GRADIENT)
    harmonic = np.cumsum(1 / np.arange(1, len(tags) + 1))
    for account in accounts:
        work[:] = 0
        for at in range(vectors.starts[account], vectors.starts[account + 1]):
            add_scaled(work, account_row, vectors.values[at], words, vectors.columns[at])
        for at in range(given.starts[account], given.starts[account + 1]):
            right = given.columns[at]
            threshold = dot(work, account_row, tags, right) - 1
            for draws in range(1, min(len(tags), _MOST_DRAWS)):
                key += 1
                wrong = np.int32(random_below(splitmix64(key), len(tags)))
                if dot(work, account_row, tags, wrong) > threshold and find(given, account, wrong) < 0:
                    size = np.float32(step * harmonic[(len(tags) - 1) // draws - 1])
                    add_scaled(work, gradient_row, size, tags, right)
                    add_scaled(work, gradient_row, -size, tags, wrong)
                    _move(tags, right, size, work, account_row, longest)
                    _move(tags, wrong, -size, work, account_row, longest)
                    break
        for at in range(vectors.starts[account], vectors.starts[account + 1]):
            _move(words, vectors.columns[at], vectors.values[at], work, gradient_row, longest)
