"""Five jobs, each done from start to end as a new user would."""

import json
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

from clicking import choose, click_until, download, expect, go_to
from knownfor.synthetic.sample import sample_files

pytestmark = pytest.mark.browser


def test_learn_what_a_folder_of_mixed_files_can_answer(page, write):
    post = {"id_str": "7", "created_at": "Thu Apr 23 14:30:00 +0000 2020", "text": "@bo try this #bread"}
    write("tweets.jsonl", json.dumps(post | {"user": {"id_str": "1", "screen_name": "al", "location": "Leeds, UK"}}))
    folder = write("notes.txt", "Collected in April.").parent
    shutil.copy(sample_files() / "follows.csv", folder)
    page.goto("/")
    page.get_by_role("link", name="Import your own files").click()
    page.get_by_label("Or the path of a file or folder").fill(str(folder))
    page.keyboard.press("Enter")
    expect(page.get_by_text("tweets.jsonl").first).to_be_attached()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Loaded 15,160 new rows")).to_be_visible()

    go_to(page, "Overview")
    expect(page.get_by_text("1 post with a hashtag")).to_be_visible()
    expect(page.get_by_text("Needs more data")).to_have_count(4)
    go_to(page, "Atlas")
    page.get_by_role("button", name="Use reposts and mentions").click()
    expect(page.get_by_text("Reposts and mentions stand in for listings").first).to_be_visible()
    go_to(page, "Overview")
    expect(page.get_by_text("Ready", exact=True)).to_have_count(5)


def test_map_two_camps_in_a_dispute_and_follow_a_partisan_to_their_account(study, page):
    page.goto("/")
    page.get_by_role("link", name="Trace it").click()
    expect(page.get_by_text("Pro: #carfreecentre").first).to_be_visible()
    page.get_by_role("tab", name="People").click()
    expect(page.locator("svg.picture")).to_be_visible()
    partisans = page.locator(".st-key-partisans1").get_by_test_id("stDataFrame")
    click_until(page, partisans, {"x": 20, "y": 52}, r"/account\?.*\bid=")
    page.reload()
    expect(page.get_by_text(re.compile(r"\+[01]\.\d+, with #carfreecentre"))).to_be_visible()


def test_find_twenty_local_voices_and_export_them(study, page):
    page.goto("/recommend?view=Find+experts&topic=food")
    choose(page, "Near", "New York City, NY")
    expect(page.get_by_text("within 100 mi (161 km) of New York City, NY")).to_be_visible()
    page.get_by_role("button", name="These experts").click()
    voices = pd.read_excel(download(page, "Excel"), engine="calamine")
    assert list(voices["rank"]) == list(range(1, 21))
    assert voices.miles_apart.max() <= 100


def test_compare_models_and_rerun_the_comparison_from_the_command_line(study, page, installed):
    page.goto("/compare?recommend.models=ucf&recommend.models=popularity")
    page.get_by_role("button", name="Run the comparison").click()
    expect(page.get_by_role("heading", name="The best is ucf")).to_be_visible()
    go_to(page, "Runs")
    expect(page.get_by_role("heading", name="Comparison: Recommend")).to_be_visible()
    _, *words = page.get_by_test_id("stCode").inner_text().split()
    environment = os.environ | {"PYTHONPATH": str(installed)}
    rerun = subprocess.run([installed / "bin" / "knownfor", *words], env=environment, capture_output=True, text=True)
    assert "The result is identical" in rerun.stderr


def test_hand_a_pseudonymised_result_to_a_colleague(study, page):
    page.goto("/runs?view=Report")
    page.get_by_text("Use pseudonyms").click()
    expect(page.frame_locator("iframe").get_by_text(re.compile(r"p-\w{12}")).first).to_be_visible()
    report = download(page, "Download the report").read_text(encoding="utf-8")
    go_to(page, "Atlas")
    expect(page.get_by_label("Zoom in")).to_be_visible()
    expect(page.get_by_label("Save the map as SVG")).to_be_hidden()
    page.get_by_role("button", name="These experts").click()
    table = download(page, "CSV").read_text(encoding="utf-8")

    accounts, words = study.accounts(), set(re.findall(r"[\w-]+", report + table))
    assert not words & {*accounts.account_id, *accounts.handle}
    named = set(re.findall(r"p-\w{12}", report))
    assert named
    assert named <= set(re.findall(r"p-\w{12}", table))
