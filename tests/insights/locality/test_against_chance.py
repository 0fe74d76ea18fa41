"""Locality against chance, on audiences that are planted in a country with one crowded coast and an empty interior."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from builders import dataset, listings, places
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.grids import fitting_grid
from knownfor.insights.locality.measures import locality

SIZES = (2, 3, 5, 10, 30, 100)
EACH = 60
CROWDED, REMOTE = 0, 1
LOCAL_SHARES = {"national": 0, "half local": 0.5, "local": 1}


@pytest.fixture(scope="module")
def planted():
    """The Atlas, and its experts with how they were planted."""
    rng = np.random.default_rng(0)
    town = np.repeat(np.arange(32), [1200, 120, *[90] * 30])
    latitude = 30 + 3.0 * (town % 6) + rng.normal(0, 0.05, len(town))
    longitude = -120 + 8.0 * (town // 6) + rng.normal(0, 0.05, len(town))
    rows = [(f"c{curator}", "everyone") for curator in range(len(town))]
    for size in SIZES:
        for kind, share in LOCAL_SHARES.items():
            for home in (CROWDED, REMOTE):
                for number in range(EACH):
                    locals_ = rng.choice(np.flatnonzero(town == home), rng.binomial(size, share), replace=False)
                    audience = pd.unique(np.append(locals_, rng.choice(len(town), size, replace=False)))[:size]
                    rows += [(f"c{curator}", f"{kind}/{home}/{number}/{size}") for curator in audience]
    accounts = pd.DataFrame({"account_id": [f"c{curator}" for curator in range(len(town))]})
    atlas = Atlas(dataset(listings(*rows), accounts.assign(latitude=latitude, longitude=longitude)))
    experts = atlas.experts[atlas.experts.account_id != "everyone"]
    kind, home = (experts.account_id.str.split("/").str[at] for at in (0, 1))
    return atlas, experts.assign(kind=kind, home=home.astype(int))


def test_by_hand():
    # Of the six ordered pairs of its curators, two are in the west. Each of those has one neighbour among the five
    # other curators, and the third has three.
    points = dict.fromkeys("ab", (40, -120)) | dict.fromkeys("cdef", (40, -80))
    rows = [*((name, "expert") for name in "abc"), *((name, "other") for name in "def")]
    expert = locality(dataset(listings(*rows), places(**points))).set_index("account_id").loc["expert"]
    assert (expert.near_pairs, expert.near_pairs_by_chance) == pytest.approx((2 / 6, 5 / 15))
    assert expert.locality == pytest.approx(0)


def test_over_all_possible_audiences_the_excess_is_nothing():
    points = dict(zip("abcdef", [(40, -120), (40.1, -120), (40, -80), (40, -80.2), (40.3, -80), (10, 10)], strict=True))
    rows = [(name, "".join(sorted(three))) for three in permutations(points, 3) for name in three]
    table = locality(dataset(listings(*rows), places(**points)))
    assert len(table) == 20
    assert (table.near_pairs - table.near_pairs_by_chance).mean() == pytest.approx(0, abs=1e-9)


def test_it_means_the_same_at_every_size_and_in_a_crowded_or_an_empty_place(planted):
    _, experts = planted
    means = experts.groupby(["kind", "home", experts.curators > 5]).locality.mean()
    assert means["national"].abs().max() < 0.06
    assert means["local"].min() == pytest.approx(1)
    assert (means["half local"] - 0.25).abs().max() < 0.1  # A quarter of the pairs are both local.
    assert abs(experts.locality.corr(np.log(experts.curators))) < 0.1
    assert experts.entropy.corr(np.log(experts.curators)) > 0.5


def test_the_intervals_hold_at_every_size(planted):
    _, experts = planted
    truth = experts[experts.curators >= 30].groupby(["kind", "home"]).locality.mean().rename("truth")
    experts = experts.join(truth, on=["kind", "home"])
    held = (experts.locality_low <= experts.truth + 1e-9) & (experts.truth <= experts.locality_high + 1e-9)
    assert held.groupby(experts.curators).mean().min() >= 0.93
    widths = (experts.locality_high - experts.locality_low).groupby(experts.curators).mean()
    assert widths.is_monotonic_decreasing
    assert widths[100] < 0.2


def test_only_those_whom_the_evidence_supports_are_named(planted):
    atlas, experts = planted
    is_local = experts.account_id.isin(atlas.local.account_id)
    is_wide = experts.account_id.isin(atlas.far_reaching.account_id)
    assert not is_local[(experts.kind == "national") | (experts.curators == 2)].any()
    assert is_local[(experts.kind == "local") & (experts.curators >= 10)].all()
    assert not is_wide[(experts.kind == "local") | (experts.curators == 2)].any()
    assert is_wide[(experts.kind == "national") & (experts.curators == 100)].all()
    assert not (is_local & is_wide).any()


def test_one_curator_or_one_place_cannot_tell():
    table = locality(dataset(listings(("a", "e"), ("b", "e"), ("a", "f")), places(a=(1, 1), b=(1, 1))))
    assert table[["locality", "locality_low", "locality_high"]].isna().all(axis=None)


@pytest.mark.parametrize(("scatter", "degrees"), [(10, 1), (0.15, 0.1), (0, 1)])
def test_the_grid_is_fine_for_one_city_and_coarse_for_a_country_or_for_one_point(scatter, degrees):
    points = np.random.default_rng(0).normal((36.55, -100.55), scatter, (600, 2))
    curators = {f"c{number}": point for number, point in enumerate(points)}
    assert fitting_grid(dataset(listings(*((name, "e") for name in curators)), places(**curators))) == degrees
