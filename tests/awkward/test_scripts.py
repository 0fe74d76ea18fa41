"""Arabic and Japanese: topics, hashtags, places and labels."""

import pytest

from knownfor.cli.output import printable
from knownfor.text.tokens import tokens_of
from knownfor_dashboard.ui.escaping import literal
from visiting import maps


@pytest.fixture
def workspace(awkward):
    return awkward("arabic and japanese")


def test_spellings_of_a_topic_are_one(workspace):
    """Of each language's six curators, two give each of its three list names to the four members."""
    topics = workspace.topics().set_index("topic")
    assert topics.curators.to_dict() == {"اخبار": 6, "مصر": 2, "ニュース": 4, "音楽": 2}
    assert set(workspace.locality("الأخبار").city) == {"Cairo, Egypt"}
    assert set(workspace.locality("ニュース").city) == {"Tokyo, Japan"}


def test_hashtags_end_at_their_own_punctuation_and_have_one_spelling(workspace):
    hashtags = workspace.hashtags().set_index("hashtag").authors.to_dict()
    assert hashtags == {"نعم_للدستور": 6, "حرية": 6, "原発反対": 6, "デモ": 6}
    assert tokens_of("#حريـــة #ハリー・ポッター・") == ["#حرية", "#ハリー・ポッター"]


@pytest.mark.parametrize("model", ["camps", "ucc"])
def test_seeds_as_they_are_pasted_find_two_sides_that_share_no_word(workspace, model):
    scores = workspace.biaswatch("\u2067#نعم_للدستور\u2069، #حُرِّيَّة", "＃原発反対、ﾃﾞﾓ", model)
    assert list(scores.score > 0) == list(scores.account_id.str.startswith("مستخدم"))
    assert scores.score.notna().all()


def test_accounts_are_found_and_printed_by_their_names(command, workspace):
    assert len(workspace.search("東京")) == len(workspace.search("مستخدم")) == 6
    assert "ユーザー3_" in command("search", "ユーザー3", "-w", workspace.folder)[1]
    assert printable("می\u200cخواهم\u202e\x1b") == "می\u200cخواهم  "


def test_a_count_stays_on_the_right_of_an_arabic_name():
    assert literal("مصر: 3") == "مصر\u200e\\: 3"
    assert literal("ثورة 25 يناير Cairo") == "ثورة 25 يناير Cairo"


def test_a_map_leaves_the_setting_of_words_to_the_browser(visit, workspace):
    [drawn] = maps(visit(workspace, "profiles", view="Patterns"))
    assert sorted(drawn.labels) == ["اخبار", "ニュース"]
