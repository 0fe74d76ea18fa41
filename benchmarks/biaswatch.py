"""The neighbour graph beside sparse_dot_topn, and a first run beside a change of seeds, at the size of the
dissertation's largest topic.

pip install ".[peers]" && python benchmarks/biaswatch.py
"""

import os
import resource
import shutil
import tempfile
import time
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn
from timing import medians, print_machine

from knownfor import Workspace
from knownfor.features.corpus import Corpus
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.synthetic.sample import sample_files

AUTHORS, POSTS, NEIGHBOURS = 120_000, 173_000, 10
WORDS, STOP_WORDS = 60_000, 30


def debate() -> pd.DataFrame:
    """Short posts with Zipf's word frequencies, as the sample's few phrases would be far too easy to search."""
    rng = np.random.default_rng(0)
    author = np.concatenate([np.arange(AUTHORS), (AUTHORS * rng.random(POSTS - AUTHORS) ** 3).astype(int)])
    side, lengths = (rng.random(AUTHORS) < 0.4)[author], rng.integers(6, 22, POSTS)
    frequency = 1 / np.arange(STOP_WORDS, STOP_WORDS + WORDS)
    word = rng.choice(WORDS, lengths.sum(), p=frequency / frequency.sum())
    partisan = rng.random(len(word)) < 0.3
    word[partisan] = word[partisan] // 2 * 2 + np.repeat(side, lengths)[partisan]
    hashtag = 2 * np.minimum(rng.zipf(1.5, POSTS), 2000) + (side ^ (rng.random(POSTS) < 0.05))
    tagged = rng.random(POSTS) < 0.3
    texts = np.array(
        [
            " ".join(f"w{number}" for number in words) + (f" #t{tag}" if has_tag else "")
            for words, tag, has_tag in zip(np.split(word, lengths.cumsum()[:-1]), hashtag, tagged, strict=True)
        ],
        object,
    )
    original, is_repost = np.arange(POSTS), rng.random(POSTS) < 0.2
    for own in (side, ~side):
        originals, reposts = np.flatnonzero(own & ~is_repost), np.flatnonzero(own & is_repost)
        original[reposts] = originals[(len(originals) * rng.random(len(reposts)) ** 4).astype(int)]
    ids = pd.Series(author).astype("str")
    return pd.DataFrame(
        {
            "author_id": ids,
            "text": texts[original],
            "created_at": np.datetime64("2024-01-01") + rng.integers(365 * 86_400, size=POSTS).astype("timedelta64[s]"),
            "repost_of_author_id": ids.take(original).where(is_repost).array,
        }
    )


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        warm_up = Workspace(f"{folder}/warm-up")
        warm_up.import_data(sample_files() / "posts.csv")
        workspace = Workspace(f"{folder}/large")
        workspace.import_data(debate())
        for model in ("uop", "camps"):
            warm_up.biaswatch("carfreecentre", "letusdrive", model)
            first, changed = list[float](), list[float]()
            for attempt in range(3):
                shutil.rmtree(workspace.folder / "cache", ignore_errors=True)
                for times, seeds in ((first, ("t2", "t3")), (changed, ("t4", "t5"))):
                    started = time.perf_counter()
                    workspace.biaswatch(*seeds, model, seed=attempt)
                    times.append(time.perf_counter() - started)
            share = np.median(changed) / np.median(first)
            print(f"{model:6} first run {np.median(first):.2f} s, other seeds {np.median(changed):.2f} s ({share:.0%})")
        print(f"peak memory so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
        vectors = Corpus(workspace.dataset("posts").posts).vectors

    matrix, transposed = sparse.csr_matrix(vectors), sparse.csr_matrix(vectors.T)
    peer = partial(sp_matmul_topn, matrix, transposed, top_n=NEIGHBOURS + 1, n_threads=os.cpu_count())
    ours = partial(nearest_neighbours, vectors, NEIGHBOURS)
    # The peer's rows also hold the row itself, at 1.
    error = np.abs(peer().sum(axis=1).A1 - np.sign(np.diff(vectors.indptr)) - ours().sum(axis=1)).max()
    print(f"{vectors.shape[0]:,} authors, {vectors.nnz:,} entries; sums of cosines differ by at most {error:.0e}")
    seconds = medians({"sparse_dot_topn": peer, "knownfor": ours})
    for name, taken in seconds.items():
        print(f"neighbours {name:16} {taken:6.2f} s {seconds['sparse_dot_topn'] / taken:5.1f}x")


if __name__ == "__main__":
    main()
