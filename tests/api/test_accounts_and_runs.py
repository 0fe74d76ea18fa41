"""Search, an account's dossier, the overview, named workspaces, and runs as a record."""

import pandas as pd
import pytest

from builders import follows, listings, places, posts
from knownfor import Workspace
from knownfor.core.errors import InputError
from knownfor.insights.overview import findings
from knownfor.workspace.named_workspaces import create_workspace, delete_workspace, named_workspaces


@pytest.fixture
def small(workspace):
    people = [
        ("1", "anna", "Zoë Ann"),
        ("2", "annabel", None),
        ("3", "joanna", "Jo"),
        ("4", "x.*", "Ann"),
        ("ann", None, None),
    ]
    workspace.import_data(
        pd.DataFrame(people, columns=["account_id", "handle", "name"]),
        listings(("c", "3", "jazz"), ("d", "3", "jazz"), ("d", "2", "rock"), ("c", "1", "jazz"), ("d", "1", "jazz")),
        follows(("4", "3"), ("ann", "3")),
    )
    return workspace


def test_search_puts_ids_then_whole_names_then_beginnings_first(small):
    assert list(small.search(" ann").account_id) == ["ann", "4", "1", "2", "3"]
    assert list(small.search("@ANNA").account_id) == ["1", "2", "3"]
    assert list(small.search("zoe").account_id) == ["1"]
    assert list(small.search(".*").account_id) == ["4"]


def test_search_finds_a_handle_by_its_words_and_puts_the_well_listed_first(workspace):
    accounts = pd.DataFrame({"account_id": ["1", "2"], "handle": ["MayorMiraKovalik", "kovalik_press"]})
    workspace.import_data(accounts, listings(("c0", "2"), *((f"c{number}", "1") for number in range(9))))
    for typed in ("mira kovalik", "Kovalik Mira", "mira_kovalik"):
        assert list(workspace.search(typed).account_id) == ["1"]
    assert list(workspace.search("kovalik").account_id) == ["1", "2"]
    assert list(workspace.search("kovalik_press").account_id) == ["2"]


def test_a_dossier_by_hand(small, command):
    dossier = small.account("@joanna")
    assert [dossier.facts[name] for name in ("name", "city", "curators", "followers", "posts")] == ["Jo", None, 2, 2, 0]
    assert dossier.topics.to_numpy().tolist() == [["jazz", 2]]
    assert dict(zip(dossier.similar().account_id, dossier.similar().likeness, strict=True)) == pytest.approx(
        {"1": 1, "2": 0.5**0.5}
    )
    assert small.account("4").similar()[["account_id", "basis"]].to_numpy().tolist() == [["ann", "followed accounts"]]
    assert "joanna" in command("account", "d", "--show", "members", "-w", small.folder)[1]


def test_standing_is_the_share_of_others_below(small):
    experts = pd.DataFrame({"account_id": list("1234"), "entropy": [0, 1, 2, 3], "spread_miles": [5, None, 9, 7]})
    assert small.account("3").standing(experts) == {
        "entropy": 2,
        "entropy_above": 2 / 3,
        "spread_miles": 9,
        "spread_miles_above": 1,
    }


def test_the_overview_says_what_each_analysis_still_needs(workspace):
    def ready():
        return list(workspace.readiness().query("ready").analysis)

    workspace.import_data(posts(("a", "no tags: &#34;C#m&#x27; is #1 at http://a.example/#top")))
    assert ready() == ["BiasWatch"]
    assert workspace.holdings().posts_with_hashtags == 0
    assert "stand in" in workspace.readiness().needs[0]
    workspace.import_data(posts(("a", "line\n#one")), listings(("a", "b")))
    assert ready() == ["Recommend", "BiasWatch"]
    workspace.import_data(listings(("a", "c", "jazz")), places(a=(30, -97)))
    assert len(ready()) == 5


def test_the_sample_s_findings_are_what_was_planted(sample):
    data = sample.dataset("listings", "posts")
    assert [finding.about for finding in findings.of_lists(data)] == ["topic", "account", "account"]
    [(pro, anti)] = [finding.keys for finding in findings.of_posts(data)]
    assert (pro, anti in ("letusdrive", "saveourparking")) == ("carfreecentre", True)


def test_a_named_workspace_is_created_once_and_deleted_without_the_user_s_own_files(monkeypatch, tmp_path):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path))
    folder = create_workspace(" Wahl  2025 ")
    assert named_workspaces() == {"Wahl 2025": folder}
    for name in ("wahl 2025", "../out", "..", ""):
        with pytest.raises(InputError):
            create_workspace(name)
    Workspace(folder).import_data(listings(("a", "b")))
    (folder / "notes.txt").write_text("mine")
    delete_workspace(folder)
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]


def test_a_folder_that_is_no_workspace_loses_nothing(tmp_path):
    (tmp_path / "runs").mkdir()
    delete_workspace(tmp_path)
    assert (tmp_path / "runs").exists()


def test_a_comparison_is_one_run_that_can_be_repeated_and_goes_out_of_date(sample_copy, command):
    run = sample_copy.compare("recommend", ["ucf", "popularity"]).attrs["run"]
    assert sample_copy.compare("recommend", ["ucf", "popularity"]).attrs["run"] == run
    listed = sample_copy.runs().set_index("run").loc[run]
    assert (listed.task, listed.model, listed.data) == ("compare", "recommend", "current")
    assert "neighbours=" in listed.settings
    assert "identical" in command("rerun", run, "-w", sample_copy.folder)[2]

    sample_copy.rename_topics("food", "eating")
    assert set(sample_copy.runs().data) == {"older"}
    assert "out of date" in sample_copy.result(run).attrs["notes"][-1]
    sample_copy.import_data(listings(("new", "a"), ("new", "b")))
    assert "the data has changed" in sample_copy.rerun(run).attrs["notes"][-1]
    assert command("delete", run, "-w", sample_copy.folder)[0] == 0
    assert run not in set(sample_copy.runs().run)


def test_a_stance_comparison_is_repeated_too(sample):
    table = sample.compare_stance(sample.dispute("carfreecentre", "letusdrive"), ["camps", "wsvm"])
    assert "identical" in sample.rerun(table.attrs["run"]).attrs["notes"][-1]


def test_every_method_of_the_api_has_a_docstring():
    assert [name for name in dir(Workspace) if name[0] != "_" and not getattr(Workspace, name).__doc__] == []
