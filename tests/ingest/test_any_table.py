"""Tables whose headers Knownfor has never seen, and columns whose names mislead."""

import json

import pandas as pd
import pytest

from builders import query
from knownfor.ingest.questions import UnansweredError
from knownfor.ingest.readers import json_table
from knownfor.ingest.sources.walk import Upload
from knownfor.output.export.tables import WRITERS

SAID = ["The rye loaf came out well today", "No bread left by nine again", "Who else bakes with spelt at home"]
DAYS = ["2023-03-01 08:00", "2023-03-02 09:00", "2023-03-03 10:00"]
HANDLES = ["@ann", "@bo_b", "@cy"]


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(index=False, **options)


def previewed(workspace, content):
    [file] = workspace.preview(Upload("data", content.encode() if isinstance(content, str) else content))
    return file


def authors(workspace, content):
    return [row["author_id"] for row in previewed(workspace, content).rows]


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        ({"a": DAYS, "b": SAID, "c": HANDLES}, {"created_at": "a", "text": "b", "author": "c"}),
        (
            {"Usuario": ["ann", "bo", "cy"], "Idioma": ["en"] * 3, "Mensaje": SAID, "Revisor label": ["x1", "y2", "z"]},
            {"author": "Usuario", "text": "Mensaje"},
        ),
        (
            {"Poster ID": [11, 12, 11], "v2": SAID, "v3": ["Leeds, UK", "Oslo", "Leeds, UK"], "Scraped": DAYS},
            {"author_id": "Poster ID", "text": "v2", "author_location": "v3"},
        ),
        (
            {"username": HANDLES, "text": SAID, "Tag": DAYS, "Account created": DAYS, "Wohnort": ["Köln"] * 3},
            {"author": "username", "text": "text", "created_at": "Tag", "author_location": "Wohnort"},
        ),
        (
            {"who": HANDLES, "In reply to": HANDLES[::-1], "Bio": SAID[::-1], "what": SAID, "when": DAYS},
            {"author": "who", "text": "what", "created_at": "when", "author_description": "Bio"},
        ),
        ({"Tweet": ["https://x.com/ann/status/1"], "Words": SAID[:1]}, {"post_url": "Tweet", "text": "Words"}),
        (
            {"Retweeter": HANDLES, "Original Poster": HANDLES},
            {"author": "Retweeter", "repost_of_author": "Original Poster"},
        ),
        (
            {"List": "Bakers", "Twitter": HANDLES, "Curator's town": "Leeds", "Member's town": "Oslo"},
            {
                "list_name": "List",
                "member": "Twitter",
                "curator_location": "Curator's town",
                "member_location": "Member's town",
            },
        ),
        ({"Konto": HANDLES, "Stadt": ["Leeds", "Oslo", "Lyon"]}, {"handle": "Konto", "location": "Stadt"}),
    ],
)
def test_roles_come_from_values(workspace, columns, roles):
    file = previewed(workspace, csv(columns))
    assert (file.question, file.columns) == (None, roles)


def test_the_receipt_says_what_was_assumed_and_a_mapping_outranks_it(workspace, write, stored):
    path = write("a.csv", csv({"a": DAYS, "b": [f"{text}\nand more, too" for text in SAID], "c": HANDLES}))
    assert (
        "Assumed from the values: a as created_at, b as text, c as author." in workspace.import_data(path).remarks()[0]
    )
    assert stored("times")[0] == ("2023-03-01 08:00:00",)
    assert workspace.preview(path, columns={"created_at": ""})[0].columns == {"text": "b", "author": "c"}


@pytest.mark.parametrize(
    ("columns", "doubt"),
    [
        ({"a": HANDLES, "b": SAID}, "whether b holds posts or describes the accounts"),
        ({"a": HANDLES, "b": HANDLES[::-1], "c": SAID, "d": DAYS}, "could be the author: a, b"),
        ({"a": HANDLES, "b": SAID, "c": SAID[::-1], "d": DAYS}, "could be the text: b, c"),
        ({"a": ["good", "bad", "good"], "b": SAID, "c": DAYS}, "too few columns"),
        ({"a": ["doc1", "doc2", "doc10"], "b": SAID, "c": DAYS}, "too few columns"),
        ({"author_id": HANDLES, "repost_of_author_id": ["@bo", "", ""]}, "no text column"),
        ({"Source": ["ann", "bo"], "Target": ["cy", "cy"], "Type": ["Directed"] * 2}, "follows or reposts"),
        ({"author": ["Jo Vance"] * 2, "text": SAID[:2], "user_location": ["Leeds", "Oslo"]}, "two different profiles"),
    ],
)
def test_doubt_is_a_question(workspace, columns, doubt):
    assert doubt in previewed(workspace, csv(columns)).question.text


def test_a_first_row_of_data_is_not_lost_as_a_header(workspace):
    assert authors(workspace, csv({"a": DAYS, "b": SAID, "c": HANDLES}, header=False)) == HANDLES


def test_what_was_assumed_holds_for_the_rest_of_a_json_file(workspace, jsonl, monkeypatch):
    monkeypatch.setattr(json_table, "ROWS_AT_ONCE", 3)
    rows = [{"a": who, "b": what, "c": DAYS[0]} for who, what in zip([*HANDLES, "@di"], [*SAID, "Hi"], strict=True)]
    assert workspace.import_data(jsonl("a.jsonl", *rows)).loaded == 4


@pytest.mark.parametrize(
    ("link", "author", "post_id"),
    [
        ("https://twitter.com/Ann/status/77?s=20", "@Ann", "77"),
        ("https://bsky.app/profile/ann.example/post/3k", "@ann.example", "at://ann.example/app.bsky.feed.post/3k"),
        ("at://did:plc:abc/app.bsky.feed.post/3k", "did:plc:abc", "at://did:plc:abc/app.bsky.feed.post/3k"),
        ("https://home.example/@ann/77", "@ann@home.example", "https://home.example/@ann/77"),
        ("https://home.example/@bo@far.example/77", "@bo@far.example", "https://home.example/@bo@far.example/77"),
    ],
)
def test_a_post_s_link_names_its_author_better_than_a_display_name(workspace, link, author, post_id):
    for columns in ({"Adresse": [link]}, {"name": ["Ann"], "url": [link]}):
        [row] = previewed(workspace, csv({**columns, "text": ["Hi"]})).rows
        assert (row["author_id"], row["post_id"]) == (author, post_id)


def test_a_link_to_another_post_does_not_replace_the_author(workspace):
    [row] = previewed(workspace, "username,text,url\nann,Look,https://x.com/bo/status/7\n").rows
    assert row == {"author_id": "@ann", "text": "Look"}


def test_a_did_outlasts_a_handle(workspace):
    links = [f"at://did:plc:{name}/app.bsky.feed.post/1" for name in "ab"]
    content = csv({"uri": links, "author": "handle.invalid", "text": "Hi"})
    assert authors(workspace, content) == ["did:plc:a", "did:plc:b"]


def test_acct_tells_namesakes_on_two_servers_apart(workspace):
    links = ["https://home.example/@ann/1", "https://far.example/@ann/2"]
    content = csv({"username": "ann", "acct": ["ann", "ann@far.example"], "url": links, "content": "Hi"})
    assert authors(workspace, content) == ["@ann@home.example", "@ann@far.example"]


def test_a_handle_is_preferred_to_a_display_name_of_almost_the_same_header(workspace):
    assert authors(workspace, "user_name,username,text\nJo Vance,jo1,Hi\nJo Vance,jo2,Yo\n") == ["@jo1", "@jo2"]


def test_namesakes_are_told_apart_by_their_sign_up_and_never_joined_to_a_handle(workspace, write):
    joined = ["2010-05-01 10:00:00", "2015-06-01 11:00:00", "2010-05-01 10:00:00"]
    workspace.import_data(
        write("a.csv", csv({"user_name": "Ann", "user_created": joined, "text": SAID})),
        write("b.csv", "username,text\nann,Hi\n"),
    )
    assert workspace.info()["authors"] == 3
    assert query(workspace, "SELECT count(*) FROM accounts WHERE name = 'Ann' AND handle IS NULL") == [(2,)]


def test_a_sheet_places_both_curator_and_member(workspace, write, stored):
    workspace.import_data(
        write("a.csv", "Owner,Owner City,Owner State,List,Member,Member City\nann,Portland,ME,Bakers,bo,Leeds\n"),
        write("b.csv", "follower,follower_location,followee,followee_location\ncy,Oslo,di,Lyon\n"),
    )
    assert [place for *_, place in stored("accounts")] == ["Portland, ME", "Leeds", "Oslo", "Lyon"]


def test_edge_lists_that_say_what_their_ties_are(workspace, write, stored):
    receipt = workspace.import_data(
        write("a.csv", "retweeter,retweeted\nann,bo\ncy,\n"),
        write("b.csv", "Source,Target,Type\ncy,bo,Retweet\ncy,ann,follows\ncy,di,mention\n"),
    )
    assert (stored("posts"), stored("follows")) == ([("@ann", "", "@bo"), ("@cy", "", "@bo")], [("@cy", "@ann")])
    assert sum(file.skipped for file in receipt.files) == 2


def test_a_bare_edge_list_is_asked_about_and_keeps_its_first_edge(workspace, write, stored):
    path = write("a.txt", "# A directed graph of bakers\n5 6\n6 7\n7 5\n")
    with pytest.raises(UnansweredError, match="--column follower=1 --column followee=2"):
        workspace.import_data(path)
    workspace.import_data(path, columns={"follower": "1", "followee": "2"})
    assert stored("follows") == [("5", "6"), ("6", "7"), ("7", "5")]


FRAME = pd.DataFrame({"username": ["ann", "bo"], "text": SAID[:2], "date": pd.to_datetime(DAYS[:2])})
NESTED = [
    {"post": {"body": text, "createdAt": day, "creator": {"handle": who}}, "quoted": {"user": {"username": "zed"}}}
    for who, text, day in zip(("ann", "bo"), SAID, DAYS, strict=False)
]
ROWS = FRAME.astype(str).to_dict("records")
SHAPES = {
    **{way: FRAME.to_json(orient=way, date_format="iso") for way in ("columns", "index", "split", "table", "records")},
    "lists": json.dumps(FRAME.astype(str).to_dict("list")),
    "arrays": json.dumps([list(FRAME), *FRAME.astype(str).to_numpy().tolist()]),
    "envelope": json.dumps({"message": "ok", "response": {"errors": [{"code": 1}], "items": ROWS}}, indent=1),
    "pages": "\n".join(json.dumps({"cursor": "x", "results": [row]}) for row in ROWS),
    "by account": json.dumps(
        [{"username": row["username"], "posts": [row | {"username": None}]} for row in ROWS]
    ).replace('"username": null, ', ""),
    "nested": json.dumps(NESTED),
    "nested parquet": WRITERS[".parquet"](pd.DataFrame(NESTED)),
    "slashes": pd.json_normalize(NESTED, sep="/").to_csv(index=False),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_json_gives_the_same_posts(workspace, shape):
    rows = previewed(workspace, SHAPES[shape]).rows
    read = [(row["author_id"], row["text"], row["created_at"][:10]) for row in rows]
    assert read == [("@ann", SAID[0], "2023-03-01"), ("@bo", SAID[1], "2023-03-02")]


def test_nested_profiles_and_originals_are_read_from_a_frame_too(workspace, stored):
    author = {"id": 1, "userName": "ann", "name": "Ann A", "location": "Leeds"}
    post = {"text": "Salt &amp; rye", "author": author, "retweet": {"author": {"id": 2}}, "media": [{"url": "x"}]}
    workspace.import_data(pd.DataFrame([post]))
    assert (stored("posts"), stored("accounts")[0]) == ([("1", "Salt & rye", "2")], ("1", "ann", "Leeds"))


@pytest.mark.parametrize(
    "listed", ["gluten-free|Rye", "['gluten-free', 'Rye']", [{"tag": "gluten-free"}, {"tag": "Rye"}]]
)
def test_a_column_of_hashtags_states_them(workspace, listed):
    post = {"username": "ann", "text": "Now #gluten-free", "hashtags": listed}
    assert previewed(workspace, json.dumps(post)).rows[0]["hashtags"] == "#gluten-free #Rye"


def test_a_search_s_keywords_do_not_replace_a_post_s_hashtags(workspace):
    assert "hashtags" not in previewed(workspace, "username,text,hashtags\nann,#bread and #rye,bread\n").columns


def test_a_sheet_s_private_posts_are_skipped_and_its_last_edit_counts(workspace, write, stored):
    rows = ["1,ann,Rey,public,", "1,ann,Rye,public,2023-03-01T08:00:00Z", "2,ann,Secret,private,"]
    workspace.import_data(write("a.csv", "\n".join(["post_id,acct,content,visibility,edited_at", *rows])))
    assert stored("posts") == [("@ann", "Rye", None)]


def test_links_keep_namesakes_on_two_platforms_apart(workspace, write):
    links = ["https://x.com/ann/status/1", "https://www.tiktok.com/@ann/video/2"]
    workspace.import_data(write("a.csv", csv({"url": links, "text": "Hi"})))
    assert sorted(workspace.accounts().account_id) == ["@ann", "tiktok:@ann"]


def test_a_second_mapping_says_that_it_replaces_the_first(workspace, write):
    path = write("a.csv", "Wer,Inhalt,Titel\nann,Hallo,Gruss\n")
    workspace.import_data(path, columns={"author": "Wer", "text": "Inhalt"})
    remarks = workspace.import_data(path, columns={"author": "Wer", "text": "Titel"}).remarks()
    assert "replaces the one that was remembered for these columns (Wer as author, Inhalt as text)" in remarks[0]
