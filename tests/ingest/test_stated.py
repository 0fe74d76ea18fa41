"""Hashtags and mentions follow what their platform said, in every part of the product."""

import pandas as pd
import pytest

from builders import posts, query
from knownfor.features.account_words import AccountWords
from knownfor.features.post_filter import PostFilter
from knownfor.insights.overview.readiness import Holdings
from knownfor.tasks.biaswatch.seeds.matching import posts_with_seed
from knownfor.text import stated
from knownfor.text.seeds import typed_seeds
from knownfor.text.tokens import tokenise
from platforms import ANN, BO, CY, commit, faceted, lines, mention_link, texts, toot, uri


def hashtags(workspace):
    return workspace.hashtags().set_index("hashtag").posts.to_dict()


def seeded(workspace, typed):
    data = workspace.dataset("posts")
    [seed] = typed_seeds(typed)
    return int(posts_with_seed(seed, PostFilter().corpus(data), data.accounts).sum())


def stand_ins(workspace):
    workspace.stand_in(True)
    data = workspace.dataset("listings")
    ids, listings = data.accounts.ids, data.listings
    return sorted(zip(ids[listings.curator], ids[listings.member], listings.wordings[listings.wording], strict=True))


def test_bluesky_s_hashtags_are_its_facets_in_counts_seeds_reposts_and_topics(workspace):
    records = [
        faceted("🚲 #Car-Free now, not #unlinked", "Car-Free"),
        faceted("#car-friendly #node.js #🌱", "car-friendly", "node.js", "🌱"),
        {"text": "No facets: #car-free! #2025 a#b", "facets": [{"features": "faulty"}]},
        {"text": "Outside", "tags": ["slow streets"]},
        {"text": "Nothing#here"},
    ]
    repost = commit(9, BO, "feed.repost", "r", {"subject": {"uri": uri(ANN, "feed.post", "0")}})
    workspace.import_data(lines(*(commit(at, ANN, "feed.post", str(at), r) for at, r in enumerate(records)), repost))
    assert hashtags(workspace) == {"car-free": 3, "car-friendly": 1, "node.js": 1, "🌱": 1, "slow_streets": 1}
    assert [seeded(workspace, seed) for seed in ("#CAR-free", "#node.js", "🌱", '"now not"')] == [3, 1, 1, 2]
    assert Holdings.of(workspace.folder, workspace.dataset()).posts_with_hashtags == 5
    assert list(workspace.export("posts").post_hashtags)[:2] == ["#car-free", "#car-friendly #node.js #🌱"]
    assert stand_ins(workspace) == [(BO, ANN, "#car-free")]


def test_a_stated_hashtag_keeps_its_place_and_leaves_no_word_behind():
    text = stated.marked("Go #Café-Crème, #other https://a.example/#top", "#cafe-creme #extra", None, {})
    tokens = tokenise(pd.Series([text]))
    assert list(tokens.vocabulary[tokens.token]) == ["go", "#cafe-creme", "other", "#extra"]


def test_a_mastodon_hashtag_is_one_with_and_without_its_accents(workspace):
    tags = [{"name": "velo"}]
    workspace.import_data(lines(toot(1, "ann", "#<span>Vélo</span>", tags=tags), toot(2, "bo", "#velo", tags=tags)))
    assert (hashtags(workspace), seeded(workspace, "#Vélo"), texts(workspace)) == ({"velo": 2}, 2, ["#Vélo", "#velo"])


def test_seeds_and_keywords_match_capitals_in_any_language(workspace):
    workspace.import_data(posts(("a", "#KALDIRIM"), ("b", "#kaldırım"), ("c", "ΠΕΖΟΔΡΟΜΙΟ")))
    assert seeded(workspace, "Kaldırım") == 2
    assert len(PostFilter(keywords="πεζοδρόμιο, kaldırım").corpus(workspace.dataset("posts")).posts) == 3


@pytest.fixture
def renamed(workspace):
    """Bo is mentioned under a handle that has since passed to Cy."""
    profiles = [{"did": BO, "handle": "bo.bakery"}, {"did": CY, "handle": "rye.bakery"}]
    post = faceted("Ask @rye.bakery or @di.cafe", bo="rye.bakery", di="di.cafe")
    workspace.import_data(lines({"profiles": profiles}, commit(0, ANN, "feed.post", "1", post)))
    return workspace


def test_a_bluesky_mention_means_its_did(renamed):
    data = renamed.dataset("posts", "profiles")
    assert list(data.accounts.ids[AccountWords(data).naming_texts.sum(axis=1) > 0]) == [BO]
    assert stand_ins(renamed) == [(ANN, BO, ""), (ANN, "did:plc:didididi", "")]
    assert "di.cafe" in renamed.dataset().accounts.handles


def test_erasing_takes_a_mention_s_did_with_its_handle(renamed):
    renamed.erase("@di.cafe")
    assert "di" not in repr(query(renamed, "SELECT text, replace(mentions, 'did:', '') FROM post_rows"))
    renamed.erase(BO)
    assert stand_ins(renamed) == []


def test_mastodon_s_namesakes_are_two_people_also_when_one_is_erased(workspace):
    both = [
        {"acct": "eve@a.example", "url": "https://social.a.example/@eve"},
        {"acct": "eve", "url": "https://home.example/@eve"},
    ]
    content = f"<p>{mention_link('eve', 'social.a.example')} and {mention_link('eve', 'home.example')}</p>"
    workspace.import_data(lines(toot(1, "ann", content, mentions=both), toot(2, "eve", "Hi", "social.a.example")))
    assert texts(workspace) == ["@eve@a.example and @eve@home.example", "Hi"]
    assert [member for _, member, _ in stand_ins(workspace)] == ["eve@home.example", "eve@social.a.example"]
    workspace.erase("eve@social.a.example")
    assert texts(workspace) == ["[erased] and @eve@home.example"]
    assert [member for _, member, _ in stand_ins(workspace)] == ["eve@home.example"]


@pytest.mark.parametrize(("name", "hashtag"), [("Pınar Işıklı", "PınarIşıklı"), ("کیان کریمی", "کیان_کریمی")])
def test_a_name_is_still_known_in_a_hashtag_s_one_spelling(workspace, name, hashtag):
    workspace.import_data(pd.DataFrame({"account_id": ["a"], "name": [name]}), posts(("b", f"#{hashtag} #food")))
    shared = sorted(workspace.export(workspace.hashtags(), pseudonyms=True).hashtag)
    assert (shared[0], shared[1][:2]) == ("food", "w-")


def test_exported_posts_name_nobody_under_pseudonyms(renamed):
    assert list(renamed.export("posts", pseudonyms=True)) == ["author_id", "repost_of_author_id"]
