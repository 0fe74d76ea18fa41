"""Copied texts, hashtag stuffers and accounts that flood a theme."""

import numpy as np
import pandas as pd
import pytest

from talk import imported, talk

PETITION = "I just signed the petition asking our council to keep the old library open on Sundays, and you should too"
CHINESE = "我刚刚签署了请愿书要求市议会保留老图书馆并在周日继续开放请大家一起来支持我们"


def campaign(text=PETITION, count=30, joint=" ", hours=6):
    """Each copy has a word changed or dropped, and its own mention and link."""
    rng = np.random.default_rng(0)
    texts = []
    for at in range(count):
        words = text.split() if joint else list(text)
        words[rng.integers(len(words))] = rng.choice(["", "truly", "PLEASE"])
        texts.append(f"@friend{at} {joint.join(words)} https://example.org/{at}")
    times = pd.Timestamp("2024-02-01") + pd.to_timedelta(np.arange(count) * hours / count, unit="h")
    return pd.DataFrame({"author_id": [f"c{at}" for at in range(count)], "text": texts, "created_at": times})


@pytest.mark.parametrize(("text", "joint"), [(PETITION, " "), (CHINESE, "")])
def test_a_campaign_with_small_edits_is_found_with_its_accounts_and_timing(workspace, text, joint):
    planted = campaign(text, joint=joint)
    copies = imported(workspace, talk(), planted).conversation().copies
    [found] = copies.table.itertuples()
    assert set(copies.posts(1).account_id) == set(planted.author_id)
    assert (found.authors, found.first_post) == (30, planted.created_at[0])
    assert found.half_within_hours == pytest.approx(14 * 6 / 30, abs=0.01)


def test_the_sample_has_no_copying(sample):
    conversation = sample.conversation()
    assert conversation.copies.table.empty
    assert conversation.copies.stuffers.empty
    assert conversation.flooders.empty


@pytest.mark.parametrize(
    "posts",
    [
        campaign().assign(author_id="alone"),
        campaign().assign(repost_of_author_id="b0"),
        campaign().assign(text=f"So true RT @b0: {PETITION}"),
        campaign().assign(text="Good morning to you all"),
        campaign(hours=24 * 365).assign(text="Another day is another chance to get it right"),
    ],
    ids=["one account", "reposts", "credited", "short", "a saying"],
)
def test_what_is_not_copying(workspace, posts):
    assert imported(workspace, talk(), posts).conversation().copies.table.empty


def test_a_long_text_is_copying_however_slowly_it_comes(workspace):
    assert imported(workspace, campaign(hours=24 * 365)).conversation().copies.table.authors.tolist() == [30]


def test_leaving_copies_out_shows_what_they_gave_a_side(workspace):
    posts = talk()
    posts["text"] += posts.subject.map({"baking": " #yes", "football": " #no", "space": ""})
    planted = campaign(f"{PETITION} too").assign(text=lambda own: own.text + " #yes")
    repost = pd.DataFrame({"author_id": ["fan"], "text": [planted.text[0]], "repost_of_author_id": ["c0"]})
    stuffed = pd.DataFrame({"author_id": "spam", "text": [f"buy {at} #a #b #c #d #e #f #g" for at in range(4)]})
    study = imported(workspace, posts, planted, repost, stuffed)
    before = study.conversation(study.dispute("yes", "no"))
    assert before.copies.table.of_pro_seed_users.tolist() == [31 / 51]
    assert before.copies.stuffers[["account_id", "hashtags_a_post"]].to_numpy().tolist() == [["spam", 7]]

    after = study.conversation(study.dispute("yes", "no", without_copies=True))
    changes = after.changes_from(before).set_index("about").change
    assert changes[["posts", "users of pro seeds", "users of anti seeds"]].tolist() == [-35, -31, 0]


def test_an_account_that_posts_most_of_a_theme_is_named(workspace):
    posts = talk()
    posts.loc[:44, "author_id"] = "loud"
    flooders = imported(workspace, posts).conversation().flooders
    assert flooders[["account_id", "posts", "share"]].to_numpy().tolist() == [["loud", 45, 0.75]]
