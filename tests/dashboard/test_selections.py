"""The URL owns every selection, and a page does what was asked and no more."""

import pytest

from builders import listings
from knownfor import Workspace
from knownfor.running.jobs import Job, Status
from knownfor.workspace.named_workspaces import create_workspace
from knownfor_dashboard.session import selections
from visiting import maps


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def in_url(app, name):
    value = app.query_params.get(name)
    return value[0] if isinstance(value, list) else value


def test_a_change_takes_the_selections_that_depend_on_it_back_to_their_defaults():
    assert selections.ZOOM_CITY.to("Austin, TX") == {"zoom": ["Austin, TX"], "cell": [], "expert": []}


def test_a_widget_follows_the_url_back(visit, sample):
    app = visit(sample, "atlas")
    labelled(app.selectbox, "Topic").select("food").run()
    assert in_url(app, "topic") == "food"
    del app.query_params["topic"]
    assert labelled(app.run().selectbox, "Topic").value is None
    assert in_url(app.run(), "topic") is None


@pytest.mark.parametrize(
    ("page", "wrong"),
    [
        ("atlas", {"grid": "x", "curators": "-4", "view": "None", "cell": "?"}),
        ("compare", {"splits": "1e9", "task": "x"}),
    ],
)
def test_a_url_that_names_nothing_on_offer_gives_the_defaults(visit, sample, page, wrong):
    assert not visit(sample, page, **wrong).error


def test_a_chosen_curator_goes_into_the_url_by_id(visit, sample):
    app = visit(sample, "recommend", model="popularity")
    box = labelled(app.selectbox, "Curator")
    handle = box.options[3]
    assert in_url(box.select(handle).run(), "account") == sample.account(handle).id != handle


def test_changed_settings_go_into_the_url_and_the_run(visit, sample_copy):
    app = visit(sample_copy, "recommend", model="mf", **{"mf.iterations": "2"})
    labelled(app.number_input, "factors").set_value(3)
    labelled(app.button, "Fit with these settings").click().run()
    assert (in_url(app, "mf.factors"), in_url(app, "mf.iterations")) == ("3", "2")
    assert sample_copy.saved_run(sample_copy.request("recommend", "mf", {"factors": 3, "iterations": 2}))


def test_zooming_to_a_city_lets_go_of_the_cell(visit, sample):
    cell = maps(visit(sample, "atlas"))[0].marks[-1].pick
    app = visit(sample, "atlas", cell=cell)
    box = labelled(app.selectbox, "Zoom to")
    assert in_url(box.select(box.options[3]).run(), "cell") is None


def test_a_place_is_selected_by_its_centre_and_outlined_on_both_maps(visit, sample):
    view = {"view": "Where for what", "geo-topic.model": "own"}
    cell = maps(visit(sample, "profiles", **view))[0].marks[0]
    assert [float(part) % 2.5 for part in cell.pick.split(",")] == [1.25, 1.25]
    app = visit(sample, "profiles", place=cell.pick, **view)
    assert [drawn.chosen for drawn in maps(app)[:2]] == [[cell]] * 2
    assert f"Known in {cell.title}" in [title.value.replace("\\", "") for title in app.subheader]


def test_a_removed_theme_that_the_filter_excludes_does_not_block_the_page(visit, sample):
    app = visit(sample, "biaswatch", pro="letusdrive", anti="carfreecentre", drop="notinthesepostsatall")
    assert not app.error
    assert app.metric


def test_compare_fits_nothing_unasked(visit, workspace):
    workspace.import_data(listings(*((curator, member) for curator in "abc" for member in "wxyz")))
    assert labelled(visit(workspace, "compare").button, "Run the comparison")
    assert not (workspace.folder / "jobs").exists()


def test_a_change_of_model_stops_the_fit_that_it_replaces(visit, workspace, monkeypatch):
    running = set()
    monkeypatch.setattr(Job, "start", lambda job: running.add(job.folder))
    monkeypatch.setattr(Job, "cancel", lambda job: running.remove(job.folder))
    monkeypatch.setattr(Job, "status", lambda job: Status(state="running") if job.folder in running else None)
    workspace.import_data(listings(("a", "x"), ("b", "y")))
    app = visit(workspace, "recommend")
    first = set(running)
    labelled(app.selectbox, "Model").select("ucf").run()
    assert len(first) == len(running) == 1
    assert running != first


def test_running_the_newest_run_again_shows_the_answer(visit, workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y")))
    workspace.recommend(model="popularity")
    assert "identical" in labelled(visit(workspace, "runs").button, "Run it again").click().run().success[0].value


def test_a_new_workspace_reaches_the_url_and_is_opened_on_the_next_start(visit, monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path / "home"))
    default = Workspace()
    default.import_data(listings(("a", "b")))
    app = visit(default, "overview")
    app.text_input[0].set_value("Second")
    assert in_url(labelled(app.button, "Create").click().run(), "data") == "Second"
    assert in_url(visit(default, "overview"), "data") == "Second"


def test_the_sample_never_shows_under_another_name(visit, workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path / "home"))
    create_workspace("Other")
    app = visit(workspace, "data", data="My data")
    assert (labelled(app.selectbox, "Workspace").value, app.metric[0].value) == ("My data", "0")
