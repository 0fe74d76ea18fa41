"""The recommenders' kernels beside implicit and pyttb, at the sizes of the papers' data.

pip install ".[peers]" && python benchmarks/recommend.py
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyttb
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy import sparse
from threadpoolctl import threadpool_limits
from timing import medians, print_machine, report

from knownfor import Workspace
from knownfor.core.progress import silent
from knownfor.data.dataset import Dataset
from knownfor.evaluation.metrics import ndcg
from knownfor.evaluation.splits import split_listings
from knownfor.evaluation.tested_accounts import find_hits
from knownfor.synthetic.world import generate
from knownfor.tasks.recommend.bpr import Bpr
from knownfor.tasks.recommend.ials import Ials
from knownfor.tasks.recommend.presets import PRESETS
from knownfor.tasks.recommend.scorers import FactorScorer
from knownfor.tasks.recommend.taper import Taper
from knownfor.tasks.recommend.taper.tensor import Tensor


def world(accounts: int, listings: int) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        tables = generate(accounts, listings, posts=1)
        workspace = Workspace(folder)
        workspace.import_data(tables["accounts"], tables["listings"], tables["follows"])
        return workspace.dataset("listings", "follows")


def as_matrix(data: Dataset) -> sparse.csr_matrix:
    return sparse.csr_matrix(data.listings.pairs[data.listings.curators][:, data.listings.members])


def pairwise(data: Dataset) -> None:
    """Whole fits with the default settings, and the same number of triples for the peer."""
    listed = as_matrix(data)
    curators = data.listings.curators
    ours = {name: Bpr.checked(PRESETS[name].model.model_dump()) for name in ("mf", "gtef-s")}
    epochs = ours["mf"].iterations * ours["mf"].negatives  # One of implicit's epochs draws one triple a pair.
    peer = BayesianPersonalizedRanking(factors=ours["mf"].factors, iterations=epochs, random_state=0)
    fitted = {name: model.fit(data, 0, silent) for name, model in ours.items()}  # Also compiles.
    fits = {name: partial(model.fit, data, 0, silent) for name, model in ours.items()}
    print(f"{listed.shape[0]:,} curators, {listed.shape[1]:,} members, {listed.nnz:,} pairs")
    report(
        f"BPR, {epochs * listed.nnz / 1e6:.0f}M triples",
        medians({"implicit": partial(peer.fit, listed, show_progress=False), **fits}),
    )

    ranks = {name: partial(model.rank, curators, 10, data.listings.pairs[curators]) for name, model in fitted.items()}
    report(
        "top 10 for all curators",
        medians({"implicit": partial(peer.recommend, np.arange(len(curators)), listed, N=10), **ranks}, 5),
    )


def least_squares(data: Dataset) -> None:
    """The same objective, rank and number of iterations, with the quality of both on held-out listings."""
    kept, held = split_listings(data.listings, 0.8, np.random.default_rng(0))
    training = replace(data, listings=kept)
    ours = Ials(regularization=50)
    listed = as_matrix(training)

    def peer() -> FactorScorer:
        model = AlternatingLeastSquares(
            ours.factors, ours.regularization, 1 + ours.confidence, iterations=ours.iterations, random_state=0
        )
        model.fit(listed, show_progress=False)
        return FactorScorer(kept, model.user_factors, model.item_factors)

    fits: dict[str, Callable[[], FactorScorer]] = {"implicit": peer, "ials": partial(ours.fit, training, 0, silent)}
    for name, fit in fits.items():
        best, _ = fit().rank(held.curators, 10, kept.pairs[held.curators])
        hits = find_hits(held.pairs, held.curators, best)
        print(f"{name}: nDCG@10 {ndcg(hits, np.diff(held.pairs.indptr)[held.curators]).mean():.4f}")
    report(f"iALS, {ours.factors} factors", medians(dict(fits), 5))


def tensor_iteration(data: Dataset, iterations: int = 20) -> None:
    """A full TAPER iteration, with all its context, beside one of plain CP on the same cells."""
    model = Taper.checked(PRESETS["taper"].model.model_dump())
    tensor = Tensor.of(data, most_topics=15)
    problem = model.problem(tensor, np.random.default_rng(0))
    cells = tensor.cells
    peer = pyttb.sptensor(cells, np.ones((len(cells), 1)), tensor.shape)
    steps: list[float] = []

    def ours() -> None:
        steps.clear()
        problem.solve(model.factors, iterations, np.random.default_rng(0), lambda done, _: steps.append(done))

    ours()
    seconds = medians(
        {
            "pyttb": partial(pyttb.cp_als, peer, model.factors, stoptol=0, maxiters=iterations, printitn=0),
            "taper": ours,
        },
        5,
    )
    print(f"tensor {tensor.shape}, {len(cells):,} cells")
    report("one iteration", {"pyttb": seconds["pyttb"] / iterations, "taper": seconds["taper"] / len(steps)})


if __name__ == "__main__":
    print_machine()
    with threadpool_limits(1, "blas"):  # As implicit advises: both bring their own threads.
        large = world(60_000, 280_000)
        least_squares(large)
        tensor_iteration(world(22_000, 130_000))
        pairwise(large)
