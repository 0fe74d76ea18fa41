"""What went wrong on Windows. Other systems imitate its refusals where they have none of their own."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pandas as pd
import psutil
import pytest

import knownfor_dashboard
from knownfor import Workspace
from knownfor.core import windows
from knownfor.core.errors import WorkspaceError
from knownfor.core.files import DATABASE_FILE
from knownfor.running.jobs import Job, Status
from knownfor.workspace.storage import database


def refuse(monkeypatch, method, times):
    """Makes a method of `Path` fail as it does on Windows while another process has the file."""
    refusals = iter(range(times))
    real = getattr(Path, method)

    def refusing(*arguments):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return real(*arguments)

    monkeypatch.setattr(Path, method, refusing)
    monkeypatch.setattr(windows, "IS_WINDOWS", True)


@pytest.fixture
def job(tmp_path):
    job = Job.repeating(tmp_path, "a-run")
    job.folder.mkdir(parents=True)
    return job


def test_a_status_is_written_and_read_while_the_other_side_has_the_file(job, monkeypatch):
    job.report(Status(state="running"))
    with (job.folder / "status.json").open("rb") as reader:
        threading.Timer(0.05, reader.close).start()
        refuse(monkeypatch, "replace", 3)
        job.report(Status(state="finished"))
    refuse(monkeypatch, "read_bytes", 3)
    assert job.status().state == "finished"


def test_a_file_that_stays_open_ends_in_a_message(job, monkeypatch):
    monkeypatch.setattr(windows, "PATIENCE_SECONDS", 0.02)
    refuse(monkeypatch, "replace", 10_000)
    with pytest.raises(WorkspaceError, match="Cannot record"):
        job.report(Status(state="finished"))


def test_a_busy_database_is_waited_for_in_any_language(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "busy_file_messages", lambda: ["Violation de partage"])
    (tmp_path / DATABASE_FILE).touch()
    attempts = []

    class Busy:
        def execute(self, statement):
            attempts.append(statement)
            if len(attempts) < 3:
                raise duckdb.IOException('IO Error: Cannot open file "knownfor.duckdb": Violation de partage.\r\n')

    database._attach(Busy(), tmp_path / DATABASE_FILE, read_only=True)
    assert len(attempts) == 3


@pytest.mark.skipif(not psutil.WINDOWS, reason="Other systems allow the name.")
def test_a_forbidden_folder_name_is_named(tmp_path):
    with pytest.raises(WorkspaceError, match="Cannot create a workspace"):
        Workspace(tmp_path / "a*b").import_data(pd.DataFrame({"account_id": ["a"], "handle": ["ann"]}))


def test_piped_output_is_utf_8_whatever_the_code_page(workspace):
    workspace.import_data(pd.DataFrame({"account_id": ["a"], "location": ["Москва 🌍"]}))
    command = [sys.executable, "-c", "from knownfor.cli import main; main()", "places", "-w", workspace.folder]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Москва 🌍" in printed.decode("utf-8")


def test_a_worker_has_left_the_terminal_that_started_it():
    script = "import ctypes; print(ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_uint * 9)(), 9) == 1)"
    if not psutil.WINDOWS:
        script = "import os; print(os.getsid(0) == os.getpid())"
    python = sys._base_executable  # A virtual environment's launcher would share the console.
    assert subprocess.check_output([python, "-c", script], text=True, **windows.detached()).strip() == "True"


def test_the_dashboard_s_configuration_needs_no_link():
    folder = Path(knownfor_dashboard.__file__).with_name(".streamlit")
    assert not folder.is_symlink()
    assert 'address = "127.0.0.1"' in (folder / "config.toml").read_text(encoding="utf-8")
