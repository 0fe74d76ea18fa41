from dataclasses import replace

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module", params=["bhuf-2", "bnbcp"])
def fits(request, sample):
    settings = {"factors": 16, "iterations": 20, "samples": 4}
    return [sample.inspect_geo_topic(request.param, 0, settings | {"chains": chains}).fitted for chains in (1, 3)]


def test_further_chains_add_samples_and_leave_the_components_alone(fits):
    one, three = fits
    assert len(three.by_tag) == len(np.unique(three.by_tag, axis=0)) == 12
    np.testing.assert_array_equal(three.by_member[:4], one.by_member)
    pd.testing.assert_frame_equal(three.tables["component_tags"], one.tables["component_tags"])
    assert three.tables["trace"].iloc[-1, 1:].nunique() == 3


def test_the_ranking_does_not_depend_on_how_a_chain_numbers_its_components(fits):
    three, members = fits[1], fits[1].tensor.members[:100]
    factors = {name: getattr(three, name).copy() for name in ("by_member", "by_tag", "by_cell")}
    for factor in factors.values():
        factor[4:8] = factor[4:8, :, ::-1]
    pd.testing.assert_frame_equal(replace(three, **factors).rank(members, 5), three.rank(members, 5), rtol=1e-4)


def test_the_ranking_finds_the_best_pairs_of_the_pooled_prediction(fits):
    three, tensor = fits[1], fits[1].tensor
    members = tensor.members[:40]
    ranked, found = three.rank(members, 10), []
    for row, member in enumerate(members):
        every = np.einsum("sk,stk,sck->tc", three.by_member[:, row], three.by_tag, three.by_cell, optimize=True) / 12
        own = tensor.entries[0] == member
        every[tensor.entries[1][own], tensor.entries[2][own]] = 0
        found.extend(ranked.score[ranked.member == member] >= np.sort(every.ravel())[-10] * 0.9999)
    assert len(found) == 400
    assert np.mean(found) > 0.97
