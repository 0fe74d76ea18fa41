"""Labelling on the BiasWatch page."""

import pytest

from debates import SEEDS, debate

WRITTEN, TRUTH = debate()
BUTTONS = {1: "Pro", -1: "Anti", 0: "Neither"}
PATIENCE = "knownfor_dashboard.views.biaswatch.labelling._SECONDS_TO_READ"


@pytest.fixture
def study(workspace):
    workspace.import_data(WRITTEN)
    return workspace


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def shown_author(app):
    return WRITTEN.author_id[WRITTEN.text == app.text[0].value].item()


def test_a_round_is_blind_is_fitted_once_and_ends_with_shares(visit, study, monkeypatch):
    monkeypatch.setattr(PATIENCE, 0)
    app = visit(study, "biaswatch", pro="yes", anti="no")
    assert not any("%" in metric.value for metric in app.metric)
    press(app, "Label authors")
    for _ in range(25):
        author = shown_author(app)
        assert not any(author in text.value for text in [*app.markdown, *app.caption, *app.subheader])
        press(app, BUTTONS[TRUTH[author]])
    app.run()
    labels = study.labels(*SEEDS).set_index("account_id").stance
    assert labels.to_dict() == TRUTH[labels.index].to_dict()
    assert (len(labels), len(study.runs())) == (25, 2)
    assert ["%" in metric.value for metric in app.metric] == [True, True, True, False]


def test_an_answer_that_comes_before_its_author_can_be_read_is_not_counted(visit, study, monkeypatch):
    monkeypatch.setattr(PATIENCE, 3600)
    app = press(visit(study, "biaswatch", pro="yes", anti="no"), "Label authors")
    first = shown_author(app)
    assert shown_author(press(app, "Pro")) == first
    assert study.labels(*SEEDS).empty


def test_a_reopened_run_keeps_the_labels_of_its_time(visit, study):
    before = study.biaswatch(*SEEDS).attrs["run"]
    study.label({"a001": -1}, *SEEDS)
    app = visit(study, "biaswatch", pro="yes", anti="no", labels_until="0")
    assert before in app.caption[-1].value.replace("\\", "")
    press(app, "Use all my labels")
    assert len(study.runs()) == 2


def test_posts_without_hashtags_ask_for_seeds_and_take_phrases(visit, workspace):
    workspace.import_data(WRITTEN.assign(text=WRITTEN.text.str.replace("#", "vote ")))
    assert "Give each side a seed" in visit(workspace, "biaswatch").info[0].value
    for view in ("Over time", "What separates them", "Themes", "People", "One author", "Trust"):
        app = visit(workspace, "biaswatch", pro="vote yes", anti="vote no", view=view)
        assert not app.error, view
        assert len(app.metric) == (4 if view == "Over time" else 0)


@pytest.mark.parametrize("is_local", [True, False])
def test_only_a_visitor_on_this_machine_can_name_a_folder_for_the_encoder(visit, study, monkeypatch, is_local):
    monkeypatch.setattr("knownfor_dashboard.views.biaswatch.encoder.on_this_machine", lambda: is_local)
    app = visit(study, "biaswatch", pro=[])
    assert any("folder" in box.label for box in app.text_input) == is_local
    assert any(button.label == "Get the encoder" for button in app.button)
