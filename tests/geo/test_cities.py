import numpy as np

from knownfor.geo.cities import city_names, group_names, metro_names, metropolis_of

POINTS = {
    "Hartford, CT": (41.7637, -72.6851),
    "Newark, NJ": (40.7357, -74.1724),
    "Oakland, CA": (37.8044, -122.2712),
    "Kansas City, KS": (39.1142, -94.6275),
    "Bonn, Germany": (50.7374, 7.0982),
    "Paris, France": (48.8867, 2.3431),  # Montmartre
    "Valentine, NE": (42.8728, -100.551),
}


def test_a_point_is_named_by_its_own_town():
    assert list(city_names(*zip(*POINTS.values(), strict=True))) == list(POINTS)
    assert city_names([0, np.nan], [-30, np.nan]).isna().all()


def test_a_metropolitan_area_takes_in_suburbs_but_crosses_no_state_line():
    points = [POINTS[name] for name in ("Oakland, CA", "Hartford, CT", "Newark, NJ")]
    assert list(metro_names(*zip(*points, strict=True))) == ["San Francisco, CA", "Hartford, CT", "Newark, NJ"]


def test_a_group_is_named_by_a_town_that_holds_some_of_it():
    san_francisco = (37.7749, -122.4194)
    oakland = POINTS["Oakland, CA"]
    latitude, longitude = np.array([oakland, oakland, oakland, san_francisco, (0, -30)]).T
    names = group_names(np.array([7, 3, 3, 3, 9]), latitude, longitude)
    assert names.to_dict() == {3: "San Francisco, CA", 7: "Oakland, CA", 9: "0.0°N 30.0°W"}


def test_only_a_large_metropolitan_area_may_stand_for_a_town():
    names = ["Oakland, CA", "Hartford, CT", "Valentine, NE", "Ann Lee"]
    assert list(map(metropolis_of, names)) == ["San Francisco, CA", "Hartford, CT", None, None]
