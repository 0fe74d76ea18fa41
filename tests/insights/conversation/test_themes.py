"""Themes from words, and the analyst's changes to them."""

import numpy as np
import pandas as pd
import pytest

from builders import query
from knownfor import KnownforError
from knownfor.insights.themes.grouping import group_texts
from knownfor.numeric.matrices import indicator
from talk import SUBJECTS, imported, talk

SPANISH = {
    "pan": "harina horno levadura masa corteza panadería trigo centeno miga hogaza amasar mantequilla",
    "fútbol": "delantero portero penalti liga partido árbitro estadio entrenador afición córner defensa camiseta",
}
JAPANESE = {
    "地震": "地震 津波 避難 震度 余震 警報 被害 停電 救助 断水 倒壊 震源",
    "野球": "野球 投手 打者 本塁 試合 監督 優勝 球場 三振 盗塁 捕手 延長",
}


def subjects_by_theme(study, posts, **options):
    found = study.post_themes(study.conversation(**options)).merge(posts[["post_id", "subject"]])
    return found.groupby("theme").subject.agg(lambda own: "+".join(sorted(set(own))))


def name_of(study, posts, subject, **options):
    names = subjects_by_theme(study, posts, **options)
    return names.index[names == subject][0]


@pytest.mark.parametrize(("subjects", "joint"), [(SUBJECTS, " "), (SPANISH, " "), (JAPANESE, "")])
def test_subjects_are_found_and_named_in_their_own_words(workspace, subjects, joint):
    posts = talk(subjects, joint=joint)
    names = subjects_by_theme(imported(workspace, posts), posts)
    assert sorted(names) == sorted(subjects)
    for name, subject in names.items():
        assert any(word in name for word in subjects[subject].split())
    table = workspace.themes()
    assert table.posts.tolist() == [60] * len(subjects)
    assert table.authors.tolist() == [20] * len(subjects)
    assert posts.set_index("text").subject[table.text].tolist() == names[table.theme].tolist()


def test_a_post_may_have_no_theme_and_a_repeated_text_makes_none(workspace):
    odd = pd.DataFrame({"post_id": ["odd", "empty"], "author_id": "x", "text": ["quite unrelated musings", ""]})
    chant = "quux zorp blarg wibble frob nitz plugh xyzzy thud grault"
    copies = pd.DataFrame(
        {"author_id": [f"c{at}" for at in range(200)], "text": [f"{chant} n{at}" for at in range(200)]}
    )
    study = imported(workspace, talk(), odd, copies)
    found = study.post_themes(study.conversation())
    assert found.theme.nunique() == 3
    assert found.theme[found.post_id.isin(["odd", "empty"]) | found.text.str.startswith("quux")].isna().all()


def test_reposts_get_their_theme_and_count_as_one_text(workspace):
    posts = talk()
    reposts = pd.DataFrame({"author_id": [f"r{at}" for at in range(90)], "text": f"RT @b0: {posts.text[0]}"})
    first = imported(workspace, posts, reposts).themes().iloc[0]
    assert (first.posts, first.texts, first.authors) == (150, 60, 110)


@pytest.mark.parametrize("texts", [["hello"], ["", " "], ["same old words again"] * 30, ["🙂"] * 12])
def test_posts_without_themes_give_empty_tables(workspace, texts):
    posts = pd.DataFrame(
        {"author_id": [f"a{at}" for at in range(len(texts))], "text": texts, "created_at": "2024-01-01"}
    )
    conversation = imported(workspace, posts).conversation()
    timeline = conversation.timeline()
    tables = [
        conversation.themes.table,
        conversation.themes.typical(),
        conversation.copies.table,
        conversation.flooders,
    ]
    assert all(table.empty for table in [*tables, conversation.copies.stuffers, timeline.trends(), timeline.peaks])
    assert timeline.stories.posts.tolist() == [len(texts)]
    assert workspace.post_themes(conversation).theme.isna().all()


def test_meanings_join_texts_that_share_no_word():
    """Each of two subjects is put in thirty ways, whose words never meet."""
    texts = np.arange(300)
    uses = indicator(texts, texts // 5, (300, 60))
    subject = texts // 150
    meanings = np.eye(2)[subject] + np.random.default_rng(0).normal(0, 0.05, (300, 2))
    assert group_texts(uses, texts, None, 0).max() == 59
    assert group_texts(uses, texts, meanings, 0).tolist() in (subject.tolist(), (1 - subject).tolist())


def test_a_side_has_its_share_of_each_theme(workspace):
    posts = talk()
    posts["text"] += posts.subject.map({"baking": " #yes", "football": " #no", "space": ""})
    study = imported(workspace, posts)
    table = study.conversation(study.dispute("yes", "no")).themes.table.set_index("theme")
    baking = table.loc[name_of(study, posts, "baking")]
    assert (baking.side, baking.pro_authors, baking.anti_authors, baking.of_anti) == (1, 20, 0, 0)
    assert table.of_pro.sum() == pytest.approx(1)


def test_edits_last_through_an_import_and_a_filter_and_can_be_undone(workspace):
    posts = talk()
    study = imported(workspace, posts)
    fingerprint = study.fingerprint()
    study.rename_themes(name_of(study, posts, "baking"), "Bread")
    study.rename_themes(name_of(study, posts, "space"), "Sky")
    study.hide_themes("sky")
    assert study.fingerprint() == fingerprint

    more = talk(each=90, seed=1)
    posts = pd.concat([posts, more])
    imported(study, more)
    for options in ({}, {"since": "2024-01-20"}):
        names = subjects_by_theme(study, posts, **options)
        assert (names["Bread"], sorted(names)) == ("baking", ["baking", "football"])

    study.restore_themes("Sky")
    study.rename_themes("Sky", "Bread")
    assert subjects_by_theme(study, posts)["Bread"] == "baking+space"
    study.restore_themes("Bread")
    assert sorted(subjects_by_theme(study, posts)) == sorted(SUBJECTS)
    assert query(study, "FROM preferences WHERE name LIKE 'theme%'") == []


def test_one_subject_is_not_cut_in_two_where_there_are_few(workspace):
    posts = talk({name: SUBJECTS[name] for name in ("baking", "football")}, each=300)
    assert sorted(subjects_by_theme(imported(workspace, posts), posts).values) == ["baking", "football"]


def test_an_edit_does_not_pass_to_another_theme(workspace):
    posts = talk()
    study = imported(workspace, posts)
    study.rename_themes(name_of(study, posts, "baking"), "Bread")
    others = study.themes(exclude_words=SUBJECTS["baking"].split())
    assert len(others) == 2
    assert "Bread" not in set(others.theme)
    assert "fit none of these" in others.attrs["notes"][-1]


def test_mistaken_edits_are_refused(workspace):
    study = imported(workspace, talk())
    name = study.themes().theme[0]
    mistakes = {
        "no theme called": lambda: study.hide_themes("knitting"),
        "Several themes": lambda: study.hide_themes(","),
        "1 to 200": lambda: study.rename_themes(name, " "),
        "not been changed": lambda: study.restore_themes(name),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(KnownforError, match=message):
            mistake()


def test_a_name_in_an_edit_gets_a_pseudonym_and_is_erased(workspace):
    posts = talk()
    accounts = pd.DataFrame({"account_id": ["b0"], "handle": ["marlaquist"], "name": ["Marla Quistgaard"]})
    study = imported(workspace, posts, accounts)
    study.rename_themes(name_of(study, posts, "baking"), "Fans of Marla Quistgaard")
    conversation = study.conversation()
    for table in (conversation.themes.table, conversation.timeline().theme_usage, study.post_themes(conversation)):
        shared = study.export(table, pseudonyms=True)
        assert shared.theme.nunique() == 3
        assert "quist" not in shared.to_csv().lower()
    study.erase("b0")
    assert "quist" not in str(query(study, "FROM preferences")).lower()
    assert name_of(study, posts, "baking").startswith("Fans of")


def test_the_commands_list_and_edit_themes(workspace, command, tmp_path):
    posts = talk()
    folder = str(imported(workspace, posts).folder)
    assert command("correct", "theme", name_of(workspace, posts, "space"), "--to", "Sky", "-w", folder)[0] == 0
    assert command("themes", "-w", folder, "--show", "posts", "--out", str(tmp_path / "posts.csv"))[0] == 0
    found = pd.read_csv(tmp_path / "posts.csv")
    assert set(found.post_id[found.theme == "Sky"]) == set(posts.post_id[posts.subject == "space"])
    assert "no effect" in command("themes", "-w", folder, "--by", "day")[2]
