import numpy as np
import pytest
from scipy import sparse, special, stats
from sklearn.linear_model import LogisticRegression, Ridge

from knownfor.core.progress import silent
from knownfor.numeric.draws import SMALLEST, draw_gammas
from knownfor.numeric.poisson import GammaFactor, latent_topics
from knownfor.numeric.regression import logistic, ridge
from knownfor.numeric.vectors import padded_zeros


@pytest.mark.parametrize("shape", [0.002, 0.02, 0.1, 0.5, 1, 3, 10_000])
def test_gamma_draws_follow_their_law_down_to_the_floor(shape):
    out = padded_zeros(5000, 40)
    law = stats.gamma(shape, scale=1 / 2)
    sums = draw_gammas(out, 40, padded_zeros(5000, 40), shape, np.full(5000, 2), key=7)
    draws = out[:, :40].ravel().astype(float)
    below = law.cdf(1.001 * SMALLEST)
    above = draws[draws > 1.001 * SMALLEST]
    assert 1 - len(above) / len(draws) == pytest.approx(below, abs=0.004)
    assert stats.kstest((law.cdf(above) - below) / (1 - below), "uniform").pvalue > 0.001
    assert abs(stats.spearmanr(out[:, 0], out[:, 16]).statistic) < 0.05
    assert not out[:, 40:].any()
    np.testing.assert_allclose(sums, out.sum(axis=1), rtol=1e-5)


def test_geometric_means_match_scipy():
    shapes = np.geomspace(0.05, 1e5, 200)[None]
    factor = GammaFactor(shapes, np.full(200, 4.0), (0.01, 0.3))
    np.testing.assert_allclose(factor.geometric[:, :200], np.exp(special.digamma(shapes)) / 4, rtol=2e-5)


def test_lda_finds_planted_themes():
    rng = np.random.default_rng(0)
    theme = np.arange(90) % 3
    counts = sparse.csr_array(rng.poisson(2.0 * (theme[:, None] == np.arange(30) // 10)).astype(np.float32))
    rows, _ = latent_topics(counts, 3, 40, rng, silent)
    assert len(set(zip(theme, rows.argmax(axis=1), strict=True))) == len(set(rows.argmax(axis=1))) == 3
    np.testing.assert_allclose(rows.sum(axis=1), counts.sum(axis=1), rtol=1e-4)


@pytest.fixture
def examples():
    rng = np.random.default_rng(0)
    features = sparse.random_array((120, 25), density=0.3, rng=rng, format="csr", dtype=np.float32)
    return features, (features @ rng.normal(size=(25, 70)) + rng.normal(size=(120, 70)) > 0.8).astype(np.float32)


def test_ridge_matches_scikit_learn(examples):
    features, targets = examples
    wanted = Ridge(2, fit_intercept=False).fit(features.toarray(), targets - targets.mean(axis=0)).coef_.T
    np.testing.assert_allclose(ridge(features, sparse.csr_array(targets), 2, 50)[:, :70], wanted, atol=2e-3)


def test_logistic_regression_matches_scikit_learn(examples):
    features, targets = examples
    found = logistic(features, sparse.csr_array(targets), 0.5, 20)
    for column in (0, 69):
        wanted = LogisticRegression(C=2, tol=1e-8).fit(features.toarray().astype(float), targets[:, column])
        np.testing.assert_allclose(found[:, column], [*wanted.coef_[0], *wanted.intercept_], atol=1e-2)
