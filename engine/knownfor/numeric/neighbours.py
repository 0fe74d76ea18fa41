"""Exact nearest neighbours by cosine among sparse, non-negative unit rows."""

from functools import partial

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.ranking import offer
from knownfor.numeric.sparse_rows import Rows, as_rows


def nearest_neighbours(vectors: sparse.csr_array, k: int) -> sparse.csr_array:
    """Row i holds the cosines of the up to `k` other rows that are most like row i."""
    size = vectors.shape[0]
    best, cosines = np.full((size, k), -1, np.int32), np.zeros((size, k), np.float32)
    in_slices(partial(_search, as_rows(vectors), as_rows(vectors.T), best, cosines), size, smallest=64)
    row, place = np.nonzero(best >= 0)
    return sparse.csr_array((cosines[row, place], (row, best[row, place])), shape=(size, size))


@kernel
def _search(vectors: Rows, postings: Rows, best: np.ndarray, cosines: np.ndarray, start: int, stop: int) -> None:
    sums, touched = np.zeros(len(best), np.float32), np.empty(len(best) + 1, np.uint32)
    for row in range(start, stop):
        count = 0
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            term, weight = vectors.columns[at], vectors.values[at]
            for posting in range(np.uint64(postings.starts[term]), np.uint64(postings.starts[term + 1])):
                other = np.uint32(postings.columns[posting])
                touched[count] = other
                count += sums[other] == 0
                sums[other] += weight * postings.values[posting]
        sums[row] = 0
        for other in touched[:count]:
            offer(best, cosines, row, other, sums[other])
            sums[other] = 0
