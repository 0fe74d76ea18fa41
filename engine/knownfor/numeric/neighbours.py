"""Exact nearest neighbours by cosine among sparse, non-negative unit rows.

An inverted index spends nearly all its time on a few common terms, which carry little weight. So a search sums the
rare terms first. That gives a bar that a neighbour must clear, and the length of a row's common part bounds what the
common terms can add. Rows are kept in falling order of that length, so the rows that could clear the bar on common
terms alone are a prefix of every list. Identical rows, such as reposts, are searched once.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.draws import scramble
from knownfor.numeric.ranking import offer
from knownfor.numeric.sparse_rows import Rows, as_rows

_COMMON_SHARE = 0.01
_COMMON_AT_LEAST = 200


class _Index(NamedTuple):
    rare: Rows
    rare_postings: Rows
    common: Rows
    common_postings: Rows
    common_length: np.ndarray
    signature: np.ndarray
    """A bit for each of a row's common terms, modulo 64: rows without a shared bit share no common term."""


def nearest_neighbours(vectors: sparse.csr_array, k: int) -> sparse.csr_array:
    """Row i holds the cosines of the up to `k` other rows that are most like row i."""
    size = vectors.shape[0]
    _, first, kind = np.unique(_row_hashes(as_rows(vectors)), return_index=True, return_inverse=True)
    distinct = vectors[first]
    rows_with = np.bincount(distinct.indices, minlength=vectors.shape[1])
    is_common = rows_with > max(_COMMON_SHARE * len(first), _COMMON_AT_LEAST)
    by_frequency = np.argsort(-rows_with, kind="stable")
    common = distinct[:, by_frequency[: is_common.sum()]]
    length = np.sqrt(common.power(2).sum(axis=1)).astype(np.float32)
    order = np.argsort(-length, kind="stable")
    common, rare = common[order], distinct[order][:, np.flatnonzero(~is_common & (rows_with > 1))]
    common_rows = as_rows(common)
    index = _Index(
        as_rows(rare), as_rows(rare.T), common_rows, as_rows(common.T), length[order], _signatures(common_rows)
    )

    best, cosines = np.full((len(first), k), -1, np.int32), np.zeros((len(first), k), np.float32)
    in_slices(partial(_search, index, best, cosines), len(first), smallest=64)

    filled = np.flatnonzero(np.diff(vectors.indptr))
    copies = sparse.csr_array(
        (np.ones(len(filled)), (np.argsort(order)[kind[filled]], filled)), shape=(len(first), size)
    )
    best, cosines = _for_every_copy(as_rows(copies), best, cosines, size)
    row, place = np.nonzero(best >= 0)
    return sparse.csr_array((cosines[row, place], (row.astype(np.int32), best[row, place])), shape=(size, size))


@kernel
def _row_hashes(rows: Rows) -> np.ndarray:
    hashes, bits = np.zeros(len(rows.starts) - 1, np.uint64), rows.values.view(np.uint32)
    for row in range(len(hashes)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            hashes[row] += scramble(np.int64(rows.columns[at]) << 32 | bits[at])
    return hashes


@kernel
def _signatures(rows: Rows) -> np.ndarray:
    signatures = np.zeros(len(rows.starts) - 1, np.uint64)
    for row in range(len(signatures)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            signatures[row] |= np.uint64(1) << np.uint64(rows.columns[at] & 63)
    return signatures


@inlined
def _accumulate(
    rows: Rows, postings: Rows, row: int, before: int, sums: np.ndarray, touched: np.ndarray, count: int
) -> int:
    """Adds the products with the rows below `before`, and notes each row that is met for the first time."""
    for at in range(rows.starts[row], rows.starts[row + 1]):
        term, weight = rows.columns[at], rows.values[at]
        for posting in range(np.uint64(postings.starts[term]), np.uint64(postings.starts[term + 1])):
            other = np.uint32(postings.columns[posting])
            if other >= before:
                break
            touched[np.uint64(count)] = other
            count += sums[other] == 0
            sums[other] += weight * postings.values[posting]
    return count


@inlined
def _common_product(common: Rows, query: np.ndarray, other: int) -> np.float32:
    product = np.float32(0)
    for at in range(np.uint64(common.starts[other]), np.uint64(common.starts[other + 1])):
        product += query[np.uint32(common.columns[at])] * common.values[at]
    return product


@kernel
def _search(index: _Index, best: np.ndarray, cosines: np.ndarray, start: int, stop: int) -> None:
    rare, rare_postings, common, common_postings, length, signature = index
    size, last = len(best), best.shape[1] - 1
    sums, touched = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    query, rising = np.zeros(len(common_postings.starts), np.float32), -length
    for row in range(start, stop):
        for at in range(common.starts[row], common.starts[row + 1]):
            query[common.columns[at]] = common.values[at]
        sums[row] = -np.inf
        count = _accumulate(rare, rare_postings, row, size, sums, touched, 0)

        # The bar: the lowest full cosine among the k that lead on rare terms.
        lead = np.float32(0)
        for other in touched[:count]:
            if sums[other] > lead:
                offer(best, cosines, row, other, sums[other])
                lead = cosines[row, last]
        bar = np.float32(0 if best[row, last] < 0 else 1)
        for place in range(last + 1):
            if best[row, place] >= 0:
                bar = min(bar, cosines[row, place] + _common_product(common, query, best[row, place]))
            best[row, place], cosines[row, place] = -1, 0
        bar *= np.float32(1 - 1e-5)

        reach, own_signature = length[row], signature[row]
        prefix = np.searchsorted(rising, -bar / reach) if reach > 0 else 0
        count = _accumulate(common, common_postings, row, prefix, sums, touched, count)
        for other in touched[:count]:
            cosine = sums[other]
            sums[other] = 0
            if other >= prefix and (cosine + reach * length[other] > bar) & (own_signature & signature[other] != 0):
                cosine += _common_product(common, query, other)
            if cosine > bar:
                offer(best, cosines, row, other, cosine)
                bar = max(bar, cosines[row, last])

        sums[row] = 0
        for at in range(common.starts[row], common.starts[row + 1]):
            query[common.columns[at]] = 0


@kernel
def _for_every_copy(
    copies: Rows, kinds: np.ndarray, kind_cosines: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """A row's nearest are its own copies, then those of the nearest distinct rows, taken in a ring to make no hubs."""
    k = kinds.shape[1]
    best, cosines = np.full((size, k), -1, np.int32), np.zeros((size, k), np.float32)
    for kind in range(len(kinds)):
        first, count = copies.starts[kind], copies.starts[kind + 1] - copies.starts[kind]
        for turn in range(count):
            row = copies.columns[first + turn]
            for step in range(1, min(count, k + 1)):
                offer(best, cosines, row, copies.columns[first + (turn + step) % count], np.float32(1))
            for place in range(k):
                near = kinds[kind, place]
                if near >= 0:
                    start, many = copies.starts[near], copies.starts[near + 1] - copies.starts[near]
                    for step in range(min(many, k)):
                        offer(
                            best, cosines, row, copies.columns[start + (row + step) % many], kind_cosines[kind, place]
                        )
    return best, cosines
