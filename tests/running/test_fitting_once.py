"""A run stays current until a table that it reads changes, and no question is answered at more cost than it needs."""

import subprocess
import sys

import pandas as pd
import pytest

from builders import follows, listings, places, posts
from knownfor.core.errors import InputError
from knownfor.tasks.recommend import answer
from knownfor.tasks.recommend.blend import model as blend

MEMBERS = [f"m{number}" for number in range(30)]


@pytest.fixture
def study(workspace):
    rows = [(f"c{curator}", MEMBERS[(3 * curator + at) % 30], "food") for curator in range(10) for at in range(4)]
    workspace.import_data(listings(*rows), posts(("c0", "#yes we can"), ("c1", "#no we cannot")))
    return workspace


def stances(*rows):
    return pd.DataFrame(rows, columns=["account_id", "stance"])


def geotagged(author):
    return posts((author, "Lunch")).assign(latitude=48.2, longitude=16.4)


CHANGES = {
    "a stance": (lambda study: study.import_data(stances(("c0", 1))), set()),
    "a stranger's stance": (lambda study: study.import_data(stances(("stranger", 1))), set()),
    "a post": (lambda study: study.import_data(posts(("c2", "Hello"))), {"blend", "camps"}),
    "a listing": (lambda study: study.import_data(listings(("c0", "m9"))), {"blend", "ials"}),
    "a hidden topic": (lambda study: study.hide_topics(["food"]), {"blend", "ials"}),
    "a follow": (lambda study: study.import_data(follows(("c0", "c1"))), {"blend", "ials", "camps"}),
    "a place": (lambda study: study.import_data(places(c0=(48.2, 16.4))), {"blend", "ials", "camps"}),
    "a geotagged post": (lambda study: study.import_data(geotagged("c0")), {"blend", "ials", "camps"}),
    "posts standing in": (lambda study: study.stand_in(True), {"blend", "ials", "camps"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_run_is_outdated_only_by_what_its_model_reads(study, change):
    make, outdated = CHANGES[change]
    study.recommend()
    study.recommend(model="ials")
    study.biaswatch("yes", "no")
    make(study)
    assert set(study.runs().query("data == 'older'").model) == outdated


def test_after_a_stance_the_saved_run_and_the_learnt_model_still_answer(study, monkeypatch):
    first = study.recommend(account="c0")
    study.import_data(stances(("c0", 1)))
    monkeypatch.setattr(blend, "learn_to_rank", None)
    assert study.recommend(account="c1").attrs["run"] == first.attrs["run"]
    assert len(study.find_experts(like="m1")) > 0


def test_going_deeper_for_one_curator_ranks_nobody_else(study, monkeypatch):
    everyone = study.recommend(k=25)
    study.delete_run(everyone.attrs["run"])
    ranked = []
    rank = answer._rank
    monkeypatch.setattr(answer, "_rank", lambda *given: ranked.extend(given[2]) or rank(*given))
    alone = study.recommend(k=25, account="c3")
    assert len(ranked) == 1
    assert list(alone.expert_id) == list(everyone.expert_id[everyone.account_id == "c3"])
    assert study.runs().empty


@pytest.mark.parametrize("fitted", [False, True])
def test_someone_without_lists_is_refused_whether_or_not_a_run_is_saved(study, fitted):
    if fitted:
        study.recommend()
    with pytest.raises(InputError, match="m1 has made no lists"):
        study.recommend(account="m1")
    assert len(study.runs()) == fitted


def test_passing_questions_are_not_listed_and_make_way_unless_they_are_saved(study, command, monkeypatch):
    monkeypatch.setattr("knownfor.workspace.runs._MOST_PASSING", 2)
    kept = study.find_experts(like="m0", save=True).attrs["run"]
    passing = [study.find_experts(like=member).attrs["run"] for member in MEMBERS[1:4]]
    assert list(study.runs().run) == [kept]
    assert len(study.result(passing[-1])) > 0
    with pytest.raises(InputError, match="no run"):
        study.result(passing[0])
    assert "Saved as run" not in command("find", "--like", "m3", "-w", study.folder)[2]
    assert f"Saved as run {passing[-1]}" in command("find", "--like", "m3", "--save", "-w", study.folder)[2]
    assert set(study.runs().run) == {kept, passing[-1]}


def test_a_command_that_answers_from_the_usual_run_loads_no_model(study, tmp_path):
    expected = study.recommend(k=3, account="c2")
    start = [sys.executable, "-X", "importtime", "-c", "from knownfor.cli import main; main()"]
    words = ["recommend", "-k", "3", "--account", "c2", "-w", study.folder, "--out", tmp_path / "out.csv"]
    imported = subprocess.run([*start, *words], capture_output=True, text=True, check=True).stderr
    assert "pandas" in imported
    assert "llvmlite" not in imported
    assert list(pd.read_csv(tmp_path / "out.csv").expert_id) == list(expected.expert_id)
