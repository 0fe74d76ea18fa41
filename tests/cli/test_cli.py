import json
import subprocess
import sys
from typing import get_args

import pandas as pd
import pytest

from knownfor.cli.biaswatch import _NARROWED_BY, View

SEEDS = ("--pro", "#CarFreeCentre", "--anti", "letusdrive")


def test_import_prints_its_receipt_and_info_counts(command, write, workspace):
    path = write("[red]lists.csv", "curator_id,member_id\na,b\n,c\n")
    status, printed, _ = command("import", path, "-w", workspace.folder)
    assert status == 0
    assert "[red]lists.csv: skipped line 3: curator_id is empty." in printed
    assert json.loads(command("info", "--json", "-w", workspace.folder)[1])["listings"] == 1


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        (["locality", "--topic", "food", "--grid", 2], ["account_id", "curators", "entropy", "spread_miles"]),
        (
            ["recommend", "-k", 3, "--model", "mf", "--seed", 1, "--set", "factors=4"],
            ["account_id", "rank", "expert_id", "score"],
        ),
        (["biaswatch", *SEEDS], ["account_id", "side", "score", "lean"]),
        (["export", "accounts"], ["account_id", "handle", "latitude", "longitude"]),
        (["hashtags"], ["hashtag", "authors", "posts"]),
        (["compare", "biaswatch", *SEEDS, "--models", "camps,uop"], ["model", "authors", "accounts", "accuracy"]),
        (["find", "--topic", "food", "--near", "austin tx"], ["rank", "expert_id", "score"]),
        (["compare", "recommend", "--models", "ials,ucf", "--sweep", "factors=4,8"], ["model", "value", "group"]),
        (["evidence", "ties"], ["group", "pairs"]),
        (["models"], ["task", "model"]),
        (["models", "uop"], ["task", "setting"]),
    ],
)
def test_results_are_printed_or_written_with_the_promised_columns(command, sample, tmp_path, words, columns):
    status, printed, _ = command(*words, "-w", sample.folder)
    assert (status, printed.split()[0]) == (0, columns[0])
    assert command(*words, "-w", sample.folder, "--out", tmp_path / "out.csv")[:2] == (0, "")
    assert list(pd.read_csv(tmp_path / "out.csv").columns[: len(columns)]) == columns


def test_labelling_from_the_sample_file_to_shares(command, sample_copy, tmp_path):
    seeds = [*SEEDS, "-w", sample_copy.folder]
    assert command("biaswatch", *seeds, "--show", "sample", "-k", 30, "--out", tmp_path / "asked.xlsx")[0] == 0
    asked = pd.read_excel(tmp_path / "asked.xlsx", engine="calamine")
    truth = sample_copy.stances().set_index("account_id").stance
    asked.assign(stance=asked.account_id.map(truth)).to_excel(tmp_path / "answered.xlsx", index=False)
    assert "Stored 30 labels" in command("label", tmp_path / "answered.xlsx", *seeds)[2]
    assert command("unlabel", asked.account_id[29], *seeds)[0] == 0
    assert asked.account_id[0] in command("biaswatch", *seeds, "--show", "labels")[1]
    assert command("biaswatch", *seeds, "--show", "accuracy")[1].startswith("right")
    assert "rest on 29 labels" in " ".join(command("biaswatch", *seeds, "--show", "shares")[2].split())
    assert "not estimates" in command("biaswatch", *seeds, "--show", "shares", "--no-labels")[2]


@pytest.mark.parametrize("view", [view for view in get_args(View) if view not in ("accuracy", "labels")])
def test_every_view_of_a_dispute(command, sample, view):
    author = sample.biaswatch("carfreecentre", "letusdrive").nlargest(1, "posts").handle.iloc[0]
    narrowed = ["--account", author] * (view in _NARROWED_BY["--account"])
    status, printed, _ = command("biaswatch", *SEEDS, "--show", view, "--by", "month", *narrowed, "-w", sample.folder)
    assert status == 0
    assert len(printed.splitlines()) > 2


def test_a_run_can_be_listed_repeated_and_exported(command, sample):
    run = sample.biaswatch("carfreecentre", "letusdrive").attrs["run"]
    assert sample.runs().set_index("run").options[run] == "pro=carfreecentre anti=letusdrive"
    assert f"identical to run {run}" in command("rerun", run, "-w", sample.folder)[2]
    assert "streetsforpeople" in command("export", run, "--table", "themes", "-w", sample.folder)[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["import", "nowhere.csv"], "no file or folder"),
        (["recommend", "--account", "nobody"], "No account"),
        (["recommend", "--set", "factors"], "KEY=VALUE"),
        (["recommend", "-k", "many"], "Invalid value for '-k'"),
        (["locality", "--out", "result.txt"], ".csv, .parquet, .xlsx"),
        (["biaswatch", "--pro", "x"], "--anti"),
        (["biaswatch", *SEEDS, "--show", "neighbours"], "--account"),
        (["biaswatch", *SEEDS, "--hashtag", "traffic"], "no effect"),
        (["find", "--near", "Atlantis City"], "no town"),
        (["compare", "recommend", "--sweep", "factor=1,2"], "None of these models"),
        (["rerun", "../x"], "no run"),
    ],
)
def test_a_mistake_is_one_line_on_standard_error(command, sample, words, message):
    status, printed, complaint = command(*words, "-w", sample.folder)
    assert (status != 0, printed, complaint.count("\n")) == (True, "", 1)
    assert message in complaint


@pytest.mark.parametrize("words", [["info"], ["recommend", "--help"]])
def test_counting_and_help_load_no_heavy_library(sample, words):
    start = [sys.executable, "-X", "importtime", "-c", "from knownfor.cli import main; main()"]
    done = subprocess.run([*start, *words, "-w", sample.folder], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "sklearn", "streamlit"}
