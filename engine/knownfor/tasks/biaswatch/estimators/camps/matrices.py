"""Small operations on feature matrices."""

import numpy as np
import pandas as pd
from scipy import sparse

_GRAM_LENGTHS = (3, 4, 5)
_LONGEST_WORD = 40
_SVD_SAMPLE = 10_000
_SVD_COLUMNS = 50_000
_SVD_POWER_STEPS = 3
TINY = 1e-9


def column_counts(matrix: sparse.csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def rarity(users: np.ndarray, total: int) -> np.ndarray:
    """The inverse document frequency of features that have this many users."""
    return np.log1p(total / np.maximum(users, 1)).astype(np.float32)


def weighted_rows(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Rows of (1 + log count) x weight, scaled to length 1. A weight of 0 empties its column."""
    values = (1 + np.log(counts.data, dtype=np.float32)) * weights.astype(np.float32)[counts.indices]
    squares = sparse.csr_array((np.square(values), counts.indices, counts.indptr), counts.shape)
    values /= np.repeat(np.sqrt(squares.sum(axis=1)) + np.float32(TINY), np.diff(counts.indptr))
    rows = sparse.csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    rows.eliminate_zeros()
    return rows


def tfidf_rows(counts: sparse.csr_array) -> sparse.csr_array:
    """TF-IDF without the columns that only one row has, which can teach nothing about another."""
    users = column_counts(counts)
    return weighted_rows(counts, rarity(users, counts.shape[0]) * (users > 1))


def side_by_side(first: sparse.csr_array, second: sparse.csr_array) -> sparse.csr_array:
    """Two blocks of unit rows as one, in which they weigh the same."""
    return sparse.hstack([first, second], "csr") * np.float32(np.sqrt(0.5))


def letter_grams(vocabulary: pd.Index) -> sparse.csr_array:
    """Words by their runs of letters, which join inflections, misspellings and the parts of hashtags."""
    column_of: dict[str, int] = {}
    columns: list[int] = []
    starts = [0]
    for word in vocabulary.tolist():
        padded = f" {word.lstrip('#@')[:_LONGEST_WORD]} "
        grams = (padded[at : at + length] for length in _GRAM_LENGTHS for at in range(len(padded) - length + 1))
        columns += [column_of.setdefault(gram, len(column_of)) for gram in dict.fromkeys(grams)]
        starts.append(len(columns))
    entries = (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts, np.int32))
    return sparse.csr_array(entries, (len(vocabulary), len(column_of)))


def unit_vectors(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(TINY))


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / (values.std(axis=0) + TINY)


def principal_components(rows: sparse.csr_array, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each row's scores on the leading components, and each component's spread, by randomised SVD of a sample."""
    sample = rows[rng.permutation(rows.shape[0])[:_SVD_SAMPLE]]
    users = column_counts(sample)
    columns = np.sort(np.argsort(-users, kind="stable")[: min(_SVD_COLUMNS, np.count_nonzero(users))])
    sample = sample[:, columns]
    count = min(count, *sample.shape)
    if count == 0:
        return np.zeros((rows.shape[0], 0), np.float32), np.zeros(0, np.float32)
    basis = rng.standard_normal((sample.shape[0], count), np.float32)
    for _ in range(_SVD_POWER_STEPS):
        basis = sample @ (sample.T @ (basis - basis.mean(axis=0)))
        basis = np.linalg.qr(basis - basis.mean(axis=0))[0]
    loadings = sample.T @ (basis - basis.mean(axis=0))
    variances, rotation = np.linalg.eigh(loadings.T @ loadings)
    real = variances > 1e-4 * max(variances.max(), 1)
    scores = rows[:, columns] @ (loadings @ (rotation[:, real] / np.sqrt(variances[real])))
    scores -= scores.mean(axis=0)
    return scores, scores.std(axis=0)


def group_centred(values: np.ndarray, group_shares: sparse.csr_array) -> np.ndarray:
    """What is left of each author's values after a regression on the share of their posts in each group."""
    gram = (group_shares.T @ group_shares).toarray().astype(np.float64)
    means = np.linalg.lstsq(gram, group_shares.T @ values, rcond=None)[0]
    return values - group_shares @ means.astype(values.dtype)
