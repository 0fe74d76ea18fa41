"""Servers that fail, and collections that are stopped."""

import os
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest

from collecting import PACK, files_with, members
from knownfor import KnownforError, Workspace
from knownfor.collect import client
from knownfor.collect.plan import make_plan
from stand_in_server import Answer
from stand_ins import Bluesky

WHOLE = {"Birds": "bob cyd dee eve fay gus", "Owls": "cyd hal", "Gulls": "cyd ida"}
FAULT = Answer({"error": "InternalServerError"}, 500)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_passing_faults_change_nothing(workspace, bluesky, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(client, "PAUSES", (0.001,) * 9)
    empty = Answer({"list": bluesky.list_view("birds"), "items": [], "cursor": "00"})
    faults = [Answer({}, 429), Answer(b"<html>", 502), "hang", "cut", Answer(b"<html>"), empty]
    left = bluesky.fail_once_each("getList", *faults)
    workspace.collect("bluesky", PACK, service=bluesky.url)
    assert (members(workspace), left) == (WHOLE, [])


def test_a_cursor_that_repeats_ends_the_paging(workspace, bluesky):
    def circling(asked):
        if asked.get("cursor") == "6":
            return Answer(bluesky.answer(asked).body | {"cursor": "3"})
        return None

    bluesky.fault = circling
    workspace.collect("bluesky", PACK, grow=False, service=bluesky.url)
    assert members(workspace) == {"Birds": WHOLE["Birds"]}
    assert sum(asked.path.endswith("getList") for asked in bluesky.asked) == 3


@pytest.mark.parametrize(
    "header",
    [
        {"Retry-After": "40"},
        {"RateLimit-Reset": "1000000040"},
        {"x-rate-limit-reset": "1000000040"},
        {"X-RateLimit-Reset": "2001-09-09T01:47:20.000Z"},
    ],
)
def test_a_rate_limit_is_waited_out_by_the_servers_clock(bluesky, monkeypatch, header):
    waits = []
    monkeypatch.setattr("stand_in_server._Handler.date_time_string", lambda _: "Sun, 09 Sep 2001 01:46:40 GMT")
    monkeypatch.setattr(client.Client, "_wait", lambda _, seconds, cause: waits.append(seconds))
    bluesky.fail_once_each("Short1", Answer({}, 429, header))
    asking = client.Client(print, [], direct=True)
    assert (asking.request(f"{bluesky.url}/Short1", {}).status, waits) == (200, [40])
    asking.close()


def test_a_list_that_always_fails_keeps_its_earlier_members(workspace, bluesky):
    workspace.collect("bluesky", PACK, service=bluesky.url)
    bluesky.fault = lambda asked: FAULT if asked.get("list", "").endswith("owls") else None
    collected = workspace.collect_again(1).collected
    assert (members(workspace), collected.failed, collected.unchecked) == (WHOLE, 1, 1)

    bluesky.fault = lambda asked: Answer(b"Wrong host", 404)
    with pytest.raises(KnownforError, match="status 404"):
        workspace.collect_again(1)
    assert members(workspace) == WHOLE


@pytest.mark.parametrize(("source", "options"), [(PACK, {}), ("#birds", {"listen": 0.01})])
def test_no_redirect_or_proxy_leads_away_from_the_service(workspace, bluesky, monkeypatch, source, options):
    with Bluesky() as elsewhere:
        for name in ("http_proxy", "all_proxy", "ws_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        target = elsewhere.url.replace("http", "ws") if options else elsewhere.url
        bluesky.fault = lambda asked: Answer({}, 302, {"Location": target + asked.path})
        with pytest.raises(KnownforError, match="redirect"):
            workspace.collect("bluesky", source, service=bluesky.url, **options)
        assert elsewhere.asked == []


def test_a_killed_collection_ends_as_one_that_was_not_and_fetches_nothing_twice(workspace, bluesky, tmp_path):
    whole = Workspace(tmp_path / "whole")
    whole.collect("bluesky", PACK, follows=True, service=bluesky.url)
    needed = Counter(map(repr, bluesky.asked))
    bluesky.asked.clear()
    half = len(needed) // 2
    bluesky.fault = lambda asked: "hang" if len(bluesky.asked) == half else None
    words = ["collect", "bluesky", PACK, "--follows", "--service", bluesky.url, "-w", workspace.folder]
    with subprocess.Popen([sys.executable, "-c", "from knownfor.cli import main; main()", *words]) as process:
        wait_until(lambda: len(bluesky.asked) == half)
        with pytest.raises(KnownforError, match="is running"):
            workspace.collect_again(1)
        process.kill()
    with (workspace.folder / "collections/1/journal.jsonl").open("ab") as journal:
        journal.write(b'{"request": "half a li')
    assert [own.is_unfinished for own in workspace.collections()] == [True]

    workspace.collect("bluesky", PACK, follows=True, service=bluesky.url)
    assert Counter(map(repr, bluesky.asked)) == needed + Counter([repr(bluesky.asked[half - 1])])
    assert (workspace.fingerprint(), workspace.info()) == (whole.fingerprint(), whole.info())
    times = {"started_at", "finished_at"}
    resumed, unbroken = (own.imports()[0].receipt.collected.model_dump(exclude=times) for own in (workspace, whole))
    assert resumed == unbroken


def test_a_job_gets_its_token_unseen_and_can_be_cancelled(workspace, x, monkeypatch):
    monkeypatch.delenv("X_BEARER_TOKEN")
    x.fail_once_each("members", "hang")
    secrets = {"X_BEARER_TOKEN": x.TOKEN}
    job = workspace.start_collecting(make_plan("x", ["70"], {"max_cost": 1, "service": x.url}), secrets)
    wait_until(lambda: len(x.asked) == 2)
    worker = psutil.Process(int((job.folder / "pid").read_text()))
    assert x.TOKEN not in repr([worker.cmdline(), worker.environ(), dict(os.environ)])
    assert (job.status().message, workspace.unfinished_jobs()) == ("$0.01 of at most $1.00 spent", [])
    job.cancel()
    assert (job.status().state, files_with(workspace, x.TOKEN)) == ("cancelled", [])
    workspace.collect_again(1, secrets)
    assert workspace.info()["listings"] == 6
