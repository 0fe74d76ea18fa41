"""Files in which two readings meet: platforms, zones, links, split columns, and a spreadsheet's copy."""

import pandas as pd
import pytest

from builders import listings, places, posts, query


def times(workspace):
    return [str(time) for (time,) in query(workspace, "SELECT created_at FROM posts ORDER BY text")]


def test_any_network_in_a_column_of_networks_keeps_its_own_ids(workspace, write):
    workspace.import_data(
        write("a.csv", "platform,user_id,username,text\nTwitter,42,ann,a\nTruth Social,42,bo,b\nWerkt,42,cy,b\n")
    )
    assert sorted(workspace.accounts().account_id) == ["42", "truthsocial:42", "werkt:42"]


def test_a_zone_s_abbreviation_is_a_fixed_offset_and_an_ambiguous_one_is_not_guessed(workspace, write):
    zones = ["BST", "CET", "CST", "EDT", "IST"]
    rows = [f"al,{zone},2020-07-23 12:00:00 {zone}" for zone in zones] + ["al,z,Thu Jul 23 12:00:00 PDT 2020"]
    receipt = workspace.import_data(write("a.csv", "\n".join(["username,tweet,date", *rows])))
    assert [time[11:13] for time in times(workspace)] == ["11", "11", "18", "16", "19"]
    assert receipt.files[0].skipped == 1


def test_a_time_and_a_place_are_put_together_from_their_columns(workspace, write):
    workspace.import_data(
        write(
            "a.csv", "date,time,timezone,username,tweet\n2020-07-23,12:30:00,+0200,al,a\n2020-07-23,12:30:00,UTC,al,b\n"
        ),
        write("b.csv", "handle,city,state\nal,Portland,ME\n"),
    )
    assert times(workspace) == ["2020-07-23 10:30:00", "2020-07-23 12:30:00"]
    assert workspace.accounts().longitude[0] == pytest.approx(-70.3, abs=0.1)


def test_links_by_id_give_the_id_and_deleted_authors_are_nobody(workspace, write):
    links = [
        "https://x.com/i/user/13",
        "https://twitter.com/intent/user?user_id=12",
        "x.com/intent/follow?screen_name=bo",
    ]
    workspace.import_data(
        write("a.csv", "\n".join(["curator,member", *(f"al,{link}" for link in links)])),
        write("b.csv", "author,body\n[deleted],a\nal,b\n"),
    )
    assert sorted(workspace.accounts().account_id) == ["12", "13", "@al", "@bo"]


def test_a_copy_that_lost_its_ids_adds_no_post(workspace, write):
    for name, post_id in (("a.csv", "1169246717864136705"), ("b.csv", "1.16925E+18")):
        workspace.import_data(write(name, f"tweet_id,username,tweet,date\n{post_id},al,hello,2020-07-23 12:00:00\n"))
    assert workspace.info()["posts"] == 1


@pytest.fixture
def two_platforms(workspace, write):
    workspace.import_data(write("a.csv", "author,text\nzed,hi @bob_jones @nobody\nbob_jones,hm\n"), platform="reddit")
    workspace.import_data(write("b.csv", "author,text\nbob_jones,hi @nobody @zed #nobody\n"))
    workspace.stand_in(True)
    return workspace


def test_a_mention_stays_on_its_platform(two_platforms):
    assert sorted(map(tuple, two_platforms.export("list-network")[["source_id", "target_id"]].to_numpy())) == [
        ("@bob_jones", "@nobody"),
        ("@bob_jones", "@zed"),
        ("reddit:@zed", "reddit:@bob_jones"),
        ("reddit:@zed", "reddit:@nobody"),
    ]


def test_a_namesake_on_another_platform_does_not_keep_a_mention_alive(two_platforms):
    two_platforms.erase("reddit:@bob_jones")
    assert query(two_platforms, "SELECT text FROM posts ORDER BY text") == [
        ("hi @nobody @zed #nobody",),
        ("hi [erased] @nobody",),
    ]


def test_one_who_is_only_mentioned_is_not_named_by_a_topic(two_platforms):
    assert two_platforms.export(two_platforms.topics(), pseudonyms=True).topic[0].startswith("w-")


def test_names_inside_topics_and_split_handles_get_pseudonyms(workspace):
    workspace.import_data(
        pd.DataFrame({"account_id": ["11", "12"], "handle": ["KeenPebble", "FoodBank"], "name": ["Jo Vance", None]}),
        pd.DataFrame({"curator_id": "a", "member_id": "b", "list_name": ["@KeenPebble chess", "FoodBank", "food"]}),
        listings(("a", "b", "friends of Jo Vance")),
    )
    topics = workspace.export(workspace.topics(), pseudonyms=True).topic
    assert sorted(topics[~topics.str.startswith("w-")]) == ["chess", "food"]


def test_a_run_without_rows_is_left_out_of_the_report(workspace):
    workspace.import_data(listings(("a", "b", "food")), places(a=(30, -97)), posts(("b", "food")))
    assert workspace.geo_topic(model="own").empty
    workspace.known_for(model="popularity")
    assert "popularity" in workspace.report()
