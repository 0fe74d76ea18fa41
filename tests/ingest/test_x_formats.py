"""X's JSON, in invented look-alikes of what each tool saves."""

import io
import json
import zipfile

import pytest

from knownfor.core.errors import InputError
from knownfor.ingest.questions import UnansweredError

WHOLE, CUT = "Bread &amp; butter #bake", "RT @bo: Bread &amp; bu…"
V1_TIME, ISO_TIME = "Thu Apr 23 14:30:00 +0000 2020", "2020-04-23T14:30:00.000Z"
PEOPLE = {"1": ("ann", "Leeds"), "2": ("bo", None)}


def v1_user(number):
    return {"id_str": number, "screen_name": PEOPLE[number][0], "location": PEOPLE[number][1]}


def v1_post(number, author, text, **more):
    return {"id": 0, "id_str": number, "created_at": V1_TIME, "text": text, "user": v1_user(author), **more}


def v2_user(number):
    return {"id": number, "username": PEOPLE[number][0], "location": PEOPLE[number][1]}


def v2_post(number, author, text, **more):
    return {"id": number, "author_id": author, "created_at": ISO_TIME, "text": text, **more}


def web_user(number, shape):
    handle, location = PEOPLE[number]
    if shape == 2023:
        return {"rest_id": number, "legacy": {"screen_name": handle, "location": location}}
    split = {"rest_id": number, "core": {"screen_name": handle}, "location": {"location": location}}
    return split | ({"legacy": {"description": ""}} if shape == 2025 else {})


def web_post(number, author, text, shape=2026, **more):
    legacy = {"user_id_str": author, "created_at": V1_TIME, "full_text": text, **more}
    return {"rest_id": number, "core": {"user_results": {"result": web_user(author, shape)}}, "legacy": legacy}


def web_repost(shape):
    original = {"tweet": web_post("20", "2", WHOLE, shape)}
    return web_post("10", "1", CUT, shape, retweeted_status_result={"result": original})


def timeline(*items):
    entries = [{"content": {"itemContent": item}} for item in items]
    return {"data": {"user": {"result": {"timeline": {"timeline": {"instructions": [{"entries": entries}]}}}}}}


def scraped(number, author, text, **more):
    user = {"id": int(author), "username": PEOPLE[author][0], "location": PEOPLE[author][1]}
    fields = {"id": int(number), "date": "2020-04-23 14:30:00+00:00", "user": user, "rawContent": text}
    return {"_type": "snscrape.modules.twitter.Tweet", **fields, **more}


def twarc(path, *data):
    return {"data": list(data), "meta": {}, "__twarc": {"url": f"https://example.org/2/{path}?max_results=100"}}


V1 = v1_post("10", "1", CUT, retweeted_status=v1_post("20", "2", "Bread…", extended_tweet={"full_text": WHOLE}))
V2 = v2_post("10", "1", CUT, referenced_tweets=[{"type": "retweeted", "id": "20"}])
INCLUDES = {"users": [v2_user("1"), v2_user("2")], "tweets": [v2_post("20", "2", WHOLE)]}
FLAT_ORIGINAL = v2_post("20", "2", WHOLE, type="retweeted") | {"author": v2_user("2")}
REPOSTS = {
    "v1.1 stream": [{"limit": {"track": 3}}, V1],
    "v1.1 search": [{"statuses": [V1], "search_metadata": {}}],
    "v1.1 array": [[V1]],
    "v2 page": [{"errors": [{}]}, {"data": [V2], "includes": INCLUDES, "errors": [{}]}],
    "v2 stream": [{"data": V2, "includes": INCLUDES}],
    "v2 flat": [V2 | {"author": v2_user("1"), "referenced_tweets": [FLAT_ORIGINAL]}],
    **{
        f"Zeeschuimer {shape}": [{"source_platform": "twitter.com", "data": web_repost(shape)}]
        for shape in (2023, 2025, 2026)
    },
    "4CAT NDJSON": [web_repost(2026) | {"__import_meta": {"source_platform": "twitter.com"}}],
    "GraphQL": [timeline({"tweet_results": {"result": web_repost(2026)}})],
    "snscrape": [scraped("10", "1", CUT, retweetedTweet=scraped("20", "2", WHOLE))],
}


@pytest.mark.parametrize("form", REPOSTS)
def test_a_repost_carries_its_original_which_is_not_counted(workspace, jsonl, stored, form):
    workspace.import_data(jsonl("named wrongly.csv", *REPOSTS[form]))
    assert stored("posts") == [("1", "Bread & butter #bake", "2")]
    assert stored("accounts") == [("1", "ann", "Leeds"), ("2", "bo", None)]
    assert stored("times") == [("2020-04-23 14:30:00",)]


def test_an_original_in_another_import_completes_the_repost(workspace, jsonl, stored):
    workspace.import_data(jsonl("data_1.json", [V2]))
    assert stored("posts") == [("1", "Bread & bu…", "@bo")]
    workspace.import_data(jsonl("users_1.json", INCLUDES))
    assert stored("posts") == [("1", "Bread & butter #bake", "2")]
    workspace.import_data(jsonl("later.json", v1_post("20", "2", WHOLE), V1))
    assert workspace.info()["posts"] == 2


def test_only_true_gps_becomes_coordinates(workspace, jsonl, stored):
    point = {"coordinates": [-1.5, 53.8]}
    corner = {"coordinates": {"longitude": 9, "latitude": 9}, "place": {"fullName": "York"}}
    workspace.import_data(
        jsonl(
            "a", v1_post("1", "1", "a", coordinates=point), v1_post("2", "1", "b", geo={"coordinates": [53.8, -1.5]})
        ),
        jsonl("b", {"data": [v2_post("3", "1", "c", geo={"coordinates": point})]}),
        jsonl("c", scraped("4", "1", "d", **corner)),
    )
    assert stored("points") == [(53.8, -1.5, None)] * 3 + [(None, None, "York")]


def test_adverts_and_bad_lines_are_counted_and_cost_no_other_post(workspace, write, stored):
    long = web_post("1", "1", "Cut…") | {"note_tweet": {"note_tweet_results": {"result": {"text": "Long \ud83d"}}}}
    captures = [long, web_post("2", "2", "Buy") | {"promoted": True}, {"__typename": "TweetTombstone"}, {"legacy": 3}]
    lines = [json.dumps({"source_platform": "twitter.com", "data": data}) for data in captures]
    lines[1:1] = [lines[0][:70], json.dumps({"source_platform": "tiktok.com", "data": {"id": "5"}})]
    [file] = workspace.import_data(write("capture.ndjson", "\n".join(lines))).files
    assert stored("posts") == [("1", "Long ?", None)]
    assert [(skip.lines, skip.reason[:12]) for skip in file.skips] == [
        ([2], "not a comple"),
        ([3], "captured on "),
        ([4], "an advert"),
        ([5], "a post that "),
        ([6], "a field that"),
    ]


def test_twarc_s_address_says_what_a_page_is_about(workspace, jsonl, stored):
    bakers = {"id": "7", "name": "Bakers", "owner_id": "9", "member_count": 3}
    pages = [
        twarc("lists/7/members", v2_user("1")),
        twarc("lists/7/followers", v2_user("2")),
        twarc("users/5/list_memberships", bakers),
        twarc("users/2/followed_lists", bakers),
        twarc("users/5/following", v2_user("1")),
        twarc("users/5/followers", v2_user("2")),
    ]
    workspace.import_data(jsonl("pages.jsonl", *pages))
    assert stored("listings") == [("9", "Bakers", "1"), ("9", "Bakers", "5")]
    assert stored("follows") == [("2", "5"), ("5", "1")]


@pytest.mark.parametrize(
    "page",
    [
        {"users": [v1_user("1")], "next_cursor": 0},
        v1_user("1"),
        {"ids": [1], "next_cursor": 0},
        {"data": [v2_user("1")], "meta": {}},
        timeline({"user_results": {"result": web_user("1", 2026)}}),
        {"_type": "snscrape.modules.twitter.User", "id": 1, "username": "ann"},
    ],
)
def test_accounts_that_name_no_list_raise_a_question(workspace, jsonl, stored, page):
    path = jsonl("page.json", page)
    with pytest.raises(UnansweredError, match="--members-of") as raised:
        workspace.import_data(path)
    assert [(question.source, question.subject) for question in raised.value.questions] == [("page.json", "accounts")]
    workspace.import_data(path, answers={"page.json": {"followers_of": "https://x.com/Cy"}})
    assert stored("follows") == [("1", "@cy")]


def test_a_file_without_a_usable_row_is_an_error_unless_others_have_some(workspace, jsonl):
    counts = jsonl("counts.jsonl", twarc("tweets/counts/all", {"start": "", "end": "", "tweet_count": 4}))
    with pytest.raises(InputError, match="holds no posts"):
        workspace.import_data(counts)
    assert workspace.import_data(counts, jsonl("posts.jsonl", V1)).passed_over == ["counts.jsonl"]


def archive(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for name, items in files.items():
            packed.writestr(f"data/{name}.js", f"window.YTD.{name}.part0 = {json.dumps(items, indent=2)}")
    return content.getvalue()


def test_an_archive_gives_only_what_is_needed(workspace, write, stored):
    long = "A long post " * 30
    mention = {"user_mentions": [{"screen_name": "bo", "id_str": "2"}]}
    posts = [{"id_str": "10", "full_text": CUT, "entities": mention}, {"id_str": "11", "full_text": long[:270] + "…"}]
    files = {
        "tweets": [{"tweet": post} for post in posts],
        "note_tweet": [{"noteTweet": {"core": {"text": long + "#end"}}}],
        "following": [{"following": {"accountId": "2"}}],
        "lists_member": [{"userListInfo": {"url": "https://twitter.com/Bo/lists/bakers"}}],
        "profile": [{"profile": {"description": {"location": "Leeds"}}}],
        "direct_messages": [{"author_id": "1", "text": "secret"}],
    }
    with pytest.raises(UnansweredError, match="--owner"):
        workspace.import_data(write("part.zip", archive(**files)))
    owner = [{"account": {"accountId": "1", "username": "ann", "email": "secret"}}]
    receipt = workspace.import_data(write("archive.zip", archive(account=owner, **files)))
    assert "archive.zip/data/direct_messages.js" in receipt.passed_over
    assert stored("posts") == [("1", long + "#end", None), ("1", "Bread & bu…", "2")]
    assert (stored("follows"), stored("listings")) == ([("1", "2")], [("2", "bakers", "1")])
    assert stored("accounts") == [("1", "ann", "Leeds"), ("2", "bo", None)]
