import numpy as np

from knownfor.core.progress import silent
from knownfor.numeric.adamw import AdamW
from knownfor.numeric.ranker import train_ranker


def test_the_ranker_learns_an_interaction_and_its_contributions_add_up():
    rng = np.random.default_rng(6)
    features = rng.normal(size=(200_000, 3)).astype(np.float32)
    group = np.repeat(np.arange(20_000), 10)
    true_score = (features[:, 0] * features[:, 1]).reshape(-1, 10)
    target = (true_score == true_score.max(axis=1, keepdims=True)).ravel().astype(np.float32)

    ranker = train_ranker(features, group, target, np.zeros_like(target), np.zeros(3), 0, silent)

    assert (ranker.scores(features).reshape(-1, 10).argmax(axis=1) == true_score.argmax(axis=1)).mean() > 0.85
    here, there = features[:500], features[500:1000]
    shares = ranker.contributions(here, there)
    np.testing.assert_allclose(shares.sum(axis=1), ranker.scores(here) - ranker.scores(there), atol=1e-3)
    assert np.abs(shares[:, 2]).mean() < 0.1 * np.abs(shares[:, 0]).mean()


def test_adamw_s_first_step_has_the_size_of_the_learning_rate_and_decay_is_separate():
    plain = np.array([1.0, 1.0])
    decaying = np.array([1.0, 1.0])
    AdamW([plain, decaying], [0, 0.5]).step([np.array([300.0, -2.0]), np.zeros(2)], learning_rate=0.1)
    np.testing.assert_allclose(plain, [0.9, 1.1], atol=1e-4)
    np.testing.assert_allclose(decaying, [0.95, 0.95])
