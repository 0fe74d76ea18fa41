"""The pages on the sample."""

import re

import pandas as pd
import pytest

from builders import listings, places, posts
from knownfor.core.units import Unit
from knownfor.numeric.memory import need_memory
from talk import imported, talk
from visiting import compared, every_view, maps, pictures


def _shown(app):
    texts = [element.value for kind in ("markdown", "subheader", "metric", "info") for element in app.get(kind)]
    texts += [option for box in (*app.selectbox, *app.multiselect) for option in box.options]
    # A saved run's own table has its ids beside the handles.
    texts += [table.value.to_csv() for table in app.dataframe if table.value.filter(like="handle").empty]
    return " ".join([*texts, *(drawn.text for drawn in maps(app))])


def test_an_empty_workspace_opens_on_the_labelled_sample(visit, workspace):
    bare = []
    for name, app in every_view(visit, workspace):
        assert not app.error, name
        assert any("Synthetic sample" in text.value for text in app.markdown), name
        assert not re.search(r"\bu1\d{4}\b", _shown(app)), f"{name} has an id where a handle is known"
        bare += [] if pictures(app) or app.get("iframe") else [name]
    forms = ["compare: The papers' studies", "compare: Sweep a setting", "data", "data: Collect"]
    assert bare == [*forms, "runs: Files", "runs: Privacy"]
    assert not workspace.folder.exists()


@pytest.mark.parametrize(
    ("page", "selections"),
    [
        ("recommend", {"view": "Find experts", "near": "Austin, TX"}),
        ("compare", {"task": "Geo-topic", "geo-topic.models": ["own"], "geo-topic.metric": "Topic recall at 5"}),
        *(("profiles", {"view": "Where for what", "geo-topic.model": model}) for model in ("bhuf-1", "pitf")),
    ],
)
def test_other_choices_give_a_picture_too(visit, workspace, page, selections):
    app = compared(visit(workspace, page, **selections))
    assert pictures(app) > 0
    assert not app.error


def test_a_model_that_declines_for_memory_is_left_out_of_the_comparison(visit, sample_copy, monkeypatch):
    monkeypatch.setattr(
        "knownfor.tasks.recommend.baselines.ease.need_memory", lambda size, remedy: need_memory(2**60, remedy)
    )
    for _ in ("fitted", "reloaded"):
        app = compared(visit(sample_copy, "compare", **{"recommend.models": ["ease", "ucf", "popularity"]}))
        assert "Left out: ease. This fit needs about" in app.warning[0].value.replace("\\", "")
        assert list(app.dataframe[0].value.model) == ["ucf", "popularity"]


def test_a_page_s_error_names_no_command_and_the_command_s_does(visit, workspace, command):
    workspace.import_data(posts(("ann", "hello @bob")))
    [message] = visit(workspace, "atlas").info
    assert "stand in" in message.value
    assert "knownfor" not in message.value
    assert "`knownfor stand-in on`" in command("locality", "-w", workspace.folder)[2]


def test_a_comparison_says_by_how_much(visit, sample):
    best, second = sample.compare("recommend", ["ucf", "popularity"])["ndcg@10"]
    captions = visit(sample, "compare", **{"recommend.models": ["ucf", "popularity"]}).caption
    assert any(f"ucf leads popularity by {best - second:.3f}" in text.value.replace("\\", "") for text in captions)


def test_a_place_in_the_url_is_outlined_and_lists_its_experts(visit, sample):
    place = maps(visit(sample, "atlas"))[0].marks[-1]
    app = visit(sample, "atlas", cell=place.pick)
    assert place.tip.startswith(f"{len(app.dataframe[0].value)} experts")
    assert maps(app)[0].chosen == [place]


def test_without_located_curators_the_atlas_shows_where_the_members_are(visit, workspace):
    workspace.import_data(listings(("a", "e"), ("a", "f")), places(e=(30.27, -97.74)))
    app = visit(workspace, "atlas")
    assert [mark.title for mark in maps(app)[0].marks] == ["Austin, TX"]
    assert list(app.dataframe[0].value.label) == ["e", "f"]


def test_kilometres_are_remembered_by_pages_commands_and_the_report(visit, sample, command, monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path))
    app = visit(sample, "atlas")
    in_miles = app.dataframe[0].value.spread_miles
    next(group for group in app.button_group if group.label.startswith("Distances")).set_value(Unit.KILOMETRES).run()
    app = visit(sample, "atlas")
    assert list(app.dataframe[0].value.spread_miles[:3]) == pytest.approx(list(in_miles[:3] * 1.609), abs=2)
    assert "Spread, km" in app.dataframe[0].proto.columns
    assert "spread_km" in command("locality", "-w", sample.folder)[1]
    for text in (_shown(app), sample.report(results=["atlas"])):
        assert not re.search(r"\d mi\b|\bmiles\b", text)
    assert command("unit", "miles", "-w", sample.folder)[1].strip() == "mi"


def test_an_upload_is_imported_and_shown_in_place_of_the_sample(visit, workspace):
    app = visit(workspace, "data")
    app.file_uploader[0].upload("lists.csv", b"curator_id,member_id\na,b\n").run()
    next(button for button in app.button if button.label == "Import").click().run()
    assert workspace.info()["listings"] == 1
    assert app.metric[0].value == "2"


def test_a_period_s_posts_can_be_one_side_s(visit, sample):
    def posts_of(authors):
        app = visit(sample, "biaswatch", side=authors)
        return next(int(text.value[2:].split()[0]) for text in app.markdown if "most repeated first" in text.value)

    parts = [posts_of(authors) for authors in ("Pro", "Anti", "No side")]
    assert min(parts) > 0
    assert sum(parts) == posts_of("Everyone")


def test_removing_a_theme_reruns_without_it(visit, sample):
    app = visit(sample, "biaswatch", view="Themes", review="nocarban")
    next(button for button in app.button if button.label.startswith("Remove it")).click().run()
    assert not app.exception
    assert "nocarban" not in next(box for box in app.selectbox if box.label == "Theme under review").options


def test_each_choice_of_author_is_taken(visit, sample):
    app = visit(sample, "biaswatch", view="One author")
    for _ in range(3):
        picker = next(box for box in app.selectbox if box.label == "Author")
        chosen = picker.options[5]
        picker.select(chosen).run()
        assert app.subheader[0].value.replace("\\", "").startswith(f"{chosen} is ")


def test_suggested_seeds_go_into_the_url_on_the_sample_and_wait_to_be_picked_on_own_data(visit, workspace, sample):
    assert visit(workspace, "biaswatch").query_params["pro"] in ("carfreecentre", ["carfreecentre"])
    app = visit(sample, "biaswatch", pro=[])
    assert [metric.label for metric in app.metric] == ["Posts", "Authors"]
    pairs = next(table.value for table in app.tabs[0].dataframe if "pro" in table.value)
    assert "carfreecentre" in set(pairs.pro)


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


def test_before_any_seeds_a_theme_is_renamed_and_copies_are_left_out(visit, workspace):
    petition = "I just signed the petition asking our council to keep the old library open on Sundays"
    copies = pd.DataFrame({"author_id": list("uvwxyz"), "text": petition})
    app = visit(imported(workspace, talk(), copies), "biaswatch", view="Themes")
    app = next(box for box in app.text_input if box.label == "Rename it").set_value("Mine").run()
    assert "Mine" in set(workspace.themes().theme)

    app = next(button for button in app.button if button.label == "Leave out 6 copied posts").click().run()
    assert not app.exception
    changes = next(table.value for table in app.dataframe if "change" in table.value)
    assert changes.set_index("about").change["Posts"] == -6
