"""What the bounded searches miss, against the exact ones, on a workspace's own data.

python benchmarks/bounded.py WORKSPACE
"""

import sys

import numpy as np
from scipy import sparse

from knownfor import Workspace
from knownfor.numeric import neighbours
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.progress import silent
from knownfor.recommend.blend.features import SEARCHED_BY_TASTE, TASTES
from knownfor.text.account_words import AccountWords


def neighbour_recall(name: str, vectors: sparse.csr_array, k: int = 10) -> None:
    """A neighbour counts as found if it is as near as the exact k-th, since ties are common."""
    vectors = vectors[np.diff(vectors.indptr) > 0][: neighbours.EXACT_UP_TO]
    exact, found = neighbours.nearest_neighbours(vectors, k), neighbours.bounded_neighbours(vectors, k)
    bar = exact.min(axis=1, explicit=True).toarray()
    recall = (found.data >= np.repeat(bar, np.diff(found.indptr)) - 1e-5).sum() / exact.nnz
    print(
        f"{name}, {vectors.shape[0]:,} rows: {recall:.1%} of the {k} nearest, "
        f"{found.sum() / exact.sum():.1%} of their cosines"
    )


def main() -> None:
    data = Workspace(sys.argv[1]).dataset("listings", "posts")
    listings = data.listings
    if len(data.posts):
        neighbour_recall("words", AccountWords(data).vectors)
    if len(listings):
        neighbour_recall("audiences", unit_rows(listings.pairs.T.tocsr()))
        fitted, own = TASTES[-1].fit(data, 0, silent), slice(None, None, len(listings.curators) // 2000 + 1)
        score = Bilinear.plain(fitted.tastes[own], fitted.traits, np.zeros(len(fitted.traits)))
        best, _ = top_k(score, 90, listings.pairs[listings.curators[own]][:, listings.members])
        searched = np.argsort(-listings.curator_counts[listings.members], kind="stable")[:SEARCHED_BY_TASTE]
        print(f"taste, {len(listings.members):,} members: {np.isin(best, searched).mean():.1%} of the best 90")


if __name__ == "__main__":
    main()
