"""What a released version stored opens whole, and what a newer one stored is refused untouched."""

import json
import os
import zipfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from builders import listings
from knownfor import Workspace
from knownfor.core import run_formats
from knownfor.core.errors import NewerVersionError, WorkspaceError
from knownfor.core.files import DATABASE_FILE
from knownfor.core.request import COMPARE
from knownfor.running.registry import task_of
from knownfor.workspace.runs import list_runs
from knownfor.workspace.storage import database, schema


def unpacked(version, folder):
    with zipfile.ZipFile(Path(__file__).with_name("stored") / f"version-{version}.zip") as archive:
        archive.extractall(folder)
    return Workspace(folder)


def contents(workspace):
    return {path: path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file()}


@pytest.fixture
def stored(tmp_path):
    return unpacked(len(schema.MIGRATIONS), tmp_path / "stored")


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_stored_workspace_opens_whole(version, tmp_path, write):
    study = unpacked(version, tmp_path / "stored")
    expected = json.loads((study.folder / "expected.json").read_bytes())
    assert study.info().items() >= expected["counts"].items()
    assert [past.receipt.files[0].source for past in study.imports()] == ["survey.csv", "accounts.csv"]
    assert study.corrections().subject.tolist() == ["food", "music", "u10001", "philadelphia, pa"]
    placed, topics = study.accounts().set_index("account_id"), set(study.topics().topic)
    assert (placed.latitude["u10001"], "sound" in topics, topics & {"music", "food"}) == (10.25, True, set())
    labels = study.stances().query("labelled").set_index("account_id").stance.fillna(9)
    assert labels.to_dict() == {"u10000": 1, "u10001": 9}
    assert (study.pseudonyms(), study.identify(expected["pseudonym"])) == (True, "u10000")

    runs = study.runs()
    assert {run: list(study.result(run).shape) for run in runs.run} == expected["runs"]
    assert runs.data.tolist() == ["current"] * (len(runs) - 1) + ["older"]
    for run in list_runs(study.folder):
        assert all(isinstance(run.table(name), pd.DataFrame) for name in run.tables)
        if (request := run.request).task != COMPARE:  # It can still be repeated.
            task_of(request).model_of(request), task_of(request).options.checked(request.options)

    assert study.import_data(write("more.csv", "Wer,Inhalt\nnew_voice,Noch einmal\n")).loaded == 1
    study.undo()
    assert study.runs().data[0] == "current"


def test_posts_of_version_1_get_hashtags_from_their_text_and_lose_reposts_of_deleted_ones(tmp_path):
    study = unpacked(1, tmp_path / "stored")
    with duckdb.connect(study.folder / DATABASE_FILE) as db:
        db.execute("""UPDATE post_rows SET text = '#Car-Free', platform = 'bluesky' WHERE text = 'Hallo';
                      UPDATE post_rows SET repost_of_post_id = 'at://gone' WHERE text = 'Guten Tag';
                      INSERT INTO deletion_rows VALUES (md5_number_lower('at://gone'), 2, 0, false)""")
    assert {"car-free", "letusdrive"} < set(study.hashtags().hashtag)
    assert "Guten Tag" not in set(study.posts().text)


def test_version_3_keeps_stated_hashtags_edits_and_deletions(tmp_path):
    hashtags = unpacked(3, tmp_path / "stored").hashtags()
    assert hashtags[hashtags.hashtag.str.contains("thought")].hashtag.tolist() == ["second-thought"]


def test_labels_of_version_1_teach_their_dispute_either_way_round(tmp_path):
    study = unpacked(1, tmp_path / "stored")
    with duckdb.connect(study.folder / DATABASE_FILE) as db:
        db.execute("""INSERT INTO stance_labels
                      SELECT account, '#letusdrive against #carfreecentre', stance, labelled_at
                      FROM stance_labels""")
    seeds = ("carfreecentre", "letusdrive")
    assert study.labels(*seeds).set_index("account_id").stance.fillna(9).to_dict() == {"u10000": -1, "u10001": 9}
    assert study.stances().query("labelled").topic.value_counts().tolist() == [2, 2]


def test_labels_that_version_1_kept_under_a_name_can_be_taken_into_a_dispute(tmp_path):
    study = unpacked(1, tmp_path / "stored")
    seeds = ("carfreecentre", "letusdrive")
    assert study.labels(*seeds).empty
    assert study.adopt_labels("cars", *seeds, swapped=True) == 2
    assert study.labels(*seeds).set_index("account_id").stance["u10000"] == -1


def test_a_dispute_that_version_1_fitted_opens_with_every_view(tmp_path):
    study = unpacked(1, tmp_path / "stored")
    [run] = [run for run in study.saved_runs() if run.request.task == "biaswatch"]
    dispute = study.dispute_of(run)
    assert dispute.shares.share.isna().all()
    assert dispute.timeline().volumes.drop(columns="period").to_numpy().sum() > 400
    assert len(dispute.posts()) == len(dispute.corpus.posts)
    assert "against" in study.report(results=[run.id])


def test_a_stored_workspace_has_the_schema_of_a_new_one(stored, workspace):
    """Fails if a migration is edited in place."""
    workspace.import_data(listings(("a", "b")))
    described = []
    for study in (stored, workspace):
        with database.reading(study.folder) as db:
            kinds = "SELECT sql FROM duckdb_tables() UNION SELECT sql FROM duckdb_views() WHERE NOT internal"
            described.append(set(db.execute(kinds).fetchall()))
    assert described[0] == described[1]


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_workspace_is_refused_untouched(stored, crashed):
    run = list_runs(stored.folder)[0].id
    with duckdb.connect(stored.folder / DATABASE_FILE) as db:
        db.execute("PRAGMA disable_checkpoint_on_shutdown" if crashed else "SELECT 1")
        db.execute("UPDATE meta SET value = '999' WHERE name = 'schema_version'")
    before = contents(stored)
    assert (stored.folder / database.LOG_NAME in before) == crashed
    for use in (
        stored.info,
        stored.undo,
        stored.recommend,
        lambda: stored.import_data(listings(("a", "b"))),
        lambda: stored.label({"u10000": -1}, "carfreecentre", "letusdrive"),
        lambda: stored.erase("u10000"),
        lambda: stored.pseudonyms(False),
        lambda: stored.delete_run(run),
    ):
        with pytest.raises(NewerVersionError, match="Upgrade Knownfor"):
            use()
    assert contents(stored) == before


def test_a_newer_run_is_refused_untouched_and_the_others_open(stored):
    newer, *others = list_runs(stored.folder)
    (newer.folder / "run.json").write_text(json.dumps({"format": run_formats.CURRENT + 1, "laid out": "otherwise"}))
    assert stored.runs().run.tolist() == [run.id for run in others]
    before = {path: content for path, content in contents(stored).items() if "cache" not in path.parts}
    for use in (stored.result, stored.rerun, stored.delete_run, lambda run: stored.erase("u10000")):
        with pytest.raises(NewerVersionError, match=f"Run {newer.id} was written by a newer"):
            use(newer.id)
    assert contents(stored).items() >= before.items()


@pytest.mark.parametrize("damage", ["text", "cut", "foreign", "checksum", "newer storage"])
def test_a_file_that_cannot_be_opened_is_named_and_left_alone(stored, damage):
    path = stored.folder / DATABASE_FILE
    if damage == "text":
        path.write_text("Not a database. " * 1000)
    elif damage == "cut":
        os.truncate(path, 20_000)
    elif damage == "foreign":
        path.unlink()
        duckdb.connect(path).close()
    else:
        content = np.fromfile(path, "<u8")
        content[2] = 1  # The upper half of the storage version.
        if damage == "newer storage":
            content[0] = np.bitwise_xor.reduce(content[1:512] * np.uint64(0xBF58476D1CE4E5B9), initial=5381)
        content.tofile(path)
    before = contents(stored)
    with pytest.raises(WorkspaceError, match="Upgrade" if damage == "newer storage" else "is damaged, or is not"):
        stored.import_data(listings(("a", "b")))
    assert contents(stored) == before
