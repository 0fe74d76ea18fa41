"""Holding data out. The seed alone fixes a split, so all models meet the same one."""

from enum import IntEnum

import numpy as np
from scipy import sparse

from knownfor.data.listings import Listings
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.sparse_rows import values_at


class Stream(IntEnum):
    """Independent sequences of random numbers from one seed."""

    TEST = 0
    VALIDATION = 1
    TUNING = 2


def random_stream(seed: int, stream: Stream) -> np.random.Generator:
    return np.random.default_rng([seed, stream])


def split_listings(listings: Listings, train_share: float, rng: np.random.Generator) -> tuple[Listings, Listings]:
    """The listings for training, and those held out.

    Each curator keeps about `train_share` of their members, and at least one. A pair of a curator and a member goes
    to one side whole, whatever its lists and topics.
    """
    pairs = listings.pairs
    curator = row_numbers(pairs)
    sizes = np.diff(pairs.indptr)
    kept = np.maximum(np.floor(sizes * train_share + rng.random(len(sizes))), 1)
    shuffled = np.argsort(curator + rng.random(pairs.nnz))
    place_in_row = np.empty(pairs.nnz)
    place_in_row[shuffled] = np.arange(pairs.nnz) - pairs.indptr[curator]
    is_held_pair = (place_in_row >= kept[curator]).astype(np.float32)
    held = sparse.csr_array((is_held_pair, pairs.indices, pairs.indptr), shape=pairs.shape)
    is_held = values_at(held, listings.curator, listings.member) > 0
    return listings.select(~is_held), listings.select(is_held)
