"""Links between pages, workspaces, and the Runs page."""

import pytest

from builders import listings
from damage import cut_short
from knownfor.workspace.named_workspaces import named_workspaces
from knownfor.workspace.runs import find_run
from knownfor_dashboard.session.selections import given
from knownfor_dashboard.views.runs.reopening import page_of


def click(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_search_with_one_match_opens_the_account_and_puts_its_id_in_the_url(visit, sample):
    wanted = sample.accounts().dropna(subset="handle").iloc[7]
    app = visit(sample, "account").text_input(key="search").set_value(wanted.account_id).run()
    assert wanted.handle in app.header[0].value.replace("\\", "")
    assert app.query_params["id"] in (wanted.account_id, [wanted.account_id])


@pytest.mark.parametrize("page", ["profiles", "recommend"])
def test_a_link_by_id_selects_the_account(visit, sample, page):
    last = sample.recommend().iloc[-1]
    assert last.handle in visit(sample, page, account=last.account_id).tabs[0].selectbox[0].value


@pytest.mark.parametrize("page", ["profiles", "recommend"])
def test_a_row_s_button_opens_its_account_from_a_page_with_an_account_of_its_own(visit, sample, page):
    first = sample.recommend().dropna(subset="expert_handle").iloc[0]
    app = visit(sample, page)
    app.session_state["go_to"] = first.expert_id  # What the button's callback leaves.
    assert not app.run().exception
    assert first.expert_handle in app.header[0].value.replace("\\", "")


@pytest.mark.parametrize(
    "fit",
    [
        lambda study: study.recommend(model="mf", topic="food", seed=3, settings={"factors": 8, "use_topics": True}),
        lambda study: study.find_experts("food", "Austin, TX", within=250, save=True),
        lambda study: study.known_for(model="nsc-pf", settings={"factors": 5, "alpha": 0.5}),
        lambda study: study.geo_topic(model="own", settings={"grid": 5}),
        lambda study: study.biaswatch("letusdrive", "carfreecentre", "wsvm", keywords="car, bus", since="2020-01-01"),
        lambda study: study.compare("recommend", ["ucf", "popularity"], "recall@5", "history", train_share=0.7),
    ],
)
def test_reopening_a_run_shows_that_run_and_fits_nothing(visit, sample_copy, fit):
    run = find_run(sample_copy.folder, fit(sample_copy).attrs["run"])
    before = len(sample_copy.runs())
    destination = page_of(run.request)
    app = visit(sample_copy, destination.page, **given(destination.values))
    assert any(run.id in text.value.replace("\\", "") for text in app.caption)
    assert len(sample_copy.runs()) == before


def test_a_run_is_repeated_and_deleted_on_its_page(visit, sample_copy):
    run = sample_copy.recommend(model="popularity").attrs["run"]
    app = click(visit(sample_copy, "runs", run=run), "Run it again")
    assert "identical" in app.success[0].value
    click(app, "Delete this run for good")
    assert run not in set(sample_copy.runs().run)


@pytest.mark.parametrize("name", ["run.json", "recommendations.parquet"])
def test_a_damaged_run_is_named_and_deleted_on_its_page(visit, sample_copy, name):
    run = sample_copy.run(sample_copy.recommend(model="popularity").attrs["run"])
    assert not visit(sample_copy, "runs").error
    cut_short(run.folder / name)
    app = visit(sample_copy, "runs")
    assert "damaged" in app.error[0].value.lower()
    assert not click(app, "Delete this run for good").error
    assert not run.folder.exists()


def test_a_workspace_is_created_shown_and_deleted_by_its_name_only(visit, workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path / "home"))
    workspace.import_data(listings(("a", "b")))
    app = visit(workspace, "overview")
    app.text_input[0].set_value("Second")
    assert "empty" in click(app, "Create").info[0].value
    app.text_input[1].set_value("Secon")
    assert click(app, "Delete this workspace").error
    app.text_input[1].set_value("second")
    assert click(app, "Delete this workspace").metric[0].value == "2"
    assert named_workspaces() == {}


def test_the_sides_swap_and_a_cleared_side_stays_clear(visit, sample):
    app = click(visit(sample, "biaswatch", pro="#LetUsDrive", anti="carfreecentre"), "Swap the sides")
    assert [box.value for box in app.multiselect if "seeds" in box.label] == [["carfreecentre"], ["letusdrive"]]
    next(box for box in app.multiselect if box.label == "Pro seeds").set_value([]).run().run()
    assert "Give each side a seed" in app.info[0].value
