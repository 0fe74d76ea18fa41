import numpy as np
import pandas as pd
import pytest

from builders import follows, posts
from knownfor.core.errors import MissingDataError
from knownfor.data.posts import Posts
from knownfor.features.corpus import Corpus
from knownfor.synthetic.sample import sample_files
from knownfor.synthetic.vocabulary import CAMPS
from knownfor.tasks.biaswatch.themes.periods import period_starts
from knownfor.tasks.biaswatch.themes.timeline import Timeline

SEEDS = ("carfreecentre", "letusdrive")
POSTS = pd.read_csv(sample_files() / "posts.csv", dtype=str)
PLANTED = {name.lower(): (camp.stance, day) for camp in CAMPS for name, _, day in camp.hashtags}


@pytest.fixture(scope="module")
def dispute(sample):
    return sample.dispute(*SEEDS)


def test_suggested_pairs_are_opposed(sample):
    pairs = sample.hashtags(pairs=True)
    assert len(pairs) >= 3
    assert all(PLANTED[pair.pro][0] == -PLANTED[pair.anti][0] for pair in pairs.itertuples())


def test_planted_themes_have_their_side_and_peak_in_their_week(dispute):
    peaks = dispute.timeline("week").peaks.set_index("hashtag")
    assert peaks.side.to_dict() == {name: side for name, (side, _) in PLANTED.items()}
    for name, (_, day) in PLANTED.items():
        assert day is None or abs(peaks.peak[name].day_of_year - day) <= 10


def test_a_short_lived_theme_is_found_within_its_period(sample):
    themes = sample.dispute(*SEEDS, settings={"themes": 2}).themes.set_index("hashtag")
    assert (themes.origin["keeptheplaza"], themes.side["keeptheplaza"]) == ("period", 1)


def test_a_flare_that_both_camps_join_is_shared(workspace, dispute):
    authors = pd.concat([dispute.partisans(side, count=30).account_id for side in (1, -1)])
    workspace.import_data(POSTS, posts(*((author, "#TheBill", "2024-06-04") for author in authors)))
    assert workspace.dispute(*SEEDS).themes.set_index("hashtag").side["thebill"] == 0


def test_a_theme_emerges_and_then_fades(dispute):
    trends = [
        dispute.timeline("month").trends(pd.Timestamp(day)).set_index("hashtag").trend
        for day in ("2024-08-15", "2024-10-01")
    ]
    assert [trend["yesonmeasurek"] for trend in trends] == ["emerging", "fading"]


@pytest.mark.parametrize("by", ["day", "week", "month"])
def test_the_chart_s_parts_add_up_to_the_posts(dispute, by):
    timeline = dispute.timeline(by)
    assert timeline.volumes[["pro", "anti", "neither", "undetermined"]].to_numpy().sum() == len(POSTS)
    hashtags = ["traffic", "letusdrive"]
    stacked = timeline.stacked(hashtags)
    assert stacked.query("side < 0").posts.sum() == timeline.volumes.anti.sum()
    for bar in stacked.groupby(["hashtag", "side"]).head(1).itertuples():
        assert len(dispute.posts_of_bars(bar.period, by, hashtags, bar.hashtag, bar.side)) == bar.posts


def test_a_post_counts_for_its_rarest_coloured_theme_and_an_undated_one_for_none():
    times = np.array(["2024-01-01", "2024-01-01", "2024-01-03", "2024-01-03", "NaT"], "datetime64[us]")
    texts = pd.Series(["#aa #bb", "#aa", "#cc", "#aa", "#aa"])
    corpus = Corpus(Posts(np.array([0, 1, 1, 2, 0]), texts, times, np.full(5, -1)))
    timeline = Timeline(corpus, np.array([1, -1, np.nan]), pd.DataFrame(), "day")
    bars = timeline.stacked(["bb", "aa"])
    assert list(zip(bars.period.dt.day, bars.hashtag, bars.side, bars.posts, strict=True)) == [
        (1, "bb", 1, 1),
        (1, "aa", -1, 1),
        (3, "aa", 0, 1),
        (3, "", -1, 1),
    ]
    assert timeline.notes == ["Posts with no date are left out: 1."]


@pytest.mark.parametrize("stray", ["1970-01-02", "2099-01-01"])
def test_one_stray_date_does_not_stretch_the_timeline(workspace, dispute, stray):
    workspace.import_data(POSTS, posts(("u10000", "from another age", stray)))
    timeline = workspace.dispute(*SEEDS, "lcgc").timeline()
    assert timeline.volumes.period.tolist() == dispute.timeline().volumes.period.tolist()


def test_examples_have_words_and_name_the_writer_of_a_repost(dispute):
    texts = ["", "", "", " ", "once", "twice", "twice"]
    reposted = [None] * 5 + ["@writer"] * 2
    examples = dispute.examples(pd.DataFrame({"text": texts, "label": "@poster", "repost_of": reposted}))
    assert examples[["text", "copies", "written_by"]].to_numpy().tolist() == [
        ["twice", 2, "@writer"],
        ["once", 1, "@poster"],
    ]


def test_each_side_s_words_are_used_more_by_that_side_and_its_typical_posts_have_no_seed(dispute):
    words = dispute.words(5)
    assert words.side.value_counts().to_dict() == {"pro": 5, "anti": 5}
    assert ((words.of_pro > words.of_anti) == (words.side == "pro")).all()
    typical = dispute.typical(3)
    assert {"pro", "anti"} <= set(typical.side)
    assert not typical.text.str.contains("|".join(SEEDS), case=False).any()


def test_weeks_start_on_monday():
    times = np.array(["2024-01-07T23:59", "2024-01-08", "NaT"], "datetime64[us]")
    assert list(period_starts(times, "week").astype("datetime64[D]").astype(str)) == ["2024-01-01", "2024-01-08", "NaT"]


def test_the_filter_picks_posts_by_keyword_and_whole_days(sample):
    table = sample.biaswatch(*SEEDS, keywords="PARKING, air", since="2024-02-01", until="2024-09-30")
    wanted = POSTS.text.str.contains("parking|air", case=False) & POSTS.created_at.between("2024-02-01", "2024-10")
    assert table.posts.sum() == wanted.sum()


@pytest.mark.parametrize("model", ["camps", "uop"])
def test_themes_can_be_removed_or_moved_across(sample, model):
    themes = sample.dispute(SEEDS[0], [SEEDS[1], "bikethevote"], model, drop="nocarban").themes.set_index("hashtag")
    assert "nocarban" not in themes.index
    assert themes.side["bikethevote"] == -1


def test_an_author_s_evidence_matches_their_posts(dispute):
    author = dispute.partisans(-1, "reposted_by").iloc[0]
    own = POSTS[POSTS.author_id == author.account_id]
    assert sorted(dispute.posts(author.label).text) == sorted(own.text)
    assert dispute.hashtags_of(author.label).posts.sum() == own.text.str.count("#").sum()
    reposters = dispute.neighbours(author.label).query("tie == 'reposted them'").account_id
    assert set(reposters) == set(POSTS.author_id[POSTS.repost_of_author_id == author.account_id])
    assert dispute.movement(author.label).lean.mean() < 0


def test_opinion_helps_where_people_follow_their_own_camp(workspace, dispute):
    rng = np.random.default_rng(0)
    camps = [dispute.scores.account_id[dispute.camp == side].to_numpy() for side in (1, -1)]
    workspace.import_data(
        POSTS, follows(*((author, other) for camp in camps for author in camp[:150] for other in rng.choice(camp, 300)))
    )
    table = workspace.dispute(*SEEDS).like_minded_accuracy
    assert list(table.verdict) == ["best", "worse than opinion-weighted"]


def test_polarisation_is_high_for_camps_and_absent_for_random_reposts(workspace, dispute):
    real = dispute.polarisation.iloc[0]
    assert (real.verdict, real.score > 0.7, abs(real.shuffled) < 0.1) == ("two camps", True, True)
    workspace.import_data(
        POSTS.assign(repost_of_author_id=np.random.default_rng(0).permutation(POSTS.repost_of_author_id))
    )
    assert workspace.dispute(*SEEDS).polarisation.verdict[0] == "no two camps"


def test_views_that_lack_their_data_say_what_they_need(workspace):
    workspace.import_data(POSTS[["author_id", "text"]])
    dispute = workspace.dispute(*SEEDS)
    views = {
        "created_at": lambda: dispute.timeline().volumes,
        "repost_of_author_id": dispute.network,
        "reposts or follows": lambda: dispute.polarisation,
        "latitude": dispute.leaning,
        "follower_id": lambda: dispute.like_minded_accuracy,
        "account_id and stance": lambda: workspace.compare_stance(dispute),
    }
    for needed, view in views.items():
        with pytest.raises(MissingDataError, match=needed):
            view()


def test_comparison_and_stability(sample, dispute):
    table = sample.compare_stance(dispute, ["camps", "uop+none", "vader"]).set_index(["authors", "model"])
    assert table.verdict["everyone", "vader"].startswith("worse than")
    assert table.accounts["everyone", "camps"] == table.accounts.xs("camps", level="model").iloc[2:].sum()
    stability = sample.stability(dispute)
    assert not set(SEEDS) & {*stability.pro, *stability.anti}
    assert stability.agreement.min() > 0.7
    assert stability.accuracy.min() > 0.9
