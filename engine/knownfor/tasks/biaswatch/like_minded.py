"""Recommending like-minded accounts to follow (dissertation 5.4)."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from knownfor.core.errors import MissingDataError
from knownfor.evaluation.metrics import average_precision, precision
from knownfor.evaluation.paired import results_table
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.sparse_rows import as_rows, sparse_times
from knownfor.numeric.vectors import LANES, padded_zeros

CONTENT_WEIGHTS = {"opinion-weighted": 0.5, "content-only": 1.0}
DEPTH = 20
_STEEPNESS = 5
_TESTED_AUTHORS = 500
_FEWEST_TESTED = 30


def similarities(
    vectors: sparse.csr_array, scores: np.ndarray, authors: Sequence[int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every author's likeness to each of a few, in content and in opinion. Those without a lean are in the middle."""
    opinion = expit(_STEEPNESS * np.nan_to_num(scores))
    # One pass over all the vectors serves as many authors as a row has lanes.
    own = vectors[authors].tocoo()
    terms = padded_zeros(vectors.shape[1], len(authors))
    terms[own.col, own.row] = own.data
    contents = sparse_times(as_rows(vectors, ordered=False), terms)
    for author, content in zip(authors, contents.T, strict=False):
        yield content, 1 - np.abs(opinion - opinion[author])


def most_similar(content: np.ndarray, opinion: np.ndarray, author: int, content_weight: float, k: int) -> np.ndarray:
    likeness = content_weight * content + (1 - content_weight) * opinion
    likeness[author] = -np.inf
    k = min(k, len(likeness) - 1)
    best = np.argpartition(-likeness, k)[:k]
    return best[np.argsort(-likeness[best], kind="stable")]


def against_follows(vectors: sparse.csr_array, scores: np.ndarray, follows: sparse.csr_array) -> pd.DataFrame:
    """Precision and MAP at 20 of both approaches, with follows among the authors as the truth.

    The dissertation tests authors with 20 such followees or more; where too few have, the bar is lowered.
    """
    followees = np.diff(follows.indptr)
    if not followees.any():
        raise MissingDataError(
            "Testing the recommendations needs follows among the authors. "
            "Import a file with follower_id and followee_id."
        )
    needed = next((bar for bar in (DEPTH, 10, 5) if (followees >= bar).sum() >= _FEWEST_TESTED), 1)
    tested = np.random.default_rng(0).permutation(np.flatnonzero(followees >= needed))[:_TESTED_AUTHORS]
    hits = {name: np.zeros((len(tested), DEPTH), bool) for name in CONTENT_WEIGHTS}

    def test_from(start: int) -> None:
        authors = tested[start : start + LANES].tolist()
        for row, (content, opinion) in enumerate(similarities(vectors, scores, authors), start):
            for name, weight in CONTENT_WEIGHTS.items():
                best = most_similar(content, opinion, tested[row], weight, DEPTH)
                hits[name][row, : len(best)] = np.isin(best, follows[[tested[row]]].indices)

    in_parallel(test_from, range(0, len(tested), LANES))
    table = results_table({name: precision(found) for name, found in hits.items()}, "precision")
    table.insert(5, "map", [average_precision(hits[name], followees[tested]).mean() for name in table.model])
    return table.assign(min_followees=needed)
