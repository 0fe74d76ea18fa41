import pytest

from collecting import files_with, members, rows, texts
from knownfor import KnownforError
from stand_ins import Mastodon


def test_x_shows_its_estimate_and_asks_nothing_without_a_cap(command, workspace, x):
    status, _, said = command("collect", "x", "#birds", "--service", x.url, "-w", workspace.folder)
    assert (status, x.asked) == (1, [])
    assert "$5.00 to $30.00" in said
    assert "--max-cost" in said


def test_x_gives_a_list_and_the_lists_that_an_account_is_on(workspace, x):
    sources = ["https://x.com/i/lists/70", "@user2", "twitter.com/i/lists/404"]
    collected = workspace.collect("x", *sources, max_cost=1, service=x.url).collected
    assert members(workspace) == {"Birds": "user2 user3 user5 user6 user7 user8", "Owls": "user2"}
    assert sorted(workspace.lists()["handle"]) == ["user1", "user9"]
    assert (collected.opted_out, collected.not_found, collected.cost) == (1, sources[2:], pytest.approx(x.billed))
    assert files_with(workspace, x.TOKEN, "user4") == []


def test_x_stops_at_the_cap_and_a_cap_loses_nothing_from_before(workspace, x):
    collected = workspace.collect("x", "70", max_cost=0.04, service=x.url).collected
    assert (members(workspace), collected.cap_reached) == ({"Birds": "user2 user3"}, 0.04)
    assert x.billed <= 0.04
    workspace.collect("x", "70", max_cost=1, service=x.url)
    collected = workspace.collect("x", "70", max_cost=0.04, service=x.url).collected
    assert (collected.members, collected.unchecked) == (6, 4)


def test_x_keeps_posts_that_search_no_longer_reaches_unless_they_were_deleted(workspace, x):
    x.posts["902"] = (5, "Regretted", None)
    workspace.collect("x", "#birds", max_cost=1, service=x.url)
    x.too_old_to_find = set(x.posts)
    del x.posts["902"]
    workspace.collect_again(1)
    assert texts(workspace) == ["An owl #birds"] * 2
    assert workspace.info()["reposts"] == 1


def test_a_token_goes_only_where_the_analyst_sends_it(command, workspace, x):
    with pytest.raises(KnownforError, match="unencrypted"):
        workspace.collect("x", "70", max_cost=1, service="http://x.invalid")
    with pytest.raises(KnownforError, match="status 401"):
        workspace.collect("x", "70", max_cost=1, service=x.url, secrets={"X_BEARER_TOKEN": "expired"})
    status, _, said = command("collections", "again", 1, "-w", workspace.folder)
    assert (status, len(x.asked)) == (1, 1)
    assert f"--service {x.url} if you trust it" in said
    assert command("collections", "again", 1, "--service", x.url, "-w", workspace.folder)[0] == 0


def test_mastodon_gives_a_timeline_follows_and_collections(workspace, mastodon):
    with Mastodon() as elsewhere:
        mastodon.next_page_at = elsewhere.url
        sources = ["https://home.example/tags/birds", "@ann@home.example", "https://home.example/@cyd"]
        collected = workspace.collect("mastodon", *sources, service=mastodon.url).collected
        assert elsewhere.asked == []
    assert members(workspace) == {"Birders": "bob dee"}
    assert (collected.posts, collected.follows, collected.opted_out, collected.hidden_follows) == (3, 3, 2, 1)
    assert files_with(workspace, "Secret", "@shy", "@tim") == []


def test_mastodon_checks_the_posts_that_have_left_the_timeline(workspace, mastodon):
    workspace.collect("mastodon", "#birds", service=mastodon.url)
    del mastodon.statuses["1"]
    mastodon.statuses |= {"3": (1, "Edited"), "5": (2, "New")}
    workspace.collect("mastodon", "#birds", most_posts=1, service=mastodon.url)
    assert sorted(text.split()[0] for text in texts(workspace)) == ["Edited", "Gulls", "New"]
    assert rows(workspace, "SELECT count(*) FROM imports") == [(1,)]
