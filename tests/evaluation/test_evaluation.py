import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from knownfor.evaluation import metrics
from knownfor.evaluation.paired import conclusion, mean_interval, results_table, share_interval


def test_ranking_metrics_by_hand():
    hits, relevant = np.array([[1, 0, 1], [0, 1, 0]], bool), np.array([5, 1])
    assert metrics.precision(hits) == pytest.approx([2 / 3, 1 / 3])
    assert metrics.recall(hits, relevant) == pytest.approx([2 / 5, 1])
    assert metrics.ndcg(hits, relevant) == pytest.approx([1.5 / (1.5 + 1 / np.log2(3)), 1 / np.log2(3)])
    assert metrics.average_precision(hits, relevant) == pytest.approx([(1 + 2 / 3) / 3, 1 / 2])


def test_an_undetermined_author_is_half_right():
    assert list(metrics.sign_agreement(np.array([0.2, -0.2, np.nan]), np.ones(3))) == [1, 0, 0.5]


def test_auc_with_ties_and_neutrals():
    rng = np.random.default_rng(0)
    truth = rng.integers(-1, 2, 200)
    scores = (truth + rng.normal(size=200)).round()
    assert metrics.auc(scores, truth) == pytest.approx(roc_auc_score(truth[truth != 0], scores[truth != 0]))


def test_three_class_recall_fits_its_thresholds_on_other_authors():
    truth = np.repeat([-1, 0, 1], 200)
    assert metrics.three_class_recall(truth / 4 + 0.52, truth) == 1
    assert metrics.three_class_recall(np.random.default_rng(0).uniform(-1, 1, 600), truth) == pytest.approx(
        1 / 3, abs=0.05
    )
    assert np.isnan(metrics.three_class_recall(truth[truth != 0], truth[truth != 0]))


def test_intervals():
    values = np.random.default_rng(0).random(30)
    assert mean_interval(values) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert share_interval(np.ones(5))[0] < 0.7


def test_pairing_finds_a_small_steady_gap_and_not_noise():
    rng = np.random.default_rng(0)
    base = rng.uniform(0.1, 0.9, 100)
    table = results_table({"steady": base - 0.01, "noisy": rng.permutation(base) - 0.01, "top": base}, "ndcg")
    assert dict(zip(table.model, table.verdict, strict=True)) == {
        "top": "best",
        "steady": "worse than top",
        "noisy": "no real difference from top",
    }
    assert "no real difference between it and noisy." in conclusion(table)
