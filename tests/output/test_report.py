import re
from itertools import product

import pandas as pd
import pytest

from builders import listings, posts
from knownfor import Workspace
from knownfor.core.errors import InputError, MissingDataError
from knownfor.output.report import document
from knownfor.synthetic.sample import sample_workspace
from report_page import Page


def test_the_usual_report_has_each_task_s_newest_run_and_fetches_nothing(studied, command, tmp_path):
    assert command("report", "-w", studied.folder, "--out", tmp_path / "report.html")[0] == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    page, runs = Page(html), studied.runs()
    newest = runs[~runs.task.str.startswith("test-") & ~runs.options.str.contains("newcomer")]
    assert set(re.findall(r"knownfor rerun (\S+)", page.text)) == set(newest.run)
    assert not page.addresses
    assert not re.search(r"<script|url\(|@import|https?:|\bnan\b|older data", re.sub(r'base64,[^"]*', "", html))
    assert str(studied.folder) not in html

    sides, experts = studied.biaswatch("CarFreeCentre", "LetUsDrive").side, studied.locality().query("curators > 1")
    assert f"{(sides == 'pro').sum():,} authors Pro: #carfreecentre" in page.text
    assert f"listed from {experts.spread_miles.median():,.0f} mi away" in page.text
    assert "(Schein, Paisley, Blei and Wallach, 2015). Settings: k=10" in page.text


def test_every_run_can_be_reported_under_pseudonyms(study, named_in):
    results = ["atlas", *study.runs().run]
    plain, hidden = study.report(results=results), study.report(results=results, pseudonyms=True)
    assert named_in(plain)
    assert "30.2671" in plain
    assert not named_in(hidden)
    assert "30.2671" not in hidden
    assert Page(hidden).tags.count("figure") == Page(plain).tags.count("figure")


def test_runs_on_older_data_are_marked_and_come_only_when_chosen(study):
    study.import_data(listings(("new", "newer")), posts(("new", "Good morning")))
    runs = list(study.runs().run)
    assert study.report(results=runs).count("Fitted on older data") == len(runs)
    assert Page(study.report()).tags.count("section") == 1


def test_a_report_of_nothing_or_of_an_unknown_run_is_explained(workspace):
    workspace.import_data(listings(("a", "b")))
    with pytest.raises(MissingDataError, match="nothing to report"):
        workspace.report()
    with pytest.raises(MissingDataError, match="located curators"):
        workspace.report(results=["atlas"])
    with pytest.raises(InputError, match="no run"):
        workspace.report(results=["yesterday"])


def reported_runs(study):
    return set(re.findall(r"knownfor rerun (\S+)", Page(study.report()).text))


def test_a_stability_check_and_a_shortlist_leave_the_analyst_s_own_runs_in_the_report(study, command):
    own, saved = reported_runs(study), len(study.runs())
    seeds = ["--pro", "CarFreeCentre", "--anti", "LetUsDrive"]
    assert command("biaswatch", "-w", study.folder, *seeds, "--show", "stability")[0] == 0
    assert len(study.runs()) > saved
    assert reported_runs(study) == own

    assert command("find", "-w", study.folder, "--topic", "food", "--save")[0] == 0
    assert "newcomer" in study.runs().options[0]
    assert reported_runs(study) == own


def test_authors_are_named_beside_a_side_only_when_asked(studied):
    [run] = [run for run in studied.current_runs() if run.request.task == "biaswatch"]
    handle = studied.dispute_of(run).partisans(1).handle.iloc[0]
    assert f"@{handle}" not in studied.report(results=run.id)
    assert f"@{handle}" in studied.report(results=run.id, names=True)
    assert handle not in studied.report(results=run.id, names=True, pseudonyms=True)


def test_the_report_names_its_files_and_dates(studied):
    text = Page(studied.report()).text
    files = studied.folder.with_name("files")
    written = pd.to_datetime(pd.read_csv(files / "posts.csv").created_at)
    assert f"written between {written.min():%-d %B %Y} and {written.max():%-d %B %Y}." in text
    assert f"Imported on {studied.imports()[0].imported_at:%-d %B %Y} from " in text
    assert all(file.name in text for file in files.iterdir())
    assert str(files) not in text
    assert "synthetic sample" not in text


def test_pseudonyms_withhold_the_names_of_files(study, tmp_path):
    listings(("new", "newer")).to_csv(tmp_path / "mira kovalik.csv", index=False)
    study.import_data(tmp_path / "mira kovalik.csv")
    assert "mira kovalik.csv" in study.report()
    hidden = study.report(pseudonyms=True)
    assert "kovalik" not in hidden
    assert "from 6 files" in hidden


def test_the_sample_says_that_it_is_synthetic(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWNFOR_HOME", str(tmp_path))
    assert "This is the synthetic sample" in Workspace(sample_workspace().folder).report()


@pytest.mark.parametrize(("experts", "is_finding"), [(4, False), (29, False), (30, True)])
def test_a_handful_of_experts_make_no_headline(workspace, experts, is_finding):
    members = [f"expert{number}" for number in range(experts)]
    accounts = pd.DataFrame({"account_id": ["ann", "bob", *members], "latitude": 40.0, "longitude": -100.0})
    workspace.import_data(accounts, listings(*product(["ann", "bob"], members)))
    text = Page(workspace.report()).text
    assert ("The typical expert is listed from" in text) == is_finding
    assert ("% are listed mostly from" in text) == is_finding
    assert (f"only {experts} located experts" in text) != is_finding


def test_a_task_without_a_section_of_its_own_gets_its_first_rows_and_methods(studied, monkeypatch, named_in):
    monkeypatch.delitem(document._SECTIONS, "known-for")
    run = next(run for run in studied.current_runs() if run.request.task == "known-for")
    table = studied.result(run.id)
    text = Page(studied.report(results=[run.id])).text
    assert studied.tasks()["known-for"].question in text
    assert f"The whole result has {len(table):,} rows" in text
    assert f"{table.account_id[0]} 1 {table.tag[0]} {table.score[0]:.2f} {table.handle[0]}" in text
    assert f"knownfor rerun {run.id}" in text
    assert not named_in(studied.report(results=[run.id], pseudonyms=True))
