"""Collections beside the rest: erasure, undo, the report, and mistakes."""

import pytest

from builders import listings
from collecting import PACK, files_with, members, texts
from knownfor import KnownforError
from knownfor.output.report.masthead import masthead
from knownfor.output.report.sources import Sources
from stand_in_server import Answer


def test_erasure_reaches_the_responses_and_holds_when_collecting_again(workspace, bluesky):
    workspace.collect("bluesky", PACK, "@cyd.test", follows=True, posts=5, service=bluesky.url)
    assert workspace.erase("cyd.test").counts["saved response"] > 3
    assert files_with(workspace, "plc:cyd", "cyd.test", "An owl") == []
    workspace.collect_again(1)
    assert members(workspace) == {"Birds": "bob dee eve fay gus", "Owls": "hal", "Gulls": "ida"}
    assert files_with(workspace, "plc:cyd", "An owl") == []


def test_an_account_is_erased_from_an_unfinished_collection(workspace, bluesky):
    bluesky.fault = lambda asked: Answer({}, 403) if asked.path.endswith("getLists") else None
    with pytest.raises(KnownforError, match="403"):
        workspace.collect("bluesky", PACK, service=bluesky.url)
    workspace.erase("dee.test")
    assert files_with(workspace, "plc:dee", "dee.test") == []
    bluesky.fault = lambda asked: None
    workspace.collect_again(1)
    assert members(workspace)["Birds"] == "bob cyd eve fay gus"


def test_erasure_takes_mentions_and_reposts_out_of_the_other_platforms_responses(workspace, mastodon, x):
    workspace.collect("mastodon", "#birds", "@ann", service=mastodon.url)
    workspace.collect("x", "#birds", "70", "@user2", max_cost=1, service=x.url)
    workspace.erase("bob@home.example")
    workspace.erase("user2")
    saved = "".join(path.read_text() for path in workspace.folder.glob("collections/*/*"))
    assert [word for word in ("bob", "user2", '"1002"', "An owl") if word in saved] == []
    assert "Hi [erased]" in saved
    assert "Gulls" in saved


def test_erasing_a_namesake_leaves_a_mastodon_accounts_address_whole(workspace, mastodon):
    workspace.import_data(listings(("someone", "cyd")))
    mastodon.statuses = {"1": (2, "Mine")}
    workspace.collect("mastodon", "#birds", service=mastodon.url)
    saved = workspace.folder / "collections/1/responses.jsonl"
    before = saved.read_text()
    workspace.erase("cyd")
    assert saved.read_text() == before


def test_undo_and_delete_leave_what_another_collection_has(workspace, bluesky):
    workspace.collect("bluesky", PACK, posts=1, service=bluesky.url)
    workspace.collect("bluesky", "hal.test", service=bluesky.url)
    workspace.undo(1)
    assert (members(workspace), texts(workspace)) == ({"Gulls": "cyd ida"}, [])
    workspace.delete_collection(1)
    assert [path.parent.name for path in workspace.folder.glob("collections/*/responses.jsonl")] == ["2"]
    workspace.delete()
    assert not workspace.folder.exists()


def test_the_receipt_and_the_report_say_what_was_collected(command, workspace, bluesky):
    _, printed, _ = command("collect", "bluesky", PACK, "--budget", 2, "--service", bluesky.url, "-w", workspace.folder)
    top = masthead(Sources(workspace, None), "Birds", [])
    for words in (PACK, "declare 9 members, of whom 8 were collected", "opted out: 1", "budget of 2 lists"):
        assert words in printed
        assert words in top
    workspace.pseudonyms(True)
    assert "ann.test" not in masthead(Sources(workspace, object()), "Birds", [])
    assert "ann.test" not in command("collections", "-w", workspace.folder)[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tiktok", "a"], "Give bluesky, x or mastodon"),
        (["bluesky", " "], "nothing to collect"),
        (["bluesky", "https://bsky.app/profile/ann.test/post/3k"], "is not the address"),
        (["bluesky", "a", "--budget", "0"], "budget cannot be used"),
        (["bluesky", PACK, "--listen", "1"], "nothing to listen for"),
        (["mastodon", "#a", "--follows"], "does not apply to Mastodon"),
        (["bluesky", "a", "--service", "http://me:hunter2@127.0.0.1"], "without a password"),
    ],
)
def test_a_mistake_is_named_before_anything_is_contacted(command, workspace, bluesky, words, message):
    status, _, said = command("collect", "--service", bluesky.url, *words, "-w", workspace.folder)
    assert (status, bluesky.asked, workspace.folder.exists()) == (1, [], False)
    assert message in said
    assert "hunter2" not in said
