"""A selection has one owner: clicks in sequence, Back, a reload and the menu all agree with the page."""

from urllib.parse import parse_qs, urlparse

import psutil
import pytest

from clicking import choose, click_until, expect, go_to

pytestmark = pytest.mark.browser

FIRST_ROW = {"x": 130, "y": 52}


def selected(page, name):
    return parse_qs(urlparse(page.url).query).get(name, [None])[0]


def test_an_earlier_expert_can_be_clicked_again_and_back_the_menu_and_a_reload_keep_the_choice(study, page):
    page.goto("/atlas")
    choose(page, "Topic", "sports")
    expect(page.get_by_text("with a list on sports")).to_be_visible()
    page.get_by_role("tab", name="Most local").click()
    heading = page.get_by_role("heading", name="Who lists")
    local, wide = (
        page.locator(f"[class*=st-key-Most-{end}]").get_by_test_id("stDataFrame") for end in ("local", "far")
    )
    click_until(page, local, FIRST_ROW, "expert=")
    first, first_title = selected(page, "expert"), heading.inner_text()
    click_until(page, wide, FIRST_ROW, f"expert=(?!{first}\\b)")
    expect(heading).not_to_have_text(first_title)
    second_title = heading.inner_text()
    click_until(page, local, FIRST_ROW, f"expert={first}\\b")
    expect(heading).to_have_text(first_title)

    page.go_back()
    expect(heading).to_have_text(second_title)
    go_to(page, "Data")
    go_to(page, "Atlas")
    expect(heading).to_have_text(second_title)
    page.reload()
    expect(heading).to_have_text(second_title)
    expect(page.get_by_text("with a list on sports")).to_be_visible()


def test_two_maps_agree_on_the_place_that_was_clicked_last(page):
    def click(side, city):
        expect(page.get_by_role("heading", name="Likely, but not yet listed")).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        page.locator(f'.st-key-map-{side} [data-title^="{city}"]').first.click()
        expect(page.get_by_role("heading", name=f"Known in {city}")).to_be_visible()
        expect(page.locator(f'.chosen [data-title^="{city}"]')).to_have_count(2)

    page.goto("/profiles?view=Where+for+what&geo-topic.model=own")
    click("predicted", "Seattle")
    choose(page, "Tag", "food")
    expect(page.get_by_role("heading", name="Observed: food")).to_be_visible()
    click("observed", "Miami")
    click("predicted", "Seattle")
    page.go_back()
    expect(page.get_by_role("heading", name="Known in Miami")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Known in Miami")).to_be_visible()


def test_a_closed_popover_does_not_undo_a_removal_and_back_from_an_account_keeps_the_seeds(study, page):
    page.goto("/biaswatch?pro=letusdrive&anti=carfreecentre&view=Themes&review=nocarban")
    remove = page.get_by_role("button", name="Remove it and rerun")
    expect(remove).to_be_visible()
    page.get_by_role("button", name="Find seeds").click()
    expect(page.get_by_text("Removed themes")).to_be_visible()
    page.keyboard.press("Escape")
    remove.click()
    expect(page.get_by_text("Removed: #nocarban")).to_be_visible()

    page.get_by_role("tab", name="One author").click()
    page.get_by_role("link", name="Everything about this account").click()
    expect(page.get_by_role("heading", name="Account", exact=True, level=1)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("group", name="Selected values").first).to_have_text("letusdrive")
    assert (selected(page, "pro"), selected(page, "drop")) == ("letusdrive", "nocarban")
    page.go_back()
    expect(page.get_by_text("Removed: #nocarban")).to_be_visible()


def test_after_a_deletion_no_open_button_is_aimed_at_another_run(study, page):
    older = study.recommend(model="popularity").attrs["run"]
    newer = study.recommend(model="popularity", topic="food").attrs["run"]
    page.goto("/runs")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete this run for good").click()
    expect(page.get_by_text("has been deleted")).to_be_visible()
    expect(page.get_by_role("button", name="Delete this run for good")).to_have_count(0)
    assert (selected(page, "run"), list(study.runs().run)) == (newer, [older])


def test_compare_fits_only_when_asked_and_one_cancel_stops_it_across_a_reload_and_back(study, page, server):
    def workers():
        return [child for child in psutil.Process(server.pid).children() if child.status() != psutil.STATUS_ZOMBIE]

    page.goto("/compare?recommend.models=blend&recommend.models=taper&recommend.models=gtef-s")
    expect(page.get_by_role("button", name="Run the comparison (3 fits)")).to_be_visible()
    page.get_by_role("combobox", name="Models").press("Backspace")
    expect(page.get_by_role("button", name="Run the comparison (2 fits)")).to_be_visible()
    page.go_back()
    run = page.get_by_role("button", name="Run the comparison (3 fits)")
    expect(run).to_be_visible()
    assert not workers()

    run.click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This fit was cancelled")).to_be_visible()
    assert not psutil.wait_procs(workers(), timeout=10)[1]
