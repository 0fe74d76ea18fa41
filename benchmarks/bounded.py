"""What the bounded searches miss, against the exact ones, on a workspace's own data.

python benchmarks/bounded.py WORKSPACE
"""

import sys

import numpy as np
from scipy import sparse

from knownfor import Workspace
from knownfor.core.progress import silent
from knownfor.features.account_words import AccountWords
from knownfor.features.corpus import Corpus
from knownfor.numeric.bounded_neighbours import bounded_search
from knownfor.numeric.ranking import Bilinear, top_k, top_k_dense
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.recommend.blend.features import SEARCHED_BY_TASTE, TASTES
from knownfor.text.tfidf import tfidf

CHECKED_ROWS, NEAREST = 500, 10


def neighbour_recall(name: str, vectors: sparse.csr_array) -> None:
    """A neighbour counts as found if it is as near as the exact tenth, since ties are common."""
    vectors = vectors[np.diff(vectors.indptr) > 0]
    rows = np.random.default_rng(0).permutation(vectors.shape[0])[:CHECKED_ROWS]
    found, exact = bounded_search(vectors, 30)[1][rows, :NEAREST], []
    for block in np.array_split(rows, 20):
        cosines = (vectors @ vectors[block].T).toarray().T
        cosines[np.arange(len(block)), block] = 0
        exact.append(top_k_dense(cosines, NEAREST)[1])
    nearest = np.vstack(exact)
    recall = ((found > 0) & (found >= nearest[:, -1:] - 1e-5)).sum() / (nearest > 0).sum()
    print(f"{name}, {vectors.shape[0]:,} rows: {recall:.1%} of the {NEAREST} nearest", flush=True)


def main() -> None:
    data = Workspace(sys.argv[1]).dataset("listings", "posts")
    listings = data.listings
    if len(data.posts):
        neighbour_recall("accounts by words", AccountWords(data).vectors)
        distinct = data.posts.select(~data.posts.text.duplicated().to_numpy())
        if len(distinct) < 500_000:
            neighbour_recall("posts by words and pairs", tfidf(Corpus(distinct).terms.counts))
    if len(listings):
        neighbour_recall("members by audience", unit_rows(listings.audiences))
        fitted, own = TASTES[-1].fit(data, 0, silent), slice(None, None, len(listings.curators) // 2000 + 1)
        score = Bilinear.plain(fitted.tastes[own], fitted.traits, np.zeros(len(fitted.traits)))
        best, _ = top_k(score, 90, listings.pairs[listings.curators[own]][:, listings.members])
        searched = np.argsort(-listings.curator_counts[listings.members], kind="stable")[:SEARCHED_BY_TASTE]
        print(f"taste, {len(listings.members):,} members: {np.isin(best, searched).mean():.1%} of the best 90")


if __name__ == "__main__":
    main()
