"""The pages on the sample."""

import pytest

from builders import posts
from knownfor.numeric.memory import need_memory
from visiting import compared, every_view, map_layers, pictures


def test_an_empty_workspace_opens_on_the_labelled_sample(visit, workspace):
    bare = []
    for name, app in every_view(visit, workspace):
        assert not app.error, name
        assert any("Synthetic sample" in text.value for text in app.markdown), name
        bare += [] if pictures(app) or app.get("iframe") else [name]
    assert bare == ["compare: The papers' studies", "compare: Sweep a setting", "data", "runs: Files", "runs: Privacy"]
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


def test_a_cell_in_the_url_lists_its_experts(visit, sample):
    layers = map_layers(visit(sample, "atlas"))
    cell = next(layer for layer in layers if layer["id"] == "cells")["data"][-1]
    assert cell["tip"].startswith(f"{len(visit(sample, 'atlas', cell=cell['cell']).dataframe[0].value)} experts")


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
    assert not app.metric
    assert "carfreecentre" in set(app.dataframe[-1].value.pro)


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
