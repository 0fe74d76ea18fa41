"""From files to results, as whole processes, beside the scripts that an analyst would otherwise write.

pip install ".[peers]" && python benchmarks/whole_jobs.py [recommend] [biaswatch] [locality]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import medians, print_machine, report, whole_process


def plain_recommend(listings: str, out: str) -> None:
    """implicit's ALS with the factors and iterations of `ials`."""
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    pairs = pd.read_csv(listings, usecols=["curator_id", "member_id"], dtype=str).drop_duplicates()
    (row, curators), (column, members) = pairs.curator_id.factorize(), pairs.member_id.factorize()
    matrix = sparse.csr_matrix((np.ones(len(row), np.float32), (row, column)))
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(64, regularization=100, alpha=40, iterations=10, random_state=0)
        model.fit(matrix, show_progress=False)
        best, scores = model.recommend(np.arange(len(curators)), matrix, 10)
    table = {"account_id": curators.repeat(10), "expert_id": members[best.ravel()], "score": scores.ravel()}
    pd.DataFrame(table).to_csv(out, index=False)


def plain_biaswatch(posts: str, out: str) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.semi_supervised import LabelSpreading

    texts = pd.read_csv(posts, dtype=str).groupby("author_id").text.agg(" ".join)
    pro, anti = (texts.str.contains(rf"#{tag}\b") for tag in ("t2", "t3"))
    model = LabelSpreading("knn", n_neighbors=10, n_jobs=-1)
    model.fit(TfidfVectorizer(min_df=3).fit_transform(texts), np.where(pro == anti, -1, pro))
    pd.Series(model.label_distributions_ @ [-1, 1], texts.index, name="score").to_csv(out)


def plain_locality(listings: pd.DataFrame, accounts: pd.DataFrame) -> pd.DataFrame:
    pairs = listings.drop_duplicates().join(accounts, on="curator").dropna()
    pairs = pairs.join(accounts.add_suffix("_own"), on="member")
    cells = pairs.groupby(["member", np.floor(pairs.latitude), np.floor(pairs.longitude)]).size()
    share = cells / cells.groupby("member").transform("sum")
    north, east, own_north, own_east = (np.radians(pairs[name]) for name in pairs.columns[2:])
    chord = (
        np.sin((north - own_north) / 2) ** 2 + np.cos(north) * np.cos(own_north) * np.sin((east - own_east) / 2) ** 2
    )
    spread = (2 * 3958.8 * np.arcsin(np.sqrt(chord))).groupby(pairs.member).median()
    return pd.DataFrame({"entropy": -(share * np.log(share)).groupby("member").sum(), "spread": spread})


def race(work: str, folder: Path, file: Path, task: str, rounds: int, **options: list[str]) -> None:
    """Each of the `options` makes a contender of that name."""

    def ours(words: list[str]) -> None:
        shutil.rmtree(folder / "workspace", ignore_errors=True)
        whole_process("knownfor", "import", file, "-w", folder / "workspace")
        whole_process("knownfor", task, *words, "-w", folder / "workspace", "--out", folder / "ours.csv")

    script = partial(whole_process, sys.executable, __file__, "--plain", task, file, folder / "plain.csv")
    report(work, medians({"script": script} | {name: partial(ours, words) for name, words in options.items()}, rounds))


def recommend(folder: Path) -> None:
    whole_process("knownfor", "sample", folder / "files", "--accounts", 210_000, "--listings", 3_000_000, "--posts", 1)
    listings = folder / "files" / "listings.csv"
    race("3M listings to a CSV", folder, listings, "recommend", 3, blend=[], ials=["--model", "ials"])


def biaswatch(folder: Path) -> None:
    from biaswatch import debate

    debate().to_csv(folder / "posts.csv", index=False)
    race("120,000 authors to scores", folder, folder / "posts.csv", "biaswatch", 1, camps=["--pro=t2", "--anti=t3"])


def locality(folder: Path) -> None:
    """Both start from numbered listings in memory."""
    from dataclasses import replace

    from knownfor import Workspace
    from knownfor.insights.locality import measures

    whole_process("knownfor", "sample", folder / "files", "--accounts", 10**6, "--listings", 12_200_000, "--posts", 1)
    study = Workspace(folder / "workspace")
    study.import_data(folder / "files" / "listings.csv", folder / "files" / "accounts.csv")
    data = study.dataset("listings")
    listings = pd.DataFrame({"curator": data.listings.curator, "member": data.listings.member})
    accounts = pd.DataFrame({"latitude": data.accounts.latitude, "longitude": data.accounts.longitude})
    contenders = {
        "pandas": lambda: plain_locality(listings, accounts),
        "knownfor": lambda: measures.locality(
            replace(data, listings=replace(data.listings), accounts=replace(data.accounts))
        ),
    }
    contenders["knownfor"]()  # Compiles.
    report(f"locality of {len(listings):,}", medians(contenders))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--plain"]:
        {"recommend": plain_recommend, "biaswatch": plain_biaswatch}[sys.argv[2]](*sys.argv[3:])
    else:
        print_machine()
        for job in (recommend, biaswatch, locality):
            if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
                with tempfile.TemporaryDirectory() as scratch:
                    job(Path(scratch))
