import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from builders import listings, query
from knownfor import Workspace
from knownfor.core.errors import WorkspaceError
from knownfor.core.files import DATABASE_FILE
from knownfor.workspace.storage import database, schema

IMPORTER = """
import sys, pandas, knownfor
for n in range(4):
    knownfor.Workspace(sys.argv[1]).import_data(pandas.DataFrame({"curator_id": [sys.argv[2]], "member_id": [n]}))
"""


def test_processes_and_threads_share_a_workspace_without_losing_a_write(workspace):
    processes = [subprocess.Popen([sys.executable, "-c", IMPORTER, workspace.folder, name]) for name in "pq"]

    def import_and_read(name):
        while any(process.poll() is None for process in processes):
            workspace.import_data(listings((name, "x")))
            assert workspace.info()["listings"] >= 1

    with ThreadPoolExecutor() as pool:
        list(pool.map(import_and_read, "st"))
    assert [process.returncode for process in processes] == [0, 0]
    assert workspace.info()["listings"] == 10


def test_a_file_that_stays_busy_is_named(workspace, monkeypatch):
    workspace.import_data(listings(("a", "b")))
    hold = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", hold, workspace.folder / DATABASE_FILE]
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.1)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(WorkspaceError, match="Another program keeps"):
            workspace.info()
        holder.communicate(b"\n")
    assert workspace.info()["listings"] == 1


def test_an_older_file_is_migrated_and_a_newer_one_refused_untouched(workspace, monkeypatch):
    workspace.import_data(listings(("a", "b")))
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE added AS FROM listings"])
        assert query(workspace, "SELECT count(*) FROM added") == [(1,)]
    content = (workspace.folder / DATABASE_FILE).read_bytes()
    with pytest.raises(WorkspaceError, match="Upgrade Knownfor"):
        workspace.import_data(listings(("c", "d")))
    assert (workspace.folder / DATABASE_FILE).read_bytes() == content


def test_a_failed_migration_changes_nothing(workspace, monkeypatch):
    workspace.import_data(listings(("a", "b")))
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM listing_rows", "SELECT error('halt')"])
        with pytest.raises(Exception, match="halt"):
            workspace.info()
    assert workspace.info()["listings"] == 1


def test_a_folder_may_have_an_odd_name(tmp_path):
    name = "it's [my] 研究" if sys.platform == "win32" else "it's [my] 研究*"  # Windows allows no star.
    workspace = Workspace(tmp_path / name)
    workspace.import_data(listings(("a", "b"), ("c", "d")))
    workspace.recommend(model="popularity")
    assert len(workspace.runs()) == 1
