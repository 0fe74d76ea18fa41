import tracemalloc

import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian

from builders import dataset, follows, listings, places
from knownfor.core.progress import silent
from knownfor.synthetic.world import generate
from knownfor.tasks.recommend.presets import PRESETS
from knownfor.tasks.recommend.taper import graphs
from knownfor.tasks.recommend.taper.tensor import Tensor

FULL = PRESETS["taper"].model.changed({"factors": 5, "graph_weight": 0.4, "coupling_weight": 0.3, "zero_weight": 0.2})


@pytest.fixture(scope="module")
def tensor():
    tables = generate(80, 300, 1)
    return Tensor.of(dataset(tables["accounts"], tables["listings"], tables["follows"]), most_topics=4)


def dense_objective(problem, factors):
    u, v, w = factors = [factor.astype(float) for factor in factors]
    target, weight = (
        np.zeros(problem.shape),
        np.zeros(problem.shape) + problem.zero_weight * problem.interests.toarray()[:, None],
    )
    target[tuple(problem.cells.T)], weight[tuple(problem.cells.T)] = problem.values, 1
    loss = (weight * (target - np.einsum("ir,jr,kr->ijk", u, v, w)) ** 2).sum()
    for factor, graph in zip(factors, problem.graphs, strict=True):
        loss += problem.penalty * (factor**2).sum() + problem.graph_weight * np.trace(
            factor.T @ laplacian(graph.toarray()) @ factor
        )
    for coupling in problem.couplings:
        matrix = (coupling.groups @ coupling.by_group + coupling.own).toarray()
        loss += (
            problem.coupling_weight * ((matrix - factors[coupling.modes[0]] @ factors[coupling.modes[1]].T) ** 2).sum()
        )
    return loss


@pytest.mark.parametrize("changes", [{}, {"negatives": 5}, {"combine": "product"}])
def test_the_objective_equals_a_dense_one_and_never_rises(tensor, changes):
    problem = FULL.changed(changes).problem(tensor, np.random.default_rng(0))
    assert len(problem.couplings) == 3
    factors, values = problem.solve(5, 1, np.random.default_rng(0), silent), []
    for mode in [0, 1, 2] * 5:
        problem.update(factors, mode, 5)
        values.append(dense_objective(problem, factors))
        assert problem.objective(factors) == pytest.approx(values[-1], rel=1e-4)
    assert (np.diff(values) < 1e-4).all()


def test_the_solver_ends_where_no_feasible_step_helps(tensor):
    problem = FULL.problem(tensor, np.random.default_rng(0))
    factors = problem.solve(5, 1, np.random.default_rng(0), silent)
    for mode in [0, 1, 2] * 1500:
        problem.update(factors, mode, 5)
    base = dense_objective(problem, factors)
    for mode, factor in enumerate(factors):
        assert factor.min() >= 0
        for cell in np.ndindex(4, 5):
            nudged = [other.astype(float) for other in factors]
            nudged[mode][cell] += 1e-6
            slope = (dense_objective(problem, nudged) - base) / 1e-6
            assert slope > -2e-2
            assert abs(slope * factor[cell]) < 2e-2


def test_every_graph_is_symmetric_bounded_and_not_empty(tensor):
    likenesses = [graphs.topics_by_reach(tensor)]
    for mode in (0, 1):
        likenesses += [
            graphs.by_place(tensor, mode, 20),
            graphs.by_topics(tensor, mode),
            graphs.by_follows(tensor, mode),
        ]
    for likeness in likenesses:
        graph = likeness.on(likeness.proposed).toarray()
        assert (graph == graph.T).all()
        assert 0 == graph.min() == graph.trace() < graph.max() <= 1


def test_context_by_hand():
    rows = listings(("a", "x", "s"), ("a", "y", "s"), ("a", "y", "t"), ("b", "x", "s"))
    tensor = Tensor.of(
        dataset(rows, places(a=(0, 10), b=(0, 10 + 20 / 69.0941)), follows(("a", "p"), ("a", "q"), ("b", "q"))), 9
    )
    pair = np.array([0]), np.array([1])
    assert graphs.by_place(tensor, 0, 20).weigh(*pair) == pytest.approx(np.exp(-0.5), rel=1e-4)
    assert graphs.by_follows(tensor, 0).weigh(*pair) == 0.5
    assert graphs.by_topics(tensor, 0).weigh(*pair) == pytest.approx(
        0.5 * np.exp(-0.75 * np.log(3 / 2) - 0.25 * np.log(2))
    )


def test_graphs_survive_without_follows():
    tables = generate(80, 300, 1)
    tensor = Tensor.of(dataset(tables["accounts"], tables["listings"]), 4)
    for combine in ("mean", "product"):
        assert all(
            graph.nnz for graph in FULL.changed({"combine": combine}).problem(tensor, np.random.default_rng(0)).graphs
        )


def test_memory_stays_far_below_a_dense_matrix():
    tables = generate(50_000, 150_000, 1)
    data = dataset(tables["accounts"], tables["listings"], tables["follows"])
    tracemalloc.start()
    FULL.changed({"iterations": 2}).fit(data, 0, silent)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data.listings.curators) * len(data.listings.members)  # A quarter of one in float32.
