"""Themes: their time beside scikit-learn's TF-IDF and NMF, their memory, and their agreement.

python benchmarks/themes.py speed POSTS.csv [--posts 100000]
python benchmarks/themes.py memory POSTS.csv [--posts 1000000]
python benchmarks/themes.py agreement WORKSPACE TRUTH.csv

POSTS.csv has a column `text`. If it has too few rows, more are made by joining the halves of two posts.
TRUTH.csv has `post_id` and, after it, each post's true group.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import knownfor
from knownfor.data.posts import Posts
from knownfor.features.corpus import Corpus
from knownfor.insights.themes.finding import find_themes


def texts_from(path: Path, count: int) -> pd.Series:
    real = pd.read_csv(path, dtype=str, usecols=["text"]).text.dropna().drop_duplicates().sample(frac=1, random_state=0)
    words = [text.split() for text in real]
    pairs = np.random.default_rng(0).integers(len(words), size=(max(count - len(words), 0), 2))
    joined = [" ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :]) for a, b in pairs]
    return pd.Series([*real[:count], *joined], dtype="str")


def timed(name: str, work: Callable[[], object]) -> float:
    started, cpu_started = time.perf_counter(), time.process_time()
    work()
    cpu = time.process_time() - cpu_started
    print(f"{name}: {cpu:.1f} CPU seconds, {time.perf_counter() - started:.1f} on the clock")
    return cpu


def speed(texts: pd.Series) -> None:
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer

    def themes_of(texts: pd.Series) -> int:
        size = len(texts)
        posts = Posts(np.arange(size), texts, np.full(size, "NaT", "datetime64[us]"), np.full(size, -1))
        return len(find_themes(Corpus(posts)).phrases)

    def peer() -> None:
        vectors = TfidfVectorizer(min_df=3, stop_words="english", sublinear_tf=True).fit_transform(texts)
        NMF(found[0], init="nndsvd", random_state=0).fit_transform(vectors)

    themes_of(texts[:2000])  # Loads the compiled kernels.
    found: list[int] = []
    own = timed("Knownfor", lambda: found.append(themes_of(texts)))
    print(f"Ratio: {own / timed(f'TF-IDF and NMF, told that there are {found[0]}', peer):.2f}")


def memory(texts: pd.Series) -> None:
    with tempfile.TemporaryDirectory() as folder:
        authors = np.random.default_rng(0).integers(len(texts) // 10, size=len(texts)).astype(str)
        pd.DataFrame({"author_id": authors, "text": texts}).to_parquet(f"{folder}/posts.parquet")
        knownfor.Workspace(f"{folder}/study").import_data(f"{folder}/posts.parquet")
        options = ["-w", f"{folder}/study", "--no-encoder", "--show", "posts", "--out", f"{folder}/themes.parquet"]
        subprocess.run(
            [sys.executable, "-c", "from knownfor.cli.app import main; main()", "themes", *options], check=True
        )
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{used.ru_maxrss / 2**20:.2f} GB at most, and {used.ru_utime + used.ru_stime:.0f} CPU seconds")


def agreement(workspace: Path, truth_file: Path) -> None:
    from sklearn.metrics import adjusted_mutual_info_score

    study = knownfor.Workspace(workspace)
    truth = pd.read_csv(truth_file, dtype=str, index_col="post_id").iloc[:, 0]
    for encoder in [False, True] if study.encoder() else [False]:
        for seed in range(3):
            posts = study.post_themes(study.conversation(encoder=encoder, seed=seed))
            score = adjusted_mutual_info_score(truth[posts.post_id], posts.theme.fillna(""))
            found = f"{posts.theme.nunique()} themes, {posts.theme.isna().mean():.1%} of posts in none"
            print(f"encoder {encoder}, seed {seed}: adjusted mutual information {score:.3f}, {found}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "memory", "agreement"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--posts", type=int)
    given = parser.parse_args()
    if given.what == "speed":
        speed(texts_from(given.paths[0], given.posts or 100_000))
    elif given.what == "memory":
        memory(texts_from(given.paths[0], given.posts or 1_000_000))
    else:
        agreement(*given.paths)
