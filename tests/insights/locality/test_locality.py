import math
import statistics
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from builders import dataset, listings, places
from knownfor.core.errors import InputError, MissingDataError
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.geo.regions import cluster_regions
from knownfor.insights.locality import by_topic
from knownfor.insights.locality.atlas import Atlas
from knownfor.insights.locality.measures import locality
from knownfor.synthetic.sample import sample_files

MILES_A_DEGREE = 3958.8 * math.pi / 180


def haversine(a, b):
    (north_a, east_a), (north_b, east_b) = np.radians([a, b])
    h = (
        math.sin((north_b - north_a) / 2) ** 2
        + math.cos(north_a) * math.cos(north_b) * math.sin((east_b - east_a) / 2) ** 2
    )
    return 2 * 3958.8 * math.asin(math.sqrt(min(h, 1)))


def measured(expert, *curators, grid=1.0):
    points = {f"c{n}": point for n, point in enumerate(curators)}
    data = dataset(listings(*((name, "e") for name in points)), places(e=expert, **points))
    return locality(data, grid=grid).iloc[0]


@pytest.mark.parametrize(
    ("a", "b", "miles"),
    [
        ((40.7128, -74.006), (34.0522, -118.2437), 2445.6),
        ((10, 20), (-10, -160), 180 * MILES_A_DEGREE),
        ((0, 179.5), (0, -179.5), MILES_A_DEGREE),
    ],
)
def test_known_distances(a, b, miles):
    assert miles_between(unit_vectors(*a), unit_vectors(*b)) == pytest.approx(miles, abs=0.1)


def test_one_cell_gives_zero_and_equal_cells_the_logarithm_of_their_number():
    assert measured((1, 1), (5.1, 5.1), (5.9, 5.9)).entropy == 0
    # Truncating towards zero would put all four in one cell.
    assert measured((1, 1), (0.5, 0.5), (-0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)).entropy == pytest.approx(math.log(4))


def test_an_even_audience_has_the_mean_of_its_middle_distances():
    assert measured((0, 10), (0, 11), (0, 20), (0, 100), (0, 170)).spread_miles == pytest.approx(50 * MILES_A_DEGREE)


def test_an_unlocated_expert_has_an_entropy_and_no_place():
    expert = measured((None, None), (0, 179), (0, -179), (None, None))
    assert (expert.curators, expert.all_curators, expert.entropy) == (2, 3, pytest.approx(math.log(2)))
    assert expert[["latitude", "longitude", "city", "spread_miles"]].isna().all()


@pytest.mark.parametrize("grid", [1.0, 0.25])
def test_the_sample_against_the_definitions(sample, grid):
    rows = pd.read_csv(sample_files() / "listings.csv")
    points = pd.read_csv(sample_files() / "accounts.csv", index_col="account_id")[["latitude", "longitude"]].dropna()
    points = dict(zip(points.index, points.to_numpy(), strict=True))
    expected = {}
    for member, curators in rows[rows.curator_id.isin(points)].groupby("member_id").curator_id:
        audience = [points[curator] for curator in set(curators)]
        shares = np.array(list(Counter(tuple(np.floor(point / grid)) for point in audience).values())) / len(audience)
        spread = statistics.median(haversine(points[member], p) for p in audience) if member in points else np.nan
        expected[member] = (len(audience), -(shares * np.log(shares)).sum(), spread)
    table = sample.locality(grid=grid).set_index("account_id").sort_index()
    assert list(table.index) == list(expected)
    np.testing.assert_allclose(table[["curators", "entropy", "spread_miles"]], list(expected.values()), atol=1e-6)


def test_a_topic_counts_its_own_listings_in_any_letter_case():
    rows = listings(("a", "e", "Food"), ("b", "e", "news"), ("c", "e", "food"))
    assert list(locality(dataset(rows, places(a=(1, 1), b=(9, 9), c=(5, 5))), "FOOD").curators) == [2]


def test_refusals_name_the_remedy(sample):
    with pytest.raises(InputError, match="Did you mean food"):
        sample.locality("fod")
    with pytest.raises(InputError, match="grid cannot be 0"):
        sample.locality(grid=0)
    with pytest.raises(MissingDataError, match="latitude and longitude"):
        locality(dataset(listings(("a", "b"))))


def test_a_cell_shows_the_measure_and_not_the_number_of_experts():
    rows = [("near", "e1"), ("near2", "e1"), ("near", "e2"), ("far", "e2")]
    atlas = Atlas(
        dataset(listings(*rows), places(e1=(1.5, 1.5), e2=(1.6, 1.5), near=(1.2, 1.2), near2=(1.3, 1.2), far=(40, 40)))
    )
    home, far = atlas.cells.itertuples()
    assert (home.experts, home.curators, home.entropy, home.latitude) == (2, 2, pytest.approx(math.log(2) / 2), 1.5)
    assert (far.experts, far.curators, math.isnan(far.entropy)) == (0, 1, True)


def test_the_sample_has_local_food_and_national_celebrities(sample):
    experts = by_topic.experts_by_topic(Atlas(sample.dataset("listings")), ["celebs", "food"])
    food, celebs = by_topic.topic_table(experts).itertuples()
    assert food.topic == "food"
    assert food.spread_miles < 50 < 500 < celebs.spread_miles
    curve = by_topic.spread_cdfs(experts, "topic", ["food"])
    spreads = experts.spread_miles[experts.topic == "food"].dropna()
    assert list(curve.share) == pytest.approx([(spreads <= miles).mean() for miles in curve.spread_miles])


def test_regions_span_the_date_line_and_leave_out_the_unlocated():
    latitude, longitude = np.array([0, 0, 50, np.nan]), np.array([179.9, -179.9, 0, np.nan])
    regions = cluster_regions(latitude, longitude, np.arange(4), 2, np.random.default_rng(0))
    assert regions[0] == regions[1] != regions[2]
    assert regions[3] == -1
