import numpy as np
import pandas as pd
import pytest

from builders import follows, posts
from knownfor.core.errors import InputError, MissingDataError
from knownfor.data.posts import Posts
from knownfor.features.corpus import Corpus
from knownfor.synthetic.sample import sample_files
from knownfor.synthetic.vocabulary import CAMPS
from knownfor.tasks.biaswatch.known_stances import label_topic
from knownfor.tasks.biaswatch.periods import period_starts
from knownfor.tasks.biaswatch.timeline import Timeline

SEEDS = ("carfreecentre", "letusdrive")
POSTS = pd.read_csv(sample_files() / "posts.csv", dtype=str)
PLANTED = {name.lower(): (camp.stance, day) for camp in CAMPS for name, _, day in camp.hashtags}


@pytest.fixture(scope="module")
def dispute(sample):
    return sample.dispute(*SEEDS)


def test_suggested_pairs_are_opposed(sample):
    assert all(PLANTED[pair.pro][0] == -PLANTED[pair.anti][0] for pair in sample.hashtags(pairs=True).itertuples())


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
    assert timeline.volumes[["pro", "anti", "undetermined"]].to_numpy().sum() == len(POSTS)
    assert timeline.shares(["traffic", "letusdrive"]).query("side < 0").posts.sum() == pytest.approx(
        timeline.volumes.anti.sum()
    )


def test_a_post_with_two_coloured_themes_counts_half_for_each_and_an_undated_one_for_none():
    times = np.array(["2024-01-01", "2024-01-01", "2024-01-03", "2024-01-03", "NaT"], "datetime64[us]")
    texts = pd.Series(["#aa #bb", "#aa", "#cc", "#aa", "#aa"])
    corpus = Corpus(Posts(np.array([0, 1, 1, 2, 0]), texts, times, np.full(5, -1)))
    shares = Timeline(corpus, np.array([1, -1, 0], np.int8), pd.DataFrame(), "day").shares(["bb", "aa"])
    assert list(zip(shares.period.dt.day, shares.hashtag, shares.side, shares.posts, strict=True)) == [
        (1, "bb", 1, 0.5),
        (1, "aa", 1, 0.5),
        (1, "aa", -1, 1),
        (3, "", -1, 1),
    ]


def test_posts_without_words_are_no_examples(dispute):
    examples = dispute.examples(pd.DataFrame({"text": ["", "", "", " ", "once", "twice", "twice"]}))
    assert examples.to_numpy().tolist() == [["twice", 2], ["once", 1]]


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
    camps = [dispute.scores.account_id[dispute.side == side].to_numpy() for side in (1, -1)]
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
    assert dispute.polarisation.network[0] == "shared hashtags"
    views = {
        "created_at": lambda: dispute.timeline().volumes,
        "repost_of_author_id": dispute.network,
        "latitude": dispute.leaning,
        "follower_id": lambda: dispute.like_minded_accuracy,
        "account_id and stance": lambda: workspace.compare_stance(dispute),
    }
    for needed, view in views.items():
        with pytest.raises(MissingDataError, match=needed):
            view()


def test_labels_outrank_imports_and_never_change_a_score(sample_copy):
    dispute = sample_copy.dispute(*SEEDS)
    first, second = dispute.blind_sample().account_id[:2]
    for account, stance, topic in [(first, 1, ""), (first, 0, ""), (second, -1, "mine")]:
        sample_copy.label(account, stance, topic)
    assert sample_copy.stances().set_index(["topic", "account_id"]).stance["", first] == 0
    assert "identical" in sample_copy.rerun(dispute.run.id).attrs["notes"][-1]
    with pytest.raises(InputError, match="several topics"):
        sample_copy.compare_stance(dispute)
    assert sample_copy.compare_stance(dispute, ["camps"], "mine").accounts[0] == 1


def test_labels_keep_their_meaning_when_the_seeds_are_swapped(sample_copy):
    dispute, swapped = sample_copy.dispute(*SEEDS), sample_copy.dispute(*SEEDS[::-1])
    topic = label_topic(dispute, [])
    sample_copy.label(dispute.partisans(1).account_id.iloc[0], 1, topic)
    assert label_topic(swapped, ["other", topic]) == topic
    assert [sample_copy.compare_stance(one, ["camps"], topic).accuracy[0] for one in (dispute, swapped)] == [1, 1]


def test_comparison_and_stability(sample, dispute):
    table = sample.compare_stance(dispute, ["camps", "uop+none", "vader"]).set_index(["authors", "model"])
    assert table.verdict["everyone", "vader"] == "worse than camps"
    assert table.accounts["everyone", "camps"] == table.accounts.xs("camps", level="model").iloc[2:].sum()
    stability = sample.stability(dispute)
    assert (len(stability), stability.agreement[0]) == (9, 1)
    assert stability.accuracy.min() > 0.9
