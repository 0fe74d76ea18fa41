import math

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from builders import dataset, posts
from knownfor.data.labels import SeedNames
from knownfor.features.corpus import Corpus
from knownfor.tasks.biaswatch.checks.accuracy import side_metrics
from knownfor.tasks.biaswatch.estimators.camps.gaussian_process import Kernel, learn
from knownfor.tasks.biaswatch.estimators.clustering import Clustering
from knownfor.tasks.biaswatch.estimators.consistency import Consistency
from knownfor.tasks.biaswatch.estimators.propagation import Propagation, soft_threshold
from knownfor.tasks.biaswatch.seeds.expansion import expand_by_cooccurrence, signed_information_gain
from knownfor.tasks.biaswatch.seeds.matching import Seeds


def planted_graph(sizes=(30, 70), seed=0):
    rng = np.random.default_rng(seed)
    side = np.repeat([1.0, -1.0], sizes)
    ties = np.triu(rng.random((len(side),) * 2) < np.where(side[:, None] == side, 0.3, 0.02), 1) * rng.random(
        (len(side),) * 2
    )
    return sparse.csr_array(ties + ties.T), side * (rng.random(len(side)) < 0.3), side


def smoothness(graph, bias):
    return (graph.toarray() * (bias[:, None] - bias) ** 2).sum() / 2


def test_propagation_minimises_the_bounded_objective():
    graph, labels, _ = planted_graph((8, 12))
    found = minimize(
        lambda b: ((b - labels)[labels != 0] ** 2).sum() + 0.1 * smoothness(graph, b),
        labels,
        bounds=[(-1, 1)] * 20,
        tol=1e-12,
    )
    np.testing.assert_allclose(Propagation(iterations=0, balanced=False).score_graph(graph, labels), found.x, atol=1e-3)


def test_doubt_matches_a_grid_search():
    grid = np.linspace(-1, 1, 2001)
    for label, bias in [(1, 0.95), (1, 0.3), (-1, 0.8), (-1, -0.91)]:
        best = grid[np.argmin((bias - grid) ** 2 + 0.2 * np.abs(grid - label))]
        assert soft_threshold(np.array(label), np.array(bias), 0.2) == pytest.approx(best, abs=1e-3)


def test_rounds_of_doubt_lower_the_objective():
    graph, labels, _ = planted_graph()
    labels[:3], values = -1, []
    for rounds in range(4):
        bias = Propagation(iterations=rounds, balanced=False).score_graph(graph, labels)
        ideal = soft_threshold(labels, bias, 0.2)
        values.append(
            ((bias - ideal) ** 2 + 0.2 * np.abs(ideal - labels))[labels != 0].sum() + 0.1 * smoothness(graph, bias)
        )
    assert (np.diff(values) < 0).all()


@pytest.mark.parametrize("model", [Propagation(), Consistency(), Clustering()])
def test_the_smaller_side_survives_and_an_island_stays_undetermined(model):
    graph, labels, side = planted_graph()
    with_island = sparse.block_diag([graph, sparse.csr_array([[0, 1.0], [1, 0]])], format="csr")
    scores = model.score_graph(with_island, np.append(labels, [0, 0]))
    assert (np.sign(scores[:100]) == side).mean() > 0.9
    assert np.isnan(scores[100:]).all()


def test_consistency_matches_its_closed_form():
    graph, labels, _ = planted_graph()
    scale = np.diag(graph.sum(axis=1) ** -0.5)
    spread = np.linalg.solve(np.eye(100) - 0.9 * scale @ graph @ scale, np.column_stack([labels > 0, labels < 0]))
    expected = (spread[:, 0] - spread[:, 1]) / spread.sum(axis=1)
    np.testing.assert_allclose(Consistency(alpha=0.9, balanced=False).score_graph(graph, labels), expected, atol=1e-3)


def test_signed_information_gain_by_hand():
    uses = sparse.csc_array(np.array([[1, 0, 1, 1], [1, 0, 0, 0], [0, 1, 1, 0], [0, 1, 0, 0], [1, 1, 1, 1.0]]))
    one_of_two = math.log(2) / 4 + math.log(2 / 3) / 4 + math.log(4 / 3) / 2
    assert signed_information_gain(uses, np.array([1, 1, -1, -1, 0])) == pytest.approx(
        [math.log(2), -math.log(2), 0, one_of_two]
    )


def test_cooccurrence_keeps_one_sided_hashtags_and_anchors_use_one_side_only():
    rows = [
        ("a", "#yes #hope #news"),
        ("b", "#yes"),
        ("b", "#hope"),
        ("c", "#no #fear #news"),
        ("d", "#hope #fear"),
        ("e", "#fear"),
    ]
    data = dataset(posts(*rows))
    corpus = Corpus(data.posts)
    seeds = Seeds.find(SeedNames(("yes",), ("no",)), corpus, data.accounts)
    themes = expand_by_cooccurrence(corpus, seeds, 5, np.empty(0, int))
    assert list(corpus.hashtags[themes.pro.hashtags]) == ["yes", "hope"]
    assert list(corpus.hashtags[themes.anti.hashtags]) == ["no", "fear"]
    assert list(themes.anchors(corpus)) == [1, 1, -1, 0, -1]


def test_a_labelled_author_is_predicted_as_a_fit_without_their_label_would():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(60, 5)).astype(np.float32)
    answers = rows[:, 0] + rng.normal(size=60) > 0
    kernel = Kernel(sparse.eye_array(60, dtype=np.float32).tocsr(), 1.0, [(rows, 0.5)], rows / 3, 2.0)
    everyone = np.arange(60)
    quick = learn(kernel, np.zeros(60), everyone, answers)
    slow = [learn(kernel, np.zeros(60), np.delete(everyone, at), np.delete(answers, at))[at] for at in everyone]
    assert np.abs(expit(quick) - expit(slow)).max() < 0.03


def test_right_found_and_f1_by_hand():
    given = np.array([1, 1, 1, -1, 0, 0])
    truth = np.array([1, 1, 0, -1, -1, -1])
    assert side_metrics(given, truth) == pytest.approx({"right": 3 / 4, "found": 3 / 5, "f1": (4 / 5 + 2 / 4) / 2})
