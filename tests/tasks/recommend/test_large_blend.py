"""The short cuts that the blend takes on large data, switched on for the sample."""

from dataclasses import replace

import numpy as np
import pytest

from knownfor.core.progress import silent
from knownfor.data.cache import ArrayCache
from knownfor.tasks.recommend.blend import Blend, fitted, model


@pytest.fixture
def data(sample):
    return replace(sample.dataset("listings"), cache=ArrayCache())


def test_only_the_tested_curators_lose_listings_and_nothing_lost_is_kept(data, monkeypatch):
    monkeypatch.setattr(model, "_MOST_IN_A_SPLIT", 50)
    hiding = model._hide(data.listings, np.random.default_rng(0))
    assert sorted(hiding.curators) == list(np.unique(hiding.lost.nonzero()[0]))
    assert len(hiding.curators) == 50
    assert (hiding.kept.pairs + hiding.lost != data.listings.pairs).nnz == 0


def test_a_split_that_is_nearly_whole_is_the_only_one_factorised(data, monkeypatch):
    monkeypatch.setattr(model, "_MOST_IN_A_SPLIT", 100)
    factorised = []
    listed_with = model.listed_with
    monkeypatch.setattr(model, "listed_with", lambda listings: factorised.append(listings) or listed_with(listings))
    blend = Blend(splits=1).fit(data, 0, silent)
    [kept] = factorised
    assert len(kept) < len(data.listings)
    vectors = blend.finder._tastes["fine taste"].vectors_of(data.listings.members)
    assert list(data.listings.members[vectors.any(axis=1)]) == list(kept.members)


@pytest.mark.parametrize(("agreement", "depth"), [(0.5, 10), (1.01, 30)])
def test_fewer_candidates_are_weighed_only_if_the_leading_experts_stay(data, monkeypatch, agreement, depth):
    monkeypatch.setattr(fitted, "_MANY_CURATORS", 1000)
    monkeypatch.setattr(fitted, "_NEARLY_THE_SAME", agreement)
    assert Blend(splits=1).fit(data, 0, silent)._enough_depth == depth
