"""Dashboard sessions, which are threads, beside the command line and a notebook on one workspace."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from builders import listings
from faults.sharers import ROUNDS, command_line, notebook
from knownfor.core.errors import WorkspaceError
from knownfor.workspace.runs import find_run


def test_sessions_a_command_and_a_notebook_lose_no_write_and_get_right_answers(workspace, child, write, tmp_path):
    pairs = [("reader", "a"), ("reader", "b"), *((name, member) for name in "xy" for member in ("shared", name * 2))]
    workspace.import_data(listings(*pairs))
    files = [write(f"{n}.csv", f"curator_id,member_id\nc{n},shared\nc{n},c{n}-own\n") for n in range(ROUNDS)]
    typed = child(command_line, workspace.folder, files, tmp_path / "out.csv")
    scripted = child(notebook, workspace.folder, "n", "x")
    with ThreadPoolExecutor() as sessions:
        answers = list(sessions.map(notebook, [workspace.folder] * 2, "st", "ab"))

    assert [status for status, _ in typed.heard()] == [0] * (ROUNDS + 1)
    answers.append(scripted.heard())
    answers.append(pd.read_csv(tmp_path / "out.csv").query("account_id == 'reader' and rank == 1").expert_id.tolist())
    assert answers == [["shared"]] * 4
    assert [past.receipt.number for past in workspace.imports()] == list(range(4 * ROUNDS + 1, 0, -1))
    assert workspace.info()["listings"] == len(pairs) + 2 * 4 * ROUNDS
    assert (len(workspace.stances()), sorted(workspace.corrections().subject)) == (3 * ROUNDS, ["a", "b", "x"])


def test_a_run_that_another_session_deletes_is_named(fresh):
    workspace = fresh()
    run = find_run(workspace.folder, workspace.recommend(model="popularity").attrs["run"])
    workspace.delete_run(run.id)
    with pytest.raises(WorkspaceError, match="has just been deleted"):
        run.table("recommendations")
