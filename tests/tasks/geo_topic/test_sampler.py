"""bHUF+'s real kernels: Geweke's (2004) test, with the two printed faults as controls."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma

from knownfor.tasks.geo_topic.bhuf.sampler import OneLayer, TwoLayers
from knownfor.tasks.geo_topic.gibbs import Entries

MEMBERS, TAGS, CELLS, SIZE, UPPER, EPSILON, ETA = 3, 3, 2, 2, 2, 3.0, 0.7
FEATURES = np.array([[1, 0, 1], [0, 1, 1], [0, 0, 0]], np.float32)
CHAINS, SWEEPS = 700, 8


def entries(counts):
    member, tag, cell = np.nonzero(counts)
    starts = np.searchsorted(member, np.arange(len(counts) + 1))
    return Entries(starts, tag.astype(np.int32), cell.astype(np.int32), counts[member, tag, cell].astype(np.int32))


def from_the_prior(rng, count):
    def vague(*shape):
        return rng.gamma(EPSILON, 1 / EPSILON, (count, *shape))

    state = {"rate": vague(MEMBERS), "upper_rate": vague(MEMBERS), "effects": vague(3, SIZE)}
    state["upper"] = rng.gamma(EPSILON, 1 / state["upper_rate"][..., None], (count, MEMBERS, UPPER))
    state["links"] = rng.dirichlet([ETA] * SIZE, (count, UPPER))
    state["shapes"] = state["upper"] @ state["links"] + FEATURES @ state["effects"]
    state["weights"] = rng.gamma(state["shapes"], 1 / state["rate"][..., None])
    state["by_tag"], state["by_cell"] = (
        rng.dirichlet([ETA] * n, (count, SIZE)).transpose(0, 2, 1) for n in (TAGS, CELLS)
    )
    return state


def statistics(state):
    shapes = state["upper"] @ state["links"] + FEATURES @ state["effects"]
    surprise = np.log1p((state["rate"][..., None] * state["weights"] - shapes) ** 2 / shapes)
    logs = [np.log(state[name] + 1e-6) for name in ("upper", "effects", "rate", "upper_rate", "weights")]
    squares = [state[name] ** 2 for name in ("links", "by_tag", "by_cell")]
    return np.column_stack([values.reshape(len(values), -1).mean(axis=1) for values in (surprise, *logs, *squares)])


def largest_z(kind):
    """Alternates fresh counts with a sweep. A valid sweep leaves the prior as it is."""
    rng = np.random.default_rng(0)
    state = from_the_prior(rng, CHAINS)
    nothing = entries(np.zeros((MEMBERS, TAGS, CELLS)))
    sampler = kind(nothing, TAGS, CELLS, SIZE, ETA, EPSILON, UPPER, sparse.csr_array(FEATURES), rng)
    for chain in range(CHAINS):
        for name, values in state.items():
            getattr(sampler, name)[..., : values.shape[-1]] = values[chain]
        for _ in range(SWEEPS):
            sampler.entries = entries(
                rng.poisson(np.einsum("uk,tk,lk->utl", sampler.weights, sampler.by_tag, sampler.by_cell))
            )
            sampler.sweep()
        for name, values in state.items():
            values[chain] = getattr(sampler, name)[..., : values.shape[-1]]
    after, prior = statistics(state), statistics(from_the_prior(rng, 50_000))
    return np.abs(
        (after.mean(axis=0) - prior.mean(axis=0)) / np.sqrt(after.var(axis=0) / CHAINS + prior.var(axis=0) / 50_000)
    ).max()


class PrintedOrder(TwoLayers):
    """Draws the rates from weights that are older than the steps that integrate them out."""

    def sweep(self):
        self.assign()
        self.draw_shares()
        self.draw_weights()
        stale = self.weights.copy(), self.weight_sums.copy()
        self.draw_tables()
        self.draw_causes()
        self.draw_weights()
        self.weights, self.weight_sums = stale
        self.draw_rates()


class PrintedSplit(TwoLayers):
    """Splits a count among its causes first, and seats each part on its own."""

    def draw_tables(self):
        causes = np.concatenate([self.upper[:, :UPPER, None] * self.links, FEATURES[..., None] * self.effects], axis=1)
        causes = causes[..., :SIZE].transpose(0, 2, 1).astype(float)
        parts = self.rng.multinomial(
            self.member_counts[:, :SIZE].astype(int), causes / causes.sum(axis=2, keepdims=True)
        )
        earlier, shape = np.arange(parts.max()), causes[..., None] + 1e-30
        opens = self.rng.random((*parts.shape, len(earlier))) < shape / (shape + earlier)
        tables = (opens & (earlier < parts[..., None])).sum(axis=3)
        self.upper_tables[:, :UPPER] = tables[..., :UPPER].sum(axis=1)
        self.link_tables[:, :SIZE], self.effect_tables[:, :SIZE] = np.split(tables.sum(axis=0).T, [UPPER])


def test_the_sweep_keeps_the_prior():
    assert largest_z(TwoLayers) < 3


@pytest.mark.parametrize("fault", [PrintedOrder, PrintedSplit])
def test_each_printed_fault_is_caught(fault):
    assert largest_z(fault) > 4


def test_listings_go_to_components_in_proportion_and_none_is_lost():
    counts, rng = np.full((1, 1, 1), 200_000), np.random.default_rng(0)
    sampler = OneLayer(entries(counts), 1, 1, 37, ETA, EPSILON, rng)
    sampler.weights[0, :37] = weights = rng.random(37) * (np.arange(37) % 5 > 0) + 1e-9
    sampler.assign()
    assert sampler.member_counts.sum() == sampler.tag_counts.sum() == sampler.cell_counts.sum() == 200_000
    np.testing.assert_allclose(sampler.member_counts[0, :37] / 200_000, weights / weights.sum(), atol=0.002)


@pytest.mark.parametrize("shape", [1e-6, 0.1, 5.0])
def test_the_number_of_tables_has_its_known_mean(shape):
    counts, nothing = np.full((4000, 1, 1), 12), sparse.csr_array((4000, 0))
    sampler = TwoLayers(entries(counts), 1, 1, 1, ETA, EPSILON, 3, nothing, np.random.default_rng(0))
    sampler.assign()
    sampler.shapes[:, 0] = shape
    sampler.draw_tables()
    assert sampler.upper_tables.sum() == sampler.link_tables.sum()
    assert sampler.link_tables.sum() / 4000 == pytest.approx(shape * (digamma(shape + 12) - digamma(shape)), rel=0.02)
