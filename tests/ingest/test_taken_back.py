"""What people deleted, edited away or never made public is not analysed, whatever the order of the files."""

import pandas as pd
import pytest

from builders import query
from knownfor.ingest.sources.walk import Upload
from platforms import ANN, BO, CY, TIME, account_event, commit, faceted, lines, post_view, texts, toot, uri

FIRST, SECOND, THIRD = (str(2 * 10**18 + number) for number in (1, 2, 3))
in_either_order = pytest.mark.parametrize("step", [1, -1], ids=["in order", "reversed"])


def import_each(workspace, *files):
    return [workspace.import_data(lines(*records)) for records in files]


def repost(second, did, original):
    return commit(second, did, "feed.repost", "r", {"subject": {"uri": original}})


@in_either_order
def test_a_deleted_post_takes_its_reposts_and_its_copies_with_it(workspace, step):
    feed = {"feed": [{"post": post_view(ANN, "1", "Regret"), "reason": {"by": {"did": BO}, "indexedAt": TIME}}]}
    stream = [repost(1, CY, uri(ANN, "feed.post", "1")), commit(2, CY, "feed.post", "2", {"text": "Kept"})]
    workspace.import_data(pd.DataFrame({"uri": [uri(ANN, "feed.post", "1")], "author_did": ANN, "text": "Regret"}))
    import_each(workspace, *[[feed, *stream], [commit(5, ANN, "feed.post", "1")]][::step])
    assert texts(workspace) == ["Kept"]


def test_a_closed_account_goes_with_all_its_rows_until_it_opens_again(workspace):
    bakers = {"name": "Bakers", "purpose": "app.bsky.graph.defs#curatelist"}
    rows = [commit(0, ANN, "feed.post", "1", {"text": "Mine"}), repost(1, BO, uri(ANN, "feed.post", "1"))]
    for own, other in ((ANN, BO), (BO, ANN), (BO, CY)):
        rows.append(commit(2, own, "graph.follow", other, {"subject": other}))
        rows.append(commit(2, own, "graph.list", "l", bakers))
        rows.append(commit(2, own, "graph.listitem", other, {"subject": other, "list": uri(own, "graph.list", "l")}))
    import_each(workspace, [*rows, commit(3, BO, "feed.post", "1", faceted("Hi @ann.test", ann="ann.test"))])
    whole = workspace.info()

    [receipt] = import_each(workspace, [account_event(10, ANN, "deactivated"), account_event(10, CY, "throttled")])
    assert "Deleted or replaced in earlier imports: posts (2), follows (2), listings (1)." in receipt.notes
    assert [workspace.info()[name] for name in ("accounts", "posts", "follows", "lists", "listings")] == [2, 1, 1, 1, 1]
    workspace.stand_in(True)
    assert list(workspace.dataset("listings", "follows", "posts").accounts.ids) == [BO, CY]

    import_each(workspace, [account_event(20, ANN), account_event(5, ANN, "takendown")])
    assert workspace.info() == whole
    workspace.undo()
    workspace.erase(ANN)
    assert query(workspace, "SELECT text FROM post_rows") == [("Hi [erased]",)]


@in_either_order
def test_bluesky_s_last_version_counts_once_and_in_reposts(workspace, step):
    earlier = [
        commit(0, ANN, "feed.post", "1", faceted("A long first version #old", "old")),
        commit(0, ANN, "feed.post", "2", {"text": "Before it was written again"}),
        repost(1, BO, uri(ANN, "feed.post", "1")),
        repost(1, CY, uri(ANN, "feed.post", "2")),
        post_view(ANN, "3", "The older snapshot"),
    ]
    later = [
        commit(3, ANN, "feed.post", "1", {"text": "Last"}, "update"),
        commit(2, ANN, "feed.post", "1", {"text": "In between"}, "update"),
        commit(4, ANN, "feed.post", "2"),
        commit(5, ANN, "feed.post", "2", {"text": "Again"}),
        post_view(ANN, "3", "Newer", seen="2025-03-02T10:00:00Z"),
    ]
    import_each(workspace, *[earlier, later][::step])
    assert texts(workspace) == ["Again", "Again", "Last", "Last", "Newer"]
    assert workspace.hashtags().empty
    workspace.undo(1 if step < 0 else 2)
    assert texts(workspace).count("A long first version #old") == 2


@in_either_order
def test_a_profile_loses_what_its_owner_took_out(workspace, step):
    full = {"displayName": "Full Name", "description": "Lives on Mill Lane"}
    earlier = [commit(0, did, "actor.profile", "self", full) for did in (ANN, BO)]
    earlier.append({"profiles": [{"did": BO, "handle": "bo.test", "displayName": "Full Name"}]})
    later = [
        commit(1, ANN, "actor.profile", "self", {"displayName": "A"}, "update"),
        commit(1, BO, "actor.profile", "self"),
    ]
    import_each(workspace, *[earlier, later][::step])
    profiles = query(workspace, "SELECT handle, name, description FROM accounts ORDER BY account_id")
    assert profiles == [(None, "A", None), ("bo.test", None, None)]


def test_mastodon_s_last_edit_counts_even_if_only_a_boost_has_it(workspace):
    boost = toot(2, "bo", "", reblog=toot(1, "ann", "The second version", edited_at="2025-03-01T11:00:00Z"))
    import_each(workspace, [toot(1, "ann", "The first and longest version"), boost])
    assert texts(workspace) == ["The second version"] * 2
    import_each(workspace, [boost | {"reblog": toot(1, "ann", "Third", edited_at="2025-03-01T10:30:00-02:00")}])
    assert texts(workspace) == ["Third"] * 2


def v2(number, text, *versions, **more):
    return {"id": number, "author_id": "7", "text": text, "edit_history_post_ids": list(versions or [number]), **more}


LAST_ON_X = {
    "v2": {"data": [v2(THIRD, "Last", FIRST, SECOND, THIRD)]},
    "v2, only included": {
        "data": [v2(SECOND, "In between", FIRST, SECOND, THIRD)],
        "includes": {"posts": [v2(THIRD, "Last", FIRST, SECOND, THIRD)]},
    },
    "v1.1": {"id_str": THIRD, "text": "Last", "user": {"id_str": "7"}, "edit_history": {"initial_tweet_id": FIRST}},
    "web": {
        "rest_id": THIRD,
        "legacy": {"full_text": "Last", "user_id_str": "7"},
        "edit_control": {"initial_tweet_id": FIRST},
    },
}
LAST_ON_X = {name: lines(record) for name, record in LAST_ON_X.items()} | {
    "twarc-csv": Upload(
        "t.csv",
        f'id,author_id,text,author.username,edit_history_tweet_ids\n{THIRD},7,Last,ann,"[{FIRST}, {THIRD}]"\n'.encode(),
    )
}


@pytest.mark.parametrize("form", LAST_ON_X)
def test_x_s_last_edit_counts_once_though_it_has_a_new_id(workspace, form):
    reposting = v2("9", "RT @ann: The fir…", author_id="8", referenced_posts=[{"type": "reposted", "id": FIRST}])
    workspace.import_data(LAST_ON_X[form], lines({"data": [v2(FIRST, "The first version"), reposting]}, name="b.jsonl"))
    assert texts(workspace) == ["Last", "Last"]


def test_x_s_stream_deletes_a_post_and_its_reposts(workspace):
    original = {"id_str": FIRST, "text": "Regret", "user": {"id_str": "7"}}
    reposting = {"id_str": SECOND, "text": "RT @ann: Regret", "user": {"id_str": "8"}, "retweeted_status": original}
    kept = original | {"id_str": THIRD, "text": "Kept"}
    [receipt] = import_each(workspace, [reposting, kept, {"delete": {"status": {"id_str": FIRST}}}])
    assert (texts(workspace), receipt.files[0].loaded, receipt.files[0].skipped) == (["Kept"], 1, 1)


def test_posts_for_followers_only_are_counted_and_never_stored(workspace):
    note = {"type": "Create", "actor": "https://home.example/users/ann", "published": TIME}
    note |= {"to": ["https://home.example/users/ann/followers"], "object": {"id": "x:1", "content": "Psst"}}
    private = toot(1, "ann", "Psst", visibility="private")
    [receipt] = import_each(
        workspace,
        [
            private,
            toot(2, "ann", "", reblog=private),
            {"orderedItems": [note]},
            {"data": [v2(FIRST, "Psst")], "includes": {"users": [{"id": "7", "username": "a", "protected": True}]}},
            {"id_str": SECOND, "text": "Psst", "user": {"id_str": "7", "protected": True}},
            toot(3, "ann", "Quiet but public", visibility="unlisted"),
        ],
    )
    assert [(skip.reason, skip.rows) for skip in receipt.files[0].skips] == [("a post for followers only", 5)]
    assert query(workspace, "SELECT text FROM post_rows") == [("Quiet but public",)]


def test_x_s_new_names_give_long_texts_and_originals(workspace):
    long = v2(FIRST, "Cut…", note_post={"text": "Cut no more"})
    reposting = v2(SECOND, "RT @ann: Cut…", author_id="8", referenced_posts=[{"type": "retweeted", "id": FIRST}])
    import_each(workspace, [{"data": [reposting], "includes": {"posts": [long]}}])
    assert workspace.posts()[["author_id", "text", "repost_of_author_id"]].to_numpy().tolist() == [
        ["8", "Cut no more", "7"]
    ]


def test_threads_are_read_flat_nested_and_item_by_item(workspace):
    def item(key, **value):
        return {"uri": uri(ANN, "feed.post", key), "depth": 0, "value": value}

    flat = {"thread": [item("0"), item("1", post=post_view(ANN, "1", "Flat"))]}
    nested = {"post": post_view(ANN, "2", "Top"), "replies": [{"post": post_view(BO, "3", "Reply")}, {"blocked": True}]}
    import_each(workspace, [flat, nested, item("4", post=post_view(ANN, "4", "Alone"))])
    assert texts(workspace) == ["Alone", "Flat", "Reply", "Top"]
