import re

import numpy as np
import pytest

from builders import listings
from knownfor.core.errors import InputError, MissingDataError
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.output.report.projection import View
from report_page import Page


def test_the_usual_report_has_each_task_s_newest_run_and_fetches_nothing(studied, command, tmp_path):
    assert command("report", "-w", studied.folder, "--out", tmp_path / "report.html")[0] == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    page, runs = Page(html), studied.runs()
    newest = runs[~runs.task.str.startswith("test-") & ~runs.options.str.contains("newcomer")]
    assert set(re.findall(r"knownfor rerun (\S+)", page.text)) == set(newest.run)
    assert page.addresses == ["data:,"]
    assert not re.search(r"<script|url\(|@import|https?:|\bnan\b|older data", html)
    assert str(studied.folder) not in html

    sides, experts = studied.biaswatch("CarFreeCentre", "LetUsDrive").side, studied.locality().query("curators > 1")
    assert f"{(sides == 'pro').sum():,} authors on the side of #carfreecentre" in page.text
    assert f"listed from {experts.spread_miles.median():,.0f} miles away" in page.text
    assert "(Schein, Paisley, Blei and Wallach, 2015). Settings: k=10" in page.text


def test_every_run_can_be_reported_under_pseudonyms(study, named_in):
    results = ["atlas", *study.runs().run]
    plain, hidden = study.report(results=results), study.report(results=results, pseudonyms=True)
    assert named_in(plain)
    assert "30.2671" in plain
    assert not named_in(hidden)
    assert "30.2671" not in hidden
    assert Page(hidden).tags.count("figure") == Page(plain).tags.count("figure")


def test_runs_on_older_data_are_marked_and_come_only_when_chosen(study):
    study.import_data(listings(("new", "newer")))
    runs = list(study.runs().run)
    assert study.report(results=runs).count("Fitted on older data") == len(runs)
    assert Page(study.report()).tags.count("section") == 1


def test_a_report_of_nothing_or_of_an_unknown_run_is_explained(workspace):
    workspace.import_data(listings(("a", "b")))
    with pytest.raises(MissingDataError, match="nothing to report"):
        workspace.report()
    with pytest.raises(MissingDataError, match="located curators"):
        workspace.report(results=["atlas"])
    with pytest.raises(InputError, match="no run"):
        workspace.report(results=["yesterday"])


@pytest.mark.parametrize("view", [View(40, -95, False), View(0, 0, True)])
def test_both_projections_keep_areas(view):
    for longitude, latitude in ((-95, 40), (-120, 60), (-70, 10)):
        corners = np.array([(longitude, latitude), (longitude + 0.01, latitude), (longitude, latitude + 0.01)])
        origin, east, north = view.project(corners)
        vectors = unit_vectors(corners[:, 1], corners[:, 0])
        on_the_globe = np.prod(miles_between(vectors[1:], vectors[:1]) / 3958.8)
        assert abs(np.linalg.det([east - origin, north - origin])) == pytest.approx(on_the_globe, rel=1e-3)
        assert north[1] < origin[1]
