"""Bluesky and Mastodon, in invented look-alikes."""

import pytest

from knownfor.ingest.questions import UnansweredError

ANN, BO = ({"did": f"did:plc:{name}", "handle": f"{name}.example.org"} for name in ("ann", "bo"))
A, B = ANN["did"], BO["did"]
LIST, POST = f"at://{A}/app.bsky.graph.list/1", f"at://{B}/app.bsky.feed.post/1"
TIME = "2024-04-23T14:30:00.000Z"


def event(did, collection, key, record=None):
    commit = {"operation": "create" if record else "delete", "collection": f"app.bsky.{collection}", "rkey": key}
    return {"did": did, "time_us": 1713882600 * 10**6, "kind": "commit", "commit": commit | {"record": record}}


def list_page(purpose):
    view = {"uri": LIST, "name": "Bakers", "purpose": f"app.bsky.graph.defs#{purpose}", "creator": ANN}
    return {"list": view | {"listItemCount": 3}, "items": [{"subject": BO}]}


def test_a_list_shows_loaded_against_declared(workspace, jsonl, stored):
    receipt = workspace.import_data(jsonl("list.json", list_page("curatelist")))
    assert stored("listings") == [(A, "Bakers", B)]
    assert "Incomplete lists: 1, with 1 of their 3 declared members loaded." in receipt.remarks()


@pytest.mark.parametrize(("purpose", "listings"), [("modlist", 0), ("referencelist", 1)])
def test_an_item_counts_only_once_its_list_is_known_not_to_be_for_moderation(workspace, jsonl, purpose, listings):
    workspace.import_data(jsonl("items", event(A, "graph.listitem", "5", {"list": LIST, "subject": B})))
    assert (workspace.info()["listings"], list(workspace.lists().state)) == (0, ["not counted: purpose unknown"])
    workspace.import_data(jsonl("list", list_page(purpose)))
    assert (workspace.info()["lists"], len(workspace.dataset("listings").listings.member)) == (listings, listings)


def test_a_starter_pack_names_its_list(workspace, jsonl, stored):
    pack = {"uri": f"at://{A}/app.bsky.graph.starterpack/1", "creator": ANN, "record": {"name": "Cooks", "list": LIST}}
    workspace.import_data(jsonl("pack", {"starterPack": pack | {"listItemsSample": [{"subject": BO}]}}))
    assert stored("listings") == [(A, "Cooks", B)]


def test_follows_in_both_directions(workspace, jsonl, stored):
    workspace.import_data(
        jsonl("pages", {"subject": ANN, "follows": [BO]}, {"subject": ANN, "followers": [{"did": "did:plc:cy"}]})
    )
    assert stored("follows") == [(A, B), ("did:plc:cy", A)]


def test_a_repost_is_the_reposter_s_and_is_one_however_it_was_seen(workspace, jsonl, stored):
    view = {"uri": POST, "author": BO, "record": {"text": "Bread", "tags": ["bake"], "createdAt": "2023-01-01T00:00Z"}}
    feed = {"feed": [{"post": view, "reason": {"by": ANN, "indexedAt": TIME}}]}
    stream = event(A, "feed.repost", "9", {"subject": {"uri": POST}, "createdAt": TIME})
    workspace.import_data(jsonl("stream", stream), jsonl("feed", feed))
    assert (stored("posts"), stored("times")) == ([(A, "Bread #bake", B)], [("2024-04-23 14:30:00",)])


@pytest.mark.parametrize("claimed", ["0000-01-01T00:00:00Z", "2031-01-01T00:00:00Z", "2024-04-23T16:30:00+02:00"])
def test_an_impossible_time_gives_way_to_the_network_s(workspace, jsonl, stored, claimed):
    view = {"uri": POST, "author": BO, "record": {"text": "Hi", "created_at": claimed}, "indexed_at": TIME}
    workspace.import_data(jsonl("sdk", [view]))
    assert stored("times") == [("2024-04-23 14:30:00",)]


def test_jetstream_s_deletes_apply_across_imports_and_can_be_undone(workspace, jsonl, stored):
    new_style = {"did": B, "time": TIME, "operation": "create", "collection": "app.bsky.feed.post", "rkey": "2"}
    created = [
        event(B, "feed.post", "1", {"text": "Regret"}),
        event(B, "feed.like", "1", {"subject": {}}),
        event(B, "graph.follow", "1", {"subject": A}),
        {"$type": "message", "payload": new_style | {"record": {"text": "Kept"}}},
    ]
    workspace.import_data(jsonl("monday", *created))
    workspace.import_data(jsonl("tuesday", event(B, "feed.post", "1"), event(B, "graph.follow", "1")))
    assert (stored("posts"), stored("follows")) == ([(B, "Kept", None)], [])
    workspace.undo()
    assert (len(stored("posts")), stored("follows")) == (2, [(B, A)])


def status(number, acct, content, **more):
    account = {"id": "1", "acct": acct, "url": "https://home.example/@Ann"}
    return {
        "id": "1",
        "uri": f"https://home.example/{number}",
        "created_at": TIME,
        "account": account,
        "content": content,
        **more,
    }


def test_statuses_become_plain_text_by_full_addresses(workspace, jsonl, stored):
    markup = '<p>Salt &amp; <a href="x">#<span>bake</span></a></p><p>Two</p>'
    boost = status(1, "Ann", "", reblog=status(2, "bo@far.example", markup))
    workspace.import_data(jsonl("statuses", [boost, status(3, "Ann", "Psst", visibility="direct")]))
    assert stored("posts") == [("ann@home.example", "Salt & #bake\nTwo", "bo@far.example")]


def test_an_outbox_leaves_out_private_messages(workspace, jsonl, stored):
    sent = {"actor": "https://home.example/users/ann", "published": TIME, "to": ["as:Public"], "type": "Create"}
    items = [
        sent | {"object": {"id": "https://home.example/1", "content": "<p>Hi</p>"}},
        sent | {"object": {"id": "https://home.example/2", "content": "Psst"}, "to": ["https://far.example/users/bo"]},
        sent
        | {"type": "Announce", "id": "https://home.example/3", "object": "https://far.example/users/bo/statuses/4"},
    ]
    workspace.import_data(jsonl("outbox.json", {"orderedItems": items}))
    assert stored("posts") == [("ann@home.example", "", "bo@far.example"), ("ann@home.example", "Hi", None)]


def test_mastodon_s_exports_ask_whose_they_are(workspace, write, stored):
    write("lists.csv", "Bakers,Bo@far.example\nBakers, @cy@far.example\n")
    folder = write("following.csv", "Account address,Show boosts\n\n bo@far.example ,true\n").parent
    with pytest.raises(UnansweredError, match=r"following\.csv does not say whose.*lists\.csv"):
        workspace.import_data(folder)
    workspace.import_data(folder, owner="@Ann@home.example")
    assert stored("follows") == [("ann@home.example", "bo@far.example")]
    assert stored("listings") == [("ann@home.example", "Bakers", f"{name}@far.example") for name in ("bo", "cy")]
