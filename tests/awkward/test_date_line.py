"""Values worked by hand for accounts on the equator, within a degree of the date line."""

import json
import re

import numpy as np
import pytest

from knownfor.insights.overview.readiness import Holdings
from knownfor.tasks.recommend.curator import place
from report_page import Page
from visiting import map_data

DEGREE = 69.094


@pytest.fixture
def workspace(awkward):
    return awkward("date line")


def test_spread_and_entropy(workspace):
    experts = workspace.locality().set_index("account_id")
    assert experts.spread_miles.dropna().to_dict() == pytest.approx(
        {"west": DEGREE / 2, "east": DEGREE / 2, "edge": DEGREE}, rel=1e-4
    )
    # Two of its curators share the cell from 179° E, and the others have those from 180° and 179° W.
    assert experts.entropy["rover"] == pytest.approx(1.5 * np.log(2))
    data = workspace.dataset("listings")
    for rover in (experts.loc["rover"], place(data, data.accounts.positions(["rover"])).iloc[0]):
        assert rover[["latitude", "longitude"]].isna().all()


def test_near_reaches_across_it(workspace):
    assert set(workspace.find_experts(near="0, 179.9", within=45).expert_id) >= {"west", "east", "edge"}
    assert set(workspace.evidence("distance-by-topic").miles < 1.5 * DEGREE) == {True}


def test_a_cell_s_mean_position_stays_in_the_cell(workspace):
    for cells in (
        Holdings.of(workspace.folder, workspace.dataset()).places(),
        workspace.dispute("yes", "no").leaning(),
    ):
        assert cells.longitude.abs().between(179, 180).all()


@pytest.mark.parametrize("page", ["overview", "atlas", "account", "recommend"])
def test_maps_are_framed_on_it(visit, workspace, page):
    views = [data["view"] for data in map_data(visit(workspace, page))]
    assert views
    for view in views:
        longitude, scale = (float(re.search(rf"{name}=([^,)]+)", view)[1]) for name in ("longitude", "scale"))
        assert abs(longitude) > 178.5
        assert np.radians(scale) > 30


def test_exported_squares_and_the_report_s_map_keep_to_it(workspace):
    squares = json.loads(workspace.prepare_export("cells").content(".geojson"))["features"]
    spans = {tuple(sorted({x for x, _ in square["geometry"]["coordinates"][0]})) for square in squares}
    assert spans == {(179, 180), (-180, -179), (-179, -178)}
    text = Page(workspace.report(results=["atlas"])).text
    assert "35 mi is the median spread" in text
    assert "Beyond the frame" not in text
