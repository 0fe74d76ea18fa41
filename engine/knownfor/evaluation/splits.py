"""Holding listings out. A pair of a curator and a member goes to one side whole, whatever its lists and topics."""

import numpy as np
from scipy import sparse

from knownfor.dataset import Listings, row_numbers
from knownfor.numeric.sparse_rows import values_at


def split_listings(listings: Listings, train_share: float, rng: np.random.Generator) -> tuple[Listings, Listings]:
    """Each curator keeps about `train_share` of their members for training, and at least one."""
    pairs, curator = listings.pairs, row_numbers(listings.pairs)
    sizes = np.diff(pairs.indptr)
    kept = np.maximum(np.floor(sizes * train_share + rng.random(len(sizes))), 1)
    place = np.empty(pairs.nnz)
    place[np.argsort(curator + rng.random(pairs.nnz))] = np.arange(pairs.nnz) - pairs.indptr[curator]
    held = sparse.csr_array(
        ((place >= kept[curator]).astype(np.float32), pairs.indices, pairs.indptr), shape=pairs.shape
    )
    is_held = values_at(held, listings.curator, listings.member) > 0
    return listings.select(~is_held), listings.select(is_held)
