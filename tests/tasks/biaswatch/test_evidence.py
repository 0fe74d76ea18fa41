"""The default model gives a side only on evidence, and a language, a period or a copied text is none."""

import numpy as np
import pandas as pd
import pytest

from builders import follows, posts
from debates import SEEDS, debate, stances_given
from knownfor.synthetic.sample import sample_files


def fitted(workspace, *frames, seeds=SEEDS):
    workspace.import_data(*frames)
    return workspace.biaswatch(*seeds)


def test_both_camps_are_found_and_most_bystanders_get_no_score(workspace):
    written, truth = debate()
    table = fitted(workspace, written)
    score = table.set_index("account_id").score
    assert (stances_given(table) == truth)[truth != 0].mean() > 0.95
    assert score[truth == 0].isna().mean() > 0.7
    assert (table.score.notna() == table.side.isin(["pro", "anti"])).all()
    assert table.lean.notna().all()


def test_the_sample_s_bystanders_get_no_side(sample):
    truth = pd.read_csv(sample_files() / "stances.csv", index_col="account_id").stance
    score = sample.biaswatch("carfreecentre", "letusdrive").set_index("account_id").score
    assert (truth == 0).sum() > 50
    assert score[truth.index[truth == 0]].isna().mean() > 0.8


def test_a_language_is_not_a_side(workspace):
    written, truth = debate(
        (100, 100, 0),
        filler=lambda author: "zo" if author % 100 < 20 else "ka",
        uses_seed=lambda author: 20 <= author < 60 or 100 <= author < 112,
        padding=12,
    )
    table = fitted(workspace, written)
    assert (stances_given(table) == truth).mean() > 0.9
    assert "different languages" in " ".join(table.attrs["notes"])


def test_a_period_is_not_a_side(workspace):
    written, truth = debate(
        (100, 100, 0),
        filler=lambda author: "autumn" if author % 2 else "spring",
        uses_seed=lambda author: author % 4 == (author >= 100),
    )
    author = written.author_id.str[1:].astype(int)
    days = pd.to_timedelta(200 * (author % 2) + author % 30, "D")
    table = fitted(workspace, written.assign(created_at=pd.Timestamp("2024-03-01") + days))
    assert (stances_given(table) == truth).mean() > 0.9


def test_one_copied_text_gives_nobody_a_side(workspace):
    written, truth = debate()
    copies = posts(*((f"copier{number}", "win a free phone now ka1 ka2") for number in range(150)))
    table = fitted(workspace, written, copies)
    assert table.score[table.account_id.str.startswith("copier")].isna().all()
    assert (stances_given(table)[truth.index] == truth)[truth != 0].mean() > 0.9


def test_meaningless_seeds_decide_only_their_own_users_and_say_so(workspace):
    written, _ = debate()
    luck = np.random.default_rng(1).random(len(written))
    marks = np.select([luck < 0.04, luck > 0.96], [" #heads", " #tails"], "")
    table = fitted(workspace, written.assign(text=written.text + marks), seeds=("heads", "tails"))
    assert table.score[~table.account_id.isin(written.author_id[marks != ""])].isna().all()
    assert "cannot tell the side of most authors" in table.attrs["notes"][0]


@pytest.mark.parametrize("within_camps", [True, False])
def test_follows_count_only_where_they_keep_within_the_camps(workspace, within_camps):
    written, truth = debate((120, 80, 0))
    rng = np.random.default_rng(0)
    ties = [("quiet", f"a{author}") for author in range(130, 136)]
    for account_id, side in truth.items():
        others = truth.index[truth == side] if within_camps else truth.index
        ties += [(account_id, other) for other in rng.choice(others, 12)]
    given = stances_given(fitted(workspace, written, posts(("quiet", ""), ("hermit", "")), follows(*ties)))
    assert (given[truth.index] == truth).mean() > 0.95
    assert (given["quiet"] == -1) == within_camps
    assert np.isnan(given["hermit"])


def test_an_account_is_a_seed_through_its_own_posts_and_the_reposts_of_them(workspace):
    written, truth = debate()
    reposted = np.select(
        [written.text.str.contains("#yes"), written.text.str.contains("#no")], ["For", "against"], None
    )
    plain = written.assign(text=written.text.str.replace(r" #\w+", "", regex=True), repost_of_author_id=reposted)
    table = fitted(workspace, plain, seeds=("@For", "@against"))
    assert (stances_given(table) == truth)[truth != 0].mean() > 0.9


@pytest.mark.parametrize(
    ("marks", "seeds"),
    [
        (("vote for it", "never ever"), ('"Vote  for it"', "never ever")),
        (
            ("https://www.yes.example.org/a?b=1", "http://no.example.net"),
            ("yes.example.org", "https://no.example.net/"),
        ),
    ],
)
def test_seeds_need_not_be_hashtags(workspace, marks, seeds):
    written, truth = debate()
    text = written.text.str.replace("#yes", marks[0]).str.replace("#no", marks[1])
    table = fitted(workspace, written.assign(text=text), seeds=seeds)
    assert (stances_given(table) == truth)[truth != 0].mean() > 0.9
    assert workspace.hashtags(pairs=True).empty


def test_hashtags_of_different_months_are_not_suggested_as_opponents(workspace):
    rows = []
    for author in range(240):
        month, camp = author % 2, author // 2 % 2
        hashtag = [["springyes", "springno"], ["autumnyes", "autumnno"]][month][camp]
        words = ["clean air for children", "freedom to drive"][camp]
        rows.append((f"a{author}", f"{words} {author} #{hashtag}", f"2024-{3 + 7 * month:02}-{1 + author % 27:02}"))
    workspace.import_data(posts(*rows))
    pairs = {frozenset(pair) for pair in workspace.hashtags(pairs=True)[["pro", "anti"]].to_numpy()}
    assert pairs == {frozenset(["springyes", "springno"]), frozenset(["autumnyes", "autumnno"])}


def two_crowds(words, reposted, hashtags=("ontheleft", "ontheright")):
    rows = []
    for author in range(120):
        crowd = author % 2
        rows.append((f"a{author}", f"{words[crowd]} #{hashtags[crowd]}", None, None))
        rows.append((f"a{author}", f"{words[crowd]} again", None, f"{reposted[crowd]}{author // 2 % 3}"))
    return posts(*rows)


def test_hashtags_are_suggested_whose_users_share_a_subject_and_repost_different_accounts(workspace):
    workspace.import_data(two_crowds(["congestion charge cleaner", "congestion charge robbery"], ["green", "motor"]))
    [pair] = workspace.hashtags(pairs=True).itertuples()
    assert ({pair.pro, pair.anti}, pair.evidence) == ({"ontheleft", "ontheright"}, "reposts")


@pytest.mark.parametrize(
    ("words", "reposted"),
    [
        (["congestion charge cleaner", "congestion charge quieter"], ["green", "green"]),
        (["sourdough starter baking", "football penalty referee"], ["baker", "striker"]),
    ],
    ids=["two slogans of one camp", "two subjects"],
)
def test_hashtags_that_merely_have_different_users_are_not_suggested(workspace, words, reposted):
    workspace.import_data(two_crowds(words, reposted))
    assert workspace.hashtags(pairs=True).empty


@pytest.mark.parametrize("names", [("JeVoteOui", "JeVoteNon"), ("ЯГолосуюДа", "ЯГолосуюНет")])
def test_a_yes_and_a_no_are_suggested_without_reposts_and_the_yes_is_pro(workspace, names):
    rows = [(f"a{author}", f"post {author} #{names[author % 3 > 0]}") for author in range(60)]
    workspace.import_data(posts(*rows))
    [pair] = workspace.hashtags(pairs=True).itertuples()
    assert (pair.pro, pair.anti, pair.evidence) == (names[0].lower(), names[1].lower(), "names")


def test_posts_can_be_left_out_by_language_word_or_account(workspace):
    workspace.import_data(
        posts(
            ("ann", "We should all vote for this, because it is right #yes", None, None),
            ("bob", "Nobody should vote for this, because it is wrong #no", None, None),
            ("eva", "Todos deberíamos votar a favor, porque es lo correcto #yes", None, None),
            ("shop", "Buy our cheap SHOES today and get another pair for free", None, None),
            ("fan", "Everybody must read what they have written here today", None, "shop"),
        )
    )

    def authors(**post_filter):
        return workspace.biaswatch(*SEEDS, **post_filter).account_id.tolist()

    assert authors(languages="EN") == ["ann", "bob", "fan", "shop"]
    assert authors(exclude_words="shoes") == ["ann", "bob", "eva", "fan"]
    assert authors(exclude_accounts="shop") == ["ann", "bob", "eva"]
