"""What the bounded searches miss, against the exact ones, on a workspace's own data.

python benchmarks/bounded.py WORKSPACE
"""

import sys

import numpy as np
from scipy import sparse

from knownfor import Workspace
from knownfor.core.progress import silent
from knownfor.data.dataset import Dataset
from knownfor.features.account_words import AccountWords
from knownfor.features.corpus import Corpus
from knownfor.features.selection import commonest
from knownfor.numeric.bounded_neighbours import bounded_search
from knownfor.numeric.ranking import Bilinear, top_k, top_k_dense
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.blend.candidates import SEARCHED_A_CANDIDATE
from knownfor.tasks.recommend.blend.signals import FINE_TASTE
from knownfor.text.tfidf import tfidf

CHECKED_ROWS = 500
CHECKED_CURATORS = 2000
SEARCHED_NEIGHBOURS = 30
NEAREST = 10
BEST_BY_TASTE = 90
MOST_POSTS = 500_000
BLOCKS = 20
TIE = 1e-5


def neighbour_recall(name: str, vectors: sparse.csr_array) -> None:
    """A neighbour counts as found if it is as near as the exact tenth, since ties are common."""
    vectors = vectors[np.diff(vectors.indptr) > 0]
    rows = np.random.default_rng(0).permutation(vectors.shape[0])[:CHECKED_ROWS]
    _, all_found = bounded_search(vectors, SEARCHED_NEIGHBOURS)
    found = all_found[rows, :NEAREST]
    exact = []
    for block in np.array_split(rows, BLOCKS):
        cosines = (vectors @ vectors[block].T).toarray().T
        cosines[np.arange(len(block)), block] = 0
        exact.append(top_k_dense(cosines, NEAREST)[1])
    nearest = np.vstack(exact)
    recall = ((found > 0) & (found >= nearest[:, -1:] - TIE)).sum() / (nearest > 0).sum()
    print(f"{name}, {vectors.shape[0]:,} rows: {recall:.1%} of the {NEAREST} nearest", flush=True)


def taste_recall(data: Dataset) -> None:
    """How many of the best members by taste are among the most listed, where the default recommender looks."""
    listings = data.listings
    fitted = FINE_TASTE.model.fit(data, 0, silent)
    sample = slice(None, None, len(listings.curators) // CHECKED_CURATORS + 1)
    score = Bilinear.plain(fitted.tastes[sample], fitted.traits, np.zeros(len(fitted.traits)))
    best, _ = top_k(score, BEST_BY_TASTE, listings.pairs[listings.curators[sample]][:, listings.members])
    searched = commonest(listings.curator_counts[listings.members], SEARCHED_A_CANDIDATE * Blend().candidates)
    print(f"taste, {len(listings.members):,} members: {np.isin(best, searched).mean():.1%} of the best {BEST_BY_TASTE}")


def main() -> None:
    data = Workspace(sys.argv[1]).dataset("listings", "posts")
    listings = data.listings
    if len(data.posts):
        neighbour_recall("accounts by words", AccountWords(data).vectors)
        distinct = data.posts.select(~data.posts.text.duplicated().to_numpy())
        if len(distinct) < MOST_POSTS:
            neighbour_recall("posts by words and pairs", tfidf(Corpus(distinct).terms.counts))
    if len(listings):
        neighbour_recall("members by audience", unit_rows(listings.audiences))
        taste_recall(data)


if __name__ == "__main__":
    main()
