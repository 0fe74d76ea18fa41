import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from builders import dataset, listings, places
from drawn import Drawn
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.insights.locality.atlas import Atlas
from knownfor.output.figures.atlas import MEASURES
from knownfor.output.figures.figure import Figure
from knownfor.output.figures.palette import LIGHT
from knownfor.output.figures.scales import Scale
from knownfor.output.maps.atlas import ExpertMaps, picked, styles_for
from knownfor.output.maps.dot_maps import dot_map
from knownfor.output.maps.heat import Surface
from knownfor.output.maps.labels import place_labels
from knownfor.output.maps.view import View

CITIES = pd.DataFrame(
    [("Seattle", 47.606, -122.332), ("Miami", 25.774, -80.194), ("Boston", 42.358, -71.06)],
    columns=["name", "latitude", "longitude"],
)


@pytest.mark.parametrize("view", [View(40, -95, False), View(0, 0, True)])
def test_both_projections_keep_areas(view):
    for longitude, latitude in ((-95, 40), (-120, 60), (-70, 10)):
        corners = np.array([(longitude, latitude), (longitude + 0.01, latitude), (longitude, latitude + 0.01)])
        origin, east, north = view.project(corners)
        vectors = unit_vectors(corners[:, 1], corners[:, 0])
        on_the_globe = np.prod(miles_between(vectors[1:], vectors[:1]) / 3958.8)
        assert abs(np.linalg.det([east - origin, north - origin])) == pytest.approx(on_the_globe, rel=1e-3)
        assert north[1] < origin[1]


@pytest.mark.parametrize("size", [(300, 500), (900, 200)])
def test_a_frame_of_any_shape_holds_both_coasts_and_says_what_it_leaves_out(size):
    tokyo = pd.DataFrame([{"name": "Tokyo", "latitude": 35.7, "longitude": 139.7}])
    cities = pd.concat([CITIES, tokyo]).assign(experts=[30, 30, 38, 2])
    drawn = dot_map(Figure("", ""), cities, "experts", LIGHT, size)
    assert list(drawn.view.holds(cities)) == [True, True, True, False]
    assert drawn.note == "Beyond the frame are 2 of the 100 experts, in places such as Tokyo."


def test_a_label_keeps_clear_of_other_dots():
    view = View(0, 0, False)
    anchors = pd.DataFrame({"x": [400], "y": 200, "radius": 12, "name": "Springfield"})
    [label] = place_labels(anchors, view, np.array([(400, 200), (450, 200)]), np.array([12, 8]))
    assert label.side == -1
    ring = np.linspace(0, 2 * np.pi, 40)
    crowd = np.column_stack([400 + 22 * np.cos(ring), 200 + 22 * np.sin(ring)])
    assert not list(place_labels(anchors, view, crowd, np.full(40, 9)))


def test_a_city_s_name_sits_at_a_dot_on_the_city():
    drawn = dot_map(Figure("", ""), CITIES.assign(experts=5), "experts", LIGHT, (700, 400))
    labels = Drawn(drawn.printed()).labels
    assert set(labels) == set(CITIES.name)
    np.testing.assert_allclose([labels[name] for name in CITIES.name], drawn.view.pixels(CITIES), atol=0.5)


def test_heat_is_the_weighted_mean_and_fades_with_the_evidence():
    view = View.around(CITIES, 600, 400)
    points = CITIES.iloc[[0, 0, 1]].reset_index()
    surface = Surface.of_means(view, points, pd.Series([0, 1, 0.5]), pd.Series([1, 3, 0.2]))
    address = re.search(r"base64,([^\"]+)", surface.image(Scale("", 0, 1, ["#000000", "#c8c8c8"], "#ff0000")))[1]
    image = Image.open(io.BytesIO(base64.b64decode(address)))
    seattle, miami, boston = (
        image.getpixel(tuple(at)) for at in ((view.pixels(CITIES) + view.size / 2) / 2).astype(int)
    )
    assert (seattle[0], miami[0]) == (150, 100)
    assert seattle[3] > 4 * miami[3] > boston[3] == 0


def test_a_saved_map_is_xml_with_its_title_legend_and_credit_whatever_its_words_are():
    words = '<b>&\x01"]]>'
    cities = CITIES.assign(experts=5, title=words, pick=words + "\n")
    text = dot_map(Figure(f"About {words}", "Three cities."), cities, "experts", LIGHT, (700, 400)).printed("Invented.")
    written = " ".join(ElementTree.fromstring(text).itertext())
    assert all(part in written for part in ('About <b>&"]]>', "Three cities.", "Experts", "Invented.", "GeoNames"))
    assert {mark.pick for mark in Drawn(text).marks} == {words + "\n"}


@pytest.fixture(scope="module")
def by_area():
    locations = {"austin": "Austin, TX", "texas": "Texas", "usa": "USA", "lyon": "Lyon", "bavaria": "Bayern, Germany"}
    accounts = pd.DataFrame({"account_id": list(locations), "location": list(locations.values())})
    rows = [(curator, member) for curator in ("a", "b") for member in locations]
    return Atlas(dataset(listings(*rows, ("texas", "lyon")), accounts, places(a=(40, -100), b=(50, 10))))


def test_states_and_countries_count_those_who_give_no_town(by_area):
    def experts(division):
        return by_area.by(division).query("experts > 0").set_index("name").experts.to_dict()

    assert experts("country") == {"United States": 3, "France": 1, "Germany": 1}
    assert experts("state") == {"Texas, United States": 2, "France": 1, "Germany": 1}
    assert by_area.cells.experts.sum() == 2
    assert by_area.by("state").set_index("name").curators["Texas, United States"] == 1


@pytest.mark.parametrize("style", ["Heat", "Cells", "States", "Countries"])
def test_each_mark_of_each_style_leads_to_the_experts_that_it_counts(by_area, style):
    assert style in styles_for(by_area, MEASURES["Experts"])
    maps = ExpertMaps([by_area], MEASURES["Experts"], style, LIGHT)
    [drawn] = maps.drawn(maps.frame(700, 400))
    marks = Drawn(drawn.printed()).marks
    assert len(marks) == (3 if style in ("States", "Countries") else 2)
    for mark in marks:
        title, experts = picked(by_area, mark.pick)
        assert title.endswith(mark.title)
        assert mark.tip.startswith(f"{len(experts)} expert")
    assert "data-" not in drawn.still()
