"""Every page and view gives a result or says what it needs, on ordinary and awkward workspaces."""

import json

import pandas as pd
import pytest

from builders import listings, places, posts
from knownfor_dashboard.maps import Frame
from knownfor_dashboard.wording import chart_text, literal

VIEWS = [
    ("overview", {}),
    ("account", {}),
    ("atlas", {}),
    ("atlas", {"layer": "Spread"}),
    ("atlas", {"view": "Side by side"}),
    ("atlas", {"view": "Side by side", "compare": "Two cities"}),
    ("atlas", {"view": "Topics and cities"}),
    ("atlas", {"view": "Most local, most far-reaching"}),
    ("recommend", {}),
    ("recommend", {"view": "Find experts", "near": "Austin, TX"}),
    ("recommend", {"view": "Does context matter?"}),
    ("compare", {"recommend.models": ["ials", "popularity"]}),
    ("compare", {"task": "Known for", "known-for.models": ["wsabie", "popularity"]}),
    ("compare", {"task": "Geo-topic", "geo-topic.models": ["bptf", "own"], "geo-topic.metric": "Topic recall at 5"}),
    *(("profiles", {"view": view}) for view in ("One account", "Find by tag", "Regions", "Influence", "Who is alike?")),
    *(("profiles", {"view": "Where for what", "geo-topic.model": model}) for model in ("blend", "bhuf-1", "pitf")),
    ("profiles", {"view": "Components", "components.model": "bptf"}),
    *(("biaswatch", {"view": view}) for view in ("Over time", "Themes", "People", "One author", "Trust", "Label")),
    *(("data", {"view": view}) for view in ("History", "Lists", "Places", "Topics")),
    ("runs", {}),
]
AWKWARD = {
    "one listing": [listings(("a", "b"))],
    "only curators located, across the date line": [
        listings(("a", "x", "旅"), ("b", "x", "旅"), ("b", "y", "旅")),
        places(a=(-17, 179.5), b=(-17, -179.5)),
    ],
    "bare posts": [posts(("a", "#نعم"), ("b", "#لا"), ("c", "?"))],
    "one day": [posts(("a", "#yes", "2024-01-01", None), ("b", "#no", "2024-01-01", None), ("c", "", None, "a"))],
}


def pictures(app):
    return len(app.get("deck_gl_json_chart")) + len(app.get("plotly_chart")) + len(app.dataframe) + len(app.text)


@pytest.mark.parametrize(("page", "selections"), VIEWS)
def test_an_empty_workspace_opens_on_the_labelled_sample(visit, workspace, page, selections):
    app = visit(workspace, page, **selections)
    assert pictures(app) > 0
    assert not app.error
    assert any("Synthetic sample" in text.value for text in app.markdown)
    assert not workspace.folder.exists()


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_workspaces(visit, workspace, case):
    workspace.import_data(*AWKWARD[case])
    if case == "one listing":
        workspace.import_data(listings(("c", "d")))
    for page, selections in VIEWS:
        app = visit(workspace, page, **selections)
        assert pictures(app) or app.info, (page, selections)


def test_a_cell_in_the_url_lists_its_experts(visit, sample):
    layers = json.loads(visit(sample, "atlas").get("deck_gl_json_chart")[0].proto.json)["layers"]
    cell = next(layer for layer in layers if layer["id"] == "cells")["data"][-1]
    assert cell["tip"].startswith(f"{len(visit(sample, 'atlas', cell=cell['cell']).dataframe[0].value)} experts")


def test_an_upload_is_imported_and_shown_in_place_of_the_sample(visit, workspace):
    app = visit(workspace, "data")
    app.file_uploader[0].upload("lists.csv", b"curator_id,member_id\na,b\n").run()
    next(button for button in app.button if button.label == "Import").click().run()
    assert workspace.info()["listings"] == 1
    assert app.metric[0].value == "2"


def test_a_server_that_is_open_to_the_network_takes_no_paths(visit, workspace, monkeypatch):
    monkeypatch.setattr("streamlit.get_option", {"server.address": "0.0.0.0"}.get)
    assert visit(workspace, "data").text_input[0].disabled


def test_removing_a_theme_reruns_without_it(visit, sample):
    app = visit(sample, "biaswatch", view="Themes", review="nocarban")
    next(button for button in app.button if button.label.startswith("Remove it")).click().run()
    assert not app.exception
    assert "nocarban" not in app.selectbox(key="review").options


def test_a_blind_label_is_saved_and_shows_no_name(visit, sample_copy):
    app = visit(sample_copy, "biaswatch", view="Label")
    first = sample_copy.dispute("carfreecentre", "letusdrive").blind_sample().account_id[0]
    assert not any(first in text.value or "@" in text.value for text in [*app.markdown, *app.caption, *app.text])
    app.button(key="label--1").click().run()
    assert sample_copy.stances().query("labelled")[["account_id", "stance"]].to_numpy().tolist() == [[first, -1]]


def test_each_choice_of_author_is_taken(visit, sample):
    app = visit(sample, "biaswatch", view="One author")
    for _ in range(3):
        picker = next(box for box in app.selectbox if box.label == "Author")
        chosen = picker.options[5]
        picker.select(chosen).run()
        assert app.subheader[0].value.replace("\\", "").startswith(f"{chosen} scores")


def test_suggested_seeds_go_into_the_url(visit, sample):
    assert visit(sample, "biaswatch").query_params["pro"] in ("carfreecentre", ["carfreecentre"])


@pytest.mark.parametrize(
    "selections",
    [
        {"view": "Sweep a setting", "recommend.swept": "ials"},
        {"view": "The papers' studies", "recommend.study": "Number of regions"},
    ],
)
def test_a_sweep_runs_when_asked(visit, sample, selections):
    app = visit(sample, "compare", **selections)
    assert not app.get("plotly_chart")
    next(button for button in app.button if button.label.startswith("Run the")).click().run().run()
    assert (len(app.exception), len(app.get("plotly_chart"))) == (0, 1)


def test_a_frame_takes_the_short_way_round_the_world():
    frame = Frame.around(pd.DataFrame({"latitude": [0.0, 0.0], "longitude": [178.0, -178.0]}), 800, 400)
    assert abs(frame.longitude) == 180
    assert frame.zoom > 5


def test_users_text_cannot_become_markup():
    assert literal("![x](u) *b*") == r"\!\[x\]\(u\) \*b\*"
    assert "www." not in literal("www.example.org").replace("\\", "")
    assert "<" not in chart_text('<a href="u">x</a>')
