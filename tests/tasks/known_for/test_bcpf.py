"""BCPF's inference against a dense version that stores every responsibility."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma, gammaln

from knownfor.tasks.known_for.bcpf.inference import Observed, Posterior

WEIGHTS, PRIOR = (0.5, 2.0, 0.3), 0.3
every_tying = pytest.mark.parametrize("tying", ["friend-and-tag", "friend", "single"])


def problem(tying, seed=0):
    """40% of the accounts are untagged."""
    rng = np.random.default_rng(seed)
    words, tags = rng.poisson(0.5, (30, 12)), (rng.random((30, 6)) < 0.35) & (np.arange(30) % 5 < 3)[:, None]
    follows, region = (rng.random((30, 30)) < 0.2) & ~np.eye(30, dtype=bool), np.arange(30) % 4
    matrices = [sparse.csr_array(own.astype(np.float32)) for own in (words, tags, follows)]
    observed, start = Observed(*matrices[:2], region, matrices[2]), (rng.random((30, 3)), rng.random((12, 3)))
    return Posterior(observed, WEIGHTS, tying, (PRIOR, PRIOR), start, rng), (words, tags, region, follows)


def parameters(posterior):
    factors = (posterior.accounts, posterior.words, posterior.regions, posterior.tags)
    gammas = [(own.shape[:, : own.size].astype(float), own.rate[own.kind]) for own in factors]
    return [np.array(pair) for pair in (*gammas, (posterior.influence.shape, posterior.influence.rate))]


def dense_bound(gammas, data, group):
    (words, tags, region, follows), (alpha, beta, gamma) = data, WEIGHTS

    def rates(account, word, place, tag, influence):
        lent = np.zeros(tags.shape)
        lent[tags] = influence[group]
        return account @ word.T, alpha * account @ tag.T + beta * place[region] @ tag.T + gamma * follows @ lent

    expected = rates(*(shape / rate for shape, rate in gammas))
    geometric = rates(*(np.exp(digamma(shape)) / rate for shape, rate in gammas))
    bound = (words * np.log(geometric[0]) - expected[0] - gammaln(words + 1)).sum()
    bound += (tags * np.log(geometric[1]) - expected[1])[tags.any(axis=1)].sum()
    for shape, rate in gammas:
        prior = (
            PRIOR * np.log(PRIOR)
            - gammaln(PRIOR)
            + (PRIOR - 1) * (digamma(shape) - np.log(rate))
            - PRIOR * shape / rate
        )
        bound += (prior + shape - np.log(rate) + gammaln(shape) + (1 - shape) * digamma(shape)).sum()
    return bound


@every_tying
@pytest.mark.parametrize("seed", range(3))
def test_the_bound_is_the_dense_one_and_never_falls(tying, seed):
    (posterior, data), bounds = problem(tying, seed), []
    for _ in range(100):
        posterior.sweep()
        bounds.append(dense_bound(parameters(posterior), data, posterior.influence.group))
    assert posterior.bound() == pytest.approx(bounds[-1], rel=1e-5)
    assert np.diff(bounds).min() > -1e-6
    assert bounds[-1] > bounds[0] + 10


@every_tying
def test_it_ends_where_the_bound_has_no_slope(tying):
    posterior, data = problem(tying)
    for _ in range(1500):
        posterior.sweep()
    gammas, slopes = parameters(posterior), []
    for pair in gammas:
        for at in list(np.ndindex(pair.shape))[:: max(pair.size // 8, 1)]:
            value, ends = pair[at], []
            for step in (1e-4, -1e-4):
                pair[at] = value * np.exp(step)
                ends.append(dense_bound(gammas, data, posterior.influence.group))
            pair[at] = value
            slopes.append((ends[0] - ends[1]) / 2e-4)
    assert np.abs(slopes).max() < 5e-3
