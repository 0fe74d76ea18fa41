"""Timelines that know where the files begin and end."""

import pandas as pd
import pytest

from knownfor import KnownforError
from talk import SUBJECTS, imported, talk

STEADY = talk({name: SUBJECTS[name] for name in ("baking", "football")}, each=112)
LATE = talk({"space": SUBJECTS["space"]}, start="2024-02-05", days=21).assign(text=lambda own: own.text + " #launch")
WEEK = pd.Timestamp("2024-02-05")


def from_files(workspace, tmp_path, **files):
    for name, posts in files.items():
        posts.drop(columns="subject").to_csv(tmp_path / f"{name}.csv", index=False)
    workspace.import_data(*(tmp_path / f"{name}.csv" for name in files))
    return workspace.conversation().timeline("week")


def test_a_theme_emerges_beside_its_hashtag(workspace, tmp_path):
    trends = from_files(workspace, tmp_path, all=pd.concat([STEADY, LATE])).trends(WEEK)
    assert trends[["trend", "posts"]].to_numpy().tolist() == [["emerging", 20]] * 2
    assert sorted(trends.theme.str.startswith("#")) == [False, True]


@pytest.mark.parametrize("earlier", [STEADY, STEADY[STEADY.created_at < WEEK]], ids=["beside", "after"])
def test_nothing_emerges_or_fades_because_a_file_begins_or_ends(workspace, tmp_path, earlier):
    timeline = from_files(workspace, tmp_path, earlier=earlier, late=LATE)
    assert timeline.files.file.tolist() == ["earlier.csv", "late.csv"]
    assert timeline.files.first_post.dt.floor("s").iloc[1] == LATE.created_at.min().floor("s")
    trends = timeline.trends(WEEK)
    assert trends.empty
    assert "cannot be told" in trends.attrs["notes"][0]


def test_files_that_go_on_from_one_another_are_one_collection(workspace, tmp_path):
    posts = pd.concat([STEADY, LATE])
    weekly = {f"week{week}": own for week, own in posts.groupby(posts.created_at.dt.isocalendar().week)}
    assert from_files(workspace, tmp_path, **weekly).trends(WEEK).trend.tolist() == ["emerging"] * 2


def test_a_period_that_was_collected_in_part_does_not_fade(workspace):
    posts = talk(each=400)
    assert imported(workspace, posts[posts.created_at < "2024-02-21"]).conversation().timeline("week").trends().empty
    assert workspace.conversation(until="2024-02-13").timeline("week").trends().empty


def test_shares_and_time_zones(workspace):
    times = ["2024-03-01 23:30", "2024-03-02 10:00", "2024-03-02 11:00", "2024-03-02 12:00"]
    posts = pd.DataFrame({"author_id": list("abcd"), "text": ["#x", "#x", "#x", "no"], "created_at": times})
    conversation = imported(workspace, posts).conversation()
    assert conversation.timeline("day").theme_usage.share.tolist() == [1, 2 / 3]
    assert conversation.timeline("day", "europe/madrid").theme_usage.share.tolist() == [3 / 4]
    with pytest.raises(KnownforError, match="Europe/Madrid"):
        conversation.timeline("day", "Europe/Madird").volumes  # noqa: B018


def test_a_period_is_told_by_its_own_phrases(workspace):
    stories = imported(workspace, STEADY, LATE).conversation().timeline("month").stories
    assert set(stories.phrases[1].replace("#", "").replace(",", "").split()[:3]) <= set(SUBJECTS["space"].split())
