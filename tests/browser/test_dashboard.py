"""What only a real browser can show: clicks on maps and charts, reloads, downloads and outside requests."""

import re

import pandas as pd
import psutil
import pytest

from clicking import click_until, download, expect
from knownfor.output.figures.palette import DARK

pytestmark = pytest.mark.browser

HOSTILE = "@@=![x](http://localhost:9/x.png) <img src=http://localhost:9/y.png>"


@pytest.mark.first_start
def test_a_first_start_shows_the_sample_on_a_map_with_the_theme_on_loopback_only(page, server):
    page.goto("/")
    expect(page.get_by_role("img", name="Where the accounts are")).to_be_visible()
    expect(page.get_by_text("Synthetic sample")).to_be_visible()
    expect(page.get_by_text("Compiling in the background").first).to_be_visible()
    assert "Serif" in page.get_by_role("heading", name="Overview").evaluate(
        "heading => getComputedStyle(heading).fontFamily"
    )
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]


def test_import_then_click_a_place_and_an_expert_whose_names_stay_text(page, write):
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
    page.locator("[data-pick] circle").first.click()
    expect(page.get_by_text("In and around Austin, TX")).to_be_visible()
    click_until(page, page.get_by_test_id("stDataFrame").first, {"x": 130, "y": 52}, "expert=1169246717864136705")
    page.reload()
    expect(page.get_by_role("heading", name=re.compile(r"Who lists .*!\[x\]"))).to_be_visible()
    page.go_back()
    expect(page.get_by_text("In and around Austin, TX")).to_be_visible()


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


def test_a_chart_saves_as_png_once_that_is_preferred(page):
    page.goto("/profiles?view=Patterns&pattern=Who+is+alike")
    page.get_by_role("button", name="Preferences").click()
    page.get_by_role("radio", name="PNG").click()
    page.keyboard.press("Escape")
    page.wait_for_timeout(2000)
    page.locator(".st-key-miles .js-plotly-plot").hover()
    with page.expect_download() as saved:
        page.locator(".st-key-miles .modebar-btn").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_map_fits_a_small_screen_with_its_answer_and_saves_by_keyboard_without_its_tooltips(page):
    def saved(kind):
        with page.expect_download() as started:
            page.get_by_label(f"Save the map as {kind}").press("Enter")
        return started.value.path().read_bytes()

    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/atlas")
    page.locator('[data-title="Chicago, IL"] circle').click()
    expect(page.get_by_text("In and around Chicago, IL")).to_be_in_viewport()
    expect(page.locator("svg.legend")).to_be_in_viewport(ratio=1)
    svg = saved("SVG")
    assert all(part in svg for part in (b"How local experts are", b"0 is chance", b"GeoNames", b"synthetic"))
    assert b"data-t" not in svg
    assert saved("PNG").startswith(b"\x89PNG")

    page.emulate_media(color_scheme="dark")
    expect(page.locator("svg.legend text").first).to_have_attribute("fill", DARK.ink)

    page.set_viewport_size({"width": 900, "height": 768})
    for coast in ("San Francisco, CA", "Boston, MA"):
        expect(page.locator(f'[data-title="{coast}"] circle')).to_be_in_viewport(ratio=1)


def test_the_keyboard_passes_rows_in_a_table_s_first_column_and_picks_one_with_the_right_arrow(study, page):
    def press_in_table(*keys):
        page.locator("[data-testid=stDataFrame] canvas[tabindex]").first.focus()
        for key in keys:
            page.wait_for_timeout(700)  # The grid moves its focus only after it has drawn.
            page.keyboard.press(key)

    third = study.atlas().experts.account_id.iloc[2]
    page.goto("/atlas")
    expect(page.get_by_text("Click an expert")).to_be_visible()
    press_in_table("ArrowDown", "ArrowDown", "ArrowRight")
    expect(page).to_have_url(re.compile(f"expert={third}"))

    second = study.recommend(account="u10005", model="popularity").expert_id.iloc[1]
    page.goto("/recommend?model=popularity&account=u10005")
    expect(page.get_by_text("To repeat it")).to_be_visible()
    press_in_table("ArrowDown", "ArrowRight", "ArrowRight")
    expect(page).to_have_url(re.compile(f"/account.*id={second}"))


def test_a_point_in_an_account_s_chart_opens_that_account(page):
    page.goto("/account")
    click_until(page, page.locator("[class*=st-key-standing] .scatterlayer .point").first, None, "id=u")


def test_a_recommendation_s_button_opens_the_account(page):
    page.goto("/recommend?model=popularity")
    click_until(page, page.get_by_test_id("stDataFrame").first, {"x": 25, "y": 52}, "/account.*id=u")
