import pandas as pd
import pytest

from builders import listings, places, posts
from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.stand_in import COLUMN, NOTE
from knownfor.workspace.corrections import save_topics


def named(*names, curator="c"):
    return pd.DataFrame(
        {"curator_id": curator, "member_id": [f"m{at}" for at in range(len(names))], "list_name": names}
    )


def sizes(workspace):
    return workspace.topics().set_index("topic").listings.to_dict()


def test_variants_in_names_are_one_topic_and_given_topics_stay(workspace):
    workspace.import_data(
        named("SF-Foodies", "foodies", "Foodie", "News", "new", "Música", "musica", "musica2", "art"),
        listings(("d", "x", "Arts"), ("d", "y", "The cats"), ("d", "z", "The cat")),
    )
    expected = {"foodies": 3, "musica": 3, "Arts": 2, "sf": 1, "news": 1, "new": 1, "The cats": 1, "The cat": 1}
    assert sizes(workspace) == expected
    assert workspace.dataset("listings").listings.find_topic("Foodie") == "foodies"


def test_topics_are_merged_renamed_hidden_and_restored(workspace):
    workspace.import_data(named("food eats", "eats", "dining", "spam"))
    before, fingerprint = sizes(workspace), workspace.fingerprint()
    workspace.rename_topics(["eats", "Dining"], "food")
    workspace.rename_topics("food", "Eating out")
    workspace.hide_topics("spam")
    assert sizes(workspace) == {"Eating out": 3}
    assert len(workspace.dataset("listings").listings) == 4
    assert workspace.fingerprint() != fingerprint
    workspace.restore_topics(["spam", "eating out", "dining"])
    assert sizes(workspace) == {"food": 2, "dining": 1, "spam": 1}
    workspace.restore_topics("eats")
    assert (sizes(workspace), workspace.fingerprint()) == (before, fingerprint)
    with pytest.raises(InputError, match="not been corrected"):
        workspace.restore_topics("eats")


def test_names_can_be_swapped_and_a_correction_outlasts_a_change_of_spelling(workspace):
    workspace.import_data(named("cats", "cats", "dogs"))
    for old, new in (("cats", "spare"), ("dogs", "cats"), ("spare", "dogs")):
        workspace.rename_topics(old, new)
    assert sizes(workspace) == {"dogs": 2, "cats": 1}
    workspace.import_data(named("cat", "cat", "cat", curator="d"))
    assert sizes(workspace) == {"dogs": 5, "cats": 1}


@pytest.fixture
def talk(workspace):
    workspace.import_data(
        pd.DataFrame(
            {"account_id": ["1", "2", "3", "4", "5"], "handle": ["Ann", "bo", "cy.bsky.social", "twin", "Twin"]}
        ),
        places(**{"1": (30, -97), "2": (40, -74)}),
        posts(
            ("1", ".@BO.Great #Tacos, #food! me@ann.org https://x.org/@cy #1", None, None),
            ("1", "again @bo #food #tacos", None, None),
            ("1", "@ann @twin @cy.bsky.social.", None, None),
            ("2", "@cy.bsky.social wrote this #news", None, "1"),
            ("2", "RT @Outsider: thanks @ann #news", None, None),
        ),
    )
    return workspace


def test_reposts_and_mentions_stand_in_for_listings(talk):
    with pytest.raises(MissingDataError, match="knownfor stand-in on"):
        talk.locality()
    fingerprint = talk.fingerprint()
    assert talk.stand_in(True)
    data = talk.dataset("listings")
    made, ids = data.listings, data.accounts.ids
    assert list(zip(ids[made.curator], ids[made.member], made.wordings[made.wording], strict=True)) == [
        ("1", "2", "#food #tacos"),
        ("1", "3", ""),
        ("2", "1", "#news"),
        ("2", "@outsider", "#news"),
    ]
    assert talk.dataset("posts").accounts.ids.equals(ids)
    assert data.version.fingerprint != fingerprint
    assert not talk.stand_in(False)
    assert talk.fingerprint() == fingerprint


def test_every_result_says_so_even_after_the_switch_is_off(talk):
    talk.stand_in(True)
    recommended = talk.recommend(model="popularity")
    frames = [recommended, talk.locality(), talk.topics(), talk.evidence("distance-by-topic")]
    talk.stand_in(False)
    for frame in [*frames, talk.result(recommended.attrs["run"])]:
        assert frame.attrs["notes"].count(NOTE) == 1
        assert COLUMN in frame
    assert talk.runs()[[COLUMN, "data"]].to_numpy().tolist() == [["reposts and mentions", "older"]]


def test_only_posts_can_stand_in(workspace):
    workspace.import_data(listings(("a", "b")))
    with pytest.raises(MissingDataError, match="has none"):
        workspace.stand_in(True)


def test_the_commands(talk, command):
    def run(*words):
        status, output, remarks = command(*words, "-w", talk.folder)
        assert status == 0, remarks
        return output + remarks

    talk.import_data(pd.DataFrame({"account_id": ["3"], "location": ["Narnia"]}))
    assert "Narnia" in run("places", "--unplaced")
    assert "is now Boise, ID" in run("correct", "place", "narnia", "--to", "boise")
    assert "Narnia" not in run("places", "--unplaced")
    assert "4 listings" in run("stand-in", "on")
    run("correct", "topic", "food", "tacos", "--to", "eating")
    assert "eating" in run("topics")
    assert NOTE in run("topics")
    run("correct", "topic", "eating", "--undo")
    assert "eating" not in run("corrections")
    status, _, error = command("correct", "topic", "food", "-w", talk.folder)
    assert status != 0
    assert "exactly one" in error


def test_corrections_outlast_a_phrase_that_is_learnt_later(workspace):
    workspace.import_data(named("Political Science"))
    workspace.rename_topics(["political", "science"], "polisci")
    workspace.import_data(named("Political Science starter pack", curator="d"))
    assert sizes(workspace) == {"polisci": 2}
    workspace.restore_topics("polisci")
    assert sizes(workspace) == {"political science": 2}


def test_a_word_is_taken_out_of_a_wrong_phrase_by_naming_it(workspace):
    workspace.import_data(named("Vegan food"), named("Best vegan food", curator="d"))
    with pytest.raises(InputError, match="It is part of: vegan food"):
        workspace.dataset("listings").listings.find_topic("food")
    workspace.rename_topics("Food", "food")
    assert sizes(workspace) == {"food": 2, "vegan": 2}


def test_a_stored_correction_finds_its_hashtag_in_any_spelling(workspace):
    workspace.import_data(posts(("a", "@b #KADIN")))
    workspace.stand_in(True)
    save_topics(workspace.folder, ["kadın"], "women")
    assert sizes(workspace) == {"women": 1}
