"""A damaged run is named and never read, and a damaged cache is made again."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from builders import listings
from damage import cut_short, flip_a_byte
from knownfor import Workspace
from knownfor.core.run_files import DamagedRunError
from knownfor.data.cache import ArrayCache
from knownfor.workspace.runs import open_run

TABLE = "recommendations"


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    study = Workspace(tmp_path_factory.mktemp("fitted"))
    homes = pd.DataFrame({"account_id": ["a", "b"], "location": ["Lyon", "Austin, TX"]})
    study.import_data(listings(("a", "x"), ("b", "x"), ("b", "y"), ("c", "z")), homes)
    study.recommend(model="popularity")
    return study


@pytest.fixture
def study(fitted, tmp_path):
    return Workspace(shutil.copytree(fitted.folder, tmp_path / "study"))


@pytest.fixture
def run(study):
    return study.saved_runs()[0]


def each_flip(path, step=1):
    """Damages the file in each place in turn."""
    whole = path.read_bytes()
    for at in range(0, len(whole), step):
        flip_a_byte(path, at)
        yield
        path.write_bytes(whole)


def test_no_flipped_byte_gives_other_numbers(run):
    right = run.table(TABLE)
    for _ in each_flip(run.folder / f"{TABLE}.parquet", step=3):
        with suppress(DamagedRunError):
            assert run.table(TABLE).equals(right)
    for _ in each_flip(run.folder / "run.json"):
        opened = open_run(run.folder)
        assert opened is None or opened.record == run.record


@pytest.mark.parametrize("damage", [flip_a_byte, cut_short, Path.unlink])
def test_a_run_with_a_damaged_table_is_named_and_fitted_afresh(study, run, damage):
    right = study.result(run.id)
    damage(run.folder / f"{TABLE}.parquet")
    assert list(study.runs().data) == ["damaged"]
    for read in (study.result, study.export, lambda _: run.head(TABLE, 1)):
        with pytest.raises(DamagedRunError, match=run.id):
            read(run.id)
    assert study.recommend(20, model="popularity").equals(right)
    assert "that run is damaged" in study.rerun(run.id).attrs["notes"][-1]


def claim_a_newer_format(path):
    path.write_text(path.read_text().replace('"format": ', '"format": 9'))


def garble_without_a_checksum(path):
    record = json.loads(path.read_text().replace('"recommend"', '"recolmend"'))
    del record["checksum"]
    path.write_text(json.dumps(record))


@pytest.mark.parametrize("damage", [cut_short, Path.unlink, claim_a_newer_format, garble_without_a_checksum])
def test_a_run_with_a_damaged_record_is_listed_and_can_be_deleted(study, run, command, damage):
    damage(run.folder / "run.json")
    (study.folder / "runs" / "my notes").mkdir()
    listed = command("runs", "-w", study.folder)[1]
    assert (run.id in listed, "damaged" in listed, "my notes" in listed) == (True, True, False)
    for use in ("export", "rerun"):
        assert "is damaged" in command(use, run.id, "-w", study.folder)[2]
    assert command("delete", run.id, "-w", study.folder)[0] == 0
    assert not run.folder.exists()


def test_other_line_endings_are_no_damage(study, run):
    record = run.folder / "run.json"
    record.write_bytes(record.read_bytes().replace(b"\n", b"\r\n"))
    assert list(study.runs().data) == ["current"]


def test_cached_arrays_are_made_again_wherever_they_are_damaged(tmp_path):
    cache = ArrayCache(tmp_path).about("test")
    right = {"first": np.arange(9), "second": np.ones((2, 3))}
    cache.arrays("kept", lambda: right)
    np.testing.assert_equal(cache.arrays("kept", pytest.fail), right)
    for _ in each_flip(next(tmp_path.rglob("kept.npz"))):
        np.testing.assert_equal(cache.arrays("kept", lambda: right), right)


def test_a_cached_table_with_another_number_in_it_is_made_again(study):
    right = study.accounts()
    latitude = np.float64(right.latitude[0]).tobytes()
    [path] = [path for path in study.folder.glob("cache/tables/*") if latitude in path.read_bytes()]
    path.write_bytes(path.read_bytes().replace(latitude, np.float64(1.5).tobytes()))
    assert study.accounts().equals(right)
