"""Answering, mapping and undoing on the Data page."""

import pytest

from builders import listings, query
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


def test_history_undoes_the_import_that_it_names_after_the_same_rows_came_in_another_order(page, workspace, write):
    first, second = (write(f"{name}.csv", f"curator_id,member_id\n{name},x\n") for name in ("first", "second"))
    workspace.undo()
    page.query_params["view"] = "History"
    for files in ((first, second), (second, first)):
        while workspace.imports():
            workspace.undo()
        for file in files:
            workspace.import_data(file)
        page.run()
    assert "second" in page.expander[1].label
    labelled(page.expander[1].button, "Remove its rows").click().run()
    assert set(workspace.accounts().account_id) == {"first", "x"}


def test_an_option_does_not_carry_over_to_the_next_import(page):
    page.file_uploader[0].upload("posts.csv", b"author,text\nann,Hello\n").run()
    labelled(page.text_input, "Platform of a spreadsheet").set_value("reddit").run()
    labelled(page.button, "Import").click().run()
    assert page.success
    assert labelled(page.text_input, "Platform of a spreadsheet").value == ""


def test_two_uploads_with_one_name_each_get_their_question(page, workspace):
    for followee in (b"bo", b"cy"):
        page.file_uploader[0].upload("follows.csv", b"Account address,Show boosts\n%s@far.example,true\n" % followee)
    owners = [box for box in page.run().text_input if box.label == "Whose is it?"]
    for box, owner in zip(owners, ("ann@home.example", "di@home.example"), strict=True):
        box.set_value(owner)
    labelled(page.run().button, "Import").click().run()
    assert workspace.info()["follows"] == 2


def test_mapping_a_sheet_a_second_way_warns_that_the_first_is_replaced(page, workspace, write):
    sheet = "Wer,Inhalt,Titel\nann,Hallo,Gruss\n"
    workspace.import_data(write("survey.csv", sheet), columns={"author": "Wer", "text": "Inhalt"})
    page.file_uploader[0].upload("again.csv", sheet.encode()).run()
    assert not labelled(page.toggle, "Map its columns").set_value(True).run().warning
    assert "replaces that mapping" in labelled(page.selectbox, "Text").select("Titel").run().warning[0].value


def test_what_was_assumed_is_shown_and_can_be_corrected(page, workspace):
    sheet = b"a,b,c\n@ann,The rye loaf came out well,2023-03-01\n@bo,No bread left by nine,2023-03-02\n"
    page.file_uploader[0].upload("sheet.csv", sheet).run()
    assumed = {box.label.split(" :")[0].strip("*"): box for box in page.selectbox if "assumed" in box.label}
    assert {label: box.value for label, box in assumed.items()} == {"Author's handle": "a", "Text": "b", "Time": "c"}
    assert not assumed["Time"].select("").run().warning
    labelled(page.button, "Import").click().run()
    assert query(workspace, "SELECT count(*), count(created_at) FROM posts") == [(2, 0)]


def test_a_doubtful_proposal_waits_to_be_confirmed(page, workspace):
    page.file_uploader[0].upload("edges.csv", b"Source,Target\nann,bo\n").run()
    labelled(page.button, "Import").click().run()
    assert workspace.info()["follows"] == 0
    labelled(page.checkbox, "Yes, read it as follows with these columns").check().run()
    labelled(page.button, "Import").click().run()
    assert workspace.info()["follows"] == 1
