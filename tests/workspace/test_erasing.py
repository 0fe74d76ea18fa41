import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from builders import follows, label, listings, places, query
from damage import cut_short, flip_a_byte
from knownfor import Workspace
from knownfor.core.errors import InputError, WorkspaceError
from knownfor.core.run_files import read_record, record_text
from knownfor.workspace import privacy
from knownfor.workspace.columns import STORED
from knownfor.workspace.erasing import results, rows
from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.runs import list_runs

ID, HANDLE, SECRET = "1169246717864136705", "quiet_otter", "a sentence that nobody else wrote"


def holding(study, *texts):
    """The files that hold any of the texts, as bytes or once they are decompressed."""
    found = set()
    for path in (path for path in study.folder.rglob("*") if path.is_file()):
        content = path.read_bytes().decode("latin-1")
        if path.suffix == ".parquet":
            content += pd.read_parquet(path).to_csv()
        if path.suffix == ".duckdb":
            content += repr([query(study, f"FROM {table}") for table in rows.ERASED_ROWS])
        found |= {path.name for text in texts if text.lower() in content.lower()}
    return found


@pytest.fixture
def village(original, tmp_path):
    return Workspace(shutil.copytree(original.folder, tmp_path / "village"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("village")
    workspace = Workspace(folder / "workspace")

    def write(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    workspace.import_data(
        write(f"posts_of_{HANDLE}.csv", f"author_id,text,post_id\n{ID},{SECRET},p1\n"),
        write(
            "others.csv",
            "author_id,text,repost_of_author_id\n"
            f"b,{SECRET},{ID}\nc,RT @{HANDLE}: {SECRET},\nb,Thanks @Quiet_Otter and @c! https://x.com/{HANDLE}/status/1,\n",
        ),
        pd.DataFrame({"account_id": [ID, "b"], "handle": [HANDLE, "bea"], "location": ["Otter Holt 7", "Paris"]}),
        listings((ID, "b", "food"), ("b", ID, "food"), ("b", "c", "food"), ("c", "b", "food")),
        follows((ID, "b"), ("c", ID), ("b", "c")),
        pd.DataFrame({"account_id": [ID], "stance": [1]}),
    )
    workspace.import_data(pd.DataFrame({"username": [HANDLE], "tweet": [f"also {SECRET}"]}))
    workspace.correct_place("Otter Holt 7", "Austin, TX")
    workspace.correct_place("Paris", "Paris, TX")
    workspace.correct_place(ID, "Dallas, TX", account=True)
    label(workspace, ID, -1)
    label(workspace, "b", 1)
    return workspace


def test_nothing_of_the_account_is_left_and_everything_else_is(village):
    village.recommend(model="popularity")
    village.stand_in(True)
    village.topics()
    fingerprint, traces = village.fingerprint(), (ID, HANDLE, SECRET, "Otter Holt")
    assert {"knownfor.duckdb", "recommendations.parquet"} < holding(village, *traces)
    planned = village.erase("@Quiet_Otter", preview=True)
    assert planned.counts == {
        "post": 2,
        "repost": 2,
        "list": 1,
        "listing": 2,
        "follow": 2,
        "mention": 1,
        "saved run": 1,
    }
    assert village.fingerprint() == fingerprint

    assert village.erase(HANDLE) == planned
    assert holding(village, *traces) == set()
    assert village.fingerprint() != fingerprint
    assert list(village.dataset().accounts.ids) == ["b", "c"]
    assert query(village, "SELECT text FROM posts") == [("Thanks [erased] and @c! [erased]",)]
    assert [village.info()[name] for name in ("lists", "listings", "follows")] == [2, 2, 1]
    assert (list(village.corrections().subject), list(village.stances().account_id)) == (["paris"], ["b"])
    assert village.stand_in()
    assert len(village.imports()) == 2


def test_the_workspace_goes_on_working(village):
    village.erase(ID)
    village.import_data(listings(("d", "b")))
    village.undo(1)
    assert village.info()["listings"] == 1


def test_every_table_has_a_rule(village):
    tables = query(village, "SELECT table_name FROM duckdb_tables() WHERE database_name = 'workspace'")
    assert {name for (name,) in tables} == set(rows.ERASED_ROWS)


def test_saved_runs_lose_its_rows_and_its_name_in_reasons_and_options(study):
    star, runs = study.locality().iloc[0], study.runs()
    recommended = runs.run[runs.model == "mf"].iloc[0]
    before = study.result(recommended)
    assert before.reason.str.contains(star.handle).any()
    assert "run.json" in holding(study, star.handle)
    others = study.accounts().handle.dropna()
    assert others.str.contains(star.handle).sum() == 1
    study.erase(star.account_id)
    assert holding(study, star.account_id, star.handle) == set()
    kept = before[(before.account_id != star.account_id) & (before.expert_id != star.account_id)]
    assert list(study.result(recommended).score) == list(kept.score)
    assert (list(study.runs().run), set(study.runs().data)) == (list(runs.run), {"older"})
    assert "An account was erased" in study.report(results=list(runs.run))


@pytest.mark.parametrize("failing", [1, 2, 3], ids=["record", "table", "database"])
def test_after_a_failure_at_any_rename_the_data_is_whole_and_erasing_again_finishes(village, monkeypatch, failing):
    village.recommend(model="popularity")
    counts, renames, replace = village.info(), [], Path.replace

    def rename(source, target):
        is_counted = Path(target).name != "last-erasure" and "cache" not in Path(target).parts
        if is_counted:
            renames.append(target)
        if is_counted and len(renames) == failing:
            raise OSError(28, "No space left on device", os.fspath(target))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", rename)
        with pytest.raises(WorkspaceError, match="erase the account again"):
            village.erase(ID)
    assert village.info() == counts
    [run] = list_runs(village.folder)
    assert (run.record.fingerprint == village.fingerprint()) == (results.NOTE not in run.record.notes)
    village.erase(ID)
    assert holding(village, ID, HANDLE) == set()


@pytest.mark.parametrize("name", ["recommendations.parquet", "run.json"])
@pytest.mark.parametrize("damage", [cut_short, flip_a_byte])
def test_a_damaged_file_of_a_run_is_emptied_and_the_rest_is_searched(village, name, damage):
    run = village.run(village.find_experts(like=HANDLE, save=True).attrs["run"])
    sound = village.recommend(model="popularity").attrs["run"]
    damage(run.folder / name)
    assert "1 damaged file" in str(village.erase(HANDLE))
    assert (run.folder / name).read_bytes() == b""
    assert village.runs().set_index("run").data.to_dict() == {run.id: "damaged", sound: "older"}
    assert village.erase("c", preview=True).damaged_files == 0
    (run.folder / name).unlink()
    assert holding(village, ID, HANDLE) == set()


def test_an_account_that_is_left_only_in_a_run_is_found(workspace):
    workspace.import_data(listings(("a", "x"), ("b", "y")))
    workspace.import_data(listings(("a", ID)), pd.DataFrame({"account_id": [ID], "handle": [HANDLE]}))
    workspace.recommend(model="popularity")
    workspace.undo()
    assert workspace.erase(HANDLE).account_id == ID
    assert holding(workspace, ID, HANDLE) == set()


def test_a_fit_that_an_erasure_overtakes_is_discarded(village):
    village.progress = lambda done, step: 0 < done < 0.98 and privacy.mark_erasure(village.folder)
    with pytest.raises(WorkspaceError, match="erased during this fit"):
        village.recommend(model="popularity")
    assert not list_runs(village.folder)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("@Ann, @ann.Great", "[erased], [erased].Great"),
        ("see twitter.com/ann/status/1 or ann_1984", "see [erased] or [erased]"),
        *((text, text) for text in ("@ann_b @anna @ann.bsky.social @ann@example.org me@ann", "ann is 42 #ann_1984")),
    ],
)
def test_only_its_own_mentions_go(text, left):
    assert Mentions({"ann", "42", "ann_1984"}).removed(text) == left


def test_a_shared_handle_is_refused_and_stays_the_other_s(village):
    village.import_data(pd.DataFrame({"account_id": ["c"], "handle": [HANDLE]}))
    with pytest.raises(InputError, match="Several accounts"):
        village.erase(HANDLE)
    assert village.erase(ID).counts["mention"] == 0


def test_the_command_needs_consent_and_a_known_account(village, command):
    status, _, message = command("erase", HANDLE, "-w", village.folder)
    assert (status, "--yes" in message, village.info()["accounts"]) == (1, True, 3)
    assert [command("erase", name, "--yes", "-w", village.folder)[0] for name in ("Thanks", "@nobody", HANDLE)] == [
        1,
        1,
        0,
    ]
    assert village.info()["accounts"] == 2


def test_a_region_of_the_account_alone_goes_with_it(workspace):
    workspace.import_data(
        listings(*((curator, member, "food") for curator in "ab" for member in "xyz")),
        places(x=(64.1466, -21.9426), y=(30.2, -97.7), z=(30.2, -97.7)),
    )
    run = workspace.known_for(model="gc-pf", settings={"iterations": 2}).attrs["run"]
    assert sorted(workspace.result(run, "regions").latitude.round()) == [30, 64]
    workspace.erase("x")
    assert list(workspace.result(run, "regions").latitude.round()) == [30]


def test_every_stored_column_of_text_is_declared(village):
    columns = query(
        village,
        """SELECT table_name || '.' || column_name FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)
           WHERE database_name = 'workspace' AND data_type = 'VARCHAR'""",
    )
    assert len(columns) > 20
    assert [name for (name,) in columns if name not in STORED] == []


def named_lists(*rows):
    return pd.DataFrame(rows, columns=["curator_id", "member_id", "list_name"])


def test_its_name_leaves_lists_topics_tags_and_receipts(workspace, write):
    names = ["MiraWinter", "Mira Winter fans", "Kovalik Club", "food"]
    named_lists(*((curator, member, name) for curator in "ab" for member in ("501", "502") for name in names)).to_csv(
        write("Mira-Winter lists.csv", ""), index=False
    )
    profile = pd.DataFrame({"account_id": ["501"], "handle": ["MiraWinter"], "name": ["🐟 M. Kovalík"]})
    workspace.import_data(write("x", "").with_name("Mira-Winter lists.csv"), profile)
    workspace.import_data(listings(("c", "502", "mirawinter")))
    workspace.rename_topics("winter", "Winter")
    run = workspace.known_for(model="popularity", settings={"min_curators": 1, "min_accounts": 1}).attrs["run"]
    assert {"knownfor.duckdb", "profiles.parquet"} <= holding(workspace, "winter")

    assert workspace.erase("501").counts["mention"] == 6
    assert holding(workspace, "mira", "winter", "kovalik") == set()
    assert {"food", "fans", "club"} <= set(workspace.topics().topic) & set(workspace.result(run).tag)


def test_its_name_leaves_hashtags_glued_words_and_learnt_phrases(workspace):
    names = ["teamkovalik", "Winter Kovalik fans", "Winter Kovalik", "food"]
    workspace.import_data(
        named_lists(*((curator, member, name) for curator in "abcde" for member in ("501", "502") for name in names)),
        pd.DataFrame({"account_id": ["501"], "handle": ["wk_otter"], "name": ["Winter Kovalík"]}),
        pd.DataFrame({"author_id": "a", "text": ["@b #WinterKovalík #food", "@b #wkotter #winter-kovalık"]}),
    )
    workspace.known_for(model="popularity")
    workspace.erase("501")
    workspace.stand_in(True)
    assert list(workspace.topics().topic) == ["food"]
    assert holding(workspace, "kovalik", "winter", "otter") == set()


def test_a_name_that_is_also_a_subject_stays_in_lists(workspace):
    profiles = pd.DataFrame({"account_id": ["x", "y"], "handle": ["food", "DataViz"], "name": ["Austin Eats", None]})
    about_others = [(f"c{at}", "z", name) for at in range(1, 6) for name in ("DataViz", "Austin")]
    workspace.import_data(
        profiles, named_lists(("c0", "x", "food"), ("c0", "z", "food"), ("c0", "y", "DataViz"), *about_others)
    )
    workspace.erase("x")
    workspace.erase("y")
    assert set(workspace.lists().list_name) == {"food", "DataViz", "Austin"}


def test_undeclared_columns_and_options_are_searched_for_everything(village):
    run = village.run(village.recommend(model="popularity").attrs["run"])
    table = {
        "who": [ID, "b", "c", "c", "c"],
        "number": [1, 2, int(ID), 4, 5],
        "alike": ["", HANDLE.title(), "", "Quiet Otter fans", "@bea"],
    }
    pd.DataFrame(table).to_parquet(run.folder / "added_later.parquet")
    record = read_record(run.folder)
    record["request"]["options"]["added_later"] = [HANDLE, "bea"]
    (run.folder / "run.json").write_text(record_text(record), encoding="utf-8")
    village.erase(ID)
    assert list(run.table("added_later").alike) == ["[erased]", "[erased] fans", "@bea"]
    assert village.run(run.id).request.options["added_later"] == ["[erased]", "bea"]
    assert len(village.runs()) == 1


def test_a_table_of_posts_by_position_goes_whole(study):
    [run] = [run for run in list_runs(study.folder) if "post_leans" in run.tables]
    study.erase(run.table("scores").account_id[0])
    assert run.tables == ["accuracy", "scores", "shares", "themes"]
