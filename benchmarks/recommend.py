"""BPR training and top-10 ranking beside `implicit`, at the size of the dissertation's largest set of lists.

pip install ".[peers]" && python benchmarks/recommend.py
"""

import tempfile
from functools import partial

import numpy as np
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy import sparse
from threadpoolctl import threadpool_limits
from timing import medians, print_machine

from knownfor import Workspace
from knownfor.progress import silent
from knownfor.recommend.bpr import Bpr
from knownfor.registry import RECOMMEND
from knownfor.synthetic.world import generate

FACTORS, PASSES = 20, 10


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        tables, workspace = generate(accounts=60_000, listings=280_000, posts=1), Workspace(folder)
        workspace.import_data(tables["accounts"], tables["listings"], tables["follows"])
        data = workspace.dataset("listings", "follows")
    curators, members = data.listings.curators, data.listings.members
    listed = sparse.csr_matrix(data.listings.pairs[curators][:, members])
    print(f"{len(curators):,} curators, {len(members):,} members, {listed.nnz:,} pairs, {FACTORS} factors")

    ours = {
        name: Bpr.checked(RECOMMEND.models[name].model.model_dump() | {"iterations": PASSES})
        for name in ("mf", "gtef-s")
    }
    epochs = PASSES * ours["mf"].negatives  # One of implicit's epochs draws one triple a pair.
    peer = BayesianPersonalizedRanking(factors=FACTORS, iterations=epochs, random_state=0)
    fitted = {name: model.fit(data, 0, silent) for name, model in ours.items()}  # Also compiles.

    fits = {name: partial(model.fit, data, 0, silent) for name, model in ours.items()}
    seconds = medians({"implicit": partial(peer.fit, listed, show_progress=False), **fits})
    for name, taken in seconds.items():
        print(f"fit {name:9} {epochs * listed.nnz / taken / 1e6:6.1f}M triples/s {seconds['implicit'] / taken:5.1f}x")

    excluded = data.listings.pairs[curators]
    ranks = {name: partial(model.rank, curators, 10, excluded) for name, model in fitted.items()}
    for rank in ranks.values():
        rank()
    seconds = medians({"implicit": partial(peer.recommend, np.arange(len(curators)), listed, N=10), **ranks})
    for name, taken in seconds.items():
        print(f"top 10 {name:9} {taken:6.2f} s {seconds['implicit'] / taken:5.1f}x")


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):  # As implicit advises: it brings its own threads.
        main()
