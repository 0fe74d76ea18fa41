import pytest

from collecting import PACK, files_with, members, texts
from knownfor import KnownforError
from knownfor.collect.bluesky_sources import Source, read_source
from knownfor.collect.jetstream import matcher
from stand_in_server import Answer
from stand_ins import did


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (PACK + "?utm_source=share", ("pack", "ann.test", "birds")),
        ("bsky.app/start/did:plc:ann/3k", ("pack", "did:plc:ann", "3k")),
        ("at://did:plc:ann/app.bsky.graph.starterpack/3k", ("pack", "did:plc:ann", "3k")),
        ("https://bsky.app/profile/ann.test/lists/3k/", ("list", "ann.test", "3k")),
        ("at://ann.test/app.bsky.graph.list/3k", ("list", "ann.test", "3k")),
        ("https://bsky.app/profile/did:web:ann.example", ("account", "did:web:ann.example", "")),
        ("@Ann.test", ("account", "Ann.test", "")),
        ("@ann", ("account", "ann.bsky.social", "")),
        ("https://go.bsky.app/Short1", ("link", "Short1", "")),
        ("https://bsky.app/hashtag/%E9%B3%A5", ("hashtag", "鳥", "")),
        ("#pro-life", ("hashtag", "pro-life", "")),
        ("bird ringing", ("word", "bird ringing", "")),
    ],
)
def test_sources_are_read_as_people_paste_them(text, source):
    assert read_source(text) == source


def test_a_pack_grows_through_its_members_without_opt_outs_or_moderation_lists(workspace, bluesky):
    collected = workspace.collect("bluesky", "go.bsky.app/Short1", "@nobody.test", service=bluesky.url).collected
    assert members(workspace) == {"Birds": "bob cyd dee eve fay gus", "Owls": "cyd hal", "Gulls": "cyd ida"}
    assert (collected.members, collected.declared_members, collected.grown_lists) == (10, 11, 2)
    assert (collected.opted_out, collected.moderation_lists, collected.not_found) == (1, 1, ["@nobody.test"])
    assert files_with(workspace, "plc:shy", "shy.test", "plc:zed") == []


def test_words_share_the_budget_and_a_named_moderation_list_is_refused(workspace, bluesky):
    bluesky.lists |= {f"b{at}": ("ann", f"Birds {at}", "referencelist", ["bob"]) for at in range(4)}
    collected = workspace.collect("bluesky", "birds", "gulls", budget=2, service=bluesky.url).collected
    assert (set(members(workspace)), collected.budget_reached) == ({"Birds", "Gulls"}, 2)
    with pytest.raises(KnownforError, match="Moderation lists that were skipped: 1"):
        workspace.collect("bluesky", "bsky.app/profile/bob.test/lists/spam", service=bluesky.url)
    assert [own.number for own in workspace.collections()] == [1]


def test_an_account_without_lists_grows_through_its_follows(workspace, bluesky):
    workspace.collect("bluesky", "joe.test", follows=True, posts=5, service=bluesky.url)
    assert members(workspace) == {"Gulls": "cyd ida"}
    assert (workspace.info()["follows"], texts(workspace)) == (1, ["An owl #birds"])


def test_collecting_again_brings_what_is_new_and_drops_what_was_deleted(workspace, bluesky):
    bluesky.posts |= {"p4": ("cyd", "Soon deleted"), "p5": ("cyd", "Newest")}
    workspace.collect("bluesky", PACK, posts=3, service=bluesky.url)
    fingerprint = workspace.fingerprint()
    workspace.collect_again(1)
    assert workspace.fingerprint() == fingerprint

    bluesky.lists["owls"][3][:] = ["cyd", "kim"]  # Nothing leads to hal's pack any more, but it is still there.
    bluesky.opted_out.add("dee")
    del bluesky.posts["p4"]
    bluesky.posts |= {f"p{at}": ("cyd", f"Later {at}") for at in (6, 7, 8)}
    receipt = workspace.collect_again(1)
    assert members(workspace) == {"Birds": "bob cyd eve fay gus", "Owls": "cyd kim", "Gulls": "cyd ida"}
    assert texts(workspace) == ["An owl #birds", "Hi @cyd.test", "Later 6", "Later 7", "Later 8", "Newest"]
    assert "New since the last time: 1 listing and 3 posts. Gone since the last time: 2 listings and 1 post." in (
        receipt.notes
    )
    assert len(workspace.imports()) == 1
    assert "dee.test" not in set(workspace.accounts()["handle"])

    bluesky.lists.clear()
    bluesky.posts.clear()
    workspace.collect_again(1)
    assert workspace.info()["accounts"] == 0


def test_a_hashtag_needs_a_password_which_is_saved_nowhere(workspace, bluesky):
    def collect(password):
        secrets = {"BLUESKY_HANDLE": "me.test", "BLUESKY_APP_PASSWORD": password}
        return workspace.collect("bluesky", "#birds", most_posts=1, service=bluesky.url, secrets=secrets)

    with pytest.raises(KnownforError, match="app password is needed"):
        collect("")
    assert bluesky.asked == []
    with pytest.raises(KnownforError, match=r"Cannot log in.*Bad \[hidden\]"):
        collect("wrong-password")
    bluesky.fail_once_each("searchPosts", Answer({"error": "ExpiredToken"}, 400))
    collect(bluesky.PASSWORD)
    assert (texts(workspace), bluesky.sessions) == (["An owl #birds"], 2)

    bluesky.posts["p4"] = ("bob", "A gull #birds")
    collect(bluesky.PASSWORD)
    assert texts(workspace) == ["A gull #birds", "An owl #birds"]
    del bluesky.posts["p1"]
    collect(bluesky.PASSWORD)
    assert texts(workspace) == ["A gull #birds"]
    assert files_with(workspace, bluesky.PASSWORD, "session-", "me.test", "the-analysts-like") == []


def test_listening_survives_a_cut_and_applies_what_people_take_back(workspace, bluesky):
    bluesky.stream("ann", "a", {"text": "Yes #Birds"})
    bluesky.stream("bob", "b", {"text": "Regretted #birds"})
    bluesky.stream("bob", "c", {"text": "Off the subject"})
    bluesky.stream("bob", "odd", {"text": 7})
    bluesky.events.append("cut")
    bluesky.stream("shy", "d", {"text": "Secret #birds"})
    bluesky.stream("cyd", "e", {"subject": {"uri": f"at://{did('ann')}/app.bsky.feed.post/a"}}, "repost")
    bluesky.stream("dee", "f", {"text": "Leaving, owl"})
    bluesky.stream("bob", "b")
    bluesky.events.append({"did": did("dee"), "kind": "account", "account": {"active": False, "status": "deleted"}})
    collected = workspace.collect("bluesky", "#birds", "owl", listen=0.005, service=bluesky.url).collected
    assert texts(workspace) == ["Yes #Birds"] * 2
    assert (workspace.info()["reposts"], collected.opted_out) == (1, 1)
    assert files_with(workspace, "Secret", "Regretted", "Leaving", "plc:dee", "plc:bob") == []


@pytest.mark.parametrize(
    ("kind", "term", "post", "matches"),
    [
        ("word", "owl", {"text": "An OWL!"}, True),
        ("word", "owl", {"text": "A bowl, owls"}, False),
        ("word", "選挙", {"text": "明日は選挙です"}, True),
        ("word", "nhk", {"text": "今日のNHKニュース"}, True),
        ("hashtag", "pro", {"text": "#pro-life #prose"}, False),
        ("hashtag", "vögel", {"text": "", "tags": ["VÖGEL"]}, True),
    ],
)
def test_what_the_listener_takes(kind, term, post, matches):
    assert matcher([Source(kind, term)])(post) is matches


def test_a_listener_that_was_stopped_catches_up_on_its_time(workspace, bluesky):
    bluesky.stream("ann", "a", {"text": "In time #birds"})
    bluesky.fail_once_each("getProfiles", Answer({}, 403))
    with pytest.raises(KnownforError, match="403"):
        workspace.collect("bluesky", "#birds", listen=0.02, service=bluesky.url)
    bluesky.stream("bob", "b", {"text": "Too late #birds"})
    workspace.collect_again(1)
    assert texts(workspace) == ["In time #birds"]
