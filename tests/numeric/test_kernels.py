"""Each shared kernel against plain NumPy."""

import numpy as np
import pytest
from scipy import sparse

from knownfor.numeric.bounded_neighbours import bounded_search
from knownfor.numeric.compiling import kernel
from knownfor.numeric.diffusion import diffuse
from knownfor.numeric.least_squares import Solver
from knownfor.numeric.neighbours import nearest_neighbours
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.ridge import FOLDS, CrossFittedRidge
from knownfor.numeric.sparse_rows import (
    as_rows,
    dense_product,
    largest_in_rows,
    leading_columns,
    overlaps,
    row_products,
    sparse_times,
    unit_rows,
    values_at,
)
from knownfor.numeric.vectors import LANES, load, padded_zeros, sigmoid, store


def random_sparse(rng, rows, columns, density):
    return sparse.random_array((rows, columns), density=density, rng=rng, format="csr", dtype=np.float32)


@kernel
def apply_sigmoid(values):
    for row in range(len(values)):
        store(values, row, 0, sigmoid(load(values, row, 0)))


def test_sigmoid():
    x = np.linspace(-100, 100, 400 * LANES, dtype=np.float32).reshape(-1, LANES)
    result = x.copy()
    apply_sigmoid(result)
    np.testing.assert_allclose(result, 1 / (1 + np.exp(-x.astype(float))), atol=1e-5)


@pytest.mark.parametrize(("queries", "items", "k"), [(150, 90, 7), (3, 4, 10)])
def test_top_k(queries, items, k):
    rng = np.random.default_rng(0)
    score = Bilinear(
        rng.normal(size=(queries, 5)),
        rng.normal(size=(items, 5)),
        rng.normal(size=(queries, 6)),
        random_sparse(rng, items, 6, 0.3),
        rng.normal(size=(3, items)),
        rng.integers(3, size=queries),
    )
    excluded = random_sparse(rng, queries, items, 0.2)
    beyond = 8 * random_sparse(rng, queries, 2, 0.5)
    dense = score.queries @ score.items.T + score.query_weights @ score.item_features.T + score.bias[score.group]
    dense[excluded.toarray() > 0] = -np.inf
    dense = np.hstack(
        [dense, np.where(beyond.toarray() > 0, beyond.toarray(), -np.inf), np.full((queries, k), -np.inf)]
    )

    best, scores = top_k(score, k, excluded, sparse.hstack([sparse.csr_array((queries, items)), beyond]).tocsr())
    expected = np.argsort(-dense, axis=1)[:, :k]
    expected_scores = np.take_along_axis(dense, expected, axis=1)
    np.testing.assert_array_equal(best, np.where(np.isinf(expected_scores), -1, expected))
    np.testing.assert_allclose(scores, expected_scores, atol=1e-5)


@pytest.mark.parametrize("common_weight", [0.1, 0.5, 2])
def test_neighbours_are_exact_with_copies_empty_rows_and_common_terms(common_weight):
    rng = np.random.default_rng(1)
    vectors = sparse.hstack(
        [common_weight * random_sparse(rng, 1500, 12, 0.5), random_sparse(rng, 1500, 400, 0.005)]
    ).tocsr()
    vectors = unit_rows(sparse.vstack([vectors, vectors[[3] * 20 + [4] * 2], sparse.csr_array((2, 412))]).tocsr())
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    found = nearest_neighbours(vectors, 5).toarray()
    np.testing.assert_allclose(np.sort(found)[:, -6:], np.pad(np.sort(cosines)[:, -5:], ((0, 0), (1, 0))), atol=1e-5)
    np.testing.assert_allclose(found[found > 0], cosines[found > 0], atol=1e-5)


def test_ridge_predicts_each_row_without_its_fold():
    rng = np.random.default_rng(2)
    features = random_sparse(rng, 200, 30, 0.2)
    fold = rng.integers(FOLDS, size=200)
    targets = rng.normal(size=200)
    weights = rng.random(200) * (rng.random(200) < 0.8)
    x = features.toarray()
    expected = np.empty(200)
    for number in range(FOLDS):
        outside = x.T * (weights * (fold != number))
        expected[fold == number] = x[fold == number] @ np.linalg.solve(
            outside @ x + 0.5 * np.eye(30), outside @ targets
        )
    np.testing.assert_allclose(
        CrossFittedRidge(features, fold, 0.5).fit_predict(targets, weights, 30), expected, atol=1e-4
    )


def test_diffusion_solves_its_system():
    rng = np.random.default_rng(3)
    half = random_sparse(rng, 80, 80, 0.05)
    graph = (half + half.T).tocsr()
    source = rng.normal(size=80)
    diagonal = graph.sum(axis=1) + 0.3
    np.testing.assert_allclose(
        diffuse(graph, diagonal, source), np.linalg.solve(np.diag(diagonal) - graph, source), atol=1e-3
    )


def test_least_squares_rows_solve_their_normal_equations():
    rng = np.random.default_rng(5)
    cells = random_sparse(rng, 30, 50, 0.15).sign()
    fixed = padded_zeros(50, 6)
    rows = padded_zeros(30, 6)
    fixed[:, :6] = y = rng.normal(size=(50, 6))
    Solver(fixed, 4.0, 0.7).improve(as_rows(cells), rows, steps=10)
    for row, target in zip(rows, cells.toarray(), strict=True):
        weighted = y.T * (1 + 4 * target)
        np.testing.assert_allclose(
            row[:6], np.linalg.solve(weighted @ y + 0.7 * np.eye(6), weighted @ target), atol=1e-4
        )


def test_row_products_and_sparse_times():
    rng = np.random.default_rng(7)
    left = random_sparse(rng, 9, 12, 0.4)
    right = random_sparse(rng, 7, 12, 0.4)
    dense = padded_zeros(12, 20)
    first = rng.integers(9, size=50)
    second = rng.integers(7, size=50)
    terms = left.toarray()[first] * right.toarray()[second]
    products, leading = (of(as_rows(left), as_rows(right), 12, first, second) for of in (row_products, leading_columns))
    np.testing.assert_allclose(products, terms.sum(axis=1), atol=1e-6)
    np.testing.assert_array_equal(leading, np.where(terms.any(axis=1), terms.argmax(axis=1), -1))
    dense[:] = rng.normal(size=dense.shape)
    np.testing.assert_allclose(sparse_times(as_rows(left), dense), left @ dense, atol=1e-5)


def test_row_operations():
    matrix = sparse.csr_array(np.array([[3.0, 0, 4, 1], [0, 0, 0, 0], [2, 2, 2, 0]]))
    assert list(values_at(matrix, np.array([0, 0, 1, 2]), np.array([2, 1, 0, 3]))) == [4, 0, 0, 0]
    assert list(overlaps(matrix, np.array([0, 0]), np.array([2, 1]))) == [2, 0]
    top = largest_in_rows(matrix, 2)
    assert top.toarray().tolist() == [[3, 0, 4, 0], [0, 0, 0, 0], [2, 2, 0, 0]]
    assert unit_rows(top).toarray()[0] == pytest.approx([0.6, 0, 0.8, 0])


def test_a_short_row_is_looked_up_in_a_long_one():
    long = np.arange(400.0)[None]
    sides = (
        as_rows(sparse.csr_array(([5.0, 1.0, 2.0], ([0, 0, 0], [0, 7, 90])), (2, 400))),
        as_rows(sparse.csr_array(long)),
    )
    pairs = np.array([0, 1]), np.array([0, 0])
    assert list(row_products(*sides, 400, *pairs)) == [187, 0]
    assert list(leading_columns(*sides, 400, *pairs)) == [90, -1]


def test_dense_product_matches_scipy():
    left, right = (
        sparse.random_array(shape, density=0.2, rng=0, format="csr", dtype=np.float32) for shape in ((9, 30), (30, 7))
    )
    np.testing.assert_allclose(dense_product(left, right), (left @ right).toarray(), atol=1e-6)


@pytest.mark.parametrize(("terms", "uses", "least_recall"), [(20_000, 6, 1.0), (60, 8, 0.9)], ids=["rare", "common"])
def test_bounded_search_gives_true_cosines_and_nearly_all_of_the_nearest(terms, uses, least_recall):
    rng = np.random.default_rng(0)
    size = 20_000
    entries = np.repeat(np.arange(size), uses), rng.integers(terms, size=size * uses)
    vectors = unit_rows(sparse.csr_array((rng.random(size * uses) + 0.2, entries), (size, terms)))
    best, cosines = (found[:200] for found in bounded_search(vectors, 5))
    exact = (vectors[:200] @ vectors.T).toarray()
    np.fill_diagonal(exact, 0)
    assert (best >= 0).all()
    np.testing.assert_allclose(cosines, np.take_along_axis(exact, best, axis=1), atol=1e-5)
    assert (cosines >= np.sort(exact, axis=1)[:, [-5]] - 1e-5).mean() >= least_recall


def test_top_k_stays_exact_when_it_stops_before_the_short_items():
    rng = np.random.default_rng(0)
    queries = rng.normal(size=(70, 8)).astype(np.float32) * (np.arange(70) > 0)[:, None]
    items = (rng.normal(size=(3000, 8)) * rng.pareto(1.5, (3000, 1))).astype(np.float32)
    bias = rng.normal(0, 0.1, 3000).astype(np.float32)
    best, _ = top_k(Bilinear.plain(queries, items, bias), 10, sparse.csr_array((70, 3000)))
    assert (best == np.argsort(-(queries @ items.T + bias), axis=1)[:, :10]).all()
