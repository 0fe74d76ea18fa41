"""Known layouts, usual names, and the mapper."""

import pytest

from knownfor import Workspace
from knownfor.core.errors import InputError
from knownfor.data.tables import COLUMNS
from knownfor.ingest.mapping.completions import COMPLETIONS
from knownfor.ingest.mapping.conversions import conversion
from knownfor.ingest.mapping.layout import layouts
from knownfor.ingest.questions import UnansweredError

REPOST = {
    "twarc-csv": "id,author_id,text,created_at,author.username,referenced_tweets.retweeted.id,retweeted_user_id\n"
    "10,1,Salt &amp; #bake,2020-04-23T14:30:00.000Z,ann,20,2",
    "4CAT": "id;thread_id;unix_timestamp;body;author;author_id;is_retweet;retweeted_user\n"
    '10;10;1587652200000;"RT @bo: Salt &amp; #bake";ann;1;yes;Bo',
    "twitwi": "id,timestamp_utc,user_screen_name,user_id,text,retweeted_id,retweeted_user_id\n"
    "10,1587652200.0,ann,1,RT @bo: Salt & #bake,20,2",
    "rtweet": "user_id,status_id,created_at,screen_name,text,is_retweet,retweet_text,retweet_user_id,geo_coords\n"
    "x1,x10,2020-04-23 14:30:00,ann,Sal…,TRUE,Salt &amp; #bake,x2,NA NA",
    "academictwitteR": "tweet_id,author_id,user_username,created_at,text,sourcetweet_type,sourcetweet_text\n"
    "10,1,ann,2020-04-23T14:30:00.000Z,RT @bo: Sal…,retweeted,Salt &amp; #bake",
    "NodeXL": ",,Other Columns,,,\nVertex 1,Vertex 2,Relationship,Tweet,Tweet Date (UTC),Twitter Page for Tweet\n"
    + "Ann,bo,Mentions,RT @bo: Salt &amp; #bake,23/04/2020 14:30,https://twitter.com/#!/ann/status/10\n" * 2,
    "DMI-TCAT": "id\ttime\tfrom_user_name\tfrom_user_id\ttext\tlat\tlng\n"
    "10\t1587652200\tann\t1\tRT @bo: Salt & #bake\t0\t0",
    "twitter-web-exporter": "id,created_at,full_text,screen_name,user_id,retweeted_status\n"
    "10,2020-04-23 16:30:00 +02:00,RT @bo: Salt &amp; #bake,ann,1,20",
    "spreadsheet": "Date,Username,Tweet\n2020-04-23 14:30,@Ann,RT @bo: Salt &amp; #bake",
}


@pytest.mark.parametrize("tool", REPOST)
def test_each_tool_s_csv_gives_the_same_repost(workspace, write, stored, tool):
    receipt = workspace.import_data(write("a.csv", REPOST[tool]), write("b.csv", "account_id,handle\n1,ann\n2,bo\n"))
    assert receipt.files[0].format == tool
    assert (stored("posts"), stored("times")) == ([("1", "Salt & #bake", "2")], [("2020-04-23 14:30:00",)])
    assert stored("points") == [(None, None, None)]


def test_every_layout_names_real_columns_and_conversions():
    outputs = [output for layout in layouts() for output in layout.outputs]
    assert [name for output in outputs for name in output.columns if name not in COLUMNS[output.table]] == []
    recipes = [recipe for output in outputs for recipe in output.recipes]
    steps = [step for recipe in recipes for _, own in recipe for step in own]
    assert all(step[1:] in COMPLETIONS if step[0] == "+" else callable(conversion(step)) for step in steps)


def test_twarc_csv_s_points_profiles_and_list_members(workspace, write, stored):
    posts = "id,author_id,text,author.username,author.location,geo.coordinates.coordinates\n"
    posts += '5,1,a\\nb,ann,Leeds,"[-1.5, 53.8]"'
    members = "id,username,__twarc.url\n2,bo,https://example.org/2/lists/7/members?x=1"
    lists = ",id,owner_id,name,member_count,__twarc.url\n,7,1,Bakers,1,https://example.org/2/users/1/owned_lists"
    workspace.import_data(write("a.csv", posts), write("b.csv", members), write("c.csv", lists))
    assert (stored("posts"), stored("points")) == ([("1", "a\nb", None)], [(53.8, -1.5, None)])
    assert (stored("listings"), stored("accounts")[0]) == ([("1", "Bakers", "2")], ("1", "ann", "Leeds"))


def test_the_own_tables_text_and_ids_are_left_as_they_are(workspace, write, stored):
    workspace.import_data(write("a.csv", "author_id,text\n@Ann,RT @bo: &amp;\n"))
    assert stored("posts") == [("@Ann", "RT @bo: &amp;", None)]


def test_a_hand_made_list_needs_only_lists_and_members(workspace, write, stored):
    path = write("a.csv", "List,Member,Location\nBakers,https://x.com/Ann,Leeds\nBakers,2,\n")
    workspace.import_data(path)
    assert stored("listings") == [("owner-of:Bakers", "Bakers", "2"), ("owner-of:Bakers", "Bakers", "@ann")]
    assert ("@ann", "Ann", "Leeds") in stored("accounts")
    workspace.undo()
    workspace.import_data(path, owner="cy")
    assert [curator for curator, *_ in stored("listings")] == ["@cy", "@cy"]


def test_row_numbers_of_two_files_do_not_clash(workspace, write):
    workspace.import_data(write("a.csv", "id,user,text\n1,ann,One\n"), write("b.csv", "id,user,text\n1,ann,Two\n"))
    assert workspace.info()["posts"] == 2


@pytest.mark.parametrize("ids", [("1.2316E+18", "1.2316E+18"), ("1231612345678910000", "1231612345678920000")])
def test_rounded_ids_are_reported_and_never_joined_on(workspace, write, stored, ids):
    text = "tweet_id,user_id,username,text\n{0},{0},ann,One\n{1},{1},ann,Two\n{1},{1},,Lost\n".format(*ids)
    remarks = " ".join(workspace.import_data(write("a.csv", text)).remarks())
    assert stored("posts") == [("@ann", "One", None), ("@ann", "Two", None)]
    assert all(
        said in remarks
        for said in ("line 4: author_id was rounded", "Ids in user_id were rounded", "post_id was rounded")
    )


def test_a_mapping_is_asked_for_previewed_and_remembered_until_it_is_undone(workspace, write, stored, command):
    first, second = write("a.csv", "Umfrage\nWer;Inhalt\nann;Hallo\n"), write("b.csv", "inhalt,WER\nTschüss,bo\n")
    where, mapping = ("-w", workspace.folder), ("--column", "author=wer", "--column", "text=2")
    status, _, complaint = command("import", first, *where)
    assert (status, "--column ROLE=NAME" in complaint) == (1, True)
    assert "author=Wer, text=Inhalt" in command("preview", first, *mapping, *where)[1]
    assert not workspace.folder.exists()
    assert command("import", first, *mapping, *where)[0] == 0
    workspace.import_data(second)
    assert stored("posts") == [("@ann", "Hallo", None), ("@bo", "Tschüss", None)]
    workspace.undo(1)
    with pytest.raises(UnansweredError):
        workspace.import_data(first)


def test_a_mapping_applies_to_the_files_that_it_suits(workspace, write):
    write("follows.csv", "follower_id,followee_id\n1,2\n")
    folder = write("edges.csv", "Source,Target\n3,4\n").parent
    with pytest.raises(InputError, match="has no column Sorce"):
        workspace.import_data(folder, columns={"follower": "Sorce", "followee": "Target"})
    workspace.import_data(folder, columns={"follower": "Source", "followee": "Target"})
    assert workspace.info()["follows"] == 2


def test_a_file_without_a_header_keeps_its_first_row(workspace, write, stored):
    workspace.import_data(write("a.txt", "1\t2\n3\t4\n"), no_header=True, columns={"follower": "1", "followee": "2"})
    assert stored("follows") == [("1", "2"), ("3", "4")]


def test_posts_with_an_unknown_text_column_do_not_pass_for_accounts(workspace, write):
    with pytest.raises(UnansweredError):
        workspace.import_data(write("a.csv", "id,username,location,Inhalt\n1,ann,Leeds,Hallo\n"))


def test_the_fingerprint_covers_mappings_and_answers(tmp_path, write):
    edges, people = write("a.csv", "from,to\n1,2\n"), write("b.csv", "account_id\n1\n")
    ways = [
        (edges, {"columns": {"follower": "from", "followee": "to"}}),
        (edges, {"columns": {"follower": "to", "followee": "from"}}),
        (people, {"followers_of": "8"}),
        (people, {"followers_of": "9"}),
        (people, {"followers_of": "9"}),
    ]
    studies = [Workspace(tmp_path / str(at)) for at in range(len(ways))]
    for study, (path, answer) in zip(studies, ways, strict=True):
        study.import_data(path, **answer)
    assert len({study.fingerprint() for study in studies}) == 4


def test_where_a_column_marks_reposts_a_typed_rt_is_none(workspace, write, stored):
    workspace.import_data(write("a.csv", "user,text,retweet_id\nann,RT @bo: Typed,0\nann,RT @bo: Real,5\n"))
    assert stored("posts") == [("@ann", "RT @bo: Typed", None), ("@ann", "Real", "@bo")]


def test_one_account_s_posts_need_no_author_column(workspace, write, stored):
    path = write("a.csv", "date,text\n2020-04-23,Hi\n")
    with pytest.raises(UnansweredError, match="--owner"):
        workspace.import_data(path)
    workspace.import_data(path, owner="Ann")
    assert stored("posts") == [("@ann", "Hi", None)]
