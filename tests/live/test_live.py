"""Collecting from Bluesky's own server software."""

import subprocess
import sys
import time

import pytest

from collecting import files_with, rows
from knownfor import Workspace

pytestmark = pytest.mark.live
FIRST_FIT = 600_000
"""Milliseconds, since it may have to compile the kernels."""


def collected_lists(workspace):
    query = """SELECT list_id, list(account_id) FROM listings JOIN lists USING (list) JOIN accounts ON account = member
               GROUP BY list_id"""
    return {uri: set(members) for uri, members in rows(workspace, query)}


def test_one_pasted_pack_leads_to_recommendations_and_tags(network, page, tmp_path):
    from clicking import expect, go_to

    page.goto("/data")
    page.get_by_role("tab", name="Collect").click()
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Another server").fill(network.appview)
    page.get_by_label("Another server").press("Enter")
    page.get_by_label("Sources, one a line").fill(network.pack)
    page.get_by_role("button", name="Collect", exact=True).dblclick()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Collect again")).to_have_count(1)

    wanted = network.public_lists()
    listings = sum(map(len, wanted.values()))
    declared = sum(len(network.held["lists"][uri]["items"]) for uri in wanted)
    expect(page.get_by_text(f"declare {declared} members, of whom {listings} were collected")).to_be_visible()
    expect(page.get_by_text(f"on {len(wanted)} lists")).to_be_visible()
    page.screenshot(path=tmp_path / "collected.png")
    workspace = Workspace(tmp_path / "study")
    assert collected_lists(workspace) == wanted
    assert files_with(workspace, network.held["opted_out"]) == []

    page.get_by_role("link", name="Recommendations").click()
    expect(page.get_by_text("To repeat it")).to_be_visible(timeout=FIRST_FIT)
    page.screenshot(path=tmp_path / "recommended.png")
    go_to(page, "Profiles")
    expect(page.get_by_text("To repeat it")).to_be_visible(timeout=FIRST_FIT)
    page.screenshot(path=tmp_path / "known-for.png")
    runs = {run.request.task: workspace.result(run.id) for run in workspace.current_runs()}
    assert {"birds", "astronomy", "cooking", "cycling"} <= set(runs["known-for"]["tag"])
    assert set(runs["recommend"]["account_id"]) == {network.held["lists"][uri]["owner"] for uri in wanted}


def test_a_collection_that_is_killed_half_way_ends_the_same(network, workspace, tmp_path):
    whole = Workspace(tmp_path / "whole")
    collected = whole.collect("bluesky", network.pack, follows=True, posts=5, service=network.appview).collected
    assert (collected.opted_out, collected.moderation_lists, collected.failed) == (1, 1, 0)
    assert whole.info()["posts"] == whole.info()["accounts"]  # Everyone has written one.

    words = ["bluesky", network.pack, "--follows", "--posts", "5", "--service", network.appview, "-w", workspace.folder]
    command = [sys.executable, "-c", "from knownfor.cli import main; main()", "collect", *words]
    journal = workspace.folder / "collections/1/journal.jsonl"
    with subprocess.Popen(command) as process:
        while not journal.exists() or journal.read_bytes().count(b"\n") < collected.responses / 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert workspace.info()["accounts"] == 0
    subprocess.run(command, check=True)
    assert (workspace.fingerprint(), workspace.info()) == (whole.fingerprint(), whole.info())


def test_a_word_finds_more_than_a_page_of_packs(network, workspace):
    workspace.collect("bluesky", "birds", grow=False, service=network.appview)
    lists = network.held["lists"]
    packs = {uri for uri in network.public_lists() if "pack" in lists[uri] and "Birds" in lists[uri]["name"]}
    assert set(collected_lists(workspace)) == packs
    assert len(packs) > 100


def test_a_hashtag_is_searched_with_a_login(network, workspace):
    secrets = {"BLUESKY_HANDLE": "person-1.test", "BLUESKY_APP_PASSWORD": network.held["password"]}
    collected = workspace.collect("bluesky", "#Cycling", service=network.pds, secrets=secrets).collected
    assert (collected.posts, collected.opted_out) == (27, 1)
    assert workspace.collect("bluesky", "#Cycling", most_posts=5, service=network.pds, secrets=secrets).loaded == 27
    assert files_with(workspace, network.held["password"], "eyJ") == []


def test_collecting_again_follows_the_server(network, workspace):
    missing = ["@nobody-here.test", "bsky.app/profile/person-1.test/lists/3kgone", network.pack[:-3] + "zzz"]
    assert workspace.collect("bluesky", network.pack, *missing, service=network.appview).collected.not_found == missing
    before = network.public_lists()
    network.change()
    workspace.collect_again(1)
    assert collected_lists(workspace) == network.public_lists() != before
