"""Two people are never made one, nor one person two, and the receipt counts what the workspace does."""

import json

import pandas as pd
import pytest

from builders import query
from knownfor.ingest.sources.walk import Upload
from platforms import ANN, BO, TIME, lines, post_view, toot

NUMERIC = "https://social.far.example/ap/users/1150001"


def csv(text, name="sheet.csv"):
    return Upload(name, text.encode())


def ids(workspace):
    return list(workspace.accounts().account_id)


def activity(kind, actor, post, *notified):
    readers = {"to": "as:Public", "cc": [f"{actor}/followers", *notified]}
    return {
        "id": f"{actor}/{kind}/{len(str(post))}",
        "type": kind,
        "actor": actor,
        "published": TIME,
        "object": post,
    } | readers


def test_an_invalid_handle_names_nobody(workspace):
    workspace.import_data(lines(post_view(ANN, "1", "One"), post_view(BO, "1", "Two")))
    receipt = workspace.import_data(csv("username,text\nhandle.invalid,Three\ncy.test,Four\n"))
    assert query(workspace, "SELECT account_id, handle FROM accounts ORDER BY 1") == [
        ("@cy.test", "cy.test"),
        (ANN, None),
        (BO, None),
    ]
    assert receipt.files[0].skipped == 1


def test_an_id_is_the_same_with_and_without_a_decimal_point(workspace):
    receipt = workspace.import_data(
        csv("user_id,text\n12.0,a\n12,b\n345678.0,c\nv1.0,d\n1169246717864136704.0,e\n"),
        csv("follower_id,followee_id\n345678.0,12\n345678,v1.0\n", "own.csv"),
    )
    assert ids(workspace) == ["12", "345678", "v1.0"]
    assert "rounded" in receipt.files[0].skips[0].reason


@pytest.mark.parametrize("step", [1, -1])
def test_a_mastodon_account_is_one_under_its_web_domain_its_own_domain_and_its_number(workspace, step):
    boost = activity("Announce", "https://home.example/users/ann", f"{NUMERIC}/statuses/5", NUMERIC)
    files = [
        {"orderedItems": [boost]},
        toot(1, "Eve", "Seen at home", "social.far.example", account={"uri": NUMERIC}),
        toot(2, "Eve@far.example", "Seen from afar", "social.far.example", account={"uri": NUMERIC}),
        toot(3, "eve", "A namesake"),
    ]
    for record in files[::step]:
        workspace.import_data(lines(record))
    assert ids(workspace) == ["ann@home.example", "eve@far.example", "eve@home.example"]
    assert workspace.accounts().handle[1].lower() == "eve@far.example"
    assert workspace.posts().repost_of_author_id.dropna().tolist() == ["eve@far.example"]
    workspace.undo(3 if step > 0 else 2)
    assert ids(workspace) == ["ann@home.example", "eve@home.example", "eve@social.far.example"]


def test_one_account_shows_its_server_s_two_domains_for_all_on_it(workspace):
    follows = csv("Account address,Show boosts\nbo@far.example,true\n")
    workspace.import_data(follows, lines(toot(1, "bo", "Hi", "social.far.example")), owner="ann@home.example")
    assert len(ids(workspace)) == 3
    workspace.import_data(lines(toot(2, "eve@far.example", "Ho", "social.far.example")))
    assert ids(workspace) == ["ann@home.example", "bo@far.example", "eve@far.example"]


@pytest.mark.parametrize("named_by", ["a post", "actor.json"])
def test_an_archive_with_a_numeric_address_is_its_owner_s(workspace, named_by):
    items = [activity("Announce", NUMERIC, "https://other.example/notes/9", "https://other.example/u/bo")]
    note = {"id": f"{NUMERIC}/statuses/5", "url": "https://social.far.example/@eve/5", "content": "Hi"}
    actor = {"id": NUMERIC, "preferredUsername": "eve", "outbox": "outbox.json"}
    naming = actor if named_by == "actor.json" else {"orderedItems": [activity("Create", NUMERIC, note)]}
    workspace.import_data(lines({"orderedItems": items}, naming))
    assert ids(workspace) == ["eve@social.far.example", "https://other.example/u/bo"]


def test_a_repost_needs_no_colon(workspace):
    workspace.import_data(csv("username,text\na,RT @eve Rye\nb,rt @eve : Rye\nc,RT @eve's rye\nd,START @eve: now\n"))
    reposts = workspace.posts().dropna(subset="repost_of_author_id")
    assert reposts[["author_id", "text"]].to_numpy().tolist() == [["@a", "Rye"], ["@b", "Rye"]]


def test_the_receipt_counts_each_account_once(workspace):
    receipt = workspace.import_data(csv("username,text,user_location\nann,a,Leeds\nann,b,York\nbo,c,Oslo\n"))
    assert (receipt.notes, workspace.info()["accounts"]) == (["Also new: profiles (2)."], 2)
    assert workspace.import_data(pd.DataFrame({"account_id": ["7", "7"], "name": ["Cy", "Cyril"]})).loaded == 1


def test_the_receipt_says_that_an_archive_s_lists_have_no_members(workspace):
    made = json.dumps([{"userListInfo": {"url": "https://twitter.com/ann/lists/71"}}])
    receipt = workspace.import_data(Upload("lists-created.js", f"window.YTD.lists_created.part0 = {made}".encode()))
    assert any("no members" in remark for remark in receipt.remarks())
