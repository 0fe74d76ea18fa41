"""What only a real browser can show: clicks on maps and charts, reloads, downloads and outside requests."""

import re

import pandas as pd
import psutil
import pytest

from clicking import click_until, download, expect

pytestmark = pytest.mark.browser

HOSTILE = "@@=![x](http://localhost:9/x.png) <img src=http://localhost:9/y.png>"


@pytest.mark.first_start
def test_a_first_start_shows_the_sample_on_a_map_with_the_theme_on_loopback_only(page, server):
    with page.expect_response("**/countries.json") as outlines:
        page.goto("/")
    assert outlines.value.ok
    expect(page.get_by_text("Synthetic sample")).to_be_visible()
    expect(page.get_by_text("Compiling in the background").first).to_be_visible()
    assert "Serif" in page.get_by_role("heading", name="Overview").evaluate(
        "heading => getComputedStyle(heading).fontFamily"
    )
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]


def test_import_then_click_a_cell_and_an_expert_whose_names_stay_text(page, write):
    accounts = "account_id,handle,latitude,longitude\na,,30.4,-97.6\nb,,30.6,-97.4\n"
    accounts += f"1169246717864136705,{HOSTILE},30.5,-97.5\n"
    lists = f"curator_id,member_id,topic\na,1169246717864136705,{HOSTILE}\nb,1169246717864136705,{HOSTILE}\n"
    page.goto("/data")
    page.locator("input[type=file]").set_input_files([write("accounts.csv", accounts), write("lists.csv", lists)])
    expect(page.get_by_text("lists.csv")).to_be_visible()
    page.wait_for_timeout(2000)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Loaded 5 new rows")).to_be_visible()

    page.get_by_role("link", name="Atlas").first.click()
    expect(page.get_by_role("heading", name=re.compile(r"Who lists .*!\[x\]"))).to_be_visible()
    chart = page.get_by_test_id("stDeckGlJsonChart").first
    box = chart.bounding_box()
    click_until(page, chart, {"x": box["width"] / 2, "y": box["height"] / 2}, "cell=")
    expect(page.get_by_text("In the cell at Austin, TX")).to_be_visible()
    click_until(page, page.get_by_test_id("stDataFrame").first, {"x": 130, "y": 52}, "expert=1169246717864136705")
    page.reload()
    expect(page.get_by_text("In the cell at Austin, TX")).to_be_visible()


def test_a_fit_survives_a_reload_can_be_cancelled_and_its_result_downloads(page):
    page.goto("/recommend?model=mf&mf.iterations=10000&mf.negatives=1000")
    expect(page.get_by_text("Fitting mf: Learning")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This fit was cancelled")).to_be_visible()

    page.goto("/recommend")
    page.get_by_role("button", name="All curators").click()
    table = pd.read_csv(download(page, "CSV"))
    assert set(table.groupby("account_id").size()) == {10}
    assert table.account_id.nunique() > 1000


def test_from_a_peak_to_its_posts_and_from_a_partisan_to_their_evidence(page):
    page.goto("/biaswatch?by=Month")
    bar = page.locator(".st-key-mirrored .bars .point path").first
    click_until(page, bar, None, "period=")
    expect(page.get_by_text("One month up close")).to_be_visible()

    assert "pro=carfreecentre" in page.url
    page.get_by_role("tab", name="People").click()
    click_until(page, page.locator(".st-key-partisans-1").get_by_test_id("stDataFrame"), {"x": 130, "y": 52}, "author=")
    expect(page.get_by_role("heading", name=re.compile(r"is anti, with a score of"))).to_be_visible()

    page.get_by_role("tab", name="Trust").click()
    expect(page.get_by_text("There are two camps")).to_be_visible()
    page.get_by_role("button", name="Measure every method").click()
    expect(page.get_by_text("After a plus: another way to expand the seeds")).to_be_visible()


def test_labelling_by_keyboard_survives_a_double_click_an_undo_and_a_reload(study, page):
    def expect_to_go(count):
        expect(page.get_by_role("heading", name=f"{count} to go")).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        page.wait_for_timeout(1000)

    def stances():
        return study.labels("carfreecentre", "letusdrive").stance.tolist()

    page.goto("/biaswatch?data=My+data&pro=carfreecentre&anti=letusdrive")
    page.get_by_role("button", name="Label authors").click()
    expect_to_go(25)
    page.keyboard.press("2")
    expect_to_go(24)
    page.get_by_role("button", name="Neither").dblclick(delay=120)
    expect_to_go(23)
    assert stances() == [-1, 0]
    page.keyboard.press("u")
    expect_to_go(24)
    page.reload()
    expect_to_go(24)
    assert stances() == [-1]


def test_a_click_on_a_cell_shows_who_is_known_there_and_a_chart_saves_as_png(page):
    page.goto("/profiles?view=Who+is+alike%3F")
    page.get_by_role("radio", name="PNG").click()
    page.wait_for_timeout(2000)
    page.locator(".st-key-miles .js-plotly-plot").hover()
    with page.expect_download() as saved:
        page.locator(".st-key-miles .modebar-btn").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    page.goto("/profiles?view=Where+for+what&geo-topic.model=own&geo-topic.own.grid=45")
    chart = page.get_by_test_id("stDeckGlJsonChart").first
    expect(chart).to_be_visible()
    box = chart.bounding_box()
    click_until(page, chart, {"x": box["width"] / 2, "y": box["height"] / 2}, "place=")
    expect(page.get_by_role("heading", name="Known in")).to_be_visible()


def test_a_point_in_an_account_s_chart_opens_that_account(page):
    page.goto("/account")
    click_until(page, page.locator("[class*=st-key-standing] .scatterlayer .point").first, None, "id=u")


def test_a_recommendation_s_button_opens_the_account(page):
    page.goto("/recommend?model=popularity")
    click_until(page, page.get_by_test_id("stDataFrame").first, {"x": 25, "y": 52}, "/account.*id=u")
