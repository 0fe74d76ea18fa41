import numpy as np
import pytest
from scipy.special import expit

from knownfor.core.progress import silent
from knownfor.features.training import (
    Examples,
    collect_examples,
    learn_log_odds,
    learn_to_rank,
    odds_examples,
    ranking_examples,
)


def test_sampled_misses_stand_for_all_and_a_query_without_a_hit_is_dropped():
    query = np.repeat([0, 1, 2], [5000, 10, 6])
    hit = np.isin(np.arange(len(query)), [0, 1, 2, 3, 5012])

    examples = ranking_examples(query[:, None], query, hit, 500, np.random.default_rng(0))

    assert examples.accounts == 2
    assert set(zip(examples.features[:, 0], examples.group, strict=True)) == {(0, 0), (2, 1)}
    assert list(examples.target[examples.target > 0]) == [0.5, 0.5, 0.5, 0.5, 1]
    assert len(examples.target) < 600
    assert np.bincount(examples.group, np.exp(examples.score_offset)) == pytest.approx([5000, 6], rel=0.1)


@pytest.mark.parametrize(("most_splits", "asked"), [(9, [100, 60, 20]), (2, [100, 60])])
def test_splitting_stops_once_there_are_enough_accounts(most_splits, asked):
    calls = []

    def split(most):
        calls.append(most)
        return [Examples(np.empty((0, 1)), np.empty(0), min(most, 40))]

    collect_examples(split, most_splits, 100, lambda done: None)
    assert calls == asked


def test_log_odds_are_right_after_correcting_for_the_sampled_misses():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100_000, 1)).astype(np.float32)
    hit = rng.random(len(features)) < expit(features[:, 0] - 3)

    ranker = learn_log_odds([odds_examples(features, hit, 1, 0.3, rng)], np.zeros(1), 0, silent)

    log_odds = ranker.scores(np.array([[0], [1]], np.float32)) + np.log(0.3)
    assert log_odds == pytest.approx([-3, -2], abs=0.15)


def test_without_examples_the_ranker_keeps_its_starting_weights():
    ranker = learn_to_rank([], np.array([2.0, -1.0]), 0, silent)
    assert list(ranker.scores(np.eye(2, dtype=np.float32))) == [2, -1]
