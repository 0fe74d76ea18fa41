"""Every column that Knownfor makes is declared, and a new task needs nothing but its own declaration."""

import subprocess
import sys
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from commands import table_commands
from knownfor.cli import themes
from knownfor.cli.biaswatch import View
from knownfor.core.columns import ACCOUNT_ID, FREE_TEXT, HANDLE, MEASURE, TERM, Columns
from knownfor.core.result import Result
from knownfor.core.settings import Model, TaskOptions
from knownfor.core.task import Preset, Requirements, Task
from knownfor.evaluation.holdout import HoldoutProtocol
from knownfor.evaluation.tuning import HoldoutOptions
from knownfor.insights import context_effects
from knownfor.output.columns import all_columns, declared_columns
from knownfor.output.export.named import EXPORTS
from knownfor.running.registry import TASKS

SEEDS = {"pro": "CarFreeCentre", "anti": "LetUsDrive"}


def undeclared(table):
    return set(table) - set(declared_columns(table))


def undeclared_in_runs(study):
    found = set()
    for run in study.saved_runs():
        found |= {name for table in run.tables for name in undeclared(run.table(table))}
        found |= {name for name in run.request.options if name not in all_columns()}
    return found


def test_a_name_has_one_meaning_for_numbers_and_one_for_text():
    columns = Columns({MEASURE: "side score"}) | Columns({TERM: "side"})
    assert (columns.find("side", is_numeric=True), columns.find("side")) == (MEASURE, TERM)
    assert columns.find("score") is None
    with pytest.raises(ValueError, match="side is declared with two meanings"):
        columns | Columns({FREE_TEXT: "side"})


@pytest.mark.parametrize("name", TASKS)
def test_every_table_of_every_model_is_declared(study, name):
    task = TASKS[name]
    options = SEEDS if name == "biaswatch" else {}
    for model, preset in task.models.items():
        quick = {"iterations": 2, "chains": 2}
        settings = {key: value for key, value in quick.items() if key in type(preset.model).model_fields}
        study.fit(task.request(model, settings, **options))
    if isinstance(task.evaluation, HoldoutProtocol):
        model = "own" if name == "geo-topic" else "popularity"
        study.compare(name, [model], by="topic", splits=2, tune=2)
        study.compare(name, [model], sweep={"train_share": [0.4, 0.6]})
    assert undeclared_in_runs(study) == set()


def test_every_table_of_every_command_is_declared(study, command, tmp_path):
    author = study.dispute(**SEEDS).scores.nlargest(1, "posts").account_id.iloc[0]
    dispute = ["biaswatch", "--pro", SEEDS["pro"], "--anti", SEEDS["anti"], "--show"]
    about_one = ("hashtags", "neighbours", "movement", "like-minded")
    uses = [
        *table_commands(author, *SEEDS.values()),
        *([*dispute, view, *(["--account", author] if view in about_one else [])] for view in get_args(View)),
        *(["account", author, "--show", view] for view in ("topics", "curators", "members", "similar")),
        *(["evidence", view] for view in context_effects.VIEWS),
        *(["similarity", view] for view in ("nearness", "followers", "correlations")),
        *(["themes", *dispute[1:], view] for view in get_args(themes.View) if view not in ("authors", "changes")),
        ["themes", "--show", "changes", "--without-copies"],
        ["find", "--about", "coffee"],
        ["hashtags", "--pairs"],
        ["models", "blend"],
    ]
    for words in uses:
        status, _, said = command(*words, "-w", study.folder, "--out", tmp_path / "table.parquet")
        assert status == 0, (words, said)
        assert undeclared(pd.read_parquet(tmp_path / "table.parquet")) == set(), words


@pytest.mark.parametrize("what", EXPORTS)
def test_every_export_is_declared(study, what):
    prepared = study.prepare_export(what)
    assert undeclared(prepared.table) == set()
    assert prepared.nodes is None or undeclared(prepared.nodes) == set()


@pytest.mark.parametrize("words", ["--help", "info", "export accounts", "export accounts --pseudonyms"])
def test_quick_commands_do_not_import_the_models(studied, tmp_path, words):
    arguments = words.split() + ([] if words == "--help" else ["-w", str(studied.folder)])
    if "export" in words:
        arguments += ["--out", str(tmp_path / "accounts.csv")]
    program = """import atexit, sys
from knownfor.cli import main
atexit.register(lambda: print("numba" in sys.modules))
main()"""
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)
    assert done.stdout.split()[-1] == "False"


class NextInLine(Model):
    """Gives each account the one that is `step` places after it."""

    step: int = 1

    def fit(self, data, seed, progress):
        return np.roll(np.arange(len(data.accounts)), -self.step)


class RivalOptions(TaskOptions):
    champion: str = ""


class RivalTestOptions(HoldoutOptions):
    def validation_score(self, data, model, seed):
        return lambda trial, progress: trial.step


def find_rivals(data, model, options, seed, progress):
    rivals = model.fit(data, seed, progress)
    table = {
        "account_id": data.accounts.ids,
        "rival": data.accounts.ids.take(rivals),
        "umpire": data.accounts.labels.take(rivals[rivals]),
        "heat": np.linspace(0, 1, len(rivals)),
        "forgotten": data.accounts.labels.take(rivals[rivals][rivals]),
    }
    return Result({"rivals": pd.DataFrame(table)})


def score_rivals(data, model, options, seed, progress):
    accounts = pd.DataFrame({"account_id": data.accounts.ids, "hit_rate": 1 / model.step})
    return Result({"accounts": accounts, "summary": pd.DataFrame([{"coverage": 1.0}])})


RIVALS = Task(
    name="rivals",
    title="Rivals",
    question="Who is whose rival?",
    requirements=Requirements(needs=("listings",), gains_from=(), rests_on="{members}"),
    parts=("listings",),
    options=RivalOptions,
    models={"next": Preset("The next account", NextInLine()), "far": Preset("A later account", NextInLine(step=4))},
    default_model="next",
    answer=find_rivals,
    main_table="rivals",
    columns=Columns({ACCOUNT_ID: "rival", HANDLE: "umpire champion", MEASURE: "heat"}),
    evaluation=HoldoutProtocol(
        options=RivalTestOptions,
        evaluate=score_rivals,
        description="Each model is scored.",
        judged="accounts",
        metrics=("hit_rate",),
        default_metric="hit_rate",
        default_models=("next", "far"),
        history_groups={},
        experiments={},
    ),
)


def test_a_new_task_needs_only_its_declaration(study, monkeypatch, named_in):
    monkeypatch.setitem(TASKS, RIVALS.name, RIVALS)
    star = study.locality().iloc[0]
    run = study.fit(study.tasks()["rivals"].request(champion=star.handle))
    assert study.runs().set_index("run").options[run.id] == f"champion={star.handle}"
    assert "Rivals" in set(study.readiness().analysis)

    # One at a time, since a helper process would not know of the task.
    for model in RIVALS.models:
        study.fit(RIVALS.evaluation.tested(RIVALS).request(model))
    compared = study.export(study.compare("rivals"), pseudonyms=True)
    assert dict(zip(compared.model, compared.hit_rate, strict=True)) == {"next": 1, "far": 0.25}

    shared = study.export(run.id, pseudonyms=True)
    assert list(shared) == ["account_id", "rival", "heat"]
    assert not named_in(shared.to_csv())

    before = run.table("rivals")
    study.erase(star.account_id)
    # Its own row goes, and so do the rows that have it as `rival` and in the undeclared column.
    assert len(run.table("rivals")) == len(before) - 3
    assert run.table("rivals").umpire.isna().sum() == 1
    left = run.table("rivals").to_csv() + (run.folder / "run.json").read_text(encoding="utf-8")
    assert named_in(left).isdisjoint([star.account_id, star.handle])
