"""Answering, mapping and undoing on the Data page."""

import pytest

from builders import listings
from pages import opened


@pytest.fixture
def page(workspace, monkeypatch):
    workspace.import_data(listings(("a", "b")))
    monkeypatch.setenv("KNOWNFOR_WORKSPACE", str(workspace.folder))
    return opened("data")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.strip("*") == label)


def test_a_question_holds_the_import_until_it_is_answered(page, workspace):
    page.file_uploader[0].upload("follows.csv", b"Account address,Show boosts\nbo@far.example,true\n").run()
    labelled(page.button, "Import").click().run()
    assert "Answer below for 1 file" in page.warning[0].value
    labelled(page.text_input, "Whose is it?").set_value("ann@home.example").run()
    labelled(page.button, "Import").click().run()
    assert workspace.info()["follows"] == 1


def test_columns_are_mapped_with_a_preview(page, workspace):
    page.file_uploader[0].upload("survey.csv", b"Wer,Inhalt\nann,Hallo\n").run()
    labelled(page.selectbox, "Author's handle").select("Wer")
    labelled(page.selectbox, "Text").select("Inhalt").run()
    assert page.dataframe[-1].value.to_dict("records") == [{"author_id": "@ann", "text": "Hallo"}]
    labelled(page.button, "Import").click().run()
    assert workspace.info()["posts"] == 1


def test_lists_are_shown_and_an_import_is_undone(page, workspace):
    page.query_params["view"] = "Lists"
    assert list(page.run().dataframe[0].value.curator) == ["a"]
    page.query_params["view"] = "History"
    undo = labelled(page.run().button, "Remove its rows")
    assert not undo.click().run().exception
    assert workspace.info()["listings"] == 0
