"""The import form and History, clicked in sequence."""

import pytest

from clicking import choose, expect
from knownfor import Workspace

pytestmark = pytest.mark.browser

SHEET = "a,b,c,d\n@ann,The rye loaf came out well,2023-03-01,Rye\n@bo,No bread left by nine,2023-03-02,Sold\n"


def upload(page, *files):
    payloads = [{"name": name, "mimeType": "text/csv", "buffer": content.encode()} for name, content in files]
    page.locator("input[type=file]").set_input_files(payloads)
    expect(page.get_by_test_id("stExpander").filter(has_text=files[0][0]).first).to_be_visible()
    settle(page)


def settle(page):
    page.wait_for_timeout(500)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def load(page, outcome):
    settle(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(outcome)).to_be_visible()
    expect(page.get_by_text("as they will be read")).to_have_count(0)
    settle(page)


def undo(page, name):
    entry = page.get_by_test_id("stExpander").filter(has_text=name)
    expect(entry).to_be_visible()
    settle(page)
    if entry.locator("details").get_attribute("open") is None:
        entry.locator("summary").click()
    entry.get_by_role("button", name="Undo this import").click()
    page.get_by_role("button", name="Remove its rows").click()
    expect(page.get_by_text(f"Undid the import of {name}")).to_be_visible()
    settle(page)


def test_assumptions_options_and_mappings_do_only_what_the_form_shows(study, page):
    page.goto("/data")
    upload(page, ("sheet.csv", SHEET))
    expect(page.get_by_text("Assumed from the values:")).to_contain_text("b as text")
    choose(page, "Text", "d")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Platform of a spreadsheet").fill("reddit")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    load(page, "Loaded 2 new rows")

    upload(page, ("plain.csv", "username,text\ncy,Spelt\n"))
    load(page, "Loaded 1 new row;")
    assert {"reddit:@ann", "@cy"} <= set(study.accounts().account_id)

    upload(page, ("again.csv", SHEET))
    page.get_by_text("Map its columns").click()
    choose(page, "Text", "b")
    expect(page.get_by_text("Importing replaces that mapping")).to_be_visible()
    load(page, "This mapping replaces the one that was remembered")

    follows = "Account address,Show boosts\n{}@far.example,true\n"
    upload(page, ("follows.csv", follows.format("di")), ("follows.csv", follows.format("ed")))
    expect(page.get_by_label("Whose is it?")).to_have_count(2)
    for at, owner in enumerate(("fay@home.example", "gus@home.example")):
        page.get_by_label("Whose is it?").nth(at).fill(owner)
        page.keyboard.press("Enter")
        settle(page)
    load(page, "Loaded 2 new rows")


def test_history_undoes_the_import_that_it_names(page, write, tmp_path):
    study = Workspace(tmp_path / "study")
    first, second = (write(f"{name}.csv", f"curator_id,member_id\n{name},x\n") for name in ("first", "second"))
    study.import_data(second)
    study.import_data(first)
    page.goto("/data?view=History")
    undo(page, "first.csv")
    undo(page, "second.csv")
    study.import_data(first)
    study.import_data(second)
    page.get_by_role("tab", name="Import").click()
    settle(page)
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_test_id("stExpander")).to_have_count(2)
    undo(page, "first.csv")
    page.reload()
    expect(page.get_by_test_id("stExpander")).to_have_count(1)
    assert set(study.accounts().account_id) == {"second", "x"}
